"""Turns the tracker's cards into what each zone of a game such as Tecken or bridge shows."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from math import dist, inf, radians
from statistics import median

import cv2
import numpy as np

from referee.log import Doubt, Lying, Sighting, Trouble
from referee.zoned.zones import Zone
from vision.eyes import Eyes
from vision.geometry import Pixels, Quad, enlarged, rectangle, sides, turned_rectangle
from vision.markup import Mark
from vision.picture import Picture
from vision.recognition.crops import Kind
from vision.recognition.naming import SURE, Reading
from vision.tracking.channels import CARD_PX, STRIDE, Channel
from vision.tracking.plan import Plan
from vision.tracking.scene import ARMS, Region
from vision.tracking.track import Track
from vision.tracking.tracker import Tracker

# Areas, in squares of a card's length. A card is 0.72.
_STIRS, _HIDES, _PART_OF_A_CARD = 0.05, 0.12, 0.2
_A_SQUARE = (CARD_PX / STRIDE) ** 2  # In cells.
_STILL_S, _TIME_TO_READ_S = 0.09, 1.5
_COVERED_COUNTS = 0.85  # White on white, the reader can take a card that touches another for covered.
_PLAINLY, _MOSTLY = 0.9, 0.6
_CARDS_MEASURED, _WRONG_SIZE = 15, 1.12
_TILT = 0.06  # How much a tilted camera may change a card's length, for each such length from the middle.


class ZoneWatcher:
    """`plan` follows the size of the cards that are read."""

    def __init__(self, eyes: Eyes, plan: Plan) -> None:
        self.plan, self._eyes = plan, eyes
        self._tracker: Tracker | None = None
        self._trouble: Trouble | None = None
        self._shown: dict[str, Sighting] = {}
        self._still_since: dict[str, float] = {}
        self._outlines: dict[str, Pixels] = {}
        self._lengths_px: deque[float] = deque(maxlen=_CARDS_MEASURED)
        self._t = 0.0

    @property
    def marks(self) -> list[Mark]:
        return [
            Mark(reading, not shown.hidden)
            for name, shown in self._shown.items()
            for track in self._cards_in(self._outlines[name])
            if (reading := self._reading(track))
        ]

    def blind(self, t: float) -> list[Sighting | Doubt]:
        """No frames will come for a while."""
        news = self._news([Sighting(t=t, since=min(t, self._t), zone=name, hidden=True) for name in self._shown])
        self._shown, self._still_since = {}, {}
        return [*news, *self._doubt(None, t)]

    def see(self, pixels: Picture, t: float, zones: Sequence[Zone]) -> list[Sighting | Doubt]:
        """Zones that have become hidden come first."""
        if self._tracker is None or self._tracker.shape != pixels.shape:
            self._tracker = Tracker(self._eyes, pixels.shape, self.plan.card_px, learns_the_table=True)
        before, self._t, tracker = min(self._t, t), t, self._tracker
        self._outlines = {zone.name: self.plan.outline_px(zone) for zone in zones if zone.read}
        self._shown = {name: shown for name, shown in self._shown.items() if name in self._outlines}
        self._still_since = {name: self._still_since.get(name, t) for name in self._outlines}
        if not self._outlines:
            return []
        left, top, across, down = cv2.boundingRect(np.concatenate(list(self._outlines.values())))
        margin = self.plan.card_px * 0.6
        tracker.see(pixels, t, rectangle(across + 2 * margin, down + 2 * margin, left - margin, top - margin))
        seen = [self._look_at(tracker, name, outline, before) for name, outline in self._outlines.items()]
        self._refine_the_plan(tracker)
        news = self._news(sorted(filter(None, seen), key=lambda shown: not shown.hidden))
        return [*self._doubt("mirrored" if tracker.mirrored else None, t), *news]

    def _doubt(self, trouble: Trouble | None, t: float) -> list[Doubt]:
        before, self._trouble = self._trouble, trouble
        return [Doubt(t=t, about=trouble)] if trouble != before else []

    def _cards_in(self, outline_px: Pixels) -> list[Track]:
        """A card belongs to the zone that holds its centre."""
        tracks = (each for each in (self._tracker.tracks if self._tracker else ()) if each.face_up and not each.under)
        return [each for each in tracks if cv2.pointPolygonTest(outline_px, each.point, False) >= 0]

    def _reading(self, track: Track) -> Reading | None:
        if not (self._tracker and track.laid and track.look):
            return None
        reading = self._tracker.namer.name(track.look, _COVERED_COUNTS)
        return replace(reading, corners_px=track.corners_px) if reading.confidence >= SURE else None

    def _look_at(self, tracker: Tracker, name: str, outline_px: Pixels, before: float) -> Sighting | None:
        scene, t, cards = tracker.scene, self._t, self._cards_in(outline_px)
        region = scene.region(outline_px)
        stirs = scene.moved_cells(region) > _STIRS * _A_SQUARE
        if stirs or (scene.under(region)[:, ARMS] > 0.6).sum() > _HIDES * _A_SQUARE:
            self._still_since[name] = inf
            return Sighting(t=t, since=before if name in self._shown else t, zone=name, hidden=True)
        since = self._still_since[name] = min(self._still_since[name], t)
        being_read = any(
            track.in_place != track.laid and track.looks_here < 3 for track in cards if track.seen_at >= since
        )
        if t - since < (_TIME_TO_READ_S if being_read else _STILL_S):
            return None
        cards = [track for track in cards if track.in_place and (track.laid or _partly_covered(track))]
        lying = [_lying(track.corners_px, self._reading(track)) for track in cards]
        lying += map(_lying, _other_paper(tracker, region, cards))
        lying = _once_each([each for each in lying if not _is_bare_table(tracker, each)])
        return Sighting(t=t, since=since, zone=name, cards=tuple(sorted(lying, key=lambda each: min(each.corners_px))))

    def _refine_the_plan(self, tracker: Tracker) -> None:
        """A tilted camera shows cards in different sizes, so a few that are a little off change nothing."""
        plan = self.plan
        for track in filter(self._reading, tracker.laid):
            length_px = sides(track.corners_px)[1]
            slack = 1 + _TILT * dist(track.centre, plan.middle_px) / plan.card_px
            self._lengths_px.append(min(max(plan.card_px, length_px / slack), length_px * slack))
        card_px, allowed = (
            median(self._lengths_px or [plan.card_px]),
            _WRONG_SIZE ** (1 if len(self._lengths_px) > 3 else 2),
        )
        if not 1 / allowed < card_px / plan.card_px < allowed:
            self.plan = replace(plan, card_px=card_px)

    def _news(self, seen: list[Sighting]) -> list[Sighting]:
        news = [shown for shown in seen if _gist(shown) != _gist(self._shown.get(shown.zone))]
        self._shown |= {shown.zone: shown for shown in news}
        return news


def _partly_covered(track: Track) -> bool:
    return bool(track.look and track.look.kinds[Kind.COVERED] > 0.5 and track.sureness > SURE)


def _is_bare_table(tracker: Tracker, lying: Lying) -> bool:
    """A patch of patterned table can pass for a card, and beside a real one be read faintly as that."""
    region = tracker.scene.region(np.array(lying.corners_px, np.float32))
    return bool(tracker.background and lying.confidence < _PLAINLY and tracker.background.share_of(region) > _MOSTLY)


def _once_each(lying: list[Lying]) -> list[Lying]:
    """The deck has each card once, so of two that read the same the fainter counts as unread."""
    surest = {each.card: each for each in sorted(lying, key=lambda each: each.confidence)}
    return [each if surest[each.card] is each else each.model_copy(update={"card": None}) for each in lying]


def _other_paper(tracker: Tracker, region: Region, listed: Sequence[Track]) -> list[Quad]:
    """Face-up cards that have no track, because others cover too much of them or the reader could not make them out."""
    scene, (rows, columns) = tracker.scene, region.window
    paper = np.asarray(scene.cells[..., Channel.FACE] > 0.6, np.uint8)
    for track in (track for track in (*tracker.lying, *listed) if track.in_place):
        cv2.fillConvexPoly(paper, (scene.in_cells(enlarged(track.corners_px, 1.05)) - 0.5).round().astype(np.int32), 0)
    inside = paper[region.window] & region.mask
    blobs = cv2.findContours(inside, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE, offset=(columns.start, rows.start))[0]
    large = (
        blob for blob in blobs if cv2.contourArea(blob) + cv2.arcLength(blob, True) / 2 > _PART_OF_A_CARD * _A_SQUARE
    )
    return [_box(np.asarray((blob + 0.5) / scene.in_cells(np.ones(2)), np.float32)) for blob in large]


def _box(points_px: Pixels) -> Quad:
    (x, y), (one, other), degrees = cv2.minAreaRect(points_px)
    return turned_rectangle(x, y, min(one, other), max(one, other), radians(degrees + 90 * (one > other)))


def _lying(corners_px: Quad, reading: Reading | None = None) -> Lying:
    card, confidence = (reading.card, round(reading.confidence, 3)) if reading else (None, 0)
    return Lying(
        card=card, confidence=confidence, corners_px=tuple((round(x), round(y)) for x, y in corners_px.tolist())
    )


def _gist(shown: Sighting | None) -> object:
    return shown and (shown.hidden, sorted(lying.card or "" for lying in shown.cards))
