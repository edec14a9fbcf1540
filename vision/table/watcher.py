"""Turns frames into sightings. A zone is read only when it has changed and no hand is on it."""

from itertools import chain

import cv2
import numpy as np

from referee.log import Sighting
from vision.eyes import Eyes
from vision.finder import BEST_CARD_PX
from vision.geometry import Pixels, enlarged
from vision.markup import Mark
from vision.naming import Reading
from vision.table.bare import BareTable
from vision.table.bumps import Bumps
from vision.table.hands import Hands
from vision.table.lanes import Lanes
from vision.table.likeness import Likeness
from vision.table.motion import Motion
from vision.table.old_print import OldPrint
from vision.table.spotter import Spotter
from vision.table.zone import Shows, Zone
from vision.table.zones import Zones
from vision.tracking.layout import Layout, Side, Spot

_STILL, _WORTH_ANOTHER_TRY = 0.03, 0.05  # Shares of a card's area.
_BARE, _MOSTLY_BARE = 0.05, 0.4
_FRAMES_TO_BE_EMPTY = 2
_SURROUNDINGS = 1.7  # This far round a card, the bare table is remembered, so that a resting hand never becomes it.
_RETRY_AT_FRAMES, _RETRY_EVERY_FRAMES = (6, 15), 41
_KEEP_TRYING_S = 0.4  # After a hand has left a card.
_OTHER_SIZES = (1, 1, 0.87, 1.15)  # The finder that misses a card at one size may see it at another.
_WORK_BEFORE_ROWS_WAIT = 4
_NEAR, _FAR = 1.77, 2.66  # Card lengths across a search; they make 128 and 192 px for the finder.
_SEARCH_EVERY_S = 0.4
_CARDS_ACROSS = (9, 15, 9, 5)  # Guesses at the picture's long side, tried in turn until a card has been seen.


