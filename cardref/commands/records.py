"""`games` and `export`."""

from pathlib import Path

import click

from cardref.commands.common import data_option, emit, emit_ruling, json_option, tell
from cardref.folders import data_folder
from referee.archive import Archive
from referee.spreadsheet import rulings_csv
from referee.stress.review import Review

_demo_option = click.option("--demo", is_flag=True, help="The demo's games, in place of real ones.")


@click.command()
@data_option
@_demo_option
@json_option
def games(data: Path | None, demo: bool, as_json: bool) -> None:
    """List the stored games."""
    with Archive(data_folder(data, demo=demo), create=False) as archive:
        stored = archive.games()
    for game in stored:
        record = {
            "id": game.id,
            "game": game.start.game,
            "players": game.start.players,
            "finished": game.winner is not None,
            "winner": game.winner,
            "started_at": game.started_at.isoformat(),
        }
        result = f"{game.winner} won" if game.winner else "unfinished"
        line = f"{game.id:4}  {game.started_at:%Y-%m-%d %H:%M}  {' and '.join(game.start.players)}: {result}"
        emit(record, line, as_json=as_json)
    if not stored:
        tell(f"No games in {archive.path}." + ("" if data or demo else " For the demo's, add --demo."))


@click.command()
@click.argument("game", metavar="ID", type=int)
@click.option("--format", "form", type=click.Choice(["transcript", "csv"], case_sensitive=False), default="transcript")
@data_option
@_demo_option
@click.option("--json", "as_json", is_flag=True, help="Print the rulings as they were announced.")
def export(game: int, form: str, data: Path | None, demo: bool, as_json: bool) -> None:
    """Write out a stored game."""
    with Archive(data_folder(data, demo=demo), create=False) as archive:
        if as_json:
            for ruling in archive.rulings(game):
                emit_ruling(ruling, as_json=True)
        elif form == "csv":
            review = Review(archive.game(game).start, archive.moves(game), archive.rulings(game))
            click.echo(rulings_csv(review.calls), nl=False)
        else:
            click.echo("\n".join(archive.transcript(game)).encode())
