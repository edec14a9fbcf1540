"""The list of games."""

from functools import reduce
from operator import or_
from typing import Annotated

from pydantic import Field, TypeAdapter

from referee.bridge.game import Bridge
from referee.game import Game
from referee.log import SEATS
from referee.moves import Start
from referee.speed.game import Speed
from referee.stress.game import Stress
from referee.tecken.game import Tecken

GAMES: dict[str, type[Game]] = {game.name: game for game in (Stress, Speed, Tecken, Bridge)}
DEFAULT = Stress.name
FILMED = {name: game for name, game in GAMES.items() if game.can_be_filmed}
OWN_BUTTONS = {name: game.buttons for name, game in GAMES.items() if set(game.buttons) - set(SEATS)}
"""The buttons of each game that needs others than north's and south's."""

_ANY_START = reduce(or_, (game.start_line for game in GAMES.values()))
START: TypeAdapter[Start] = TypeAdapter(Annotated[_ANY_START, Field(discriminator="game")])  # type: ignore[arg-type]


def game_of(start: Start) -> Game:
    return GAMES[start.game](start)
