"""Who sat where in a stored game, and who won. For use within a transaction."""

import sqlite3
from collections.abc import Callable, Sequence

from referee.game import Game
from referee.names import folded
from referee.rulings import Ruling

Execute = Callable[[str, Sequence[object]], sqlite3.Cursor]


def player_called(execute: Execute, name: str) -> int | None:
    """A newcomer is added. A name is spelt as it was first typed."""
    if found := execute("SELECT id FROM players WHERE folded = ?", [folded(name)]).fetchone():
        return int(found[0])
    return execute("INSERT INTO players (name, folded) VALUES (?, ?)", (name, folded(name))).lastrowid


def seat_the_players(execute: Execute, number: int, game: Game) -> None:
    for seat, name in enumerate(game.people):
        player = name and player_called(execute, name)
        execute("INSERT INTO seats (game, seat, player) VALUES (?, ?, ?)", (number, seat, player))


def note_the_winners(execute: Execute, number: int, game: Game, result: Ruling | None) -> None:
    """The figures are only noted as due, since a ruling that waits to be announced must not wait for them."""
    execute("UPDATE seats SET won = (seat % 2 = ?) WHERE game = ?", (game.winning_side(result), number))
    execute("INSERT OR IGNORE INTO figures_due VALUES (?)", [number])
