"""The one judge of Stress and Speed: moves in, rulings out."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import inf

from referee.game import ImpossibleMoveError
from referee.phrases import phrase
from referee.player_words import possessive
from referee.stress import corrections as c
from referee.stress import moves as m
from referee.stress.amending import amended, as_far_as_possible
from referee.stress.corrections import Correction
from referee.stress.moves import Move, Start
from referee.stress.rulings import Ruling
from referee.stress.umpire import Umpire


def judge(start: Start, moves: Iterable[Move]) -> list[Ruling]:
    """The rulings that stand after a game's moves, given in any order. Raises ImpossibleMoveError."""
    return judged(start, moves).standing


def judged(start: Start, moves: Iterable[Move]) -> "Judge":
    referee = Judge(start)
    ordered = sorted(moves, key=m.order)
    for pile in start.players:
        landings = [move for move in ordered if isinstance(move, m.Play) and move.pile == pile]
        for lower, upper in pairwise(landings):
            if lower.t == upper.t:
                raise ImpossibleMoveError(
                    phrase("two plays on %(whose)s pile have the same t: which was first?", whose=possessive(pile)),
                    upper,
                )
    for move in ordered:
        referee.take(move)
    referee.advance(inf)
    return referee


def _check_in_the_game(move: Move, start: Start) -> None:
    if isinstance(move, m.Slap | m.Award | c.AddSlap | c.VoidSlap | c.DecideRace) and not start.has_races:
        raise ImpossibleMoveError(phrase("this game has no slaps"))
    if isinstance(move, m.Row) and not start.has_rows:
        raise ImpossibleMoveError(phrase("this game has no rows"))
    if isinstance(move, m.Flip) and move.giver and start.side_cards:
        raise ImpossibleMoveError(phrase("in this game a flip comes from a side pile, not from a player"))


class Judge(Umpire):
    """Takes a game's moves one at a time, in order.

    `rulings` are those announced, and never change. `moves` and `standing` are the game as it has been corrected.
    """

    def __init__(self, start: Start) -> None:
        super().__init__(start)
        self._played: list[Move] = []
        self._corrections: list[Correction] = []

    def take(self, move: Move) -> None:
        try:
            for key in ("player", "pile", "giver"):
                if (name := getattr(move, key, None)) not in (None, *self.start.players):
                    raise ImpossibleMoveError(
                        phrase(
                            "unknown player %(name)r: this game has %(first)s and %(second)s",
                            name=name,
                            first=self.start.players[0],
                            second=self.start.players[1],
                        )
                    )
            _check_in_the_game(move, self.start)
            if isinstance(move, Correction):
                self._correct(move)
            else:
                self._witness(move)
        except ImpossibleMoveError as error:
            error.move = move
            raise

    def _witness(self, move: Move) -> None:
        """Judge a move, noting what no correction can undo: who really took the piles, and who ran out of cards."""
        facts, undecided = [move], self.winner is None
        if isinstance(move, m.PickUp) and not move.player and undecided:
            self._close_race()
            piles = [move.pile] if move.pile else self.start.players
            if self.takers:
                facts = [move.model_copy(update={"pile": pile, "player": self.takers[pile]}) for pile in piles]
        self._judge(move)
        if undecided and self.winner and not isinstance(move, m.Answer):
            self._counted_out.append(m.Answer(t=move.t, player=self.winner, out_of_cards=True))
            facts.append(self._counted_out[-1])
        self._played += facts

    def _correct(self, correction: Correction) -> None:
        moves, new = amended(self._played, [*self._corrections, correction], self.rules)
        Judge(self.start)._judge_again(moves, new)  # A correction that cannot be must leave everything as it was.
        self.advance(correction.t)
        announced, undecided = len(self.rulings), self.winner is None
        self._corrections.append(correction)
        self._judge_again(moves, new)
        self.rulings[announced:] = [ruling for ruling in self.standing if ruling.ruling == "win" and undecided]

    def _judge_again(self, moves: Sequence[Move], new: Sequence[Move]) -> None:
        self._deal()
        for move in moves:
            if possible := move if move in new else as_far_as_possible(move, self.table):
                self._judge(possible)
        self.advance(self._advanced_to)
