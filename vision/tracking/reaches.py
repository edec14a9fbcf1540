"""What each player's hands bring to a centre pile, and take away."""

from math import dist

import numpy as np

from referee.log import Guess, Reach, Seat
from vision.recognition.naming import CARDS
from vision.tracking.passages import LEGIBLE, Passage
from vision.tracking.scene import Vector
from vision.tracking.track import Track
from vision.tracking.tracker import THE_SAME, Tracker
from vision.tracking.visits import Visit, Visits

_OVER, _AWAY, _NEAR = 0.5, 0.8, 1.6  # Card lengths.
_LEAST_CHANCE = 0.02
_COVERS = 0.5  # An area, in squares of a card's length.
_MOSTLY_IN_VIEW, _UNDER_FINGERS = 0.33, 0.8  # A share of a card, and how much of its reading counts if more is covered.
_LOST_S, _AT_THE_SIDE_S, _SETTLED_S, _JUST_COME_S = 0.1, 0.12, 0.3, 0.05


def guesses(tracker: Tracker, track: Track | None, share: float = 1) -> tuple[Guess, ...]:
    if not track or not track.look:
        return ()
    chances = tracker.namer.chances(track.look)[:-1]
    likeliest = (n for n in np.argsort(-chances)[:4] if chances[n] >= _LEAST_CHANCE)
    return tuple(Guess(card=CARDS[n], chance=round(float(chances[n]) * share, 3)) for n in likeliest)


