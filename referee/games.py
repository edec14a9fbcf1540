"""The games that there are, by the `game` of their start lines."""

from functools import reduce
from operator import or_
from typing import Annotated, Any

from pydantic import Field, TypeAdapter

from referee.bridge.game import BRIDGE
from referee.game import Game
from referee.speed.game import SPEED
from referee.stress.game import STRESS, PileGame
from referee.tecken.game import TECKEN
from referee.zoned.game import ZonedGame

PILE_GAMES: dict[str, PileGame] = {"stress": STRESS, "speed": SPEED}
ZONED: dict[str, ZonedGame[Any]] = {"tecken": TECKEN, "bridge": BRIDGE}
GAMES: dict[str, Game[Any]] = {**PILE_GAMES, **ZONED}

_ANY_START: Any = Annotated[reduce(or_, (game.start for game in GAMES.values())), Field(discriminator="game")]
START: TypeAdapter[Any] = TypeAdapter(_ANY_START)