class TableWatcher:
    """One for each game. `north` is the side of the picture where north sits."""

    def __init__(self, eyes: Eyes, first_frame: Pixels, north: Side = "left", layout: Layout | None = None) -> None:
        self.bumps = 0
        self._size, self._t, self._before = first_frame.shape[1::-1], 0.0, 0.0
        self._motion = Motion(first_frame)
        self._bare, self._knocks = BareTable(self._motion.small), Bumps()
        self._zones = Zones(self._motion, north, layout or ())
        self._spotter = Spotter(eyes, self._motion, self._zones)
        self._lanes, self._hands = Lanes(self._motion, self._bare, self._zones), Hands()
        self._searched_at = self._surveyed_at = self._middle_stirred_at = -np.inf
        self._guesses = 0
        self._sightings: list[Sighting] = []

    @property
    def reported_to(self) -> float:
        """No sighting still to come will be stamped before this."""
        candidates = (zone.candidate.since for zone in self._zones.all if zone.candidate)
        return min([self._t, self._hands.held_since, *candidates])

    @property
    def marks(self) -> list[Mark]:
        return [
            Mark(Reading(zone.top.card, zone.top.confidence, zone.corners_px), zone.shows == "card")
            for zone in self._zones.all
            if zone.top
        ]

    @property
    def layout(self) -> Layout:
        return tuple(Spot(zone.seat, zone.place, zone.corners_px) for zone in self._zones.all)

    def blind(self, t: float) -> list[Sighting]:
        """No frames will come for a while."""
        self._sightings = []
        for zone in self._zones.all:
            zone.candidate = zone.when_tried = None
            self._report(zone, "hidden", min(t, self._t))
        self._hands.see({}, self._t)
        return self._hands.complete(self._sightings)

    def see(self, pixels: Pixels, t: float) -> list[Sighting]:
        self._before, self._t, self._sightings = self._t, t, []
        self._motion.update(pixels)
        self._spotter.begin(pixels, t)
        found = {zone: zone.likeness.compare() if zone.likeness else (False, False) for zone in self._zones.all}
        bump = self._knocks.check(self._motion.grey, sum(in_place for _, in_place in found.values()))
        if bump is not None:
            self.bumps += 1
            self._zones.follow(bump)
            self._bare.follow(bump)
            self._lanes.lay_out()
        if self._knocks.shaking:
            return self.blind(self._before)
        self._hands.see(self._lanes.glances(t), t)
        for zone, (untouched, in_place) in found.items():
            if zone.place is None:
                zone.laid_on, zone.laid_at = self._hands.laid_a_card(zone.seat)
            self._watch(zone, untouched=untouched, in_place=in_place)
        self._await_the_first_flip()
        self._search_the_rest()
        for zone in self._zones.all:
            if zone not in found or (zone.candidate and zone.candidate.since == t):
                corners = zone.candidate.looks[0].corners_px if zone.candidate else zone.corners_px
                self._bare.is_not(self._motion.small, self._motion.patch(corners))
        for zone, reading, since in self._spotter.known:
            self._settle(zone, reading, since, pixels)
        for zone, reading, since in self._spotter.glimpsed:
            zone.move_to(reading.corners_px)
            zone.put_on_top(reading)
            self._report(zone, "card", since)
            self._report(zone, "hidden", self._before)
        outlines = (corners for zone in self._zones.all for corners in zone.beneath.values())
        cards = (self._motion.patch(enlarged(corners, _SURROUNDINGS)) for corners in outlines)
        # In a burst an arm is in its lane more often than not, and would be learnt as part of the table.
        self._bare.learn(self._motion.small, chain(cards, self._lanes.in_use(t)), t)
        return self._hands.complete(self._sightings)

    def _watch(self, zone: Zone, *, untouched: bool, in_place: bool) -> None:
        motion, is_pile = self._motion, zone.place is None
        # Part of a row's card shows that it has not been played, but part of a pile's may lie under a new one.
        if (untouched and not zone.has_a_neighbour) or (in_place and not is_pile and zone.shows == "card"):
            zone.candidate, zone.still_frames = None, 0
            self._report(zone, "card", self._t)
            return
        zone.still_frames = zone.still_frames + 1 if motion.stirring(zone.patch) <= _STILL else 0
        if not zone.candidate and not in_place and self._is_bare(zone):
            zone.top, zone.likeness, zone.when_tried, zone.beneath = None, None, None, {}
            self._report(zone, "empty", self._t)
            return
        self._report(zone, "hidden", self._before)
        hands = [approach.hand_on(zone.patch, self._bare, self._before, self._t) for approach in zone.approaches]
        zone.hand_on = any(hands)
        if zone.candidate:
            self._spotter.check(zone, zone.candidate)
        elif in_place and not is_pile and zone.hand_on:
            self._report(zone, "card", self._t)
        elif self._worth_reading(zone):
            zone.when_tried = motion.snapshot(zone.patch)
            self._read(zone, in_place=in_place)

    def _is_bare(self, zone: Zone) -> bool:
        small = self._motion.small
        hidden = zone.patch.share(self._bare.hidden_in(small, zone.patch))
        if zone.place is not None and hidden < (_MOSTLY_BARE if zone.top else _BARE) and not zone.still_frames:
            return True
        if hidden < _BARE:
            return zone.top is None or zone.place is not None or zone.still_frames >= _FRAMES_TO_BE_EMPTY
        around = enlarged(zone.corners_px, _SURROUNDINGS)
        if zone.still_frames in _RETRY_AT_FRAMES and self._bare.continues_in(
            small, zone.patch, self._motion.patch(around)
        ):
            self._bare.accept(small, self._motion.patch(enlarged(zone.corners_px, 1.15)))
            return True
        return False

    def _worth_reading(self, zone: Zone) -> bool:
        """What defeated the reader a moment ago, or seems to be a hand, is tried only now and then."""
        if zone.place is not None and self._spotter.work >= _WORK_BEFORE_ROWS_WAIT:
            return False
        if zone.still_frames % _RETRY_EVERY_FRAMES in _RETRY_AT_FRAMES:
            return True
        if zone.hand_on or (zone.top is None and self._mostly_bare(zone)):
            return False
        if zone.laid_at < self._t < zone.laid_at + _KEEP_TRYING_S:
            return True
        return zone.still_frames == 1 or self._motion.changed(zone.patch, zone.when_tried) > _WORTH_ANOTHER_TRY

    def _mostly_bare(self, zone: Zone) -> bool:
        return not zone.still_frames and zone.patch.share(self._bare.hidden_in(self._motion.small, zone.patch)) < 0.5

    def _read(self, zone: Zone, *, in_place: bool) -> None:
        """A row's cards land close enough to the last for the reader alone. A pile's need the finder."""
        spotter, is_pile = self._spotter, zone.place is None
        if (in_place or not is_pile) and spotter.read_in_place(zone):
            return
        if is_pile or zone.still_frames:
            (x, y), length = zone.centre, zone.length_px
            side = length * (_FAR if zone.still_frames > 1 else _NEAR)
            length *= _OTHER_SIZES[zone.still_frames % len(_OTHER_SIZES)]
            found = spotter.search(x - side / 2, y - side / 2, side, side, length, 2 if zone.still_frames else 1)
            if zone in found or not is_pile or not zone.still_frames:
                return
            if (in_place or not spotter.read_in_place(zone)) and zone.laid_on and zone.old_print:
                spotter.search_without(zone.old_print, length)

    def _await_the_first_flip(self) -> None:
        """A flipped card may be covered within half a second, too soon to wait for the general search."""
        if (area := self._zones.awaited_piles()) is not None:
            if self._motion.stirring(self._motion.patch(area)) > 0.006:
                self._middle_stirred_at = self._t
            if self._t - self._middle_stirred_at < _SEARCH_EVERY_S:
                left, top, across, down = cv2.boundingRect(area)
                self._spotter.search(left, top, across, down, self._zones.card_px or BEST_CARD_PX, 2)

    def _search_the_rest(self) -> None:
        """For cards outside the known zones: at once while some are missing, and later when there is time."""
        busy = self._spotter.work > (0 if self._zones.complete else _WORK_BEFORE_ROWS_WAIT)
        if busy or (self._zones.complete and self._t - self._searched_at < _SEARCH_EVERY_S):
            return
        self._searched_at, known_px = self._t, self._zones.card_px
        card_px = known_px or max(self._size) / _CARDS_ACROSS[self._guesses % len(_CARDS_ACROSS)]
        if area := self._motion.unsearched(card_px):
            left, top, across, down = area
            pad_x, pad_y = (max(_NEAR * card_px - side, 0.5 * card_px) / 2 for side in (across, down))
            self._spotter.search(left - pad_x, top - pad_y, across + 2 * pad_x, down + 2 * pad_y, card_px, 12)
        elif known_px is None and self._t - self._surveyed_at > 2 * _SEARCH_EVERY_S:
            self._surveyed_at, self._guesses = self._t, self._guesses + 1
            self._motion.search_again()

    def _settle(self, zone: Zone, reading: Reading, since: float, pixels: Pixels) -> None:
        zone.move_to(reading.corners_px)
        zone.likeness = Likeness(self._motion, reading.corners_px)
        zone.old_print = OldPrint(pixels, reading.corners_px) if zone.place is None else None
        if is_new := zone.top is None or zone.top.card != reading.card:
            self._report(zone, "hidden", self._before)
        zone.put_on_top(reading)
        for pile in self._zones.all:
            if pile.place is None and zone.place is not None and pile.top and pile.top.card != reading.card:
                pile.beneath.pop(reading.card, None)
        self._motion.accounted_for(zone.patch)
        if is_new:
            self._lanes.note_a_card(zone)
        self._report(zone, "card", since)

    def _report(self, zone: Zone, shows: Shows, t: float) -> None:
        if shows == zone.shows:
            return
        zone.shows, top = shows, zone.top if shows == "card" else None
        card, confidence = (top.card, round(top.confidence, 3)) if top else (None, 1)
        reaches = [reach for approach in zone.approaches if shows != "hidden" for reach in approach.take_reaches(t)]
        reaches = sorted(reaches, key=lambda reach: reach.since) if zone.place is None else []
        self._sightings.append(
            Sighting(
                t=t,
                seat=zone.seat,
                place=zone.place,
                shows=shows,
                card=card,
                confidence=confidence,
                reaches=tuple(reaches),
                corners_px=tuple((round(x), round(y)) for x, y in top.corners_px.tolist()) if top else None,
            )
        )
