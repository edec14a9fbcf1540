"""A stamped picture, and anything that hands them out."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Frame:
    """BGR pixels and their time in seconds, which for a live camera is on the `time.monotonic()` scale."""

    pixels: NDArray[np.uint8]
    t: float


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
