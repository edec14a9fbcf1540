"""What goes wrong with the rig, in words for the people at the table."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Message:
    """A format and its arguments, kept apart as in a log record, so that the layers above can translate it."""

    template: str
    values: Mapping[str, object]

    def __str__(self) -> str:
        return self.template % self.values if self.values else self.template


def message(template: str, /, **values: object) -> Message:
    # An error would keep its traceback alive, and with it the device that failed.
    return Message(template, {name: _plain(value) for name, value in values.items()})


def _plain(value: object) -> object:
    """File names and the libraries' own messages may hold line breaks."""
    if isinstance(value, HardwareError):
        return value.args[0]
    return " ".join(str(value).splitlines()) if isinstance(value, Exception) or type(value) is str else value


class HardwareError(Exception):
    """One line for a non-technical person: what is missing or wrong, and what to try."""

    def __init__(self, words: Message | str) -> None:
        super().__init__(_plain(words))


class NoCameraError(HardwareError):
    """No camera of the kind asked for is connected, so another kind is worth trying."""


class NoPinsError(HardwareError):
    """This computer is no Pi, so there is nothing to put right."""
