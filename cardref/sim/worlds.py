"""The list of simulated games."""

from typing import Literal

from cardref.sim.bridge.world import BridgeWorld
from cardref.sim.piles.world import PileWorld
from cardref.sim.tecken.world import TeckenWorld
from cardref.sim.world import World

Cards = Literal["rows", "fans", "zones"]
"""Where the players keep their cards, which decides how a table is laid out for them."""

WORLDS: dict[str, tuple[type[World], Cards]] = {
    "stress": (PileWorld, "rows"),
    "speed": (PileWorld, "fans"),
    "tecken": (TeckenWorld, "zones"),
    "bridge": (BridgeWorld, "zones"),
}
