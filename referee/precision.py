"""How finely two slaps can be told apart."""

from typing import Annotated

from pydantic import Field

from referee.fields import Number, Record
from referee.phrases import Phrase, phrase

_Milliseconds = Annotated[float, Field(ge=0, le=1000), Number]


class Precision(Record):
    """A stamp is up to `resolution_ms` late. One made on another `clock` than ours is up to `delay_ms` later still.

    That delay is the same for all of a race's stamps from that clock.
    """

    resolution_ms: _Milliseconds = 0
    clock: str = Field(default="", max_length=100)
    delay_ms: _Milliseconds = 0


def finest_ms(*stamps: Precision | None) -> float:
    """With these stamps this close or closer, any may have been first. None is a stamp at the switch, on our clock."""
    each = [stamp or Precision() for stamp in stamps]
    several_clocks = len({stamp.clock for stamp in each}) > 1
    return max((stamp.resolution_ms + stamp.delay_ms * several_clocks for stamp in each), default=0)


def too_close_to_tell(margin_ms: float | None, tie_ms: float, *stamps: Precision | None) -> float | None:
    """The buttons' resolution, if it makes a dead heat of a race that the house rule would not."""
    finest = finest_ms(*stamps)
    return finest if margin_ms is not None and tie_ms < margin_ms <= finest else None


def with_its_timing(sentence: Phrase, *, exact: bool, resolution_ms: float | None) -> Phrase:
    if resolution_ms:
        wording = phrase("%(ruling)s (these buttons cannot tell the order within %(finest)g ms)")
        return wording.filled(ruling=sentence, finest=resolution_ms)
    return sentence if exact else phrase("%(ruling)s (timing not exact)", ruling=sentence)
