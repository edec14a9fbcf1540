"""Who sat where in a stored game, and who won. For use within a transaction."""

import sqlite3
from collections.abc import Callable, Sequence

from referee.game import Game
from referee.names import folded
from referee.rulings import Ruling

Execute = Callable[[str, Sequence[object]], sqlite3.Cursor]


def seat_the_players(execute: Execute, number: int, game: Game) -> None:
    """A name is spelt as it was first typed."""
    for seat, name in enumerate(game.people):
        known = name and folded(name)
        if name and not execute("SELECT 1 FROM players WHERE folded = ?", [known]).fetchone():
            execute("INSERT INTO players (name, folded) VALUES (?, ?)", (name, known))
        player = "(SELECT id FROM players WHERE folded = ?)"
        execute(f"INSERT INTO seats (game, seat, player) VALUES (?, ?, {player})", (number, seat, known))


def note_the_winners(execute: Execute, number: int, game: Game, result: Ruling | None) -> None:
    """The figures are only noted as due, since a ruling that waits to be announced must not wait for them."""
    execute("UPDATE seats SET won = (seat % 2 = ?) WHERE game = ?", (game.winning_side(result), number))
    execute("INSERT OR IGNORE INTO figures_due VALUES (?)", [number])
