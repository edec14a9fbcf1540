"""What a game of two centre piles fills in. Its start line says how it differs from the others."""

from collections.abc import Sequence
from typing import ClassVar

from referee import moves as any_game
from referee import rulings
from referee.fields import Json, MatchLength, Name, Record
from referee.figures import Figures
from referee.game import Game
from referee.log import SEATS
from referee.moves import Move
from referee.phrases import phrase
from referee.piles.corrections import CORRECTION
from referee.piles.figures import figures_of
from referee.piles.follower import Follower
from referee.piles.history import History, judged
from referee.piles.moves import MOVES, Handicap, Start
from referee.piles.rulings import Ruling
from referee.player_words import called


class _NewGame(Record):
    game: str = ""
    north: Name = SEATS[0]
    south: Name = SEATS[1]
    handicap: Handicap | None = None
    best_of: MatchLength | None = None


class PileGame(Game):
    family, seats, moves, can_be_filmed = "piles", SEATS, MOVES, True
    name_keys = ("player", "pile", "from", "giver")
    start_line: ClassVar[type[Start]]
    start: Start

    @classmethod
    def asked_for(cls, fields: Json) -> Start:
        """Its rules are the table's house rules."""
        asked = _NewGame.model_validate(fields)
        players, handicap = (asked.north, asked.south), asked.handicap
        if handicap and handicap.player not in players and handicap.player in SEATS:  # As a form names them.
            handicap = handicap.model_copy(update={"player": players[SEATS.index(handicap.player)]})
        handicap = handicap if handicap and (handicap.cards or handicap.ms) else None
        return cls.start_line(players=players, handicap=handicap, best_of=asked.best_of)

    @property
    def names(self) -> tuple[str, str]:
        return self.start.players

    def with_names(self, names: Sequence[str]) -> any_game.Start:
        """A handicap follows its player to another seat, and through a change of name."""
        if (handicap := self.start.handicap) and set(names) != set(self.names):
            handicap = handicap.model_copy(update={"player": names[self.names.index(handicap.player)]})
        return self.start.model_copy(update={"players": tuple(names), "handicap": handicap})

    @property
    def heading(self) -> str:
        names = phrase("%(first)s and %(second)s", first=called(self.names[0]), second=called(self.names[1]))
        return phrase("%(game)s: %(names)s", game=self.title, names=names)

    def outcome(self, result: rulings.Ruling) -> str:
        return phrase("%(player)s won", player=called(result.player or ""))

    @property
    def filmed(self) -> bool:
        return self.start.filmed

    @property
    def best_of(self) -> int | None:
        """With the buttons alone, the wins of single games are added up."""
        games = self.start.best_of or self.start.rules.best_of
        return None if self.start.buttons_alone and games == 1 and not self.start.best_of else games

    def history(self, moves: Sequence[Move] = ()) -> History:
        return judged(self.start, moves)

    def follower(self) -> Follower:
        return Follower(self.start)

    def entered(self, fields: Json, t: float) -> Move:
        return CORRECTION.validate_python({**fields, "t": t})

    def ruling_from(self, stored: Json) -> Ruling:
        return Ruling.from_json(stored)

    def figures(self, moves: Sequence[Move], standing: Sequence[rulings.Ruling]) -> list[Figures]:
        return figures_of(self.start, moves, [ruling for ruling in standing if isinstance(ruling, Ruling)])
