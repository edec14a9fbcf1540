"""Names what a varied table was drawn with, so that a benchmark can give its figures by condition."""

from bisect import bisect
from dataclasses import asdict

from cardref.sim.conditions import Conditions
from cardref.sim.worlds import WORLDS

_CARD_PX, _ROW_CM = (70, 100, 130, 160), (12, 17, 23, 30)
_CHILD = 0.86


def _band(value: float, edges: tuple[int, ...]) -> str:
    upper = bisect(edges, value, 1, len(edges) - 1)
    return f"{edges[upper - 1]} to {edges[upper]}"


def labels(conditions: Conditions, game: str) -> list[str]:
    """A grip or a habit counts if any player has it. The green table has none."""
    if not (scene := conditions.scene):
        return []
    two_play = WORLDS[game][1] != "zones"
    players = [scene.people[seat] for seat in ("north", "south", "east", "west")[: 2 if two_play else 4]]
    nearest_cm = min(row.out_mm for row in scene.layout.rows.values()) / 10
    habits = [name.removesuffix("_per_s") for name, strength in asdict(conditions.habits).items() if strength]
    return [
        f"table: {scene.surface}",
        *sorted({f"grip: {player.grip}" for player in players}),
        *["hands: a child's"] * any(player.build.size < _CHILD for player in players),
        f"cards: {_band(scene.framing.card_px, _CARD_PX)} px",
        *([f"tempo: {conditions.tempo}", f"rows: {_band(nearest_cm, _ROW_CM)} cm"] if two_play else []),
        *(f"habit: {name.replace('_', ' ')}" for name in habits),
    ]
