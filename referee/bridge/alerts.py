"""Alerts on calls. Partner must not learn of one, so only the opponents are told until the board is over."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from pydantic import AfterValidator

from referee.bridge.calls import Call
from referee.bridge.seats import Seat
from referee.moves import Move
from referee.phrases import phrase
from referee.zoned.moves import Add, Drop, Fix

LONGEST_EXPLANATION = 200


def _one_line(typed: str) -> str:
    line = " ".join(unicodedata.normalize("NFC", typed).split())
    if len(line) > LONGEST_EXPLANATION or any(unicodedata.category(letter) in ("Cc", "Cs") for letter in line):
        raise ValueError(phrase("an explanation has at most %(limit)s printable characters", limit=LONGEST_EXPLANATION))
    return line


Explanation = Annotated[str, AfterValidator(_one_line)]


@dataclass(frozen=True)
class Alert:
    player: Seat
    call: Call
    explanation: str

    def as_json(self) -> dict[str, object]:
        return {"player": self.player, "call": str(self.call), "explanation": self.explanation}


def without_alerts(moves: Sequence[Move]) -> list[Move]:
    """Nor any correction of one. The other corrections are numbered to suit, so that no gap is left."""
    kept: list[Move] = []
    numbers: dict[int, int] = {}
    for number, move in enumerate(moves, 1):
        if isinstance(move, Fix | Drop):
            if move.number not in numbers:
                continue
            kept.append(move.model_copy(update={"number": numbers[move.number]}))
        elif move.secret or (isinstance(move, Add) and move.move.get("event") == "alert"):
            continue
        else:
            kept.append(move)
        numbers[number] = len(kept)
    return kept
