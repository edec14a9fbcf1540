"""Turns the tracker's cards into the sightings of a game with two centre piles."""

from math import inf
from statistics import median

import numpy as np

from referee.log import SEATS, Doubt, Guess, Reach, Shows, Sighting, Trouble
from vision.eyes import Eyes
from vision.geometry import Quad, moved, rectangle, sides
from vision.markup import Mark
from vision.picture import Picture
from vision.tracking.doubts import Doubts, twin_of
from vision.tracking.layout import Layout, Side, Spot, bearings
from vision.tracking.piles import ArmAxis, likeliest_pair, north_along, square_to
from vision.tracking.places import Place, Places
from vision.tracking.reaches import guesses
from vision.tracking.track import Track
from vision.tracking.tracker import Tracker

_LOOK_AROUND_S = 0.5  # Otherwise only the piles, the rows and this many card lengths round them are looked at.
_ROUND_THE_PILES, _ROUND_THE_ROWS = 1.5, 0.9
_MOST_CARDS, _MOST_OF_TWO_ROWS = 24, 6
_WAIT_FOR_HANDS_S, _JUST_S, _TICK_S = 0.2, 1.0, 1e-6
_TO_BE_CONVINCED = 4  # Cards laid, with the piles seeming all the while to lie elsewhere.
_A_FINGER, _PLAINLY_READ = 0.05, 0.85
# How much of a reading counts while fingers are on a pile's card, and if another card in view reads the same.
_STILL_TOUCHED, _HAS_A_TWIN = 0.85, 0.5
_KNOCKED = (0.04, 0.6)  # Card lengths by which every card has moved.


