"""What the referee reports. The remedy is left to the players."""

from dataclasses import dataclass
from enum import StrEnum, auto

from referee.bridge.calls import Call
from referee.bridge.seats import Seat
from referee.card_words import card_label
from referee.cards import Card
from referee.phrases import phrase


class Kind(StrEnum):
    INSUFFICIENT_BID = auto()
    CALL_OUT_OF_TURN = auto()
    CALL_AFTER_THE_AUCTION = auto()
    INADMISSIBLE_DOUBLE = auto()
    INADMISSIBLE_REDOUBLE = auto()
    LEAD_OUT_OF_TURN = auto()
    PLAY_OUT_OF_TURN = auto()
    REVOKE = auto()
    # These rest on the rightful leader's having led to a trick whose order was not seen.
    POSSIBLE_REVOKE = auto()
    POSSIBLE_LEAD_OUT_OF_TURN = auto()
    # With several cards unread, the others may have been counted in the wrong tricks.
    DOUBTFUL_REVOKE = auto()
    DOUBTFUL_LEAD_OUT_OF_TURN = auto()
    DOUBTFUL_PLAY_OUT_OF_TURN = auto()


WORDING = {
    Kind.INSUFFICIENT_BID: phrase("%(player)s bid %(call)s, which is not higher than the last bid"),
    Kind.CALL_OUT_OF_TURN: phrase("%(player)s called %(call)s out of turn"),
    Kind.CALL_AFTER_THE_AUCTION: phrase("%(player)s called %(call)s after the auction had ended"),
    Kind.INADMISSIBLE_DOUBLE: phrase(
        "%(player)s doubled, but the last call other than a pass was not an opponent's bid"
    ),
    Kind.INADMISSIBLE_REDOUBLE: phrase(
        "%(player)s redoubled, but the last call other than a pass was not an opponent's double"
    ),
    Kind.LEAD_OUT_OF_TURN: phrase("%(player)s led to trick %(trick)s out of turn"),
    Kind.PLAY_OUT_OF_TURN: phrase("%(player)s played to trick %(trick)s before the player on their right"),
    Kind.REVOKE: phrase("%(player)s revoked in trick %(trick)s, playing %(card)s while holding %(held)s"),
    Kind.POSSIBLE_LEAD_OUT_OF_TURN: phrase(
        "%(player)s may have led to trick %(trick)s out of turn, but who led to the trick before was not seen"
    ),
    Kind.POSSIBLE_REVOKE: phrase(
        "Who led to trick %(trick)s was not seen. If %(lead)s was the lead, %(player)s revoked by playing %(card)s "
        "while holding %(held)s"
    ),
    Kind.DOUBTFUL_REVOKE: phrase("%(player)s may have revoked in trick %(trick)s, but several cards were not read"),
    Kind.DOUBTFUL_LEAD_OUT_OF_TURN: phrase(
        "%(player)s may have led to trick %(trick)s out of turn, but several cards were not read"
    ),
    Kind.DOUBTFUL_PLAY_OUT_OF_TURN: phrase(
        "%(player)s may have played to trick %(trick)s out of turn, but several cards were not read"
    ),
}


@dataclass(frozen=True)
class Irregularity:
    kind: Kind
    player: Seat
    call: Call | None = None
    trick: int | None = None
    card: Card | None = None
    lead: Card | None = None  # The card that a revoke did not follow,
    held: Card | None = None  # and the one that proves it.

    @property
    def text(self) -> str:
        card, lead, held = (card and card_label(card) for card in (self.card, self.lead, self.held))
        call = self.call and self.call.label
        return WORDING[self.kind].filled(
            player=self.player.label, call=call, trick=self.trick, card=card, lead=lead, held=held
        )

    @property
    def gist(self) -> tuple[Kind, Seat, int | None]:
        """It is the same irregularity, whichever card proves it."""
        return self.kind, self.player, self.trick

    def as_json(self) -> dict[str, object]:
        where = {"call": str(self.call)} if self.call else {"trick": self.trick}
        return {"kind": self.kind, "player": self.player, **where}
