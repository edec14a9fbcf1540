"""The four players, and what a board's number decides."""

from enum import StrEnum
from typing import Literal

from referee.phrases import phrase

Side = Literal["NS", "EW"]
Vulnerability = Literal["None", "NS", "EW", "All"]

_VULNERABILITIES: tuple[Vulnerability, ...] = ("None", "NS", "EW", "All")


class Seat(StrEnum):
    NORTH = "N"
    EAST = "E"
    SOUTH = "S"
    WEST = "W"

    @property
    def label(self) -> str:
        return _LABELS[self]

    @property
    def side(self) -> Side:
        return "NS" if self in "NS" else "EW"

    def clockwise(self, places: int = 1) -> "Seat":
        return _SEATS[(_SEATS.index(self) + places) % 4]


_SEATS = tuple(Seat)
_LABELS = dict(zip(Seat, (phrase("North"), phrase("East"), phrase("South"), phrase("West")), strict=True))


def side_label(side: Side) -> str:
    return phrase("North-South") if side == "NS" else phrase("East-West")


def dealer_of(board: int) -> Seat:
    return Seat.NORTH.clockwise(board - 1)


def vulnerability_of(board: int) -> Vulnerability:
    """Each four boards run through the four states, starting one later than the four before."""
    fours, place = divmod(board - 1, 4)
    return _VULNERABILITIES[(fours + place) % 4]
