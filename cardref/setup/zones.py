"""The set-up page's look at the picture: what is wrong with it, and where the zones are."""

from dataclasses import dataclass
from typing import get_args

import numpy as np

from cardref.setup.runtime_settings import stored_zones
from cardref.setup.settings import StoredZones
from vision.eyes import Eyes
from vision.geometry import Pixels
from vision.recognition.naming import Reading
from vision.recognition.quality import Flaw, flaws
from vision.tracking.layout import Side, find_layout

_MAY_BE_A_CARD = 0.03


@dataclass(frozen=True)
class Survey:
    readings: tuple[Reading, ...] = ()
    flaws: tuple[Flaw, ...] = ()
    zones: StoredZones | None = None
    north: Side = "left"


def survey(eyes: Eyes, pixels: Pixels, north: Side) -> Survey:
    """If the rows do not lie as `north` says, the camera is turned, and north is taken to sit where they do."""
    readings = eyes.read(pixels)
    # Cards too small or too dim to be named can often still be found, and tell why.
    seen = readings or eyes.survey(pixels, least_face_up=_MAY_BE_A_CARD)
    wrong = tuple(flaws(pixels, [card.corners_px for card in seen]))
    for side in dict.fromkeys((north, *get_args(Side))):
        if layout := find_layout(readings, side):
            return Survey(tuple(readings), wrong, stored_zones(layout, pixels), side)
    return Survey(tuple(readings), wrong, None, north)


def with_zone_at(zones: StoredZones, index: int, x: float, y: float) -> StoredZones:
    """One zone centred on (x, y), or as near as keeps it in the picture."""
    corners = np.array(zones.spots[index].corners_px)
    room = np.array([zones.width, zones.height]) - corners.max(axis=0)
    corners += np.clip(np.array([x, y]) - corners.mean(axis=0), -corners.min(axis=0), room)
    moved = zones.spots[index].model_copy(update={"corners_px": tuple(map(tuple, corners.round(1).tolist()))})
    return zones.model_copy(update={"spots": (*zones.spots[:index], moved, *zones.spots[index + 1 :])})
