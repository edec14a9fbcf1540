"""The history of a game of two centre piles."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import inf

from referee import history
from referee.moves import ImpossibleMoveError, Move
from referee.phrases import phrase
from referee.piles import corrections as c
from referee.piles import moves as m
from referee.piles.amending import Amender, as_far_as_possible
from referee.piles.corrections import Correction
from referee.piles.judge import Judge
from referee.piles.moves import Start
from referee.piles.rulings import Ruling
from referee.player_words import possessive


def judged(start: Start, moves: Iterable[Move]) -> "History":
    """Of moves given in any order. Raises ImpossibleMoveError."""
    played = History(start)
    ordered = m.in_order(moves)
    for pile in start.players:
        landings = [move for move in ordered if isinstance(move, m.Play) and move.pile == pile]
        for lower, upper in pairwise(landings):
            if lower.t == upper.t:
                raise ImpossibleMoveError(
                    phrase("two plays on %(whose)s pile have the same t: which was first?", whose=possessive(pile)),
                    upper,
                )
    history.check_the_corrections(ordered)
    for move in ordered:
        played.take(move)
    played.judge.advance(inf)
    return played


def _check_the_names(move: Move, start: Start) -> None:
    for key in ("player", "pile", "giver"):
        if (name := getattr(move, key, None)) not in (None, *start.players):
            cause = phrase("unknown player %(name)r: this game has %(first)s and %(second)s")
            raise ImpossibleMoveError(cause.filled(name=name, first=start.players[0], second=start.players[1]))


def _check_in_the_game(move: Move, start: Start) -> None:
    if isinstance(move, m.Slap | m.Award | m.NoCall | c.AddSlap | c.VoidSlap | c.DecideRace) and not start.has_races:
        raise ImpossibleMoveError(phrase("this game has no slaps"))
    if isinstance(move, m.Row) and not start.has_rows:
        raise ImpossibleMoveError(phrase("this game has no rows"))
    if isinstance(move, m.Flip) and move.giver and start.side_cards:
        raise ImpossibleMoveError(phrase("in this game a flip comes from a side pile, not from a player"))


class History(history.History):
    """It takes the moves in order. A correction names what it is about by its time."""

    judge: Judge

    def __init__(self, start: Start) -> None:
        super().__init__(Judge(start))
        self.start = start
        self._amender = Amender(start.rules)

    @property
    def standing_moves(self) -> Sequence[Move]:
        return self.judge.moves

    def _check(self, move: Move) -> None:
        _check_the_names(move, self.start)
        _check_in_the_game(move, self.start)

    def _go_on(self, move: Move) -> None:
        """It notes what no correction can undo: who really took the piles, and who ran out of cards."""
        judge, facts, undecided = self.judge, [move], self.judge.winner is None
        if isinstance(move, m.PickUp) and not move.player and undecided:
            judge.close_race()
            piles = [move.pile] if move.pile else self.start.players
            if judge.takers:
                told = ({"pile": pile, "player": judge.takers[pile], "as_ruled": True} for pile in piles)
                facts = [move.model_copy(update=each) for each in told]
        judge.take(move)
        if undecided and judge.winner and not isinstance(move, m.Answer):
            judge.counted_out.append(m.Answer(t=move.t, player=judge.winner, out_of_cards=True))
            facts.append(judge.counted_out[-1])
        self._amender.note(facts)

    def _judged_again(self, move: Move) -> tuple[Judge, Sequence[Ruling]]:
        """Only a win is news."""
        assert isinstance(move, Correction)
        moves, new = self._amender.amended(move)
        old, judge = self.judge, Judge(self.start)
        judge.counted_out, made = old.counted_out, set(map(id, new))
        for each in moves:
            if possible := each if id(each) in made else as_far_as_possible(each, judge.table):
                judge.take(possible)
        old.advance(move.t)
        judge.advance(old.advanced_to)
        self._amender.keep(move)
        return judge, [judge.result] if judge.result and not old.result else []
