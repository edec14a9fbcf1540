"""What a slap can come from, besides a pin."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from referee.fields import AnyCase, Number, Record
from referee.phrases import phrase

PostedKind = Literal["key", "gamepad", "touch", "home-made"]
LONGEST_DELAY_MS = 2000
_Words = Annotated[str, Field(max_length=300)]
_Stamp = Annotated[float, Field(ge=0, le=1e13), Number]


class Source(Record):
    """`code` is the key, the number of the device's button, the seat whose half is touched, or a name of its own.

    `port` is where a device of the kernel's is plugged in, which tells two of one make apart.
    """

    kind: Literal["evdev", PostedKind]
    code: _Words
    device: _Words = ""
    port: _Words = ""

    @model_validator(mode="after")
    def _numbered_by_the_kernel(self) -> Self:
        if self.kind == "evdev" and not (self.code.isascii() and self.code.isdigit()):
            raise ValueError("an evdev button's code is a number")
        return self


class Posted(Record):
    """A press that a page or a home-made button has sent. Its times are on its own `clock`."""

    button: Annotated[str, Field(min_length=1, max_length=40), AnyCase]
    kind: PostedKind = "home-made"
    device: _Words = ""
    clock: str = Field(default="", max_length=40)
    pressed_ms: _Stamp | None = None
    sent_ms: _Stamp | None = None
    resolution_ms: Annotated[float, Field(ge=1, le=500), Number] | None = None
    doubtful: bool = False

    @model_validator(mode="after")
    def _sent_at_once(self) -> Self:
        if self.pressed_ms is None and self.sent_ms is None:
            return self
        if self.pressed_ms is None or self.sent_ms is None:
            raise ValueError(phrase("give both pressed_ms and sent_ms, or neither"))
        if not 0 <= self.sent_ms - self.pressed_ms <= LONGEST_DELAY_MS:
            raise ValueError(phrase("a press is sent within %(limit)s ms after it is made", limit=LONGEST_DELAY_MS))
        return self

    @property
    def source(self) -> Source:
        return Source(kind=self.kind, code=self.button, device=self.device)
