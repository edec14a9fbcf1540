"""Turns frames into sightings. A zone is read only when it has changed and come to rest."""

import cv2
import numpy as np

from referee.cards import JOKER
from referee.log import SEATS, Seat, Sighting
from vision.crops import Kind
from vision.eyes import Eyes, whole_in
from vision.finder import BEST_CARD_PX
from vision.geometry import Pixels, Quad, enlarged, moved, overlap, rectangle, share_inside, sides
from vision.markup import Mark
from vision.naming import SURE, Reading
from vision.reader import Look, averaged
from vision.table.bare import BareTable
from vision.table.layout import Layout, Spot
from vision.table.motion import Motion
from vision.table.zones import Candidate, Shows, Side, Zone, Zones

_UNCHANGED, _STILL = 0.006, 0.03  # Shares of a card's area.
_AT_REST = 0.03  # Of a card's length, between two readings.
_FRAMES_TO_AGREE, _FRAMES_TO_OVERRULE = 2, 5
_FRAMES_TO_BE_EMPTY = 3
_SURROUNDINGS = 1.7  # This far round a card, the bare table is remembered, so that a resting hand never becomes it.
_WORTH_A_SECOND_LOOK = 0.25
_RETRY_AT_FRAMES = (_FRAMES_TO_BE_EMPTY, 6, 12, 24)
_CONFIRM_WITHIN_S = 0.4
_SEARCH_EVERY_S = 0.1
_CARDS_ACROSS = (9, 15, 5)  # Guesses at the picture's long side, tried in turn until a card has been seen.


