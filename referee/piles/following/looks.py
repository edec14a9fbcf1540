"""Gathers a centre pile's sightings into looks: what it shows now, and the hands that came since it was last seen."""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field
from math import inf

from referee.cards import Card
from referee.log import SEATS, Reach, Seat, Sighting
from referee.piles.following import odds
from referee.piles.following.readings import Reading


@dataclass(frozen=True, eq=False)
class Look:
    """A pile that was out of sight from `after` shows a card at `t`, or is `empty`, or is still hidden.

    `earlier` is the best reading of the same card at the last look, which this one repeats rather than confirms.
    """

    pile: Seat
    after: float
    t: float
    reaches: tuple[Reach, ...]
    reading: Reading | None = None
    empty: bool = False
    earlier: Reading | None = None
    covered: Card | None = None  # What the pile showed before.
    already: tuple[Reach, ...] = ()  # Those of the last look here, and those that brought a card to the other pile.

    @property
    def new_card(self) -> Card | None:
        return self.reading.best if self.reading and not self.earlier else None

    def followed(self, reach: Reach) -> bool:
        """Whether the card in this hand is the one that the pile shows, so that the two readings are really one."""
        return bool(reach.brought) and reach.brought[0].card == self.new_card


@dataclass
class _Pile:
    hidden_since: float | None = 0.0
    seen_at: float = 0.0
    reaches: list[Reach] = field(default_factory=list)
    reading: Reading | None = None
    last: Look | None = None
    plain: deque[Card] = field(default_factory=lambda: deque(maxlen=odds.PLAIN_CARDS))


def _joined(reaches: list[Reach]) -> tuple[Reach, ...]:
    """In order of time. Where one visit was reported twice, the later report knows best how it ended."""
    joined: list[Reach] = []
    for reach in sorted(reaches, key=lambda reach: reach.until):
        twice = [
            each
            for each in joined
            if each.seat == reach.seat and each.until > reach.since and not _two_cards(each, reach)
        ]
        joined = [each for each in joined if each not in twice]
        since, brought = (
            min(each.since for each in (reach, *twice)),
            max((each.brought for each in (reach, *twice)), key=bool),
        )
        joined.append(reach.model_copy(update={"since": since, "brought": brought}) if twice else reach)
    return tuple(sorted(joined, key=lambda reach: reach.until))


def _two_cards(one: Reach, other: Reach) -> bool:
    if not one.brought or not other.brought:
        return False
    first, second = one.brought[0], other.brought[0]
    return first.card.rank != second.card.rank and min(first.chance, second.chance) > odds.CLEAR_IN_FLIGHT


class Looks:
    def __init__(self) -> None:
        self._piles = {seat: _Pile() for seat in SEATS}

    def see(self, sighting: Sighting) -> Look | None:
        pile, reading = self._piles[sighting.seat], Reading.of(sighting, odds.MISREAD)
        pile.reaches += sighting.reaches
        if not reading and sighting.shows != "empty":
            pile.hidden_since = sighting.t if pile.hidden_since is None else pile.hidden_since
            return None
        if reading and reading.best and reading.as_reported > odds.PLAIN and reading.best not in [*pile.plain][-1:]:
            pile.plain.append(reading.best)
        same = reading is not None and pile.reading is not None and reading.best == pile.reading.best
        earlier = pile.reading if same else None
        brief = pile.hidden_since is None or sighting.t - pile.hidden_since < odds.PASSING_OVER_S
        if earlier and reading and reading.confidence <= earlier.confidence and brief and not pile.reaches:
            pile.hidden_since, pile.seen_at = None, sighting.t
            return None
        look = self._look(sighting.seat, sighting.t, reading, earlier, empty=not reading)
        pile.hidden_since = None
        pile.reading = earlier if earlier and reading and earlier.confidence >= reading.confidence else reading
        return look

    def overdue(self, t: float) -> list[Look]:
        """Hands that came to a pile which then stayed hidden are explained without seeing it."""
        return [
            self._look(seat, max(pile.seen_at, *(reach.until for reach in pile.reaches)), None, None, empty=False)
            for seat, pile in self._piles.items()
            if any(reach.until < t - odds.UNSEEN_HAND_WAITS_S for reach in pile.reaches)
        ]

    def _look(self, seat: Seat, t: float, reading: Reading | None, earlier: Reading | None, *, empty: bool) -> Look:
        pile = self._piles[seat]
        first = min((reach.since for reach in pile.reaches), default=t)
        after = min(max(first if pile.hidden_since is None else pile.hidden_since, pile.seen_at), t)
        lasts = [each.last for each in self._piles.values() if each.last]
        already = tuple(reach for last in lasts for reach in last.reaches if last.pile == seat or last.followed(reach))
        covered = pile.reading.best if pile.reading else None
        pile.last = Look(seat, after, t, _joined(pile.reaches), reading, empty, earlier, covered, already)
        pile.reaches, pile.seen_at = [], t
        return pile.last

    def settle(self, tops: Mapping[Seat, Card | None]) -> None:
        """The players have said what lies on the piles, so a better look at the same cards adds nothing."""
        for seat, pile in self._piles.items():
            pile.plain.extend(filter(None, [tops[seat]]))
            if pile.reading:
                pile.reading.confidence = 1

    def plainly_seen(self, seat: Seat) -> set[str]:
        return {card.rank for card in self._piles[seat].plain}

    def hidden_since(self, seat: Seat) -> float:
        """Infinity for a pile that is in view."""
        since = self._piles[seat].hidden_since
        return inf if since is None else since

    def unexplained_since(self) -> float:
        """When the first hand left that is in no look yet."""
        return min((reach.until for pile in self._piles.values() for reach in pile.reaches), default=inf)
