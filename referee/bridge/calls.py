"""Bids, the other calls, and the contract that they lead to."""

from dataclasses import dataclass
from enum import StrEnum

STRAINS = ("C", "D", "H", "S", "NT")
BOOK = 6


@dataclass(frozen=True)
class Bid:
    level: int
    strain: str

    def __str__(self) -> str:
        return f"{self.level}{self.strain}"

    def higher_than(self, other: "Bid") -> bool:
        return (self.level, STRAINS.index(self.strain)) > (other.level, STRAINS.index(other.strain))


class Word(StrEnum):
    """The calls that are not bids."""

    PASS = "Pass"
    DOUBLE = "X"
    REDOUBLE = "XX"


Call = Bid | Word


@dataclass(frozen=True)
class Contract:
    bid: Bid
    doubles: int = 0  # 1 when doubled, 2 when redoubled.

    def __str__(self) -> str:
        return f"{self.bid}{'X' * self.doubles}"

    @property
    def tricks_needed(self) -> int:
        return BOOK + self.bid.level

    @property
    def trumps(self) -> str | None:
        return None if self.bid.strain == "NT" else self.bid.strain