class TableWatcher:
    """One for each game. `north` is the side of the picture where north sits."""

    def __init__(self, eyes: Eyes, first_frame: Pixels, north: Side = "left", layout: Layout | None = None) -> None:
        self._eyes, self._namer = eyes, eyes.namer()
        self._pixels, self._t, self._before = first_frame, 0.0, 0.0
        self._motion = Motion(first_frame)
        self._bare = BareTable(self._motion.small)
        self._zones = Zones(self._motion, north, layout or ())
        self.bumps = 0
        self._searched_at = self._middle_stirred_at = -np.inf
        self._guesses = 0
        self._sightings: list[Sighting] = []

    @property
    def reported_to(self) -> float:
        """No sighting still to come will be stamped before this."""
        return min([self._t, *(zone.candidate.since for zone in self._zones.all if zone.candidate)])

    @property
    def marks(self) -> list[Mark]:
        return [Mark(zone.top, zone.shows == "card") for zone in self._zones.all if zone.top]

    @property
    def layout(self) -> Layout:
        return tuple(Spot(zone.seat, zone.place, zone.corners_px) for zone in self._zones.all)

    def blind(self, t: float) -> list[Sighting]:
        """No frames will come for a while."""
        self._sightings = []
        for zone in self._zones.all:
            zone.candidate = zone.when_tried = None
            self._report(zone, "hidden", min(t, self._t))
        return self._sightings

    def see(self, pixels: Pixels, t: float) -> list[Sighting]:
        self._pixels, self._before, self._t, self._sightings = pixels, self._t, t, []
        self._motion.update(pixels)
        for zone in sorted(self._zones.all, key=lambda zone: zone.place is not None):
            self._watch(zone)
        self._await_the_first_flip()
        self._search_the_rest()
        occupied = (patch for zone in self._zones.all for patch in zone.beneath.values())
        self._bare.learn(self._motion.small, occupied, t)
        return self._sightings

    def _watch(self, zone: Zone) -> None:
        motion = self._motion
        if zone.candidate:
            self._check_candidate(zone, zone.candidate)
            return
        if motion.changed(zone.patch, zone.when_seen) < _UNCHANGED:
            self._report(zone, "card" if zone.top else "empty", self._t)
            return
        self._report(zone, "hidden", self._before)
        if motion.stirring(zone.patch) > _STILL:
            zone.still_frames = 0
            self._note_arm(zone)
            return
        zone.still_frames += 1
        # What defeated the reader a moment ago is tried again only now and then.
        if motion.changed(zone.patch, zone.when_tried) > _STILL or zone.still_frames % 45 in _RETRY_AT_FRAMES:
            zone.when_tried = motion.snapshot(zone.patch)
            self._read(zone)

    def _read(self, zone: Zone) -> None:
        look = self._eyes.reader.close_in(self._pixels, zone.corners_px)
        if self._consider(look) is zone:
            return
        (x, y), length = zone.centre, sides(zone.corners_px)[1]
        if look.kinds[Kind.NOT_A_CARD] > 0.5 and self._looks_bare(zone):
            if zone.top is None or zone.still_frames >= _FRAMES_TO_BE_EMPTY:
                zone.top, zone.when_seen, zone.beneath = None, self._motion.snapshot(zone.patch), {}
                self._report(zone, "empty", self._t)
        else:
            self._search(x - 1.1 * length, y - 1.1 * length, 2.2 * length, 2.2 * length, length)

    def _looks_bare(self, zone: Zone) -> bool:
        around = self._motion.patch(enlarged(zone.corners_px, _SURROUNDINGS))
        return self._bare.shows_in(self._motion.small, zone.patch, around)

    def _await_the_first_flip(self) -> None:
        """A flipped card may be covered within half a second, too soon to wait for the general search."""
        if (area := self._zones.awaited_piles()) is not None:
            if self._motion.stirring(self._motion.patch(area)) > _UNCHANGED:
                self._middle_stirred_at = self._t
            if self._t - self._middle_stirred_at < _CONFIRM_WITHIN_S:
                self._search(*cv2.boundingRect(area), self._zones.card_px or BEST_CARD_PX)

    def _search_the_rest(self) -> None:
        card_px, (height, width) = self._zones.card_px, self._pixels.shape[:2]
        if self._t - self._searched_at < _SEARCH_EVERY_S * (1 if card_px else 3):
            return
        self._searched_at = self._t
        if card_px is None:
            self._guesses += 1
            self._search(
                0, 0, width, height, max(width, height) / _CARDS_ACROSS[(self._guesses - 1) % len(_CARDS_ACROSS)]
            )
        elif area := self._motion.unsearched(card_px):
            left, top, across, down = area
            pad_x, pad_y = (max(1.1 * card_px - side / 2, 0.3 * card_px) for side in (across, down))
            self._search(left - pad_x, top - pad_y, across + 2 * pad_x, down + 2 * pad_y, card_px)

    def _search(self, left: float, top: float, width: float, height: float, card_px: float) -> None:
        x, y = max(round(left), 0), max(round(top), 0)
        part = self._pixels[y : max(round(top + height), 0), x : max(round(left + width), 0)]
        for box in self._eyes.finder.find(part, BEST_CARD_PX / card_px, 0.25) if part.size else ():
            corners = np.asarray(box.corners_px + np.array([x, y]), np.float32)
            if not self._followed(corners) and self._motion.stirring(self._motion.patch(corners)) <= _STILL:
                self._consider(self._eyes.close_in(self._pixels, corners))

    def _followed(self, corners_px: Quad) -> bool:
        outlines = [zone.corners_px for zone in self._zones.all if zone.shows == "card"]
        outlines += [zone.candidate.reading.corners_px for zone in self._zones.all if zone.candidate]
        return any(overlap(corners_px, outline) > 0.5 for outline in outlines)

    def _sure_of(self, look: Look) -> Reading | None:
        self._namer.note(look)
        reading, card_px = self._namer.name(look), self._zones.card_px
        right_size = card_px is None or 0.7 < sides(look.corners_px)[1] / card_px < 1.4
        readable = reading.confidence >= SURE and reading.card != JOKER and look.settled
        return reading if readable and right_size and whole_in(self._pixels, look.corners_px) else None

    def _second_look(self, look: Look) -> Reading | None:
        if look.face_up < _WORTH_A_SECOND_LOOK:
            return None
        return self._sure_of(
            averaged(self._eyes.reader.look(self._pixels, [look.corners_px, look.corners_px[[2, 3, 0, 1]]]))
        )

    def _consider(self, look: Look) -> Zone | None:
        """Make a card that was read a candidate in the zone where it lies."""
        reading = self._sure_of(look) or self._second_look(look)
        if not reading or not (zone := self._zones.zone_for(reading.corners_px, self._t)):
            return None
        corners = reading.corners_px
        if zone.candidate:
            return zone
        top = zone.top
        if top and top.card == reading.card:
            self._settle(zone, reading, self._t)
        elif (
            top
            and reading.card in zone.beneath
            and share_inside(top.corners_px, corners) < 0.2
            and not self._looks_bare(zone)
        ):
            return None  # An older card that lies beside the top one.
        else:
            # Another card exactly where the last one lay is more likely a misreading than a play.
            needs = _FRAMES_TO_OVERRULE if top and overlap(top.corners_px, corners) > 0.96 else _FRAMES_TO_AGREE
            zone.candidate = Candidate(reading, self._t, needs, [reading.confidence])
            self._report(zone, "hidden", self._before)
        return zone

    def _check_candidate(self, zone: Zone, candidate: Candidate) -> None:
        first = candidate.reading
        look = self._eyes.reader.look(self._pixels, [first.corners_px])[0]
        reading = self._sure_of(look) or self._second_look(look)
        if reading and reading.card == first.card and moved(first.corners_px, reading.corners_px) < _AT_REST:
            candidate.confidences.append(reading.confidence)
            if len(candidate.confidences) >= candidate.needs:
                confidence = float(np.mean(candidate.confidences))
                self._settle(zone, Reading(first.card, confidence, reading.corners_px), candidate.since)
        elif reading or self._t - candidate.since > _CONFIRM_WITHIN_S:
            zone.candidate = zone.when_tried = None

    def _settle(self, zone: Zone, reading: Reading, since: float) -> None:
        motion, corners = self._motion, reading.corners_px
        zone.top, zone.candidate, zone.corners_px, zone.patch = reading, None, corners, motion.patch(corners)
        zone.when_seen, zone.when_tried = motion.snapshot(zone.patch), None
        zone.beneath[reading.card] = motion.patch(enlarged(corners, _SURROUNDINGS))
        motion.accounted_for(zone.patch)
        self._report(zone, "card", since)

    def _note_arm(self, zone: Zone) -> None:
        if zone.place is None:
            length = sides(zone.corners_px)[1]
            for seat, way in zip(SEATS, (-1, 1), strict=True):
                x, y = zone.centre + self._zones.southwards * way * length * 1.3
                beside = self._motion.patch(rectangle(length, length, x - length / 2, y - length / 2))
                zone.reached_from[seat] += round(100 * self._motion.stirring(beside))

    def _report(self, zone: Zone, shows: Shows, t: float) -> None:
        if shows == zone.shows:
            return
        top = zone.top if shows == "card" else None
        card, confidence = (top.card, round(top.confidence, 3)) if top else (None, 1)
        arm = _clear_majority(zone) if top else None
        self._sightings.append(
            Sighting(t=t, seat=zone.seat, place=zone.place, shows=shows, card=card, confidence=confidence, arm=arm)
        )
        zone.shows = shows
        zone.reached_from.clear()


def _clear_majority(zone: Zone) -> Seat | None:
    total = zone.reached_from.total()
    return next((seat for seat in SEATS if zone.reached_from[seat] > max(0.9 * total, 10)), None)
