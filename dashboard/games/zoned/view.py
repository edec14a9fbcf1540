"""What the dashboard shows of a zoned game at the table."""

from dataclasses import dataclass

from dashboard.live.view import View
from referee.fields import Json
from referee.rulings import Ruling
from referee.zoned.judge import Scene


@dataclass(frozen=True)
class Label:
    """A zone, as it is drawn over the live picture."""

    text: str
    outline_px: tuple[tuple[float, ...], ...]


@dataclass(frozen=True)
class ZonedView(View):
    """`size` is that of the camera's picture."""

    scene: Scene
    size: tuple[int, ...]
    labels: tuple[Label, ...]
    reading: bool  # Whether a zone is being read, which it can be after the result.

    @property
    def judging(self) -> bool:
        return super().judging or (self.rig.state == "won" and self.reading)

    @property
    def headline(self) -> Ruling | None:
        ruling = super().headline
        return ruling if ruling and (ruling.t >= self.scene.news_since or self.asks or self.result) else None

    @property
    def asks(self) -> bool:
        return self.scene.asks

    def as_json(self) -> Json:
        return {
            "start": self.start.model_dump(mode="json"),
            "scene": self.scene.as_json(),
        }
