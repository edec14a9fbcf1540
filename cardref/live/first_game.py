"""Which game a table starts with."""

from datetime import datetime, timedelta

from cardref.games.families import ADAPTERS
from cardref.storage.recovery import Recovered
from referee.games import DEFAULT, GAMES, game_of
from referee.moves import Start
from referee.piles.rules import HouseRules

_ONE_EVENING = timedelta(hours=8)


def first_start(name: str | None, recovered: Recovered, rules: HouseRules) -> Start | None:
    """For the players of a match that a restart broke into, or of the same evening's series."""
    last, match = recovered.last, recovered.match
    if not (last and match) or name not in (None, last.game.name):
        return None
    start = ADAPTERS[last.game.family].under(rules, last.game.next_start(finished=last.result is not None))
    unfinished = any(match.games_won) if match.best_of else datetime.now().astimezone() - last.started_at < _ONE_EVENING
    return start if unfinished and match.goes_on_with(game_of(start)) else None


def blank_start(name: str | None, recovered: Recovered) -> Start:
    return GAMES[name or (recovered.last.game.name if recovered.last else DEFAULT)]().start
