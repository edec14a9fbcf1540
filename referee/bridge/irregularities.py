"""What the referee reports. The remedy is left to the players."""

from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Any

from referee.bridge.calls import Call
from referee.bridge.seats import Seat
from referee.cards import Card


class Kind(StrEnum):
    INSUFFICIENT_BID = auto()
    CALL_OUT_OF_TURN = auto()
    CALL_AFTER_THE_AUCTION = auto()
    INADMISSIBLE_DOUBLE = auto()
    INADMISSIBLE_REDOUBLE = auto()
    LEAD_OUT_OF_TURN = auto()
    REVOKE = auto()


_WORDING = {
    Kind.INSUFFICIENT_BID: "{player} bid {call}, which is not higher than the last bid",
    Kind.CALL_OUT_OF_TURN: "{player} called {call} out of turn",
    Kind.CALL_AFTER_THE_AUCTION: "{player} called {call} after the auction had ended",
    Kind.INADMISSIBLE_DOUBLE: "{player} doubled, but the last call other than a pass was not an opponent's bid",
    Kind.INADMISSIBLE_REDOUBLE: "{player} redoubled, but the last call other than a pass was not an opponent's double",
    Kind.LEAD_OUT_OF_TURN: "{player} led {card} to trick {trick} out of turn",
    Kind.REVOKE: "{player} revoked in trick {trick}, playing {card} while holding {held}",
}


@dataclass(frozen=True)
class Irregularity:
    kind: Kind
    player: Seat
    call: Call | None = None
    trick: int | None = None
    card: Card | None = None
    held: Card | None = None  # The card that proves a revoke.

    @property
    def text(self) -> str:
        card, held = (card and card.label for card in (self.card, self.held))
        return _WORDING[self.kind].format(
            player=self.player.label, call=self.call, trick=self.trick, card=card, held=held
        )

    def as_json(self) -> dict[str, Any]:
        where = {"call": str(self.call)} if self.call else {"trick": self.trick}
        return {"kind": self.kind, "player": self.player, **where}


class ImpossibleCardError(ValueError):
    """A card that no table could have seen there, as opposed to one that breaks the rules."""
