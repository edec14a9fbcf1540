"""Transcripts: a game's moves as JSON Lines."""

import json
from collections.abc import Iterable
from itertools import dropwhile
from typing import Annotated, Any

from pydantic import Field, TypeAdapter, ValidationError

from referee.fields import first_problem
from referee.stress.judge import judge
from referee.stress.moves import ImpossibleMoveError, Move, Start
from referee.stress.rulings import Ruling

MAX_LINES = 20_000
MAX_LINE_LENGTH = 2_000

LINE: TypeAdapter[Start | Move] = TypeAdapter(Annotated[Start | Move, Field(discriminator="event")])
_EVENTS = "start, flip, play, slap, row, take_back, pick_up, award, question, answer or a correction such as fix"
_NOT_MOVES = ("#", "//", "```")
_CURLY_QUOTES = str.maketrans("“”„\u00a0", '""" ')


class TranscriptError(ValueError):
    """The message names the line and the cause."""


def format_line(move: Start | Move) -> str:
    fields = move.model_dump(mode="json", by_alias=True, exclude_defaults=not isinstance(move, Start))
    return json.dumps({"t": move.t, "event": move.event, **fields}, ensure_ascii=False)


def _loaded(line: str) -> Any:
    try:
        return json.loads(line)
    except json.JSONDecodeError:
        return json.loads(line.translate(_CURLY_QUOTES))  # Phones and word processors curl the quotes.


def _parse(line: str, players: tuple[str, ...]) -> Start | Move:
    """People capitalise as they please, so only the spelling of keys, events and names counts."""
    if len(line) > MAX_LINE_LENGTH or line.count("[") + line.count("{") > 100:
        raise ValueError(f"too long: a line has at most {MAX_LINE_LENGTH} characters and 100 brackets")
    try:
        typed = _loaded(line)
    except json.JSONDecodeError as error:
        raise ValueError(f"not valid JSON at column {error.colno} ({error.msg}); each move has one line") from None
    if not isinstance(typed, dict):
        raise ValueError('should be one move, such as {"t": 2, "event": "slap", "player": "north"}')
    fields = {key.strip().lower(): value for key, value in typed.items()}
    known = {player.casefold(): player for player in players}
    for key, value in fields.items():
        if isinstance(value, str) and key in ("event", "game"):
            fields[key] = value.strip().lower()
        elif isinstance(value, str) and key in ("player", "pile", "from"):
            fields[key] = known.get(value.strip().casefold(), value)
    try:
        return LINE.validate_python(fields)
    except ValidationError as error:
        if error.errors()[0]["type"].startswith("union_tag"):
            raise ValueError(f"event: should be {_EVENTS}, not {fields.get('event')!r:.40}") from None
        raise ValueError(first_problem(error, skip=1)) from None


def judge_transcript(lines: Iterable[str]) -> list[Ruling]:
    """Rule on the lines of a transcript. Raises TranscriptError."""
    numbered = [(number, line.strip().rstrip(",")) for number, line in enumerate(lines, 1)]
    if len(numbered) > MAX_LINES:
        raise TranscriptError(f"too long: a transcript has at most {MAX_LINES} lines")
    numbered = [(number, line) for number, line in numbered if line and not line.startswith(_NOT_MOVES)]
    numbered = list(dropwhile(lambda title: "{" not in title[1], numbered))
    if not numbered:
        raise TranscriptError("has no moves: a transcript has one JSON object on each line")

    def parsed(players: tuple[str, ...]) -> list[tuple[int, Start | Move]]:
        moves = []
        for number, line in numbered:
            try:
                moves.append((number, _parse(line, players)))
            except ValueError as error:
                raise TranscriptError(f"line {number}: {error}") from None
        return moves

    starts = [(number, move) for number, move in parsed(()) if isinstance(move, Start)]
    if not starts:
        raise TranscriptError(f"line {numbered[0][0]}: no start line names the players")
    if len(starts) > 1:
        raise TranscriptError(f"line {starts[1][0]}: a second start; a transcript holds one game")
    start = starts[0][1]
    moves = [(number, move) for number, move in parsed(start.players) if not isinstance(move, Start)]
    try:
        return judge(start, [move for _, move in moves])
    except ImpossibleMoveError as error:
        number = next(number for number, move in moves if move is error.move)
        raise TranscriptError(f"line {number}: {error}") from None
