"""What the referee announces."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from enum import StrEnum, auto
from typing import Any, Literal, Self

from referee.cards import Card


class Reason(StrEnum):
    FITS = auto()
    WRONG_RANK = auto()
    WRONG_LAST_CARD = auto()
    MIXED_PLAY = auto()
    BEATEN_TO_THE_PILE = auto()
    FASTER = auto()
    LONE_SLAP = auto()
    TOO_CLOSE = auto()
    NO_MATCH = auto()
    MATCH_COVERED = auto()
    BOTH_FALSE = auto()
    MISSING_CALL = auto()
    AGREED_WON = auto()
    AGREED_FALSE = auto()
    OUT_OF_CARDS = auto()
    SAYS_OUT_OF_CARDS = auto()
    CARD_NOT_SEEN = auto()
    TOP_NOT_SEEN = auto()
    LANDING_NOT_SEEN = auto()
    MATCH_NOT_SEEN = auto()
    TIMING_LOST = auto()
    SLAPS_NOT_KNOWN = auto()
    COUNT_IN_DOUBT = auto()
    LAST_CARD_GOES_BACK = auto()
    FLIPPED_TOO_SOON = auto()
    FIFTH_PILE = auto()
    MIXED_STACK = auto()
    PICK_UP_WAIVED = auto()


_WORDING = {
    Reason.FITS: ("legal", "{rank} on {top}"),
    Reason.WRONG_RANK: ("illegal", "{rank} on {top}: needs {needs}"),
    Reason.WRONG_LAST_CARD: ("illegal", "{rank} on {top}: needs {needs}, so the last card goes back"),
    Reason.MIXED_PLAY: ("illegal", "{cards} played together: a stack has one rank"),
    Reason.BEATEN_TO_THE_PILE: ("sent_back", "{rank} came just after the {top}: {player} takes it back, no foul"),
    Reason.FASTER: ("stress", "{player} slapped first by {margin} ms"),
    Reason.LONE_SLAP: ("stress", "Only {player} slapped"),
    Reason.TOO_CLOSE: ("dead_heat", "The slaps were {margin} ms apart"),
    Reason.NO_MATCH: ("false_slap", "{player} slapped with no match"),
    Reason.MATCH_COVERED: ("false_slap", "{player} slapped after the match was covered"),
    Reason.BOTH_FALSE: ("false_slap", "Both slapped with no match, {margin} ms apart: nobody picks up"),
    Reason.MISSING_CALL: ("awarded", "{player} is given the race for a missing call"),
    Reason.AGREED_WON: ("stress", "The players give {player} the race"),
    Reason.AGREED_FALSE: ("false_slap", "The players agree that {player}'s slap was false"),
    Reason.OUT_OF_CARDS: ("win", "{player} is out of cards and wins"),
    Reason.SAYS_OUT_OF_CARDS: ("win", "{player} confirms being out of cards and wins"),
    Reason.CARD_NOT_SEEN: ("unsure", "A card was played unseen"),
    Reason.TOP_NOT_SEEN: ("unsure", "{rank} went on a card that was not seen"),
    Reason.LANDING_NOT_SEEN: ("unsure", "The camera could not tell how the {rank} was played"),
    Reason.MATCH_NOT_SEEN: ("unsure", "{player} slapped, but the camera could not tell whether the piles matched"),
    Reason.TIMING_LOST: ("unsure", "The buttons could not tell who slapped first"),
    Reason.SLAPS_NOT_KNOWN: ("unsure", "The piles matched, but it is not known who slapped first"),
    Reason.COUNT_IN_DOUBT: ("unsure", "{player}, are you out of cards?"),
    Reason.LAST_CARD_GOES_BACK: ("noted", "{player}'s last card did not fit: it goes back and does not win"),
    Reason.FLIPPED_TOO_SOON: ("noted", "Flipped although {player} could play the {rank}"),
    Reason.FIFTH_PILE: ("noted", "{player} has more than four piles in the row"),
    Reason.MIXED_STACK: ("noted", "{player} has stacked {cards}: a stack has one rank"),
    Reason.PICK_UP_WAIVED: ("noted", "Play went on, so nobody picks up"),
}
_SPOKEN = {"A": "ace", "T": "10", "J": "jack", "Q": "queen", "K": "king"}
_SLAP_RULINGS = ("stress", "dead_heat", "false_slap")
_UNSURE_PLAYS = (Reason.CARD_NOT_SEEN, Reason.TOP_NOT_SEEN, Reason.LANDING_NOT_SEEN)
_UNSURE_RACES = (Reason.MATCH_NOT_SEEN, Reason.TIMING_LOST, Reason.SLAPS_NOT_KNOWN)


def _spoken(rank: str) -> str:
    return _SPOKEN.get(rank, rank)


@dataclass(frozen=True)
class Ruling:
    t: float
    reason: Reason
    player: str | None = None
    pile: str | None = None
    cards: tuple[Card, ...] = ()
    top: Card | None = None
    needs: tuple[str, ...] = ()
    margin_ms: float | None = None
    picks_up: dict[str, int] = field(default_factory=dict)
    exact: bool = True  # Whether the slaps were stamped at the buttons themselves.

    @property
    def ruling(self) -> str:
        return _WORDING[self.reason][0]

    @property
    def about(self) -> Literal["play", "race", "game", "other"]:
        if self.ruling in ("legal", "illegal", "sent_back") or self.reason in _UNSURE_PLAYS:
            return "play"
        if self.ruling in _SLAP_RULINGS or self.reason in _UNSURE_RACES:
            return "race"
        return "game" if self.ruling == "win" else "other"

    @property
    def text(self) -> str:
        wording = _WORDING[self.reason][1]
        sentence = wording.format(
            player=self.player or "Whoever played it",
            rank=_spoken(self.cards[-1].rank) if self.cards else "",
            top=_spoken(self.top.rank) if self.top else "",
            cards=" and ".join(card.label for card in self.cards),
            needs=" or ".join(f"{'an' if rank in 'A8' else 'a'} {_spoken(rank)}" for rank in self.needs),
            margin=f"{self.margin_ms or 0:.1f}",
        )
        if wording.startswith("{rank}"):
            sentence = sentence[0].upper() + sentence[1:]
        if not self.exact:
            sentence += " (timing not exact)"
        takers = (f"{player} picks up {n} card{'s' * (n != 1)}" for player, n in self.picks_up.items())
        return "; ".join([sentence, *takers])

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        details = {key: stored[key] for key in ("player", "pile", "margin_ms", "picks_up", "exact") if key in stored}
        cards, top = tuple(map(Card, stored.get("cards", ()))), Card(stored["top"]) if "top" in stored else None
        needs = tuple(stored.get("needs", ()))
        return cls(stored["t"], Reason(stored["reason"]), cards=cards, top=top, needs=needs, **details)

    def as_json(self) -> dict[str, Any]:
        always = ("margin_ms", "picks_up") if self.ruling in _SLAP_RULINGS else ()
        details = {key: value for key, value in asdict(self).items() if value or key in always}
        if details.pop("exact", None) is None:
            details["exact"] = False
        details = {key: list(value) if isinstance(value, tuple) else value for key, value in details.items()}
        return {"t": self.t, "ruling": self.ruling, "player": self.player, **details, "text": self.text}
