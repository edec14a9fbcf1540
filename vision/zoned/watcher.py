"""Turns frames into what each zone shows. A zone is read only when it has changed and come to rest."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from math import dist, inf, radians
from statistics import median

import cv2
import numpy as np

from referee.log import Lying, Shown
from referee.zoned.zones import Zone
from vision.eyes import Eyes
from vision.geometry import Pixels, Quad, sides, turned_rectangle
from vision.markup import Mark
from vision.naming import Reading
from vision.table.motion import Motion, Patch
from vision.tracking.plan import Plan
from vision.zoned.cover import Cover
from vision.zoned.seeker import Found, Seeker

# Areas, in squares of a card's length. A card is 0.72.
_STIRS, _CHANGED, _HIDES, _PART_OF_A_CARD = 0.025, 0.012, 0.12, 0.22
_A_GLIMPSE = 0.03  # Of a card.
_STILL_S, _FIRST_RETRY_S, _RECHECK_S, _FORGET_S = 0.09, 0.1, 0.3, 20
_SIZES_TRIED = (1, 0.87, 1.15, 0.66, 1.45, 1)  # The finder that misses a card at one size may see it at another.
_CARDS_MEASURED, _WRONG_SIZE = 15, 1.12
_TILT = 0.06  # How much a tilted camera may change a card's length, for each such length from the middle.


@dataclass
class _Watch:
    """One zone. `snapshot` is how it looked when last searched, and `tries` how often it was searched looking so."""

    name: str
    outline_px: Pixels
    patch: Patch
    still_since: float
    due: float = 0
    snapshot: Pixels | None = None
    tries: int = 0
    in_doubt: bool = False
    found: list[Found] = field(default_factory=list)
    lost: list[Found] = field(default_factory=list)  # Perhaps only under whatever hides the zone.
    beside: list[Quad] = field(default_factory=list)


class ZoneWatcher:
    """`plan` follows the size of the cards that are read."""

    def __init__(self, eyes: Eyes, plan: Plan) -> None:
        self.plan, self._eyes = plan, eyes
        self._watches: dict[Zone, _Watch] = {}
        self._shown: dict[str, Shown] = {}
        self._lengths_px: deque[float] = deque(maxlen=_CARDS_MEASURED)
        self._last: Pixels | None = None
        self._t = 0.0

    @property
    def marks(self) -> list[Mark]:
        return [
            Mark(Reading(found.card, found.confidence, found.corners_px), not self._hidden(watch))
            for watch in self._watches.values()
            for found in (*watch.found, *watch.lost)
            if found.card
        ]

    def blind(self, t: float) -> list[Shown]:
        """No frames will come for a while."""
        news = self._news([Shown(t=t, since=min(t, self._t), zone=name, hidden=True) for name in self._shown])
        self._watches, self._shown = {}, {}
        return news

    def see(self, pixels: Pixels, t: float, zones: Sequence[Zone]) -> list[Shown]:
        """Zones that have become hidden come first. `pixels` is kept until the next frame."""
        if self._last is None or self._last.shape != pixels.shape:
            self._last, self._watches, self._motion = pixels, {}, Motion(pixels)
            self._cover, self._seeker = Cover(self._motion), Seeker(self._eyes, self._motion)
        frames, before, self._last, self._t = (pixels, self._last), min(self._t, t), pixels, t
        self._motion.update(pixels)
        self._watches = {zone: self._watches.get(zone) or self._watch(zone) for zone in zones if zone.read}
        watches = self._watches.values()
        self._shown = {watch.name: self._shown[watch.name] for watch in watches if watch.name in self._shown}
        seen = [shown for watch in watches if (shown := self._follow(watch, frames, before))]
        cards = (found.corners_px for each in watches if not self._forgotten(each) for found in each.found + each.lost)
        self._cover.learn([watch.patch for watch in watches], cards, self.plan.card_px, t)
        self._refine_the_plan()
        return self._news(sorted(seen, key=lambda shown: not shown.hidden))

    def _watch(self, zone: Zone) -> _Watch:
        outline_px = self.plan.outline_px(zone)
        return _Watch(zone.name, outline_px, self._motion.patch(outline_px), self._t)

    def _hidden(self, watch: _Watch) -> bool:
        return watch.name not in self._shown or self._shown[watch.name].hidden

    def _forgotten(self, watch: _Watch) -> bool:
        """Or a cup that is put where a card lay would hide the zone for good."""
        shown = self._shown.get(watch.name)
        return shown is not None and shown.hidden and self._t - shown.t > _FORGET_S

    def _area(self, watch: _Watch, share: float) -> float:
        return share * watch.patch.size * (self._motion.shrink / self.plan.card_px) ** 2

    def _area_of(self, watch: _Watch, mask: Pixels) -> float:
        return self._area(watch, watch.patch.share(mask[watch.patch.window]))

    def _follow(self, watch: _Watch, frames: tuple[Pixels, Pixels], before: float) -> Shown | None:
        t, cards = self._t, None
        if self._area_of(watch, self._motion.moving) > _STIRS:
            watch.still_since, watch.due = t, t
        elif t - watch.still_since < _STILL_S or (t < watch.due and (self._hidden(watch) or not self._changed(watch))):
            return None
        else:
            cards = self._examine(watch, frames)
        if cards is None:
            return Shown(t=t, since=before if watch.name in self._shown else t, zone=watch.name, hidden=True)
        return Shown(t=t, since=watch.still_since, zone=watch.name, cards=cards)

    def _changed(self, watch: _Watch) -> bool:
        return self._area(watch, self._motion.changed(watch.patch, watch.snapshot)) > _CHANGED

    def _examine(self, watch: _Watch, frames: tuple[Pixels, Pixels]) -> tuple[Lying, ...] | None:
        """None if something hides the zone."""
        watch.due, card_px = self._t + _RECHECK_S, self.plan.card_px
        untouched = [found for found in watch.found if found.untouched]
        if self._changed(watch) or len(untouched) < len(watch.found):
            if self._area_of(watch, self._cover.apart_from(_outlines(untouched), card_px).arms) > _HIDES:
                return None
            watch.tries, watch.in_doubt = 0, True
        if watch.in_doubt and watch.tries < len(_SIZES_TRIED):
            watch.lost += [found for found in watch.found if found.card and found not in untouched]
            self._search(watch, frames, [found for found in untouched if found.card or not found.face_up])
        covered = self._cover.apart_from([*_outlines(watch.found), *watch.beside], card_px)
        watch.lost = [lost for lost in watch.lost if all(lost.card != found.card for found in watch.found)]
        if self._area_of(watch, covered.things) > _HIDES:
            watch.in_doubt = True
            return None
        cards = [_lying(found.corners_px, found) for found in watch.found if found.face_up]
        cards += map(_lying, self._partly_covered(watch, covered.paper))
        watch.in_doubt = not all(lying.card for lying in cards)
        watch.due = self._t + _FIRST_RETRY_S * 2 ** (watch.tries - 1) if watch.in_doubt else inf
        return tuple(sorted(cards, key=lambda lying: min(lying.corners_px)))

    def _search(self, watch: _Watch, frames: tuple[Pixels, Pixels], known: list[Found]) -> None:
        card_px = self.plan.card_px * _SIZES_TRIED[watch.tries]
        covered = self._cover.apart_from(_outlines(known), self.plan.card_px)
        hints = self._blobs_in(watch, covered.paper | (covered.things & ~covered.arms))
        watch.found, watch.beside = self._seeker.seek(frames, watch.outline_px, card_px, known, hints)
        watch.snapshot, watch.tries = self._motion.snapshot(watch.patch), watch.tries + 1
        for found in watch.found[len(known) :]:
            self._cover.note_a_card(found.corners_px, named=found.card is not None)
            if found.card:
                self._lengths_px.append(self._length_in_the_middle(found.corners_px))

    def _length_in_the_middle(self, corners_px: Quad) -> float:
        """As near to the plan's as a tilt allows, or a few cards at the far end would shrink every zone."""
        length_px, plan = sides(corners_px)[1], self.plan
        slack = 1 + _TILT * dist(corners_px.mean(axis=0), plan.middle_px) / plan.card_px
        return min(max(plan.card_px, length_px / slack), length_px * slack)

    def _partly_covered(self, watch: _Watch, paper: Pixels) -> list[Quad]:
        """The finder passes over them. Where a card lay, a glimpse of it will do: a hand can look just like wood."""
        patches = [
            (lost, self._motion.patch(lost.corners_px))
            for lost in watch.lost
            if not self._cover.is_pale(lost.corners_px)
        ]
        glimpsed = [(lost, patch) for lost, patch in patches if patch.share(paper[patch.window]) > _A_GLIMPSE]
        watch.lost, rest = [lost for lost, _ in glimpsed], paper.copy()
        for _, patch in glimpsed:
            rest[patch.window] &= ~patch.mask
        return _outlines(watch.lost) + self._blobs_in(watch, rest)

    def _blobs_in(self, watch: _Watch, mask: Pixels) -> list[Quad]:
        rows, columns = watch.patch.window
        inside = (mask[watch.patch.window] & watch.patch.mask).astype(np.uint8)
        blobs = cv2.findContours(inside, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE, offset=(columns.start, rows.start))
        shrink = self._motion.shrink
        least = _PART_OF_A_CARD * (self.plan.card_px / shrink) ** 2
        return [_box(blob * shrink) for blob in blobs[0] if cv2.contourArea(blob) > least]

    def _refine_the_plan(self) -> None:
        """A tilted camera shows cards in different sizes, so a few that are a little off change nothing."""
        if not self._lengths_px:
            return
        card_px, allowed = median(self._lengths_px), _WRONG_SIZE ** (1 if len(self._lengths_px) > 3 else 2)
        if not 1 / allowed < card_px / self.plan.card_px < allowed:
            self.plan = replace(self.plan, card_px=card_px)
            self._watches = {zone: replace(self._watch(zone), found=old.found) for zone, old in self._watches.items()}

    def _news(self, seen: list[Shown]) -> list[Shown]:
        news = [shown for shown in seen if _gist(shown) != _gist(self._shown.get(shown.zone))]
        self._shown |= {shown.zone: shown for shown in news}
        return news


def _outlines(cards: list[Found]) -> list[Quad]:
    return [found.corners_px for found in cards]


def _box(points_px: Pixels) -> Quad:
    (x, y), (one, other), degrees = cv2.minAreaRect(points_px)
    return turned_rectangle(x, y, min(one, other), max(one, other), radians(degrees + 90 * (one > other)))


def _lying(corners_px: Quad, found: Found | None = None) -> Lying:
    card, confidence = (found.card, round(found.confidence, 3)) if found else (None, 0)
    return Lying(
        card=card, confidence=confidence, corners_px=tuple((round(x), round(y)) for x, y in corners_px.tolist())
    )


def _gist(shown: Shown | None) -> object:
    return shown and (shown.hidden, sorted(lying.card or "" for lying in shown.cards))
