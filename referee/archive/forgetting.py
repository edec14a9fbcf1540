"""Takes a name out of a stored game, and leaves all else as it was."""

import json
from collections.abc import Callable, Mapping, Sequence

from referee.archive.database import Database
from referee.archive.records import StoredGame
from referee.archive.upgrading import read_entry
from referee.game import Game
from referee.games import game_of
from referee.log import Entered
from referee.names import folded, renamed_fields
from referee.transcript import format_line

# Nearly all of a log is sightings and progress, which name nobody.
_MAY_NAME = "(part != 'log' OR json LIKE '%\"entered\"%' OR json LIKE '%\"correction\"%')"


def without(game: Game, seats: Sequence[int], taken: Sequence[str] = ()) -> list[str]:
    """Its names, with those at these seats called as if they had given none."""
    names = list(game.names)
    for seat in seats:
        in_use = set(map(folded, (*names, *taken)))
        names[seat] = next((each for each in (game.seats[seat], *game.seats) if each not in in_use), f"{seat + 1}?")
    return names


def forget(db: Database, stored: StoredGame, is_them: Callable[[str], bool], token: str) -> None:
    """Within a transaction. `token` marks their seats, so that their opponents' ratings stay as they are."""
    was, present = stored.as_played, stored.game.names
    played_as = {folded(was.names[seat]) for seat, name in enumerate(present) if is_them(name)}
    seats = [seat for seat, name in enumerate(was.names) if folded(name) in played_as]
    game = game_of(was.with_names(without(was, seats, present)))
    names = dict(zip(was.names, game.names, strict=True))
    for line, part, text in db.rows(f"SELECT id, part, json FROM lines WHERE game = ? AND {_MAY_NAME}", stored.id):
        db.run("UPDATE lines SET json = ? WHERE id = ?", _renamed(part, text, was, names), line)
    ((result, winner),) = db.rows("SELECT result, winner FROM games WHERE id = ?", stored.id)
    values = format_line(game.start), result and _renamed("ruling", result, was, names), names.get(winner, winner)
    db.run("UPDATE games SET start = ?, result = ?, winner = ? WHERE id = ?", *values, stored.id)
    for seat in seats:
        db.run("UPDATE seats SET player = NULL, forgotten = ? WHERE game = ? AND seat = ?", token, stored.id, seat)


def _renamed(part: str, line: str, game: Game, names: Mapping[str, str]) -> str:
    if part == "ruling":
        return json.dumps(game.ruling_from(json.loads(line)).renamed(names).as_json())
    if part == "move":
        return json.dumps(renamed_fields(json.loads(line), names, game.name_keys), ensure_ascii=False)
    if not isinstance(entry := read_entry(line), Entered):
        return line
    return Entered(t=entry.t, move=renamed_fields(entry.move, names, game.name_keys)).model_dump_json(exclude_none=True)
