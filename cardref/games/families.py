"""The adapter of each family of games."""

from cardref.games.piles.adapter import PileAdapter
from cardref.games.zoned.adapter import ZonedAdapter
from cardref.live.adapter import Adapter

ADAPTERS: dict[str, type[Adapter]] = {"piles": PileAdapter, "zoned": ZonedAdapter}