class PileWatcher:
    """One for each game. `north` is the side of the picture where north is said to sit.

    A `layout` is only where it starts: the piles are wherever cards come to lie between the players.
    Nothing is reported until they are found, and then the cards that were laid meanwhile are.
    """

    def __init__(
        self, eyes: Eyes, first_frame: Picture, north: Side = "left", layout: Layout | None = None, *, rows: bool = True
    ) -> None:
        card_px = median(sides(spot.corners_px)[1] for spot in layout) if layout else None
        self._tracker = Tracker(eyes, first_frame.shape, card_px)
        self._north, self._rows, self._arms = north, rows, ArmAxis()
        self._doubts = Doubts(self._tracker, rows=rows)
        self._places: Places | None = None
        self._placed: set[Track] = set()
        self._alone: set[Track] = set()
        self._just_gone: list[Track] = []
        self._trouble: Trouble | None = None
        self._t = self._before = 0.0
        self._looked_around_at = self._knocked_at = -inf
        self._entries: list[Sighting | Doubt] = []
        self.bumps = self.layouts_found = self._elsewhere = 0
        if layout and sum(spot.place is None for spot in layout) == len(SEATS):
            self._adopt(layout)

    @property
    def reported_to(self) -> float:
        return self._t

    @property
    def marks(self) -> list[Mark]:
        places = self._places.all if self._places else ()
        tops = [(place.top, place.shows == "card") for place in places]
        if not places and self._rows:
            tops = [(track, track.in_place) for track in self._tracker.lying]
        return [Mark(self._tracker.namer.name(top.look), seen) for top, seen in tops if top and top.look]

    @property
    def layout(self) -> Layout:
        return self._places.layout if self._places else ()

    def blind(self, t: float) -> list[Sighting | Doubt]:
        """No frames will come for a while."""
        self._entries = []
        for place in self._places.all if self._places else ():
            self._report(place, "hidden", min(t, self._t))
        return self._entries

    def see(self, pixels: Picture, t: float) -> list[Sighting | Doubt]:
        self._before, self._t, self._entries, tracker = self._t, t, [], self._tracker
        tracker.see(pixels, t, self._focus())
        self._arms.see(tracker.scene)
        self._note_a_knock()
        if alone := self._newly_alone():
            self._find_the_piles(alone)
        if places := self._places:
            self._watch(places)
        for track in alone:
            self._doubts.note(track, on_a_pile=bool(places and places.pile_at(track.centre)))
        sides_fit = not places or north_along(places.southwards, [self._north]) == self._north
        if (trouble := self._doubts.trouble(sides_fit=sides_fit)) != self._trouble:
            self._trouble = trouble
            self._entries.insert(0, Doubt(t=t, about=trouble))
        return self._entries

    def _newly_alone(self) -> list[Track]:
        """Cards that lie with no finger on them, as one in a fan never does."""
        tracks = self._tracker.tracks
        new = [
            each
            for each in tracks
            if each.laid and each not in self._alone and each.in_place and each.cover < _A_FINGER
        ]
        self._just_gone = [
            each for each in (*self._just_gone, *self._alone) if each.gone and self._t - each.seen_at < _JUST_S
        ]
        self._alone = {each for each in tracks if each in self._alone or each in new}
        return new

    def _focus(self) -> Quad | None:
        if not self._places or self._t - self._looked_around_at > _LOOK_AROUND_S:
            self._looked_around_at = self._t
            return None
        card_px, xs, ys = self._tracker.card_px, list[float](), list[float]()
        if self._rows and len({place.seat for place in self._places.all[2:]}) < len(SEATS):
            return None
        for place in self._places.all:
            (x, y), margin = place.centre.tolist(), card_px * (_ROUND_THE_PILES if place.reaches else _ROUND_THE_ROWS)
            xs += x - margin, x + margin
            ys += y - margin, y + margin
        return rectangle(max(xs) - min(xs), max(ys) - min(ys), min(xs), min(ys))

    def _note_a_knock(self) -> None:
        """Hands never move several cards at once. The places follow the cards by themselves."""
        tracker = self._tracker
        if not tracker.laid or self._t - self._knocked_at < 2:
            return
        name, new = tracker.namer.name, [each for each in tracker.lying if self._t - each.laid_at < 1]
        shifted = {
            track
            for track in new
            for old in tracker.tracks
            if old.under is track and old.look and track.look and name(old.look).card == name(track.look).card
            if _KNOCKED[0] < moved(old.corners_px, track.corners_px) < _KNOCKED[1]
        }
        if len(shifted) > 2:
            self.bumps, self._knocked_at = self.bumps + 1, self._t

    # The layout

    def _find_the_piles(self, new: list[Track]) -> None:
        tracker, places = self._tracker, self._places
        if places and not self._rows and any(places.pile_at(each.centre) for each in new):
            self._elsewhere = 0  # Without rows, cards are laid face up on nothing but the piles.
            return
        cards = [each for each in tracker.tracks if not each.under and _may_lie_face_up(each)]
        cards = [each for each in cards if self._rows or each in self._alone]
        cards = cards[-_MOST_CARDS:]
        centres, a_row = np.array([each.centre for each in cards]), 1 if self._alone.issuperset(cards) else 2
        pair = likeliest_pair(centres, tracker.card_px, self._arms, rows=self._rows, a_row=a_row)
        if not pair or not all(cards[n].laid for n in pair.numbers):
            return
        if self._rows and sum(each.laid for each in cards) < len(SEATS) * (1 + a_row):
            return
        turned = north_along(pair.across, [self._north]) != self._north
        if self._rows and (places or turned) and pair.merit < _MOST_OF_TWO_ROWS:
            return
        tops = [cards[n] for n in pair.numbers]
        if places:
            as_believed = len({places.pile_at(top.centre) for top in tops} - {None}) == len(tops)
            self._elsewhere = 0 if as_believed else self._elsewhere + 1
            in_use = any(pile.top for pile in places.piles)
            if self._elsewhere < (_TO_BE_CONVINCED if in_use or turned else 1):
                return
        rightwards = bearings(north_along(pair.across, [self._north]))[1] * (-1 if tracker.mirrored else 1)
        tops.sort(key=lambda top: -float(top.centre @ rightwards))
        for place in places.all if places else ():
            self._report(place, "empty" if place.number is not None else "hidden", self._before)
        self._adopt(tuple(Spot(seat, None, top.corners_px) for seat, top in zip(SEATS, tops, strict=True)))
        self.layouts_found += places is not None
        self._catch_up(first=places is None and self._trouble is None)

    def _adopt(self, layout: Layout) -> None:
        piles = [spot.corners_px.mean(axis=0) for spot in layout if spot.place is None]
        north = north_along(square_to(*piles), [self._north])
        self._places, self._placed = Places(self._tracker, layout, north, rows=self._rows), set()
        self._tracker.piles, self._elsewhere = piles, 0

    def _catch_up(self, *, first: bool) -> None:
        """Before a game's first flip, the cards under a row's top ones were stacked there in plain view.

        One that has only just gone may be under the sleeve that made the flip.
        """
        earlier = [each for each in self._tracker.tracks if each.laid and each not in self._tracker.laid]
        earlier += self._just_gone if first and self._rows else []
        for track in sorted(earlier, key=lambda track: track.laid_at):
            if first or not track.under:
                self._place(track, track.laid_at if first else self._before)

    # The places

    def _watch(self, places: Places) -> None:
        tracker = self._tracker
        tracker.piles = [pile.centre for pile in places.piles]
        for pile, other in (places.piles, places.piles[::-1]):
            if pile.reaches:
                pile.reaches.see(pile.centre, other.centre, self._t, self._before)
        self._placed = {track for track in self._placed if not track.gone and track.rests}
        for track in tracker.tracks:
            # A hand may rest on a row's new card for a long time. On a pile, it may yet take the card away.
            resting = (
                not track.laid and track.rests and track.sureness > _PLAINLY_READ and not places.pile_at(track.centre)
            )
            if (track in tracker.laid or resting) and track not in self._placed:
                self._place(track, self._t)
        for pile, other in (places.piles, places.piles[::-1]):
            if pile.reaches and other.reaches:
                pile.reaches.excuse(other.reaches)
        for place in places.all:
            if place.number is not None and place.raided(tracker.scene, places.southwards):
                self._report_a_raid(place)
            shows = place.look(tracker.scene)
            if place.unreported and place.reaches:
                if (
                    place.reaches.hand_unexplained
                    and self._t - place.unreported.laid_at < _WAIT_FOR_HANDS_S
                    and shows == "card"
                ):
                    continue
                self._report(place, "card", self._t)
            self._report(place, shows, self._before if shows == "hidden" else self._t)

    def _place(self, track: Track, t: float) -> None:
        self._placed.add(track)
        if not self._places or not (place := self._places.pile_at(track.centre) or self._places.in_a_row(track)):
            return
        if place.unreported:
            self._report(place, "card", self._before)
        self._report(place, "hidden", min(t, self._before))
        place.put(track, self._tracker.scene)
        if place.reaches:
            place.reaches.lay(track, t)
        if not place.reaches or t < self._t:
            self._report(place, "card", t)

    def _report_a_raid(self, place: Place) -> None:
        t = max(self._before, round(place.reported_at + _TICK_S, 6))
        reach = Reach(seat=SEATS[place.seat == SEATS[0]], since=t, until=t)
        place.shows, place.read, place.reported_at = "hidden", (), t
        self._entries.append(Sighting.of_a_spot(t, place.seat, "hidden", place.number, reaches=[reach]))

    def _readings(self, top: Track | None, place: Place) -> tuple[Guess, ...]:
        share = _STILL_TOUCHED if place.reaches and top not in self._alone else 1
        share *= _HAS_A_TWIN if top and twin_of(self._tracker, top) else 1
        return guesses(self._tracker, top, share)

    def _report(self, place: Place, shows: Shows, t: float) -> None:
        top = (place.unreported or place.top) if shows == "card" else None
        changed, place.unreported = top is not None and top is place.unreported, None
        basis = (top.look if top else None, top in self._alone)
        if shows == place.shows and not place.reaches and not changed and place.basis[0] is basis[0]:
            return
        same = place.read and place.basis[0] is basis[0] and place.basis[1] == basis[1]
        read, place.basis = place.read if same else self._readings(top, place), basis
        if top and not read:
            shows, top = "hidden", None
        laid_at = top.laid_at if top and changed else -inf
        reaches = place.reaches.take(t, in_view=shows != "hidden", laid_at=laid_at) if place.reaches else ()
        read_better = bool(read and place.read) and (
            read[0].card != place.read[0].card or read[0].chance > place.read[0].chance + 0.1
        )
        if shows == place.shows and not reaches and not read_better:
            return
        t = max([t, round(place.reported_at + _TICK_S, 6), *(reach.until for reach in reaches)])
        place.shows, place.read, place.reported_at = shows, read, t
        self._entries.append(
            Sighting.of_a_spot(
                t=t,
                seat=place.seat,
                place=place.number,
                shows=shows,
                card=read[0].card if read else None,
                confidence=read[0].chance if read else 1,
                others=read[1:],
                reaches=reaches,
                corners_px=tuple((round(x), round(y)) for x, y in top.corners_px.tolist()) if top else None,
            )
        )


def _may_lie_face_up(track: Track) -> bool:
    """Or is still to be read."""
    return track.laid or (track.face_up and track.held < 0.3 and (not track.looks_here or track.sureness > 0.5))
