"""Bids, the other calls, and the contract that they lead to."""

from dataclasses import dataclass
from enum import StrEnum

from referee.phrases import phrase

STRAINS = ("C", "D", "H", "S", "NT")
BOOK = 6

_SIGNS = dict(zip(STRAINS, (*"♣♦♥♠", "NT"), strict=True))


@dataclass(frozen=True)
class Bid:
    level: int
    strain: str

    def __str__(self) -> str:
        return f"{self.level}{self.strain}"

    @property
    def sign(self) -> str:
        return _SIGNS[self.strain]

    @property
    def label(self) -> str:
        return f"{self.level}{self.sign}"

    def higher_than(self, other: "Bid") -> bool:
        return (self.level, STRAINS.index(self.strain)) > (other.level, STRAINS.index(other.strain))


class Word(StrEnum):
    """The calls that are not bids."""

    PASS = "Pass"
    DOUBLE = "X"
    REDOUBLE = "XX"

    @property
    def label(self) -> str:
        return {"Pass": phrase("Pass"), "X": phrase("Double"), "XX": phrase("Redouble")}[self]


Call = Bid | Word

BIDS = tuple(Bid(level, strain) for level in range(1, 8) for strain in STRAINS)
CALLS: tuple[Call, ...] = (*Word, *BIDS)

_SPELLINGS: dict[str, Call] = {
    **{str(call).upper(): call for call in CALLS},
    **{bid.label.removesuffix("T"): bid for bid in BIDS},
    "P": Word.PASS,
    **dict.fromkeys(("DBL", "DOUBLE"), Word.DOUBLE),
    **dict.fromkeys(("RDBL", "REDOUBLE"), Word.REDOUBLE),
}


def read_call(typed: str) -> Call:
    """Takes `1nt`, `1N`, `4♠` and `dbl` alike. Raises ValueError."""
    if call := _SPELLINGS.get(typed.upper().replace(" ", "").rstrip("\ufe0e\ufe0f")):
        return call
    raise ValueError(phrase("unknown call %(typed)r: write a bid such as 1NT, or Pass, X or XX", typed=typed[:20]))


@dataclass(frozen=True)
class Contract:
    bid: Bid
    doubles: int = 0  # 1 when doubled, 2 when redoubled.

    def __str__(self) -> str:
        return f"{self.bid}{'X' * self.doubles}"

    @classmethod
    def read(cls, written: str) -> "Contract":
        """The reverse of `str`. Raises ValueError."""
        bid = _SPELLINGS.get(written.removesuffix("X").removesuffix("X"))
        if not isinstance(bid, Bid):
            raise ValueError("should be a contract such as 3NT, 4SX or Pass")
        return cls(bid, written.count("X"))

    @property
    def label(self) -> str:
        wordings = phrase("%(bid)s doubled", bid=self.bid.label), phrase("%(bid)s redoubled", bid=self.bid.label)
        return (self.bid.label, *wordings)[self.doubles]

    @property
    def tricks_needed(self) -> int:
        return BOOK + self.bid.level

    @property
    def trumps(self) -> str | None:
        return None if self.bid.strain == "NT" else self.bid.strain
