"""The games that there are, by the `game` of their start lines."""

from typing import Any

from referee.bridge.game import BRIDGE
from referee.game import Game
from referee.stress.game import STRESS
from referee.tecken.game import TECKEN
from referee.zoned.game import ZonedGame

ZONED: dict[str, ZonedGame[Any]] = {"tecken": TECKEN, "bridge": BRIDGE}
GAMES: dict[str, Game[Any]] = {"stress": STRESS, **ZONED}
