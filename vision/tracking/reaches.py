"""What each player's hands bring to a centre pile, and take away."""

from dataclasses import dataclass, field
from math import dist, inf

import numpy as np

from referee.log import SEATS, Guess, Reach, Seat
from vision.geometry import turned_rectangle
from vision.naming import CARDS
from vision.tracking.channels import Channel
from vision.tracking.scene import Vector, held_in, ways_in
from vision.tracking.track import Track
from vision.tracking.tracker import Tracker

# In card lengths from the pile's middle.
_OVER, _AWAY, _BESIDE = 0.5, 0.8, 1.1
# Shares of the square round a pile.
_TOUCHES, _COULD_HIDE_A_CARD, _SHOWS_A_CARD = 0.07, 0.3, 0.1
_A_SIDE = 0.25  # A cosine. An arm that is nearly square to the players' line is a bystander's.
_LOST_S, _AT_THE_SIDE_S, _LEAST_CHANCE = 0.1, 0.12, 0.02


def guesses(tracker: Tracker, track: Track | None) -> tuple[Guess, ...]:
    if not track or not track.look:
        return ()
    chances = tracker.namer.chances(track.look)[:-1]
    likeliest = (n for n in np.argsort(-chances)[:4] if chances[n] >= _LEAST_CHANCE)
    return tuple(Guess(card=CARDS[n], chance=round(float(chances[n]), 3)) for n in likeliest)


@dataclass
class _Visit:
    """One player's hand has been on the pile. It is `explained` if a card's trip tells what it did there."""

    since: float
    until: float
    most: float = 0
    held: list[float] = field(default_factory=list)
    explained: bool = False


@dataclass
class _Trip:
    """A card in a hand has been over the pile. It is `lifted` if it was first seen there, as one of the pile's own."""

    since: float
    until: float
    lifted: bool


