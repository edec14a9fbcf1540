"""The two rows, as their sightings tell: what is stacked where, and when each stack was out of sight."""

from collections import deque
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from math import dist, inf

from referee.cards import Card
from referee.log import SEATS, Seat, Sighting
from referee.piles.following import odds
from referee.piles.following.readings import Reading
from referee.piles.position import Stack
from referee.piles.rules import ROW_PILES

_ALREADY_DEALT_S = 0.5
_EXACTLY_ON = 0.02  # Of a card's diagonal.
_BEYOND_DOUBT = 0.95


@dataclass(eq=False)
class Absence:
    """A stack went out of sight at `since`, so it may have been played. `reading` is that of its top card.

    It was seen to have left its place by `gone_by`, and showed in a row again at `back_at`. From `covered_at` a
    card of its rank lay in its place, so it was either played before then or lies beneath.
    """

    seat: Seat
    stack: Stack
    reading: Reading
    since: float
    gone_by: float = inf
    back_at: float = inf
    covered_at: float = inf
    raided: bool = False  # The other player's hand was on it.
    told: bool = False  # The judge has heard that it was played.

    @property
    def settled_at(self) -> float:
        """One whose place is no longer watched for it counts from its start."""
        settled_at = min(self.gone_by, self.back_at, self.covered_at)
        return self.since if settled_at == inf else settled_at


@dataclass(eq=False)
class _Place:
    seat: Seat
    stack: Stack = ()
    read: Sighting | None = None
    hidden_since: float | None = None
    changed_at: float = -inf
    raided_at: float = -inf
    absence: Absence | None = None
    replaced: Card | None = None  # What lay here before the top card, if that has been seen nowhere else.


def _one_card_read_twice(one: Sighting, other: Sighting) -> bool:
    """Nobody stacks a card exactly on another."""
    if not one.outline_px or not other.outline_px or min(one.confidence, other.confidence) >= _BEYOND_DOUBT:
        return False
    apart = max(min(dist(corner, each) for each in other.outline_px) for corner in one.outline_px)
    return apart < _EXACTLY_ON * dist(one.outline_px[0], one.outline_px[2])