class Reaches:
    """For one pile. `outwards` is the way from the other pile to this one.

    A card that is read on the move tells most. For one that a hand hides, there is only the hand's visit.
    """

    def __init__(self, tracker: Tracker, southwards: Vector, outwards: Vector) -> None:
        self._tracker, self._southwards, self._visits = tracker, southwards, Visits(southwards, outwards)
        self._passages: dict[Track, Passage] = {}
        self._covered: set[Track] = set()  # Reported as brought, and then lost from sight on the pile.
        self._ended: list[Reach] = []
        self._unexplained: set[Seat] = set()  # Whose hands have come and gone since the pile was in view.
        self._centre: Vector = np.zeros(2)

    @property
    def card_over(self) -> bool:
        return any(each.over for each in self._passages.values())

    @property
    def hand_unexplained(self) -> bool:
        """A hand is on the pile, and what it leaves with will tell what it did."""
        return any(visit.matters and not visit.over for visit in self._visits.all)

    def see(self, centre: Vector, other_pile: Vector, t: float, before: float) -> None:
        self._centre, tracker = centre, self._tracker
        self._visits.see(tracker.scene, centre, other_pile, t, before)
        for twin in [self._passages.pop(track) for track in list(self._passages) if track.spurious]:
            for track in (each for each in tracker.laid if tracker.agreement(each.look, twin.track.look) > THE_SAME):
                if (
                    twin.over
                    and self._on_it(track)
                    and (track not in self._passages or twin.since < self._passages[track].since)
                ):
                    twin.track, self._passages[track] = track, twin
        self._covered = {each for each in self._covered if not each.gone and self._on_it(each)}
        point, other = centre.tolist(), other_pile.tolist()
        for track in tracker.tracks:
            in_view = track.seen_at == t and not track.gone and (track in tracker.laid or not track.laid)
            if in_view and (track in self._passages or dist(track.point, point) < _NEAR * tracker.card_px):
                self._follow(track, dist(track.point, point) < dist(track.point, other), t, before)
        for passage in [each for each in self._passages.values() if each.track not in tracker.laid]:
            visit = self._visits.latest(passage.seat(self._southwards))
            if passage.track.laid:
                self._end(passage, left_with_it=True)
            elif t - (passage.until if passage.over else passage.seen_at) > _LOST_S and (not visit or visit.over):
                self._end(passage, left_with_it=None)

    def _on_it(self, track: Track) -> bool:
        return dist(track.centre, self._centre) < _AWAY * self._tracker.card_px

    def _from_the_pile(self, point_px: Vector) -> Vector:
        return np.asarray((point_px - self._centre) / self._tracker.card_px)

    def _follow(self, track: Track, nearest: bool, t: float, before: float) -> None:
        if track not in self._passages:
            self._passages[track] = Passage(track, self._from_the_pile(track.origin))
        passage, read = self._passages[track], guesses(self._tracker, track) if track.sureness > LEGIBLE else ()
        hands = self._unexplained | {visit.seat for visit in self._visits.all if visit.matters}
        passage.see(self._from_the_pile(track.centre), read[0].card.rank if read else None, hands, t)
        if passage.heading_out and (visit := self._visits.latest(passage.seat(self._southwards))):
            visit.card_went |= track.since >= visit.since and t - visit.until < _LOST_S
        if passage.heading_in and (seat := passage.seat(self._southwards)):
            self._visits.card_comes(seat, t)
        if read and nearest and passage.apart < _OVER:
            passage.since, passage.until = min(passage.since, before), t
        elif passage.over and passage.apart > _AWAY:
            self._end(passage, left_with_it=True)

    def _is_the_piles_own(self, passage: Passage) -> bool:
        track = passage.track
        if passage.first_read_apart > _AWAY:
            return False
        own = (each for each in self._tracker.tracks if each.laid and self._on_it(each))
        return any(self._tracker.agreement(each.look, track.look) > THE_SAME for each in own if each is not track)

    def lay(self, track: Track, t: float) -> None:
        """It has been let go on the pile, and so on any card that was brought and has not been seen since."""
        for lost in [each for each in self._passages.values() if each.track is not track and each.seen_at < t]:
            self._end(lost, left_with_it=None)
        passage = self._passages.setdefault(track, Passage(track, self._from_the_pile(track.origin)))
        if not passage.over:
            passage.since = max(track.since, track.still_since - _LOST_S)
        passage.until = t
        self._end(passage, left_with_it=False)

    def _end(self, passage: Passage, *, left_with_it: bool | None) -> None:
        track, seat = self._passages.pop(passage.track).track, passage.seat(self._southwards)
        since, until, legible = passage.since, passage.until, track.sureness > LEGIBLE or track.laid
        if seat is None or (track in self._covered and not left_with_it):
            return
        visit = self._visits.latest(seat)
        if not passage.over:  # It may have slid in under a hand or another card.
            since, until = passage.seen_at - _LOST_S, passage.seen_at + _LOST_S / 2
            noticed = (visit and visit.until >= since) or any(
                each.over and each.seat(self._southwards) == seat for each in self._passages.values()
            )
            if left_with_it or not passage.heading_in or (noticed and not legible):
                return
        visit = visit if visit and visit.until >= since - _SETTLED_S else None
        lifted = self._is_the_piles_own(passage)
        if not (left_with_it if lifted else not passage.over or self._was_brought(passage, seat, visit)):
            return
        if visit:
            since, visit.explained = since if visit.explained else min(since, visit.since), True
            if left_with_it is None:
                until, left_with_it = max(until, visit.until), False if visit.reach.left_with_a_card is False else None
        if passage.over and not left_with_it and not track.laid:
            self._covered.add(track)
        share = _UNDER_FINGERS if passage.least_cover > _MOSTLY_IN_VIEW and not track.laid else 1
        read = guesses(self._tracker, track, share) if legible else ()
        self._ended.append(
            Reach(
                seat=seat,
                since=since,
                until=until,
                two_hands=bool(visit and visit.two_hands),
                came_with_a_card=not lifted,
                left_with_a_card=left_with_it,
                brought=() if lifted else read,
                took=read if left_with_it and (track.laid or track.legible_at > passage.until) else (),
                from_the_side=self._from_the_side(track, seat),
            )
        )

    def _was_brought(self, passage: Passage, seat: Seat, visit: Visit | None) -> bool:
        """A card that shows from under a hand may have been laid by another, or uncovered by this one."""
        if passage.read_in_flight or passage.plainly_carried(self._southwards):
            return True
        if passage.rivals - {seat}:
            return False
        if passage.flew or not visit or not visit.matters or not passage.just_shown:
            return passage.flew or visit is not None
        return visit.seemed_to_bring_a_card and not (passage.track.laid and self._visits.carries(seat))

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

    def take(self, t: float, *, in_view: bool, laid_at: float) -> tuple[Reach, ...]:
        """Those that are due, and any that may have brought a new card which was laid at that time.

        While the pile is hidden a visit waits a moment, since a card may yet explain it.
        """
        due, self._ended = self._ended, []
        holding = {each.seat(self._southwards) for each in self._passages.values() if each.until > t - _LOST_S}
        for visit in self._visits.all:
            done = visit.over and visit.seat not in holding and (in_view or t - visit.until > _SETTLED_S)
            if visit.matters and (done or visit.since < laid_at - _JUST_COME_S):
                due.append(visit.reach)
                visit.explained = True
                self._unexplained.add(visit.seat)
        self._unexplained = set() if in_view else self._unexplained
        self._visits.all = [
            visit for visit in self._visits.all if not visit.over or (not visit.explained and t - visit.until < 1)
        ]
        return tuple(sorted(due, key=lambda reach: reach.since))
