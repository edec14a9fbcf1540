"""A game's moves as its corrections leave them."""

from collections.abc import Sequence

from pydantic import TypeAdapter, ValidationError

from referee.fields import Json, first_problem
from referee.history import undone
from referee.moves import ImpossibleMoveError, Move, Start
from referee.phrases import phrase
from referee.zoned.moves import Add, Correction, Drop, Fix


def dropped(moves: Sequence[Move]) -> set[int]:
    return undone([move.number if isinstance(move, Drop) else None for move in moves])


def amended(moves: Sequence[Move], line: TypeAdapter[Start | Move]) -> dict[int, Move]:
    """By number, in order of time. An added move has its correction's number. Raises ImpossibleMoveError."""
    standing: dict[int, Move] = {}
    void = dropped(moves)
    for number, move in enumerate(moves, 1):
        if isinstance(move, Fix | Drop) and not _may_concern(move, moves, number):
            raise ImpossibleMoveError(phrase("there is no move %(number)s to correct", number=move.number), move)
        if number in void:
            continue
        if isinstance(move, Add):
            standing[number] = _parsed(move.move, line, move)
        elif isinstance(move, Fix) and move.number in standing:
            standing[move.number] = _parsed(standing[move.number].model_dump(mode="json") | move.to, line, move)
        elif not isinstance(move, Correction):
            standing[number] = move
    return dict(sorted(standing.items(), key=lambda numbered: numbered[1].t))


def _may_concern(correction: Fix | Drop, moves: Sequence[Move], number: int) -> bool:
    if correction.number >= number:
        return False
    return isinstance(correction, Drop) or not isinstance(moves[correction.number - 1], Fix | Drop)


def _parsed(fields: Json, line: TypeAdapter[Start | Move], correction: Correction) -> Move:
    try:
        move = line.validate_python(fields)
    except ValidationError as error:
        raise ImpossibleMoveError(first_problem(error, skip=1), correction) from None
    if not isinstance(move, Move) or isinstance(move, Correction):
        raise ImpossibleMoveError(phrase("a correction has to give a move of the game"), correction)
    return move
