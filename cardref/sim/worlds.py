"""The simulated games other than Stress."""

from collections.abc import Callable

from cardref.sim.bridge.world import BridgeWorld
from cardref.sim.tecken.world import TeckenWorld
from cardref.sim.world import Deal, ZonedWorld

WORLDS: dict[str, Callable[[Deal], ZonedWorld]] = {"tecken": TeckenWorld, "bridge": BridgeWorld}
