"""Tells, with each new card on a pile, which hands had been there and what they held."""

from collections.abc import Iterable, Mapping
from math import inf

from referee.cards import Card
from referee.log import SEATS, Reach, Seat, Sighting
from vision.table.lanes import Glance
from vision.table.trips import Trip, Trips

_TO_LAY_A_CARD_S = 0.06  # From crossing the lane to showing the card, at the quickest.
_LONGEST_HOLD_S = 0.25
_A_WHOLE_TRIP_S = 0.15  # A gap between frames as long as this may hide one.


class Hands:
    """A sighting is held back while a second hand is still at its pile, since only its way back shows what it did."""

    def __init__(self) -> None:
        self._trips = {seat: Trips(seat) for seat in SEATS}
        self._held: dict[Seat, list[Sighting]] = {pile: [] for pile in SEATS}
        self._told: dict[Seat, list[Trip]] = {pile: [] for pile in SEATS}
        self._tops: dict[Seat, Card | None] = dict.fromkeys(SEATS)
        self._hidden_since: dict[Seat, float | None] = dict.fromkeys(SEATS)
        self._before, self._t, self._gap = 0.0, 0.0, (0.0, 0.0)

    @property
    def held_since(self) -> float:
        return min((held[0].t for held in self._held.values() if held), default=inf)

    def see(self, glances: Mapping[Seat, Glance | None], t: float) -> None:
        """With no `glances`, the camera saw nothing."""
        if not glances or t - self._t > _A_WHOLE_TRIP_S:
            self._gap = self._gap[0] if self._gap[1] == self._t else self._t, t
        self._before, self._t = self._t, t
        for seat, trips in self._trips.items():
            trips.note(glances.get(seat))

    def _since(self, t: float) -> list[Trip]:
        return [trip for trips in self._trips.values() for trip in trips.all if trip.until > t]

    def laid_a_card(self, pile: Seat) -> tuple[bool, float]:
        """Whether a hand has left a card on this pile since it was last seen, or is about to, and when one did."""
        laid, laid_at = False, inf
        trips = [] if self._held[pile] else self._since(self._hidden_since[pile] or self._before)
        for trip in sorted(trips, key=lambda trip: trip.since):
            if pile in trip.piles and trip not in self._told[pile]:
                came, left = trip.reach.came_with_a_card, trip.reach.left_with_a_card
                if not (came and left):
                    laid = bool(came) and (left is False or not trip.going)
                if came and left is False:
                    laid_at = min(laid_at, trip.middle)
        return laid, laid_at

    def complete(self, sightings: Iterable[Sighting]) -> list[Sighting]:
        """Those of these sightings, and of any held back, that need wait no longer."""
        complete: list[Sighting] = []
        for sighting in sightings:
            (self._held[sighting.seat] if sighting.place is None else complete).append(sighting)
        for held in self._held.values():
            while held and (told := self._with_its_trips(held[0])):
                complete.append(told)
                del held[0]
        return complete

    def _with_its_trips(self, sighting: Sighting) -> Sighting | None:
        pile, t = sighting.seat, sighting.t
        if sighting.shows == "hidden":
            self._hidden_since[pile] = t
            return sighting
        after, reaches = self._hidden_since[pile] or 0, []
        if sighting.card != self._tops[pile]:
            recent = self._since(after)
            here = [trip for trip in recent if pile in trip.piles and trip not in self._told[pile]]
            trips = [trip for trip in here if trip.since <= t - _TO_LAY_A_CARD_S] or here[:1]
            waiting = len(trips) > 1 and not all(trip.going for trip in trips)
            if waiting and self._gap[1] < self._t < t + _LONGEST_HOLD_S:
                return None
            trips = [trip for trip in trips if trip.middle <= t] or trips
            self._told[pile] = [*self._told[pile][-12:], *trips]
            # The strips beside a pile notice an arm where there is no lane to be had.
            others = [reach for reach in sighting.reaches if reach.until > after and not _among(reach, recent)]
            if not (self._gap[1] > after and self._gap[0] < t):
                reaches = sorted([*(trip.reach for trip in trips), *others], key=lambda reach: reach.since)
        self._tops[pile], self._hidden_since[pile] = sighting.card, None
        return sighting.model_copy(update={"reaches": tuple(reaches)})


def _among(reach: Reach, trips: Iterable[Trip]) -> bool:
    own = (trip for trip in trips if trip.seat == reach.seat)
    return any(trip.since - _TO_LAY_A_CARD_S <= reach.until and reach.since <= trip.until for trip in own)
