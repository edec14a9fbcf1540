"""A stamped picture, and anything that hands them out."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from hardware.cameras.planes import Bytes, Planes


@dataclass(frozen=True)
class Frame:
    """A picture and its time in seconds, which for a live camera is on the `time.monotonic()` scale."""

    picture: Planes | Bytes
    t: float

    @property
    def pixels(self) -> Bytes:
        """All of it, in BGR order."""
        return self.picture[:, :] if isinstance(self.picture, Planes) else self.picture


class Camera(ABC):
    @abstractmethod
    def frames(self) -> Iterator[Frame]:
        """Frames in order of time, until the source ends or is closed. A failure raises `HardwareError`."""

    @abstractmethod
    def close(self) -> None:
        """Let go of the source. Closing twice is harmless."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
