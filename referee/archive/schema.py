"""The archive's tables, and how those of older formats become them."""

import json
import sqlite3
from contextlib import suppress

from referee.archive.seats import note_the_winners, seat_the_players
from referee.games import START, game_of

FORMAT_VERSION = 5

_FORMAT_1 = (
    """CREATE TABLE games (
        id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL UNIQUE, start TEXT NOT NULL, started_at TEXT NOT NULL,
        clock_offset REAL NOT NULL, match TEXT, best_of INTEGER NOT NULL, winner TEXT,
        starred INTEGER NOT NULL DEFAULT 0
    )""",
    """CREATE TABLE lines (
        id INTEGER PRIMARY KEY, game INTEGER NOT NULL REFERENCES games,
        part TEXT NOT NULL CHECK (part IN ('log', 'move', 'ruling')), json TEXT NOT NULL
    )""",
    "CREATE TABLE players (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, folded TEXT NOT NULL UNIQUE)",
    "CREATE TABLE figures_due (game INTEGER PRIMARY KEY REFERENCES games)",
    "CREATE INDEX lines_of_a_game ON lines (game, part)",
    "CREATE INDEX games_to_search ON games (id, started_at)",
    "CREATE INDEX games_of_a_match ON games (match) WHERE match NOT NULL",
)
_FORMAT_4 = (
    "ALTER TABLE games ADD kind TEXT",
    "ALTER TABLE games ADD result TEXT",
    """CREATE TABLE seats (
        game INTEGER NOT NULL REFERENCES games, seat INTEGER NOT NULL, player INTEGER REFERENCES players, won INTEGER,
        cards INTEGER NOT NULL DEFAULT 0, playing_s REAL NOT NULL DEFAULT 0, fouls INTEGER NOT NULL DEFAULT 0,
        races INTEGER NOT NULL DEFAULT 0, races_won INTEGER NOT NULL DEFAULT 0, slaps INTEGER NOT NULL DEFAULT 0,
        reaction_ms REAL NOT NULL DEFAULT 0, give_or_take_ms REAL NOT NULL DEFAULT 0, exact INTEGER NOT NULL DEFAULT 0,
        PRIMARY KEY (game, seat)
    ) WITHOUT ROWID""",
    "CREATE INDEX seats_of_a_player ON seats (player, game, won)",
)
_FORMAT_5 = (
    "ALTER TABLE games ADD place INTEGER NOT NULL DEFAULT 0",
    "ALTER TABLE games ADD restored INTEGER NOT NULL DEFAULT 0",
    "ALTER TABLE seats ADD forgotten TEXT",
    "UPDATE games SET place = id",
    "DROP INDEX IF EXISTS games_to_search",
    "CREATE INDEX games_to_search ON games (place, started_at)",
)
# Before format 4, games of two centre piles had `sides` and a winner, and the others their result in `zoned_games`.
_FROM_SIDES = (
    """INSERT INTO seats SELECT game, seat = 'south', player, won, cards, playing_s, fouls, races, races_won, slaps,
        reaction_ms, give_or_take_ms, exact FROM sides""",
    "UPDATE games SET kind = json_extract(start, '$.game') WHERE json_valid(start)",
    """UPDATE games SET result = (
        SELECT json_set(json, '$.player', winner) FROM lines
        WHERE game = games.id AND part = 'ruling' AND json LIKE '%"ruling": "win"%' AND json_valid(json)
        ORDER BY id DESC
    ) WHERE winner NOT NULL""",
    "DROP TABLE sides",
    "DROP TABLE IF EXISTS kinds",
)


def bring_up_to_date(db: sqlite3.Connection) -> None:
    """Within a transaction. The lines stay as they were written, and are upgraded as they are read."""
    (version,) = db.execute("PRAGMA user_version").fetchone()
    if version >= FORMAT_VERSION:
        return  # Another connection was quicker.
    to_format_4 = () if version == 4 else (*_FORMAT_4, *_FROM_SIDES) if version else (*_FORMAT_1, *_FORMAT_4)
    for statement in (*to_format_4, *_FORMAT_5):
        db.execute(statement)
    if version in (2, 3):
        _seat_the_zoned_games(db)
    db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


def _seat_the_zoned_games(db: sqlite3.Connection) -> None:
    query = "SELECT game, start, zoned_games.result FROM zoned_games JOIN games ON id = game"
    for number, start, result in db.execute(query).fetchall():
        db.execute("UPDATE games SET result = ?, best_of = 0 WHERE id = ?", (result, number))
        with suppress(ValueError):  # One spoilt game must not keep the others shut.
            game = game_of(START.validate_json(start))
            seat_the_players(db.execute, number, game)
            note_the_winners(db.execute, number, game, result and game.ruling_from(json.loads(result)))
    db.execute("DROP TABLE zoned_games")