class Rows:
    def __init__(self) -> None:
        self.absences: list[Absence] = []
        self.depths_known = True
        self._places: dict[tuple[Seat, int], _Place] = {}
        self._raids: deque[float] = deque(maxlen=odds.RAIDS_BELIEVED + 1)
        self._readings: dict[Card, Reading] = {}
        self._played_with: dict[Card, Stack] = {}
        self._presumed: set[Card] = set()  # Taken to have come back under another, and not seen since.
        self._free_and_hidden: deque[tuple[Seat, float, float]] = deque(maxlen=60)

    def see(self, sighting: Sighting) -> None:
        place = self._places.setdefault((sighting.seat, sighting.place or 0), _Place(sighting.seat))
        reading, t = Reading.of(sighting, odds.MISREAD_IN_A_ROW), sighting.t
        card = sighting.card if reading else None
        faint = card not in place.stack and bool(place.stack) and sighting.confidence < odds.BELIEVED_IN_A_ROW
        if sighting.shows != "empty" and (card is None or faint):
            place.hidden_since = t if place.hidden_since is None else place.hidden_since
            place.raided_at = t if sighting.reaches and self._believes_a_raid(t) else place.raided_at
            if absence := self._absence(place, t):
                absence.raided |= t - place.raided_at < odds.RAID_S
            return
        if place.hidden_since is None and place.stack and card != place.stack[-1]:
            self._absence(place, t - odds.TO_A_PILE_S)  # The hand that came for it went unnoticed.
        if not place.stack and place.hidden_since is not None and t - place.hidden_since > odds.PASSING_OVER_S:
            until = t - odds.DRAW_AND_PLAY_S if card else t + odds.TO_A_PILE_S
            self._free_and_hidden.append((place.seat, max(place.hidden_since, place.changed_at), until))
        if card and reading:
            self.depths_known &= t > _ALREADY_DEALT_S
            self._show(place, sighting, card, reading)
        elif absence := self._absence(place, t):
            absence.gone_by = t
            self._set(place, (), t)
        place.hidden_since, place.absence, place.read = None, None, sighting

    def _believes_a_raid(self, t: float) -> bool:
        if not self._raids or t - self._raids[-1] > odds.ONE_RAID_S:
            self._raids.append(t)
        return not self.arms_confused(t)

    def arms_confused(self, t: float) -> bool:
        """Where arms seem to reach into the other's row often, it is the camera that cannot tell whose they are."""
        return len(self._raids) > odds.RAIDS_BELIEVED and t - self._raids[0] < odds.RAIDS_REMEMBERED_S

    def _absence(self, place: _Place, t: float) -> Absence | None:
        if place.stack and not place.absence:
            place.absence = Absence(place.seat, place.stack, self._readings[place.stack[-1]], t)
            self.absences.append(place.absence)
        return place.absence

    def _set(self, place: _Place, stack: Stack, t: float) -> None:
        if stack != place.stack:
            place.stack, place.changed_at, place.replaced = stack, t, None

    def _show(self, place: _Place, sighting: Sighting, card: Card, reading: Reading) -> None:
        t, stack, absence = sighting.t, place.stack, self._absence(place, sighting.t)
        known = self._readings.get(card) if self.holds(card) else None
        self._readings[card] = known if known and known.confidence > reading.confidence else reading
        if absence and stack[-1] != card:
            if card == place.replaced or (not known and self._misread(place, sighting)):
                stack, absence.covered_at = stack[:-1], t
                stack = stack if stack and stack[-1].rank == card.rank else ()
            elif card in stack:
                absence.stack, absence.gone_by = stack[stack.index(card) + 1 :], t
            elif stack[-1].rank != card.rank:
                stack, absence.gone_by = (), t
            else:
                absence.covered_at = t
        top = place.stack[-1] if place.stack else None
        brought = self._lift(card, t, place)
        if card in stack:
            self._set(place, stack[: stack.index(card) + 1], t)
        else:
            self._set(place, (*(under for under in stack if under not in brought), *brought), t)
            place.replaced = None if known else top

    def _misread(self, place: _Place, now: Sighting) -> bool:
        """Whether the top card was only a misreading of the one that shows now."""
        top = place.stack[-1]
        twice = now.card and now.card.rank == top.rank and place.read and _one_card_read_twice(place.read, now)
        return bool(twice) or (
            (len(place.stack) == 1 or now.card in self._readings[top].cards)
            and self._readings[top].confidence < odds.CLEAR_IN_A_ROW
        )

    def _lift(self, card: Card, t: float, to: _Place) -> Stack:
        """Take a card that shows in a row from wherever it was, with those that lay under it."""
        stack = tuple(under for under in self._played_with.pop(card, ()) if not self.holds(under))
        for absence in self.absences:
            if absence.back_at == inf and absence.stack[-1] == card:
                absence.back_at = t
                stack = stack or tuple(under for under in absence.stack[:-1] if self._lies(under) is None)
        self._presumed = self._presumed.union(stack) - {card}
        if (place := self._lies(card)) and place is not to:
            cut = place.stack.index(card) + 1
            stack = place.stack[: cut - 1]
            self._set(place, place.stack[cut:], t)
            place.absence = None
        return (*(under for under in stack if under in self._readings), card)

    def _lies(self, card: Card) -> _Place | None:
        return next((place for place in self._places.values() if card in place.stack), None)

    def holds(self, card: Card) -> bool:
        """Whether it lies in a row, or has left one and turned up nowhere."""
        return any(card in each.stack and not each.told for each in self.missing()) or self._lies(card) is not None

    def played(self, stack: Stack, t: float, absences: Iterable[Absence]) -> None:
        """These are on a pile, so they have left their place even if that has been out of sight since."""
        self._played_with[stack[-1]] = stack[:-1]
        for absence in absences:
            absence.told = True
        for place in self._places.values():
            under_another = place.stack and place.stack[-1] not in stack
            if set(stack) & set(place.stack) and (under_another or (place.absence and place.absence.since <= t)):
                self._set(place, tuple(card for card in place.stack if card not in stack), t)
                place.absence = None
                if place.hidden_since is not None:
                    self._absence(place, place.hidden_since)

    def gathered(self, cards: Collection[Card]) -> None:
        """These were picked up and shuffled, so what was stacked with what no longer holds.

        One of them may have been dealt to a row before the pile was known to be gone, as if it had been taken back.
        """
        shuffled_away, self._presumed = self._presumed.intersection(cards), self._presumed.difference(cards)
        holders: list[_Place | Absence] = [*self._places.values(), *self.absences]
        for each in holders:
            each.stack = (*(card for card in each.stack[:-1] if card not in shuffled_away), *each.stack[-1:])
        self._played_with = {card: under for card, under in self._played_with.items() if card not in cards}
        self.absences = [each for each in self.absences if each.stack[-1] not in cards or self._lies(each.stack[-1])]

    def missing(self) -> list[Absence]:
        """The stacks that were seen to have left, and have not come back."""
        return [absence for absence in self.absences if absence.gone_by < inf and absence.back_at == inf]

    def forget(self, t: float) -> list[Absence]:
        """Drop the absences that have nothing more to say, and return those of them that never came back."""
        current, missing = [place.absence for place in self._places.values()], self.missing()
        old = [each for each in self.absences if each.settled_at < t - odds.LOST_AFTER_S and each not in current]
        sought = [each for each in old if each in missing and not each.told and self.may_be_back(each)]
        old = [each for each in old if each not in sought or each.gone_by < t - odds.SOUGHT_FOR_S]
        self.absences = [each for each in self.absences if each not in old]
        return [each for each in old if each in missing]

    def stack_away(self, stack: Stack, seat: Seat) -> bool:
        """Put a lost stack under another of its rank, if there is one that may have taken it in."""
        if host := self._host(stack, seat):
            host.stack, self.depths_known = stack + host.stack, False
        return host is not None

    def may_be_back(self, absence: Absence) -> bool:
        """Whether a stack that left could be lying out of sight, in a free place or on another of its rank."""
        host = self._host(absence.stack, absence.seat)
        return any(
            place.hidden_since is not None for place in self._of(absence.seat) if place is host or not place.stack
        )

    def _host(self, stack: Stack, seat: Seat) -> _Place | None:
        return next((place for place in self._of(seat) if place.stack and place.stack[0].rank == stack[0].rank), None)

    def _of(self, seat: Seat) -> list[_Place]:
        return [place for place in self._places.values() if place.seat == seat]

    def unknown_card(self, seat: Seat, after: float, by: float) -> float:
        """The weight of this player having had any one card that was never seen, to lay between these times."""
        places = self._of(seat)
        free = [
            max(place.hidden_since, place.changed_at)
            for place in places
            if not place.stack and place.hidden_since is not None
        ]
        if len(self.stacks(seat)) >= ROW_PILES:
            return odds.FROM_NOWHERE
        if len(places) < ROW_PILES or min(free, default=inf) < after - odds.UNREAD_AFTER_S:
            return odds.NEVER_READ
        free += [since for owner, since, until in self._free_and_hidden if owner == seat and until >= after]
        return odds.DRAWN_UNSEEN if min(free, default=inf) <= by - odds.DRAW_AND_PLAY_S else odds.FROM_NOWHERE

    def stood_full(self, seat: Seat, since: float, until: float) -> bool | None:
        """Whether four piles lay unchanged between these times. None while one of them has not been seen since."""
        places = [place for place in self._of(seat) if place.stack and place.changed_at < since]
        if len(places) < ROW_PILES:
            return False
        return all(place.hidden_since is None or place.hidden_since > until for place in places) or None

    def seen_whole(self, seat: Seat, t: float) -> bool:
        """Whether the row has lain still and in view for long enough that a further pile would have been read.

        Unless the other row shows four, the picture may cut both short.
        """
        if len(self.stacks(SEATS[seat == SEATS[0]])) < ROW_PILES:
            return False
        places = self._of(seat)
        changed_at = max((place.changed_at for place in places), default=inf)
        in_view_to = min([t, *(place.hidden_since for place in places if place.hidden_since is not None)])
        return len(places) >= ROW_PILES - 1 and in_view_to - changed_at > odds.ROW_STANDS_S

    def stacks(self, seat: Seat, by: float = inf) -> list[Stack]:
        """Those that lay as they do now by that time."""
        return [place.stack for place in self._of(seat) if place.stack and place.changed_at <= by]

    @property
    def found(self) -> bool:
        return all(self._of(seat) for seat in SEATS)

    def changed_at(self) -> float:
        return max((place.changed_at for place in self._places.values()), default=-inf)

    def empty_since(self, seat: Seat) -> float | None:
        """When the row was first seen to be empty, if it still is."""
        places = self._of(seat)
        if not places or any(place.stack for place in places):
            return None
        return max(place.changed_at for place in places)
