"""What the dashboard needs of a table's cameras."""

from dataclasses import dataclass
from typing import Protocol

PHONE, NONE = "phone", "none"


class CameraError(Exception):
    """One line that says why a camera cannot be used."""


@dataclass(frozen=True)
class CameraView:
    """Neither `key` nor `name` holds a password."""

    key: str
    name: str
    chosen: bool
    problem: str | None = None


class CameraChoice(Protocol):
    """Any thread may use it."""

    def listed(self) -> list[CameraView]: ...

    def picture(self, key: str) -> bytes | None:
        """A small JPEG. A camera that is not in use is kept open only for as long as these are asked for."""

    def choose(self, key: str) -> None:
        """One of those that are listed. Raises CameraError."""

    def choose_address(self, typed: str) -> None:
        """Only if a camera answers there. Raises CameraError."""

    def from_the_phone(self, jpeg: bytes, clock: str, captured_s: float, sent_s: float, arrived: float) -> bool:
        """Whether the phone is the camera in use. `arrived` is on the monotonic clock, and the others on `clock`."""
