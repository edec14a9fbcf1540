"""A zoned game at the live table. It is stored, and the camera is believed, from its first move or press."""

from collections.abc import Sequence
from functools import lru_cache
from math import inf

from cardref.live.adapter import Adapter, Viewpoint
from cardref.live.cues import Cue, cue_of
from cardref.live.game_log import GameLog
from cardref.live.preview import Draw
from cardref.storage.recording.recording import Framing
from cardref.storage.recording.stills import Of, crop_to
from dashboard.games.zoned.view import Label, ZonedView
from dashboard.live.view import Common
from referee.follower import Follower as AnyFollower
from referee.game import Game
from referee.log import Entry, Sighting
from referee.rulings import Ruling
from referee.zoned.follower import Follower
from referee.zoned.judge import Judge, Scene
from referee.zoned.zones import Zone
from vision.geometry import Pixels
from vision.markup import marked_up
from vision.picture import Picture
from vision.tracking.plan import Plan
from vision.tracking.zone_watcher import ZoneWatcher

_BLOCKED_S = 6.0  # Laying out a hand card by card takes less between two cards.


class ZonedAdapter(Adapter, Framing):
    """Its zones are roomy enough to bear a knock to the camera."""

    begins_with_a_press, lacks = True, ("countdown", "swap")
    whole: Of = "zones"
    follower: Follower[Judge]
    scene: Scene

    def __init__(self, game: Game, follower: AnyFollower, log: GameLog, viewpoint: Viewpoint) -> None:
        super().__init__(game, follower, log, viewpoint)
        self.framing = self
        self._watcher: ZoneWatcher | None = None
        self._shape: tuple[int, ...] = ()
        self._shown: dict[str, Sighting] = {}
        self.note_moves()

    # Watching

    def see(self, pixels: Picture, t: float) -> Sequence[Entry]:
        lost: Sequence[Entry] = ()
        if self._watcher and pixels.shape != self._shape:  # Another camera was plugged in.
            lost, self._watcher = self.blind(t), None
        self._watcher = self._watcher or ZoneWatcher(self._viewpoint.eyes, self._plan(pixels))
        self._shape, seen = pixels.shape, self._watcher.see(pixels, t, self.follower.zones)
        self._shown |= {each.zone: each for each in seen if isinstance(each, Sighting)}
        return [*lost, *seen]

    def blind(self, t: float) -> Sequence[Entry]:
        self._shown = {}
        return self._watcher.blind(t) if self._watcher else []

    def forget(self, t: float, log: Sequence[Entry] = ()) -> Sequence[Entry]:
        return [Sighting(t=t, since=t, zone=zone.name, hidden=True) for zone in self.follower.zones if zone.read]

    def opening(self, seen: Sequence[Entry], *, begins: bool) -> Sequence[Entry]:
        if begins and self._watcher:
            self._watcher.blind(0)  # So that it reports afresh what the log has not been told.
        return []

    @property
    def _read(self) -> list[Sighting]:
        return [self._shown[zone.name] for zone in self.follower.zones if zone.read and zone.name in self._shown]

    def blocked(self, t: float) -> bool:
        return self.under_way and t - min((each.t for each in self._read if each.hidden), default=inf) > _BLOCKED_S

    # The players

    def note_moves(self) -> None:
        self.scene = self.follower.history.judge.scene()

    def cue(self, ruling: Ruling) -> Cue:
        return cue_of(ruling.tone, self.game.seat_of(ruling) if self.game.buttons else None)

    # What may be seen of the table

    def _plan(self, pixels: Picture) -> Plan:
        if self._watcher and pixels.shape == self._shape:
            return self._watcher.plan
        return Plan.of(pixels, self._viewpoint.north, self._viewpoint.layout_in(pixels))

    @property
    def _pictured(self) -> list[Zone]:
        veiled = set(self.follower.veiled) - {each.zone for each in self._shown.values() if each.cards}
        return [zone for zone in self.follower.zones if zone.name not in veiled]

    def subject(self, sighting: Sighting) -> Of | None:
        return self.whole if sighting.cards else None

    def crop(self, pixels: Picture, of: Of) -> Pixels:
        plan, zones = self._plan(pixels), self._pictured
        return crop_to(plan.masked(pixels, zones), [plan.outline_px(zone) for zone in zones])

    def picture(self, pixels: Picture, *, marked: bool) -> Draw:
        plan, zones = self._plan(pixels), self._pictured
        marks = self._watcher.marks if marked and self._watcher else []
        return lambda ranks: marked_up(plan.masked(pixels, zones), marks, ranks, small=True)

    def view(self, common: Common) -> ZonedView:
        zones, in_use = self.follower.zones, frozenset(each.zone for each in self._read if each.hidden or each.cards)
        labels = _labels(self._watcher.plan, zones, in_use) if self._watcher else ()
        reading = any(zone.read for zone in zones)
        return ZonedView(**vars(common), scene=self.scene, reading=reading, size=self._shape[1::-1], labels=labels)


@lru_cache(maxsize=32)
def _labels(plan: Plan, zones: tuple[Zone, ...], in_use: frozenset[str]) -> tuple[Label, ...]:
    """A name would hide the cards in a zone that is `in_use`."""
    outlines = (tuple(map(tuple, plan.outline_px(zone).round().tolist())) for zone in zones)
    return tuple(map(Label, ("" if zone.name in in_use else zone.label for zone in zones), outlines))
