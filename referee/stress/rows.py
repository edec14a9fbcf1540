"""The two rows, as their sightings tell: what is stacked where, and what has left."""

from collections.abc import Set
from dataclasses import dataclass, field, replace
from math import dist, inf

from referee.cards import Card
from referee.log import Seat, Sighting
from referee.stress.rules import ROW_PILES
from referee.stress.table import Stack

_IN_THE_AIR_S = 1.5  # How long a card may take from its row to a pile.
_REFILL_AND_PLAY_S = 0.2  # The least time between a place being hidden and a card from it showing on a pile.
_TO_A_PILE_S = 0.25
_PASSING_OVER_S = 0.11  # An arm hides a place so long just by crossing it.
_BACK_TO_THE_ROW_S = 0.32  # Too soon to have drawn another card.
_ALREADY_DEALT_S = 0.5
_EXACTLY_ON = 0.02  # Of a card's diagonal.
_BEYOND_DOUBT = 0.95


@dataclass(eq=False)
class Place:
    seat: Seat
    stack: Stack = ()
    seen_at: float = 0  # When its top card was last recognised.
    hidden_since: float | None = None
    vacated_at: float = -inf
    last_read: Sighting | None = None


@dataclass(frozen=True, eq=False)
class Departure:
    """A stack that left a row, or may have, between two times."""

    seat: Seat
    stack: Stack
    after: float
    by: float


def _one_card_read_twice(one: Sighting, other: Sighting) -> bool:
    """Nobody stacks a card exactly on another."""
    if not one.corners_px or not other.corners_px or min(one.confidence, other.confidence) >= _BEYOND_DOUBT:
        return False
    apart = max(min(dist(corner, each) for each in other.corners_px) for corner in one.corners_px)
    return apart < _EXACTLY_ON * dist(one.corners_px[0], one.corners_px[2])


