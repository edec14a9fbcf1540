"""A game's moves as its corrections leave them."""

from collections.abc import Mapping, Sequence

from pydantic import TypeAdapter, ValidationError

from referee.cards import Card
from referee.fields import Json, first_problem
from referee.history import undone
from referee.moves import ImpossibleMoveError, Move, Start
from referee.phrases import phrase
from referee.zoned.moves import Add, Correction, Drop, Fix
from referee.zoned.moves import Move as ZonedMove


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
            _put(standing, number, _parsed(move.move, line, move))
        elif isinstance(move, Fix) and move.number in standing:
            fixed = _parsed(standing[move.number].model_dump(mode="json") | move.to, line, move)
            _put(standing, move.number, fixed, swap=move.swap)
        elif not isinstance(move, Correction):
            standing[number] = move
    return dict(sorted(standing.items(), key=lambda numbered: numbered[1].t))


def _put(standing: dict[int, Move], number: int, move: Move, *, swap: bool = False) -> None:
    """The players' word outweighs the camera's, so any other move gives up the cards that they have named."""
    had, has = _own_cards(standing.get(number)), _own_cards(move)
    standing[number] = move
    if not (gained := [card for card in has if card not in had]):
        return
    lost = (card for card in had if swap and card not in has)
    instead = {card: next(lost, None) for card in gained}
    withdrawn = _withdrawn(standing)
    for other, rival in list(standing.items()):
        clashes = other != number and withdrawn.isdisjoint((number, other)) and instead.keys() & _own_cards(rival)
        if clashes and isinstance(rival, ZonedMove):
            if changed := rival.with_cards(instead):
                standing[other] = changed
            else:
                del standing[other]


def _own_cards(move: Move | None) -> tuple[Card, ...]:
    return move.own_cards if isinstance(move, ZonedMove) else ()


def _withdrawn(standing: Mapping[int, Move]) -> set[int]:
    earlier: list[Move] = []
    gone: set[int] = set()
    for move in sorted(standing.values(), key=lambda move: move.t):
        gone.update(map(id, move.withdraws(earlier) if isinstance(move, ZonedMove) else ()))
        earlier.append(move)
    return {number for number, move in standing.items() if id(move) in gone}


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
