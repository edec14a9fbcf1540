"""How a table starts: as the players left it."""

from dataclasses import dataclass

from cardref.storage.recovery import Interrupted, Recovered
from referee.games import DEFAULT, GAMES
from referee.moves import Start


@dataclass(frozen=True)
class FirstGame:
    """`cut_short` is whether the last run was stopped in the middle of a game, which ended it."""

    start: Start
    interrupted: Interrupted | None = None
    keep_score: bool = False
    paused: bool = False
    cut_short: bool = False


def first_game(name: str | None, recovered: Recovered) -> FirstGame:
    """Of the kind that is named, or else of the one that was chosen last."""
    table, last, match, interrupted = recovered.table, recovered.last, recovered.match, recovered.interrupted
    paused = bool(table and table.state == "paused")
    if interrupted and name in (None, interrupted.game.game.name):
        same = bool(table and table.key == interrupted.game.key)
        return FirstGame(interrupted.game.as_played.start, interrupted, paused=paused and same)
    cut_short = False
    if last and not (table and table.key != last.key):
        start, paused = last.game.next_start(finished=last.result is not None), False
        cut_short = bool(table and table.state in ("playing", "paused") and not last.result)
    else:
        start = table.start if table else GAMES[DEFAULT]().start
    if name not in (None, start.game):
        return FirstGame(GAMES[name or DEFAULT]().start)
    # A match waits for its players, while a score sheet is one evening's.
    current = match is not None and (table is None or table.match == match.key)
    keep_score = current and bool((match and match.best_of) or (table and table.from_this_evening))
    return FirstGame(start, keep_score=keep_score, paused=paused, cut_short=cut_short)
