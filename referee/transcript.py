"""Transcripts: a game's moves as JSON Lines."""

import json
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import dropwhile

from pydantic import ValidationError

from referee.fields import Record, check_new_names, first_problem
from referee.game import Game
from referee.games import DEFAULT, GAMES
from referee.moves import ImpossibleMoveError, Move, Start
from referee.rulings import Ruling

MAX_LINES = 20_000
MAX_LINE_LENGTH = 2_000

_NOT_MOVES = ("#", "//", "```")
_CURLY_QUOTES = str.maketrans("“”„\u00a0", '""" ')


class TranscriptError(ValueError):
    """The message names the line and the cause."""


def format_line(move: Record) -> str:
    first = move.model_dump(include={"t", "event"})
    fields = move.model_dump(mode="json", by_alias=True, exclude_defaults=first["event"] != "start")
    return json.dumps(first | fields, ensure_ascii=False)


def _loaded(line: str) -> object:
    try:
        return json.loads(line)
    except json.JSONDecodeError:
        return json.loads(line.translate(_CURLY_QUOTES))  # Phones and word processors curl the quotes.


def _fields(line: str) -> dict[str, object]:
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
    for key in ("event", "game"):
        if isinstance(word := fields.get(key), str):
            fields[key] = word.strip().lower()
    return fields


def _game(numbered: Iterable[tuple[int, str]]) -> type[Game]:
    """The game that the start line names, or else the default."""
    for number, line in numbered:
        fields = {}
        with suppress(ValueError):  # A bad line is reported later, in its turn.
            fields = _fields(line)
        if fields.get("event") == "start" and "game" in fields:
            if game := GAMES.get(str(fields["game"])):
                return game
            known = " or ".join(map(repr, sorted(GAMES)))
            raise TranscriptError(f"line {number}: game: should be {known}, not {fields['game']!r:.40}")
    return GAMES[DEFAULT]


def _parse(line: str, game: type[Game], names: Sequence[str]) -> Start | Move:
    fields = _fields(line)
    known = {name.casefold(): name for name in names}
    for key in game.name_keys:
        if isinstance(name := fields.get(key), str):
            fields[key] = known.get(name.strip().casefold(), name)
    try:
        return game.line().validate_python(fields)
    except ValidationError as error:
        if error.errors()[0]["type"].startswith("union_tag"):
            raise ValueError(f"event: should be {game.events}, not {fields.get('event')!r:.40}") from None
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
    game = _game(numbered)

    def parsed(names: Sequence[str]) -> list[tuple[int, Start | Move]]:
        moves = []
        for number, line in numbered:
            try:
                moves.append((number, _parse(line, game, names)))
            except ValueError as error:
                raise TranscriptError(f"line {number}: {error}") from None
        return moves

    starts = [(number, move) for number, move in parsed(()) if isinstance(move, Start)]
    if not starts:
        raise TranscriptError(f"line {numbered[0][0]}: no start line names the players")
    if len(starts) > 1:
        raise TranscriptError(f"line {starts[1][0]}: a second start; a transcript holds one game")
    played = game(starts[0][1])
    try:
        check_new_names(played.names)
    except ValidationError as error:
        raise TranscriptError(f"line {starts[0][0]}: {first_problem(error)}") from None
    moves = [(number, move) for number, move in parsed(played.names) if isinstance(move, Move)]
    try:
        return list(played.judge([move for _, move in moves]))
    except ImpossibleMoveError as error:
        number = next(number for number, move in moves if move is error.move)
        raise TranscriptError(f"line {number}: {error}") from None
