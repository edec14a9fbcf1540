"""What the dashboard shows of a zoned game at the table."""

from dataclasses import dataclass
from typing import Any

from dashboard.table import View
from referee.game import Call
from referee.games import ZONED
from referee.zoned.calls import calls_of
from referee.zoned.judge import Ruling, Scene


@dataclass(frozen=True)
class Label:
    """A zone, as it is drawn over the live picture."""

    text: str
    outline_px: tuple[tuple[float, ...], ...]


@dataclass(frozen=True)
class ZonedView(View):
    """`series` is the key that it shares with the games before it, and `size` that of the camera's picture."""

    rulings: tuple[Ruling, ...]
    standing: tuple[Ruling, ...]
    scene: Scene
    result: Ruling | None
    series: str | None
    size: tuple[int, ...]
    labels: tuple[Label, ...]
    reading: bool  # Whether a zone is being read, which it can be after the result.

    @property
    def calls(self) -> list[Call[Ruling]]:
        return calls_of(self.rulings, self.standing)

    @property
    def keys(self) -> dict[str, str]:
        return {button.key: name for name, button in ZONED[self.start.game].buttons.items()}

    @property
    def judging(self) -> bool:
        return super().judging or (self.rig.state == "won" and self.reading)

    @property
    def asks(self) -> bool:
        return self.scene.asks

    def as_json(self) -> dict[str, Any]:
        return {
            "start": self.start.model_dump(mode="json"),
            "scene": self.scene.as_json(),
            "winner": self.result and self.result.player,
        }
