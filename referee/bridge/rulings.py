"""What the referee announces. No sentence names a played card, unless it proves a revoke."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from typing import NamedTuple, Self

from pydantic import TypeAdapter

from referee import rulings
from referee.bridge.calls import Contract, read_call
from referee.bridge.irregularities import WORDING, Kind
from referee.bridge.seats import Seat, Side, side_label
from referee.card_words import card_label
from referee.fields import CardField, Json
from referee.phrases import Phrase, nphrase, phrase
from referee.rulings import Tone


class Reason(StrEnum):
    """Other than an irregularity."""

    CALLED = auto()
    CALL_UNDONE = auto()
    AUCTION_ENDED = auto()
    PASSED_OUT = auto()
    TRICK_WON = auto()
    TAKEN_BACK = auto()
    REVOKE_NOT_PROVEN = auto()
    CARD_NOT_READ = auto()
    CARD_READ = auto()
    CLAIMED = auto()
    CLAIM_WITHDRAWN = auto()
    TRANSFERRED = auto()
    HAND_SHOWN = auto()
    HAND_NOT_READ = auto()
    MADE = auto()
    DEFEATED = auto()


class _Style(NamedTuple):
    ruling: str
    title: str
    tone: Tone


_IRREGULAR_CALL = _Style("irregular_call", phrase("Irregular call"), "foul")
_UNDONE = _Style("undone", phrase("Withdrawn"), "note")
_UNSURE = _Style("unsure", phrase("Unsure"), "doubt")
_SCORE = _Style("score", phrase("Result"), "result")
_SHOWN = _Style("shown", phrase("Shown"), "plain")

_IRREGULARITIES = {
    Kind.LEAD_OUT_OF_TURN: _Style("lead_out_of_turn", phrase("Lead out of turn"), "foul"),
    Kind.PLAY_OUT_OF_TURN: _Style("play_out_of_turn", phrase("Card out of turn"), "foul"),
    Kind.REVOKE: _Style("revoke", phrase("Revoke"), "foul"),
    Kind.POSSIBLE_REVOKE: _UNSURE,
    Kind.POSSIBLE_LEAD_OUT_OF_TURN: _UNSURE,
    Kind.DOUBTFUL_REVOKE: _UNSURE,
    Kind.DOUBTFUL_LEAD_OUT_OF_TURN: _UNSURE,
    Kind.DOUBTFUL_PLAY_OUT_OF_TURN: _UNSURE,
}
_WORDING: dict[Reason | Kind, tuple[_Style, Phrase]] = {
    **{kind: (_IRREGULARITIES.get(kind, _IRREGULAR_CALL), sentence) for kind, sentence in WORDING.items()},
    Reason.CALLED: (_Style("call", phrase("Auction"), "plain"), phrase("%(player)s: %(call)s")),
    Reason.CALL_UNDONE: (_UNDONE, phrase("%(player)s takes back the call %(call)s")),
    Reason.AUCTION_ENDED: (
        _Style("contract", phrase("Contract"), "note"),
        phrase("%(player)s plays %(contract)s and needs %(tricks)s. %(other)s leads"),
    ),
    Reason.PASSED_OUT: (_SCORE, phrase("All four passed, so nobody scores")),
    Reason.TRICK_WON: (_Style("trick", phrase("Trick"), "note"), phrase("%(player)s wins trick %(trick)s")),
    Reason.TAKEN_BACK: (_UNDONE, phrase("%(player)s takes back the card played to trick %(trick)s")),
    Reason.REVOKE_NOT_PROVEN: (
        _UNDONE,
        phrase("Without that card, nothing proves that %(player)s revoked in trick %(trick)s"),
    ),
    Reason.CARD_NOT_READ: (_UNSURE, phrase("Which card did %(player)s play to trick %(trick)s?")),
    Reason.CARD_READ: (_SHOWN, phrase("The card that %(player)s played to trick %(trick)s is now known")),
    Reason.CLAIMED: (_Style("claim", phrase("Claim"), "note"), phrase("It is agreed that %(player)s takes %(tricks)s")),
    Reason.CLAIM_WITHDRAWN: (_UNDONE, phrase("The claim is withdrawn, and play goes on")),
    Reason.TRANSFERRED: (_Style("transfer", phrase("Transfer"), "note"), phrase("%(side)s are given %(tricks)s")),
    Reason.HAND_SHOWN: (_SHOWN, phrase("%(player)s has shown all their cards")),
    Reason.HAND_NOT_READ: (_UNSURE, phrase("Too few cards were read. Which others does %(player)s hold?")),
    Reason.MADE: (_SCORE, phrase("%(player)s makes %(contract)s with %(tricks)s: %(points)s to %(side)s")),
    Reason.DEFEATED: (_SCORE, phrase("%(player)s goes %(down)s down in %(contract)s: %(points)s to %(side)s")),
}


@dataclass(frozen=True)
class Ruling(rulings.Ruling):
    reason: Reason | Kind
    player: Seat | None = None  # None for a score, since a board has no winner.
    name: str | None = None  # Of the player, or else of the declarer, if they gave one.
    call: str | None = None
    contract: str | None = None
    declarer: Seat | None = None
    trick: int | None = None
    tricks: int | None = None  # Needed, claimed, transferred or taken.
    side: Side | None = None  # Who gets the tricks or the points.
    score_ns: int | None = None
    card: CardField | None = None
    lead: CardField | None = None
    held: CardField | None = None

    @property
    def ruling(self) -> str:
        return _WORDING[self.reason][0].ruling

    @property
    def title(self) -> str:
        return _WORDING[self.reason][0].title

    @property
    def tone(self) -> Tone:
        return _WORDING[self.reason][0].tone

    @property
    def text(self) -> str:
        seat, tricks = self.player or self.declarer, self.tricks or 0
        contract = Contract.read(self.contract) if self.declarer and self.contract else None
        card, lead, held = (card and card_label(card) for card in (self.card, self.lead, self.held))
        return _WORDING[self.reason][1].filled(
            player=seat
            and (phrase("%(name)s (%(seat)s)", name=self.name, seat=seat.label) if self.name else seat.label),
            other=seat and seat.clockwise().label,
            call=self.call and read_call(self.call).label,
            contract=contract and contract.label,
            trick=self.trick,
            tricks=nphrase("%(num)s trick", "%(num)s tricks", tricks),
            down=contract and contract.tricks_needed - tricks,
            side=self.side and side_label(self.side),
            points=abs(self.score_ns or 0),
            card=card,
            lead=lead,
            held=held,
        )

    def renamed(self, names: Mapping[str, str]) -> Self:
        return replace(self, name=names.get(self.name or "", self.name))

    def as_json(self) -> Json:
        details = _STORED.dump_python(self, mode="json", exclude_defaults=True)
        return {"t": self.t, "ruling": self.ruling, "player": None, **details, "text": self.text}

    @staticmethod
    def from_json(stored: Json) -> "Ruling":
        return _STORED.validate_python(stored)


_STORED = TypeAdapter(Ruling)
