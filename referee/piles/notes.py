"""What is against the rules and costs nothing: about the rows, the flips and the picking up."""

from collections.abc import Iterator, Mapping

from referee.piles.moves import Flip, PickUp, Row, Start
from referee.piles.position import Position
from referee.piles.rules import ROW_PILES
from referee.piles.rulings import Reason, Ruling


class Notes:
    """Each method is asked just before the table changes, except that a row is asked about once it is set."""

    def __init__(self, start: Start, table: Position) -> None:
        self._start, self._table = start, table
        self._row_faults: dict[str, set[Reason]] = {player: set() for player in start.players}
        self._has_begun = self._pick_up_noted = False

    def on_a_row(self, row: Row) -> Iterator[Ruling]:
        mixed = next((stack for stack in row.piles if len({card.rank for card in stack}) > 1), ())
        found = {Reason.FIFTH_PILE: sum(map(bool, row.piles)) > ROW_PILES, Reason.MIXED_STACK: bool(mixed)}
        for fault, present in found.items():
            if present and fault not in self._row_faults[row.player]:
                yield Ruling(row.t, fault, row.player, cards=mixed if fault is Reason.MIXED_STACK else ())
        self._row_faults[row.player] = {fault for fault, present in found.items() if present}

    def on_a_missed_play(self, t: float) -> Iterator[Ruling]:
        tops = [top.rank for pile in self._start.players if (top := self._table.top(pile))]
        playable = [
            (stack[-1], player)
            for player, row in self._table.rows.items()
            for stack in row or ()
            if any(self._start.rules.fits(stack[-1].rank, top) for top in tops)
        ]
        if playable:
            card, player = min(playable)
            yield Ruling(t, Reason.FLIPPED_TOO_SOON, player, cards=(card,))

    def on_a_flip(self, flip: Flip) -> Iterator[Ruling]:
        table, first, self._has_begun = self._table, not self._has_begun, True
        if not self._start.minds_every_rule:
            return
        for player, row in table.rows.items():
            if first and row and len(row) < ROW_PILES and player not in table.partly_seen:
                yield Ruling(flip.t, Reason.SHORT_ROW, player)
        # A camera does not see whose card it was, and names a giver only by the count.
        if flip.giver not in (None, flip.pile) and flip.after is None and table.has_a_hand(flip.pile):
            yield Ruling(flip.t, Reason.NEEDLESS_GIFT, flip.pile)

    def on_a_pick_up(self, move: PickUp, takers: Mapping[str, str], *, matching: bool) -> Iterator[Ruling]:
        """At most once for the two piles."""
        table, first_of_the_two = self._table, all(self._table.piles.values())
        self._pick_up_noted &= not first_of_the_two
        # Slaps that no button heard may have settled a match, and Speed's piles are shuffled by whoever likes.
        anyones = not takers and (matching or self._start.side_cards)
        if self._pick_up_noted or move.as_ruled or anyones or not self._start.minds_every_rule:
            return
        piles = [pile for pile in self._start.players if move.pile in (pile, None) and table.piles[pile]]
        holder = next(filter(table.has_a_hand, self._start.players), None)
        if holder and not takers and move.sure and first_of_the_two:
            self._pick_up_noted = True
            yield Ruling(move.t, Reason.EARLY_PICK_UP, holder)
        elif move.player and any(takers.get(pile, pile) != move.player for pile in piles):
            self._pick_up_noted = True
            yield Ruling(move.t, Reason.WRONG_PICK_UP, move.player)
