"""Puts the finder and the reader to work on one frame at a time, and decides when a card is known."""

from dataclasses import replace

import numpy as np

from referee.cards import JOKER
from vision.crops import Kind
from vision.eyes import Eyes, whole_in
from vision.finder import BEST_CARD_PX
from vision.geometry import Pixels, Quad, moved, overlap, share_inside, sides
from vision.naming import SURE, Reading
from vision.reader import Look, averaged
from vision.table.motion import Motion
from vision.table.old_print import OldPrint
from vision.table.zone import Candidate, Zone
from vision.table.zones import Zones

_AT_REST = 0.03  # Of a card's length, between two readings.
_FRAMES_TO_AGREE, _FRAMES_IF_COVERED, _FRAMES_TO_OVERRULE, _MOST_FRAMES = 2, 3, 5, 6
_WORTH_FOLLOWING = 0.3
_LIKELY, _ONE_LOOK_WILL_DO = 0.55, 0.85
_PLAINLY_A_CARD = 0.95
_COVERED_COUNTS = 0.85
_CONFIRM_WITHIN_S = 0.3
_SAME_SIZE, _NEAR_ROW_TO_FAR = 1.33, 2  # Under a tilted camera one row looks larger than the other.


class Spotter:
    """`work` counts the runs of either network in this frame.

    A card that becomes known is added to `known`, or to `glimpsed` if it is already being covered again.
    """

    def __init__(self, eyes: Eyes, motion: Motion, zones: Zones) -> None:
        self._eyes, self._namer, self._motion, self._zones = eyes, eyes.namer(), motion, zones

    def begin(self, pixels: Pixels, t: float) -> None:
        self._pixels, self._t, self.work = pixels, t, 0
        self.known: list[tuple[Zone, Reading, float]] = []
        self.glimpsed: list[tuple[Zone, Reading, float]] = []

    def read_in_place(self, zone: Zone) -> bool:
        return self._consider(self._close_in(zone.corners_px)) is zone

    def search(self, left: float, top: float, width: float, height: float, card_px: float, most: int) -> list[Zone]:
        """Consider the likeliest few cards in part of the picture. Gives the zones that they lie in."""
        x, y = max(round(left), 0), max(round(top), 0)
        part = self._pixels[y : max(round(top + height), 0), x : max(round(left + width), 0)]
        boxes = self._eyes.finder.find(part, BEST_CARD_PX / card_px, 0.15) if part.size else []
        self.work += 1
        outlines = (np.asarray(box.corners_px + np.array([x, y]), np.float32) for box in boxes)
        fresh = [outline for outline in outlines if not self._followed(outline)]
        return [zone for outline in fresh[:most] if (zone := self._consider(self._close_in(outline)))]

    def search_without(self, old_print: OldPrint, card_px: float) -> None:
        """The doctored picture only says where a card lies. It is read from the real one."""
        part = old_print.painted_out_of(self._pixels)
        self.work += 3
        for box in self._eyes.finder.find(part, BEST_CARD_PX / card_px, 0.15)[:1]:
            look = self._eyes.reader.close_in(part, box.corners_px)
            self._consider(self._close_in(look.corners_px + old_print.origin_px))

    def _followed(self, corners_px: Quad) -> bool:
        outlines = [zone.corners_px for zone in self._zones.all if zone.shows == "card"]
        outlines += [zone.candidate.looks[-1].corners_px for zone in self._zones.all if zone.candidate]
        return any(overlap(corners_px, outline) > 0.5 for outline in outlines)

    def _look(self, corners_px: Quad) -> Look:
        self.work += 1
        return self._eyes.reader.look(self._pixels, [corners_px])[0]

    def _close_in(self, corners_px: Quad) -> Look:
        for _ in range(3):
            look = self._look(corners_px)
            if look.settled or look.kinds[Kind.NOT_A_CARD] + look.kinds[Kind.BACK] > 0.9:
                break
            corners_px = look.corners_px
        return look

    def _plain(self, look: Look) -> bool:
        return self._namer.name(look).confidence >= SURE

    def _name(self, look: Look, covered_counts: float = _COVERED_COUNTS) -> Reading:
        """In a game, a card that was not there before is news even with a finger or a neighbour on it."""
        return self._namer.name(look, covered_counts)

    def _plausible(self, look: Look) -> Reading | None:
        self._namer.note(look)
        reading, card_px = self._name(look), self._zones.card_px
        spread = _NEAR_ROW_TO_FAR if self._plain(look) else _SAME_SIZE
        right_size = card_px is None or 1 / spread < sides(look.corners_px)[1] / card_px < spread
        readable = reading.confidence >= _WORTH_FOLLOWING and reading.card != JOKER and look.settled
        return reading if readable and right_size and whole_in(self._pixels, look.corners_px) else None

    def _consider(self, look: Look) -> Zone | None:
        """Make a card that was read a candidate in the zone where it lies."""
        if not (reading := self._plausible(look)):
            if look.settled and look.kinds[Kind.FACE] > _PLAINLY_A_CARD and whole_in(self._pixels, look.corners_px):
                self._zones.note_a_nameless_card(look.corners_px, self._t)
            return None
        plain = self._plain(look)
        if not (zone := self._zones.zone_for(look.corners_px, self._t, may_be_new=plain)):
            return None
        if zone.buries(reading):
            return None
        top, apart = zone.top, share_inside(zone.corners_px, look.corners_px) < 0.2
        if top and top.card == reading.card and (plain or moved(zone.corners_px, look.corners_px) < _AT_REST):
            if look.face_up < _WORTH_FOLLOWING and zone.place is None:
                return None
            confidence = max(top.confidence, reading.confidence if plain else 0)
            self.known.append((zone, Reading(top.card, confidence, look.corners_px), self._t))
        elif reading.card in zone.beneath and (apart or not plain):
            return None  # An older card, under or beside the top one.
        elif look.face_up < _WORTH_FOLLOWING and zone.held_a_card_at(look.corners_px):
            return None  # An older card again, too much covered to be named rightly.
        elif not zone.candidate:
            zone.candidate = Candidate(reading.card, self._t, [look])
        return zone

    def check(self, zone: Zone, candidate: Candidate) -> None:
        """Look again, the other way up, and combine the frames."""
        corners = candidate.looks[-1].corners_px
        look = self._look(corners[[2, 3, 0, 1]])
        reading = self._plausible(look)
        # Another card, an older one or one laid since, must not be averaged with this one.
        other = reading and (zone.buries(reading) or (candidate.covered and reading.card != candidate.card))
        if not reading or other or moved(corners, look.corners_px) > _AT_REST:
            if (other or look.face_up < 0.5) and (glimpse := self._vouched_for(zone, candidate)):
                self.glimpsed.append((zone, glimpse, candidate.since))
                return
            if not reading and zone.hand_on and self._t - candidate.since < _CONFIRM_WITHIN_S:
                candidate.covered = True
                return
            zone.candidate = None
            if not reading and look.kinds[Kind.NOT_A_CARD] < 0.5:
                look = self._close_in(look.corners_px)
            self._consider(look)
            return
        candidate.looks.append(look)
        together, frames = averaged(candidate.looks[::-1]), len(candidate.looks)
        reading, plain = self._name(together), self._plain(together)
        needs = _FRAMES_TO_AGREE if plain or zone.place is not None else _FRAMES_IF_COVERED
        if zone.top and zone.top.card != reading.card and overlap(zone.corners_px, look.corners_px) > 0.97:
            needs = _FRAMES_TO_OVERRULE  # Exactly where another card lay, a misreading is likelier than a play.
        if frames >= needs and reading.confidence >= SURE:
            # With no hand on a pile, what covers a card may well be another card.
            excused = plain or zone.place is not None or zone.hand_on
            reading = self._name(together, covered_counts=1) if excused else replace(reading, confidence=SURE)
            self.known.append((zone, reading, candidate.since))
        elif frames >= _MOST_FRAMES and (doubtful := self._vouched_for(zone, candidate)):
            self.known.append((zone, doubtful, candidate.since))
        elif frames >= _MOST_FRAMES:
            zone.candidate, zone.when_tried = None, self._motion.snapshot(zone.patch)

    def _vouched_for(self, zone: Zone, candidate: Candidate) -> Reading | None:
        """Where a hand was seen to leave a card, a brief or a doubtful reading is better than none."""
        looks = [look for look in candidate.looks if look.face_up > 0.5] or candidate.looks
        reading = self._namer.name(averaged(looks[::-1]))
        least = _ONE_LOOK_WILL_DO if len(looks) == 1 else _LIKELY
        if zone.laid_at > candidate.since or reading.card in zone.beneath or reading.confidence < least:
            return None
        return replace(reading, confidence=min(reading.confidence, SURE))