class Reaches:
    """For one pile. `outwards` is the way from the other pile to this one."""

    def __init__(self, tracker: Tracker, southwards: Vector, outwards: Vector) -> None:
        self._tracker, self._southwards, self._outwards = tracker, southwards, outwards
        self._visits: dict[Seat, _Visit] = {}
        self._trips: dict[Track, _Trip] = {}
        self._beside = dict.fromkeys(SEATS, (inf, -inf))  # From and until.
        self._centre: Vector = np.zeros(2)
        self.ended: list[Reach] = []

    @property
    def card_over(self) -> bool:
        return bool(self._trips)

    def see(self, centre: Vector, other_pile: Vector, t: float, before: float) -> None:
        self._centre, card_px = centre, self._tracker.card_px
        for seat, (hand, held) in self._hands_at(centre).items():
            if hand + held > _TOUCHES:
                visit = self._visits.setdefault(seat, _Visit(before, t))
                visit.until, visit.most = t, max(visit.most, hand)
                visit.held.append(held)
        for seat, (hand, _) in self._hands_at(centre + self._outwards * _BESIDE * card_px).items():
            since, until = self._beside[seat]
            if hand > 2 * _TOUCHES:
                self._beside[seat] = since if until >= before else t, t
        for track in self._tracker.tracks:
            if not track.laid and track.seen_at == t and (track.face_up or track.held > 0.5):
                apart = dist(track.centre, centre)
                if apart < min(_OVER * card_px, dist(track.centre, other_pile)):
                    self._trips.setdefault(track, _Trip(before, t, self._is_the_piles_own(track))).until = t
                elif apart > _AWAY * card_px and track in self._trips:
                    self._end_trip(track, left_with_it=True)
        for track in [track for track in self._trips if track not in self._tracker.laid]:
            if track.laid:
                self._end_trip(track, left_with_it=True)
            elif t - track.seen_at > _LOST_S and self._seat_of(track) not in self._present(t):
                self._end_trip(track, left_with_it=None)
        for seat in self._visits.keys() - self._present(before):
            self._end_visit(seat)

    def _present(self, t: float) -> list[Seat]:
        return [seat for seat, visit in self._visits.items() if visit.until >= t]

    def _hands_at(self, point: Vector) -> dict[Seat, tuple[float, float]]:
        """How much of a card's square there each player's hands cover, and the cards in them."""
        scene, side = self._tracker.scene, self._tracker.card_px * 0.9
        region = scene.region(turned_rectangle(point[0], point[1], side, side, 0))
        cells = scene.under(region)
        along = ways_in(cells) @ self._southwards
        hands, held = cells[:, Channel.HAND] / region.size, held_in(cells) / region.size
        own = zip(SEATS, (along < -_A_SIDE, along > _A_SIDE), strict=True)
        return {seat: (float(hands @ cells_of), float(held @ cells_of)) for seat, cells_of in own}

    def _is_the_piles_own(self, track: Track) -> bool:
        near = _AWAY * self._tracker.card_px
        if not track.look or dist(track.origin, self._centre) > near:
            return False
        name = self._tracker.namer.name
        own = (each.look for each in self._tracker.tracks if each.laid and dist(each.centre, self._centre) < near)
        return any(look and name(look).card == name(track.look).card for look in own)

    def _seat_of(self, track: Track) -> Seat | None:
        """By the arm that held it, and by where it came from."""
        flight = float((track.origin - self._centre) @ self._southwards) / self._tracker.card_px
        along = float(track.way @ self._southwards) + min(max(flight, -1), 1) * 0.15
        return None if abs(along) < 0.04 else SEATS[along > 0]

    def lay(self, track: Track, t: float) -> None:
        """It has been let go on the pile, and so on any card that was brought and has not been seen since."""
        for lost in [each for each in self._trips if each is not track and each.seen_at < t]:
            self._end_trip(lost, left_with_it=None)
        trip = self._trips.setdefault(track, _Trip(track.since, t, lifted=False))
        trip.until, trip.lifted = t, False
        self._end_trip(track, left_with_it=False)

    def _end_trip(self, track: Track, *, left_with_it: bool | None) -> None:
        trip, read, seat = self._trips.pop(track), guesses(self._tracker, track), self._seat_of(track)
        unexplained = [each for each, visit in self._visits.items() if not visit.explained]
        seat = seat or (unexplained[0] if len(unexplained) == 1 else None)
        if seat is None or (left_with_it is None and (trip.lifted or (track.face_up and track.sureness < 0.3))):
            return
        if visit := self._visits.get(seat):
            trip.since = trip.since if visit.explained else min(trip.since, visit.since)
            visit.explained = True
            if left_with_it is None and visit.until > trip.until:
                trip.until, left_with_it = visit.until, None if max(visit.held[-2:]) > _SHOWS_A_CARD else False
        self.ended.append(
            Reach(
                seat=seat,
                since=trip.since,
                until=trip.until,
                came_with_a_card=not trip.lifted,
                left_with_a_card=left_with_it,
                brought=() if trip.lifted else read,
                took=read if left_with_it else (),
                from_the_side=self._from_the_side(track, seat),
            )
        )

    def _from_the_side(self, track: Track, seat: Seat) -> bool | None:
        if abs((track.origin - self._centre) @ self._southwards) > _AWAY * self._tracker.card_px:
            return False
        since, until = self._beside[seat]
        return True if track.since - since >= _AT_THE_SIDE_S and track.since - until < 0.4 else None

    def _end_visit(self, seat: Seat) -> None:
        visit = self._visits.pop(seat)
        if not visit.explained and visit.most > _COULD_HIDE_A_CARD:
            came, left = (max(held) > _SHOWS_A_CARD or None for held in (visit.held[:2], visit.held[-2:]))
            self.ended.append(
                Reach(seat=seat, since=visit.since, until=visit.until, came_with_a_card=came, left_with_a_card=left)
            )

    def take(self) -> tuple[Reach, ...]:
        ended, self.ended = self.ended, []
        return tuple(sorted(ended, key=lambda reach: reach.since))
