"""What the lines of every game's transcript have."""

from typing import ClassVar, Literal

from referee.fields import Record, Seconds


class Start(Record):
    """Every key of a game's own start line has a default."""

    t: Seconds = 0
    event: Literal["start"] = "start"
    version: Literal[1] = 1
    game: str = ""


class Move(Record):
    t: Seconds
    event: str

    corrects: ClassVar[bool] = False


class ImpossibleMoveError(ValueError):
    """A move that no table could have seen, as opposed to one that breaks the rules."""

    def __init__(self, cause: str, move: object = None) -> None:
        super().__init__(cause)
        self.move = move
