"""Which game a table starts with, and what drives it."""

from datetime import datetime, timedelta
from typing import Any

from cardref.in_hand.game import Helpers, InHand
from cardref.in_hand.stress import StressInHand
from cardref.in_hand.zoned import ZonedInHand
from cardref.recovery import Interrupted, Recovered
from referee.games import PILE_GAMES, ZONED

_ONE_EVENING = timedelta(hours=8)


def first_game(game: str | None, recovered: Recovered, helpers: Helpers) -> tuple[Any, str | None, Interrupted | None]:
    """Its start, the series that it goes on with, and the stored game if it is to be resumed."""
    last = recovered.last
    game = game or (last.start.game if last else "stress")
    if (interrupted := recovered.interrupted) and interrupted.game.start.game == game:
        return interrupted.game.start, None, interrupted
    if game in PILE_GAMES:
        players = helpers.score.first_players(helpers.choices.settings.rules.best_of, game)
        return PILE_GAMES[game].start(players=players), None, None
    if last and last.start.game == game and datetime.now().astimezone() - last.started_at < _ONE_EVENING:
        return ZONED[game].next_start(last.start, finished=last.finished), last.match, None
    return ZONED[game].start(), None, None


def seated(
    start: Any, helpers: Helpers, now: float, *, interrupted: Interrupted | None = None, series: str | None = None
) -> InHand:
    if start.game in ZONED:
        return ZonedInHand(start, helpers, now, interrupted, series)
    return StressInHand(start, helpers, now, interrupted)
