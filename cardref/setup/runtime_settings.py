"""The settings of a running table, which the pages can change."""

import logging
from functools import partial
from pathlib import Path

import numpy as np

from cardref.setup.settings import Settings, Setup, StoredZones, Wiring, save_setup
from cardref.storage.table_state import TableState
from cardref.storage.text_files import InputError
from cardref.storage.worker import Worker
from referee.phrases import phrase
from vision.picture import Picture
from vision.tracking.layout import Layout, Spot

_log = logging.getLogger(__name__)


class RuntimeSettings:
    """Without a `saver`, as on the simulated table, decisions last only until the program ends."""

    def __init__(self, own: Settings, setup: Setup, data: Path, saver: Worker | None = None) -> None:
        self.setup, self.settings, self.data = setup, setup.over(own), data
        self.deck = self.settings.cards.deck
        self.any_made = setup != Setup(rules=setup.rules, sound=setup.sound)  # These say nothing of the rig.
        self.problem: str | None = None
        self._own, self._saver = own, saver

    @property
    def wiring(self) -> Wiring:
        return Wiring(buttons=self.settings.buttons, extras=self.settings.extras)

    def decide(self, **changes: object) -> None:
        """It holds at once, and is saved on a thread of its own. If it cannot be, `problem` says so."""
        self.setup = self.setup.model_copy(update=changes)
        self.settings, self.problem = self.setup.over(self._own), None
        self.any_made |= not set(changes) <= {"rules", "sound"}
        _log.info("Decided: %s", ", ".join(changes))
        if self._saver:
            self._saver.offer(partial(self._save, self.setup))

    def _save(self, setup: Setup) -> None:
        try:
            save_setup(setup, self.data)
        except InputError as error:
            text = phrase("The set-up could not be saved, and lasts only until a restart. %(error)s", error=error)
            self.problem = text

    def remember(self, table: TableState) -> None:
        if self._saver:
            self._saver.offer(partial(table.save, self.data))

    def keep_zones(self, layout: Layout, pixels: Picture) -> None:
        self.decide(zones=stored_zones(layout, pixels))

    def layout_in(self, pixels: Picture) -> Layout | None:
        """Zones that were found in a picture of another size say nothing about this one."""
        zones = self.setup.zones
        if not zones or (zones.height, zones.width) != pixels.shape[:2]:
            return None
        return tuple(Spot(spot.seat, spot.place, np.array(spot.corners_px, np.float32)) for spot in zones.spots)


def stored_zones(layout: Layout, pixels: Picture) -> StoredZones:
    spots = [
        {"seat": spot.seat, "place": spot.place, "corners_px": spot.corners_px.astype(float).round(1).tolist()}
        for spot in layout
    ]
    return StoredZones.model_validate({"width": pixels.shape[1], "height": pixels.shape[0], "spots": spots})
