"""What the lines of every game's transcript have."""

from typing import ClassVar, Final, Literal

from referee.fields import Record, Seconds

VERSION: Final = 2


class Start(Record):
    """Every key of a game's own start line has a default. A game is always judged as its `version` was."""

    t: Seconds = 0
    event: Literal["start"] = "start"
    version: Literal[1, 2] = VERSION
    game: str = ""

    @property
    def minds_every_rule(self) -> bool:
        """Version 1 ruled on cards and slaps, and let the rest of the rule sheet pass."""
        return self.version > 1


class Move(Record):
    t: Seconds
    event: str

    corrects: ClassVar[bool] = False
    secret: ClassVar[bool] = False  # If so, no page or download has it while its game is sealed.


class ImpossibleMoveError(ValueError):
    """A move that no table could have seen, as opposed to one that breaks the rules."""

    def __init__(self, cause: str, move: object = None) -> None:
        super().__init__(cause)
        self.move = move
