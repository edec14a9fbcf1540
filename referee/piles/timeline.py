"""The table as it stood through a game."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from referee.cards import Card
from referee.log import SEATS, Entry, Seat, Sighting
from referee.moves import Move
from referee.piles.judge import Judge
from referee.piles.moves import Start
from referee.piles.position import Laid


@dataclass(frozen=True)
class Side:
    """A player's centre pile and count, as judged, and the top cards of their row, as last seen."""

    top: Laid | None
    pile_size: int
    cards_left: int
    count_in_doubt: bool
    row: tuple[Card, ...]


def sides(start: Start, log: Sequence[Entry], moves: Sequence[Move], seat: Seat) -> Iterator[tuple[float, Side]]:
    """One player's side of the table, from the start and at each change."""
    judge, player = Judge(start), start.players[SEATS.index(seat)]
    table, places, shown = judge.table, dict[int, Card | None](), None
    # The judge hears of a row only when it matters, so rows come from the log.
    own = (entry for entry in log if isinstance(entry, Sighting) and entry.seat == seat)
    row_seen = [seen for seen in own if start.has_rows and seen.place is not None and seen.shows != "hidden"]
    for t, event in [(0.0, None), *_in_order(moves, row_seen)]:
        if isinstance(event, Sighting):
            places = {place: card for place, card in places.items() if card != event.card}
            places[event.place or 0] = event.card
        elif event:
            judge.take(event)
        played = {laid.card for pile in table.piles.values() for laid in pile}
        row = tuple(card for _, card in sorted(places.items()) if card and card not in played)
        pile = table.piles[player]
        side = Side(pile[-1] if pile else None, len(pile), table.cards_left[player], table.counts_in_doubt, row)
        if side != shown:
            shown = side
            yield t, side


def _in_order(moves: Sequence[Move], sightings: Sequence[Sighting]) -> list[tuple[float, Move | Sighting]]:
    """By time, though never changing the order of the moves, among which a slap may have waited for the camera."""
    timed: list[tuple[float, Move | Sighting]] = []
    for move in moves:
        timed.append((max(move.t, timed[-1][0] if timed else 0), move))
    return sorted([*timed, *((sighting.t, sighting) for sighting in sightings)], key=lambda event: event[0])