@dataclass
class Rows:
    places: dict[tuple[Seat, int], Place] = field(default_factory=dict)
    departures: list[Departure] = field(default_factory=list)
    depths_known: bool = True
    _taken_back: dict[Card, Stack] = field(default_factory=dict)  # What lies under it.
    _unproven: dict[Card, Stack] = field(default_factory=dict)  # First seen where these lay, so perhaps misread.
    _blind_spans: list[tuple[Seat, float, float]] = field(default_factory=list)
    _filled_at: dict[Seat, list[float]] = field(default_factory=dict)

    def see(self, sighting: Sighting, played_with: Stack = ()) -> None:
        """A card that comes back from a pile brings along those it was `played_with`."""
        seat, t, card = sighting.seat, sighting.t, sighting.card
        place = self.places.setdefault((seat, sighting.place or 0), Place(seat))
        if sighting.shows == "hidden":
            place.hidden_since = t if place.hidden_since is None else place.hidden_since
            return
        after = t if place.hidden_since is None else place.hidden_since
        if not place.stack and t - after > _PASSING_OVER_S:
            # A place that was seen to be free again may have been passed through just before.
            end = t - _REFILL_AND_PLAY_S if card else t + _TO_A_PILE_S
            self._blind_spans = [*self._blind_spans[-60:], (seat, max(after, place.vacated_at), end)]
        if card and not place.stack:
            self._filled_at[seat] = [*self._filled_at.get(seat, [])[-4:], t]
        self.depths_known &= card is None or t > _ALREADY_DEALT_S
        if card:
            self._correct(place, sighting, card)
        if card in place.stack:
            staying = place.stack[: place.stack.index(card) + 1]
            leaving = place.stack[len(staying) :]
        elif card and place.stack and place.stack[-1].rank == card.rank:
            staying, leaving = place.stack + self._lift(card, played_with), ()
        else:
            staying, leaving = self._lift(card, played_with) if card else (), place.stack
        if leaving:
            self.departures.append(Departure(seat, leaving, after, t))
        place.stack, place.hidden_since, place.seen_at = staying, None, t

    def _correct(self, place: Place, sighting: Sighting, card: Card) -> None:
        """Forget a card that was only a misreading of another in the same place."""
        last, place.last_read = place.last_read, sighting
        if not place.stack or place.stack[-1] == card:
            return
        top = place.stack[-1]
        if card in self._unproven.get(top, ()):
            place.stack = place.stack[:-1]
        elif not self.knows(card):
            if last and last.card == top and top.rank == card.rank and _one_card_read_twice(last, sighting):
                place.stack = place.stack[:-1]
            self._unproven[card] = place.stack

    def turned_up(self, card: Card, t: float) -> None:
        """A card that shows on a pile has left its place, even if that has been out of sight since."""
        self._unproven.pop(card, None)
        if (place := self.place_of(card)) and card in self._unproven.get(place.stack[-1], ()):
            place.stack = place.stack[:-1]
        if (gone := self.departure_of(card)) and card in self._unproven.get(gone.stack[-1], ()):
            self.departures[self.departures.index(gone)] = replace(gone, stack=gone.stack[:-1])
        if (place := self.place_of(card)) and place.hidden_since is not None and (gone := self.claim(card, t)):
            self.departures.append(Departure(gone.seat, gone.stack, place.hidden_since, t))

    def _lift(self, card: Card, played_with: Stack) -> Stack:
        found = self.claim(card, -inf)
        back = self._taken_back.pop(card, ())
        return found.stack if found else (*(under for under in played_with or back if not self.knows(under)), card)

    def on_its_way_back(self, stack: Stack) -> None:
        self._taken_back = {stack[-1]: stack[:-1]}

    def as_taken_back(self, card: Card) -> Stack:
        """The stack in which a card left a pile, if it has not been seen in a row since."""
        return (*(under for under in self._taken_back.pop(card, ()) if not self.knows(under)), card)

    def departure_of(self, card: Card) -> Departure | None:
        return next((gone for gone in self.departures if card in gone.stack), None)

    def claim(self, card: Card, t: float) -> Departure | None:
        """Take `card`, with those stacked under it, from wherever in the rows it was last seen."""
        for departure in self.departures:
            if card in departure.stack:
                cut = departure.stack.index(card) + 1
                self.departures.remove(departure)
                if rest := departure.stack[cut:]:
                    self.departures.append(Departure(departure.seat, rest, departure.after, departure.by))
                return Departure(departure.seat, departure.stack[:cut], departure.after, departure.by)
        if place := self.place_of(card):
            cut = place.stack.index(card) + 1
            stack, place.stack, place.vacated_at = place.stack[:cut], place.stack[cut:], t
            return Departure(place.seat, stack, place.seen_at, t)
        return None

    def place_of(self, card: Card) -> Place | None:
        return next((place for place in self.places.values() if card in place.stack), None)

    def seat_of(self, card: Card) -> Seat | None:
        holders: list[Place | Departure] = [*self.places.values(), *self.departures]
        return next((holder.seat for holder in holders if card in holder.stack), None)

    def knows(self, card: Card) -> bool:
        return self.seat_of(card) is not None

    def came_back(self, card: Card) -> Departure | None:
        """The stack in which a card has returned to its row."""
        place = self.place_of(card)
        return Departure(place.seat, place.stack, place.seen_at, place.seen_at) if place else None

    def left_during(self, after: float, by: float) -> list[Departure]:
        """Stacks seen to have left that could have reached a pile between these times."""
        return [gone for gone in self.departures if gone.after <= by and gone.by >= after - _IN_THE_AIR_S]

    def hidden_during(self, by: float) -> list[Departure]:
        """Stacks that have not been seen since before `by`, and so may have left."""
        return [
            Departure(place.seat, place.stack, place.hidden_since, inf)
            for place in self.places.values()
            if place.stack and place.hidden_since is not None and place.hidden_since <= by
        ]

    def could_hide_a_refill(self, seat: Seat, after: float, by: float, within_s: float = inf) -> bool:
        """Whether a free place was out of sight long enough for a card to pass through it to a pile."""
        spans = [(start, end) for owner, start, end in self._blind_spans if owner == seat]
        spans += [
            (max(place.hidden_since, place.vacated_at), inf)
            for place in self.places.values()
            if place.seat == seat and not place.stack and place.hidden_since is not None
        ]
        if sum(place.seat == seat for place in self.places.values()) < ROW_PILES:
            spans.append((0, inf))
        return any(by - within_s <= start <= by - _REFILL_AND_PLAY_S and end >= after for start, end in spans)

    def put_down(self, seat: Seat, left: float) -> bool:
        """Whether a hand that left a pile then went straight back and filled a free place."""
        return any(left <= t <= left + _BACK_TO_THE_ROW_S for t in self._filled_at.get(seat, []))

    def may_hold_an_unread_card(self, seat: Seat, t: float) -> bool:
        places = [place for place in self.places.values() if place.seat == seat]
        free = (max(place.hidden_since, place.vacated_at) for place in places if not place.stack and place.hidden_since)
        return len(places) < ROW_PILES or min(free, default=t) < t - _IN_THE_AIR_S / 2

    def stacks(self, seat: Seat) -> tuple[Stack, ...]:
        return tuple(place.stack for place in self.places.values() if place.seat == seat and place.stack)

    def empty_since(self, seat: Seat) -> float | None:
        """When the row was first seen to be empty, if it still is."""
        places = [place for place in self.places.values() if place.seat == seat]
        if not places or any(place.stack for place in places):
            return None
        return max(max(place.seen_at, place.vacated_at) for place in places)

    def give_up(self, before: float, expected: Set[Card | None]) -> list[Departure]:
        """The stacks that left before then and are lost, unless a stack of their rank may have taken them in."""
        overdue = [gone for gone in self.departures if gone.by < before and expected.isdisjoint(gone.stack)]
        lost = []
        for gone in overdue:
            self.departures.remove(gone)
            hosts = (place for place in self.places.values() if place.seat == gone.seat and place.stack)
            if host := next((place for place in hosts if place.stack[0].rank == gone.stack[0].rank), None):
                host.stack, self.depths_known = gone.stack + host.stack, False
            else:
                lost.append(gone)
        return lost
