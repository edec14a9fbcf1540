"""Gathers a centre pile's sightings into looks: what it shows now, and the hands that came since it was last seen."""

from dataclasses import dataclass, field
from math import inf

from referee.log import SEATS, Reach, Seat, Sighting
from referee.stress.following import odds
from referee.stress.following.readings import Reading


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


@dataclass
class _Pile:
    hidden_since: float | None = 0.0
    seen_at: float = 0.0
    reaches: list[Reach] = field(default_factory=list)
    reading: Reading | None = None


class Looks:
    def __init__(self) -> None:
        self._piles = {seat: _Pile() for seat in SEATS}

    def see(self, sighting: Sighting) -> Look | None:
        pile, reading = self._piles[sighting.seat], Reading.of(sighting, odds.MISREAD)
        pile.reaches += sighting.reaches
        if not reading and sighting.shows != "empty":
            pile.hidden_since = sighting.t if pile.hidden_since is None else pile.hidden_since
            return None
        same = reading is not None and pile.reading is not None and reading.best == pile.reading.best
        earlier = pile.reading if same else None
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
        reaches = tuple(sorted(pile.reaches, key=lambda reach: reach.since + reach.until))
        pile.reaches, pile.seen_at = [], t
        return Look(seat, after, t, reaches, reading, empty, earlier)

    def settle(self) -> None:
        """The players have said what lies on the piles, so a better look at the same cards adds nothing."""
        for pile in self._piles.values():
            if pile.reading:
                pile.reading.confidence = 1

    def hidden_since(self, seat: Seat) -> float:
        """Infinity for a pile that is in view."""
        since = self._piles[seat].hidden_since
        return inf if since is None else since

    def unexplained_since(self) -> float:
        """When the first hand left that is in no look yet."""
        return min((reach.until for pile in self._piles.values() for reach in pile.reaches), default=inf)
