"""What each player's hands bring to a centre pile, and take away."""

from math import dist

import numpy as np

from referee.log import SEATS, Guess, Reach, Seat
from vision.naming import CARDS
from vision.tracking.scene import Vector
from vision.tracking.track import Track
from vision.tracking.tracker import Tracker
from vision.tracking.visits import Visits

_OVER, _AWAY, _FLOWN, _READ_IN_FLIGHT = 0.5, 0.8, 0.45, 0.15  # Card lengths.
_LEGIBLE, _LEAST_CHANCE = 0.4, 0.02
_COVERS = 0.5  # An area, in squares of a card's length.
_LOST_S, _AT_THE_SIDE_S, _SETTLED_S = 0.1, 0.12, 0.3


def guesses(tracker: Tracker, track: Track | None) -> tuple[Guess, ...]:
    if not track or not track.look:
        return ()
    chances = tracker.namer.chances(track.look)[:-1]
    likeliest = (n for n in np.argsort(-chances)[:4] if chances[n] >= _LEAST_CHANCE)
    return tuple(Guess(card=CARDS[n], chance=round(float(chances[n]), 3)) for n in likeliest)


class Reaches:
    """For one pile. `outwards` is the way from the other pile to this one.

    A card that is read on the move tells most. For one that a hand hides, there is only the hand's visit.
    """

    def __init__(self, tracker: Tracker, southwards: Vector, outwards: Vector) -> None:
        self._tracker, self._southwards, self._visits = tracker, southwards, Visits(southwards, outwards)
        self._over: dict[Track, tuple[float, float]] = {}  # From and until when each card has been over the pile.
        self._ended: list[Reach] = []
        self._unexplained: set[Seat] = set()  # Whose hands have come and gone since the pile was in view.
        self._centre: Vector = np.zeros(2)

    @property
    def card_over(self) -> bool:
        return bool(self._over)

    @property
    def hand_unexplained(self) -> bool:
        """A hand is on the pile, and what it leaves with will tell what it did."""
        return any(visit.matters and not visit.over for visit in self._visits.all)

    def see(self, centre: Vector, other_pile: Vector, t: float, before: float) -> None:
        self._centre, tracker = centre, self._tracker
        self._visits.see(tracker.scene, centre, other_pile, t, before)
        self._over = {track: span for track, span in self._over.items() if not track.spurious}
        for track in tracker.tracks:
            if not (track.laid or track.gone) and track.seen_at == t and track.sureness > _LEGIBLE:
                apart = dist(track.centre, centre)
                if apart < min(_OVER * tracker.card_px, dist(track.centre, other_pile)):
                    self._over[track] = self._over.get(track, (before,))[0], t
                elif apart > _AWAY * tracker.card_px and track in self._over and track.legible_at == t:
                    self._end(track, left_with_it=True)
        for track in [track for track in self._over if track not in tracker.laid]:
            visit = self._visits.latest(self._seat_of(track))
            if track.laid:
                self._end(track, left_with_it=True)
            elif t - self._over[track][1] > _LOST_S and (not visit or visit.over):
                self._end(track, left_with_it=None)

    def _flew(self, track: Track) -> bool:
        return dist(track.origin, self._centre) > _FLOWN * self._tracker.card_px

    def _is_the_piles_own(self, track: Track) -> bool:
        near = _AWAY * self._tracker.card_px
        if dist(track.origin, self._centre) > near:
            return False
        own = (each for each in self._tracker.tracks if each.laid and dist(each.centre, self._centre) < near)
        return any(self._tracker.agreement(each.look, track.look) > 0.3 for each in own if each is not track)

    def _seat_of(self, track: Track) -> Seat | None:
        """By the arm that held it, and by where it came from."""
        flight = float((track.origin - self._centre) @ self._southwards) / self._tracker.card_px
        along = float(track.grip.way @ self._southwards) + min(max(flight, -1), 1) * 0.15
        return None if abs(along) < 0.04 else SEATS[along > 0]

    def lay(self, track: Track, t: float) -> None:
        """It has been let go on the pile, and so on any card that was brought and has not been seen since."""
        for lost in [each for each in self._over if each is not track and self._over[each][1] < t]:
            self._end(lost, left_with_it=None)
        self._over[track] = self._over.get(track, (max(track.since, track.still_since - _LOST_S),))[0], t
        self._end(track, left_with_it=False)

    def _end(self, track: Track, *, left_with_it: bool | None) -> None:
        (since, until), read, seat = self._over.pop(track), guesses(self._tracker, track), self._seat_of(track)
        lifted, visits = self._is_the_piles_own(track), [each for each in self._visits.all if not each.explained]
        rivals = (self._unexplained | {visit.seat for visit in visits if visit.matters}) - {seat}
        read_in_flight = track.read_over_px > _READ_IN_FLIGHT * self._tracker.card_px
        if not (read_in_flight or (lifted and left_with_it)):
            # It showed from under a hand, which need not be the one that laid it.
            brought = self._flew(track) or any(each.seat == seat and each.reach.came_with_a_card for each in visits)
            if rivals or not (brought or not any(visit.matters for visit in visits)):
                return
        if seat is None or (lifted and not left_with_it):
            return
        if (visit := self._visits.latest(seat)) and visit.until >= since - _SETTLED_S:
            since, visit.explained = since if visit.explained else min(since, visit.since), True
            if left_with_it is None:
                until, left_with_it = max(until, visit.until), False if visit.reach.left_with_a_card is False else None
        self._ended.append(
            Reach(
                seat=seat,
                since=since,
                until=until,
                two_hands=bool(visit and visit.two_hands),
                came_with_a_card=not lifted,
                left_with_a_card=left_with_it,
                brought=() if lifted else read,
                took=read if left_with_it else (),
                from_the_side=self._from_the_side(track, seat),
            )
        )

    def excuse(self, other_pile: "Reaches") -> None:
        """A hand that lays a card on the other pile reaches over part of this one."""
        for reach in other_pile._ended:
            visit = self._visits.latest(reach.seat)
            if visit and reach.left_with_a_card is False and visit.until >= reach.since and visit.most < _COVERS:
                visit.explained = True

    def _from_the_side(self, track: Track, seat: Seat) -> bool | None:
        if abs((track.origin - self._centre) @ self._southwards) > _AWAY * self._tracker.card_px:
            return False
        since, until = self._visits.beside[seat]
        return True if track.since - since >= _AT_THE_SIDE_S and track.since - until < 0.4 else None

    def take(self, t: float, *, in_view: bool, changed: bool) -> tuple[Reach, ...]:
        """Those that are due. While the pile is hidden a visit waits a moment, since a card may yet explain it."""
        due, self._ended = self._ended, []
        for visit in self._visits.all:
            if visit.matters and (changed or (visit.over and (in_view or t - visit.until > _SETTLED_S))):
                due.append(visit.reach)
                visit.explained = True
                self._unexplained.add(visit.seat)
        self._unexplained = set() if in_view else self._unexplained
        self._visits.all = [
            visit for visit in self._visits.all if not visit.over or (not visit.explained and t - visit.until < 1)
        ]
        return tuple(sorted(due, key=lambda reach: reach.since))
