"""A stored game, as announced and as it stands."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from pydantic import ValidationError

from referee.fields import Json
from referee.figures import Figures
from referee.game import Game
from referee.history import History
from referee.moves import ImpossibleMoveError, Move
from referee.names import renamed
from referee.rulings import Call, Ruling, calls_of


@dataclass(frozen=True)
class Review:
    """`moves` are as they were first made."""

    game: Game
    moves: Sequence[Move]
    announced: Sequence[Ruling]

    @cached_property
    def history(self) -> History:
        return self.game.history(self.moves)

    @cached_property
    def standing(self) -> Sequence[Ruling]:
        return self.announced if self.game.stands_as_announced(self.moves) else self.history.judge.rulings

    @cached_property
    def standing_moves(self) -> Sequence[Move]:
        return self.moves if self.game.stands_as_announced(self.moves) else self.history.standing_moves

    @cached_property
    def calls(self) -> list[Call]:
        return calls_of(self.announced, self.standing)

    @property
    def figures(self) -> list[Figures]:
        return self.game.figures(self.standing_moves, self.standing)

    def was_just_corrected_by(self, fields: Json) -> bool:
        """Whether this is its last correction over again."""
        last = next((move for move in reversed(self.moves) if move.corrects), None)
        try:
            return last is not None and self.game.entered(fields, last.t) == last
        except (ImpossibleMoveError, ValidationError):
            return False

    def with_names(self, present: Sequence[str]) -> "Review":
        game, names = self.game, dict(zip(self.game.names, present, strict=True))
        if game.names == tuple(present):
            return self
        moves = [renamed(move, names, game.name_keys) for move in self.moves]
        return Review(type(game)(game.with_names(present)), moves, [each.renamed(names) for each in self.announced])
