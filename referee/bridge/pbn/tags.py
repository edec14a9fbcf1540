"""What a record's tags state."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, TypeVar

from referee.bridge.calls import Contract, Word
from referee.bridge.hands import CARDS_EACH, SUITS_DESCENDING, Hands
from referee.bridge.pbn.records import PbnError, Record
from referee.bridge.play import TRICKS
from referee.bridge.seats import Seat, Side, Vulnerability
from referee.cards import Card

_T = TypeVar("_T")

_SEATS = {spelling: seat for seat in Seat for spelling in (seat.value, seat.name)}
_VULNERABILITIES: dict[str, Vulnerability] = {
    "NONE": "None",
    "LOVE": "None",
    "-": "None",
    "NS": "NS",
    "N-S": "NS",
    "EW": "EW",
    "E-W": "EW",
    "ALL": "All",
    "BOTH": "All",
}


@dataclass(frozen=True)
class Figure:
    """A number of tricks or a score. It is declarer's unless a side is named."""

    side: Side | None
    number: int


@dataclass(frozen=True)
class Tags:
    """None stands for a tag that is missing or empty, or a score that is no number, as a director may award."""

    board: int | None
    dealer: Seat | None
    vulnerability: Vulnerability | None
    hands: Hands
    contract: Contract | Literal[Word.PASS] | None
    declarer: Seat | None
    result: Figure | None
    score: Figure | None
    transferred: Figure | None
    leaders: list[Seat | None]

    def transferred_to(self, side: Side, declarer: Seat) -> int:
        if not self.transferred:
            return 0
        return self.transferred.number * (1 if side == (self.transferred.side or declarer.side) else -1)


def read_tags(record: Record) -> Tags:
    """Raises PbnError."""
    return Tags(
        board=read_tag(record, "Board", _board),
        dealer=read_tag(record, "Dealer", read_seat),
        vulnerability=read_tag(record, "Vulnerable", _vulnerability),
        hands=read_tag(record, "Deal", _deal) or Hands(),
        contract=read_tag(record, "Contract", _contract),
        declarer=read_tag(record, "Declarer", read_seat),
        result=read_tag(record, "Result", _result),
        score=read_tag(record, "Score", _figure),
        transferred=read_tag(record, "Transferred", _result),
        leaders=read_tag(record, "Leaders", _leaders) or [],
    )


def read_tag(record: Record, name: str, read: Callable[[str], _T]) -> _T | None:
    if (value := record.value(name)) is None or (value == "-" and name not in ("Vulnerable", "Leaders")):
        return None
    try:
        return read(value.upper().removeprefix("^"))  # The caret marks a value that follows from an irregularity.
    except ValueError as error:
        raise PbnError(record.tags[name].line, f"{name} {value[:20]!r}: {error}") from None


def read_seat(value: str) -> Seat:
    if value not in _SEATS:
        raise ValueError("should be N, E, S or W")
    return _SEATS[value]


def _leaders(value: str) -> list[Seat | None]:
    return [None if word == "-" else read_seat(word) for word in value.split()]


def _board(value: str) -> int | None:
    """Some boards have a name, such as 12a, which decides neither the dealer nor the vulnerability."""
    return int(value) or None if re.fullmatch(r"\d{1,9}", value) else None


def _vulnerability(value: str) -> Vulnerability:
    if value not in _VULNERABILITIES:
        raise ValueError("should be None, NS, EW or All")
    return _VULNERABILITIES[value]


def _contract(value: str) -> Contract | Literal[Word.PASS]:
    if value in ("PASS", "P", "AP"):
        return Word.PASS
    return Contract.read("".join(value.split()))


def _figure(value: str) -> Figure | None:
    """Where both sides are given, the first says it all."""
    found = re.fullmatch(r"(NS|EW)?\s*([+-]?\d{1,5})(\s+(NS|EW)\s*[+-]?\d+)?", value.replace("\N{MINUS SIGN}", "-"))
    if not found:
        return None
    side: Side | None = read_seat(found[1][0]).side if found[1] else None
    return Figure(side, int(found[2]))


def _result(value: str) -> Figure | None:
    if value == "PASS":
        return None
    result = _figure(value)
    if not result or "+" in value or not 0 <= result.number <= TRICKS:
        raise ValueError(f"should be the number of tricks taken, from 0 to {TRICKS}")
    return result


def _deal(value: str) -> Hands:
    first, _, rest = value.partition(":")
    if first.strip() not in _SEATS or len(rest.split()) != len(Seat):
        raise ValueError("should be a seat, a colon and four hands, with - for one that is not known")
    hands = Hands()
    for place, written in enumerate(rest.split()):
        player = _SEATS[first.strip()].clockwise(place)
        if written != "-":
            hands.see(player, _hand(player, written))
    return hands


def _hand(player: Seat, written: str) -> list[Card]:
    suits = written.replace("10", "T").replace("-", "").split(".")
    if len(suits) != 4:
        raise ValueError(f"{player.label}'s hand should be four suits with dots between them")
    cards = [Card(rank + suit) for suit, ranks in zip(SUITS_DESCENDING, suits, strict=True) for rank in ranks]
    if len(cards) != CARDS_EACH:
        raise ValueError(f"{player.label} has {len(cards)} cards, not {CARDS_EACH}")
    if len(set(cards)) < len(cards):
        raise ValueError(f"{player.label} has {max(cards, key=cards.count).label} twice")
    return cards
