"""What the referee announces."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from enum import StrEnum, auto
from typing import Literal, Self

from pydantic import TypeAdapter

from referee import rulings
from referee.card_words import card_label, rank_name
from referee.fields import CardField, Json
from referee.phrases import joined, nphrase, phrase
from referee.piles.rules import RACE_S
from referee.player_words import called, possessive
from referee.precision import with_its_timing
from referee.rulings import Tone


class Reason(StrEnum):
    FITS = auto()
    WRONG_RANK = auto()
    WRONG_LAST_CARD = auto()
    MIXED_PLAY = auto()
    SEVERAL_CARDS = auto()
    BEATEN_TO_THE_PILE = auto()
    FASTER = auto()
    LONE_SLAP = auto()
    TOO_CLOSE = auto()
    NO_MATCH = auto()
    MATCH_COVERED = auto()
    BOTH_FALSE = auto()
    MISSING_CALL = auto()
    NO_CALL_HEARD = auto()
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
    FROM_THE_HAND = auto()
    FROM_THE_OTHER_ROW = auto()
    BEFORE_THE_FLIP = auto()
    FLIPPED_LATE = auto()
    FLIPPED_ALONE = auto()
    SHORT_ROW = auto()
    NEEDLESS_GIFT = auto()
    WRONG_PICK_UP = auto()
    EARLY_PICK_UP = auto()
    FASTER_BY_HANDICAP = auto()
    LEVEL_BY_HANDICAP = auto()


_WORDING = {
    Reason.FITS: ("legal", phrase("%(Rank)s on %(top)s")),
    Reason.WRONG_RANK: ("illegal", phrase("%(Rank)s on %(top)s: needs %(needs)s")),
    Reason.WRONG_LAST_CARD: ("illegal", phrase("%(Rank)s on %(top)s: needs %(needs)s, so the last card goes back")),
    Reason.MIXED_PLAY: ("illegal", phrase("%(cards)s played together: a stack has one rank")),
    Reason.SEVERAL_CARDS: ("illegal", phrase("%(cards)s played together: one card at a time")),
    Reason.BEATEN_TO_THE_PILE: (
        "sent_back",
        phrase("%(Rank)s came just after the %(top)s: %(player)s takes it back, no foul"),
    ),
    Reason.FASTER: ("stress", phrase("%(player)s slapped first by %(margin).1f ms")),
    Reason.LONE_SLAP: ("stress", phrase("Only %(player)s slapped")),
    Reason.TOO_CLOSE: ("dead_heat", phrase("The slaps were %(margin).1f ms apart")),
    Reason.NO_MATCH: ("false_slap", phrase("%(player)s slapped with no match")),
    Reason.MATCH_COVERED: ("false_slap", phrase("%(player)s slapped after the match was covered")),
    Reason.BOTH_FALSE: ("false_slap", phrase("Both slapped with no match, %(margin).1f ms apart: nobody picks up")),
    Reason.MISSING_CALL: ("awarded", phrase("%(player)s is given the race for a missing call")),
    Reason.NO_CALL_HEARD: ("unsure", phrase("The microphone caught no call. Did %(player)s make it?")),
    Reason.AGREED_WON: ("stress", phrase("The players give %(player)s the race")),
    Reason.AGREED_FALSE: ("false_slap", phrase("The players agree that %(whose)s slap was false")),
    Reason.OUT_OF_CARDS: ("win", phrase("%(player)s is out of cards and wins")),
    Reason.SAYS_OUT_OF_CARDS: ("win", phrase("%(player)s confirms being out of cards and wins")),
    Reason.CARD_NOT_SEEN: ("unsure", phrase("A card was played unseen")),
    Reason.TOP_NOT_SEEN: ("unsure", phrase("%(Rank)s went on a card that was not seen")),
    Reason.LANDING_NOT_SEEN: ("unsure", phrase("The camera could not tell how the %(rank)s was played")),
    Reason.MATCH_NOT_SEEN: (
        "unsure",
        phrase("%(player)s slapped, but the camera could not tell whether the piles matched"),
    ),
    Reason.TIMING_LOST: ("unsure", phrase("The buttons could not tell who slapped first")),
    Reason.SLAPS_NOT_KNOWN: ("unsure", phrase("The piles matched, but it is not known who slapped first")),
    Reason.COUNT_IN_DOUBT: ("unsure", phrase("%(player)s, are you out of cards?")),
    Reason.LAST_CARD_GOES_BACK: ("noted", phrase("%(whose)s last card did not fit: it goes back and does not win")),
    Reason.FLIPPED_TOO_SOON: ("noted", phrase("Flipped although %(player)s could play the %(rank)s")),
    Reason.FIFTH_PILE: ("noted", phrase("%(player)s has more than four piles in the row")),
    Reason.MIXED_STACK: ("noted", phrase("%(player)s has stacked %(cards)s: a stack has one rank")),
    Reason.PICK_UP_WAIVED: ("noted", phrase("Play went on, so nobody picks up")),
    Reason.FROM_THE_HAND: ("illegal", phrase("%(Rank)s came straight from the hand, and not from the row")),
    Reason.FROM_THE_OTHER_ROW: ("illegal", phrase("%(Rank)s was taken from the other player's row")),
    Reason.BEFORE_THE_FLIP: (
        "sent_back",
        phrase("%(Rank)s was played before both flips were down: %(player)s takes it back, no foul"),
    ),
    Reason.FLIPPED_LATE: ("noted", phrase("%(player)s flipped %(late).1f s after the other")),
    Reason.FLIPPED_ALONE: ("noted", phrase("%(player)s flipped alone")),
    Reason.SHORT_ROW: ("noted", phrase("%(whose)s row had fewer than four piles at the first flip")),
    Reason.NEEDLESS_GIFT: ("noted", phrase("%(player)s was given a card to flip, but still had a hand")),
    Reason.WRONG_PICK_UP: ("noted", phrase("%(player)s picked up what the other should have")),
    Reason.EARLY_PICK_UP: ("noted", phrase("The piles were taken although %(player)s still had a hand")),
    Reason.FASTER_BY_HANDICAP: (
        "stress",
        phrase("%(player)s wins the race by %(margin).1f ms, counting a handicap of %(handicap).0f ms"),
    ),
    Reason.LEVEL_BY_HANDICAP: (
        "dead_heat",
        phrase("The slaps were %(margin).1f ms apart, counting a handicap of %(handicap).0f ms"),
    ),
}
_KINDS: dict[str, tuple[str, Tone]] = {
    "legal": (phrase("Legal"), "plain"),
    "illegal": (phrase("Foul"), "foul"),
    "stress": (phrase("Stress!"), "race"),
    "dead_heat": (phrase("Dead heat"), "race"),
    "awarded": (phrase("Awarded"), "race"),
    "false_slap": (phrase("False slap"), "foul"),
    "win": (phrase("Winner"), "result"),
    "unsure": (phrase("Unsure"), "doubt"),
    "sent_back": (phrase("Sent back"), "note"),
    "noted": (phrase("Noted"), "note"),
}
_AND, _OR = phrase("%(first)s and %(second)s"), phrase("%(first)s or %(second)s")
_CLAUSES = phrase("%(first)s; %(second)s")
_SLAP_RULINGS = ("stress", "dead_heat", "false_slap")
_UNSURE_PLAYS = (Reason.CARD_NOT_SEEN, Reason.TOP_NOT_SEEN, Reason.LANDING_NOT_SEEN)
_UNSURE_RACES = (Reason.MATCH_NOT_SEEN, Reason.TIMING_LOST, Reason.SLAPS_NOT_KNOWN, Reason.NO_CALL_HEARD)


def _needed(rank: str) -> str:
    return (phrase("an %(rank)s") if rank in "A8" else phrase("a %(rank)s")).filled(rank=rank_name(rank))


@dataclass(frozen=True)
class Ruling(rulings.Ruling):
    reason: Reason
    pile: str | None = None
    cards: tuple[CardField, ...] = ()
    top: CardField | None = None
    needs: tuple[str, ...] = ()
    margin_ms: float | None = None
    picks_up: dict[str, int] = field(default_factory=dict)
    exact: bool = True  # Whether the slaps were stamped at the buttons themselves.
    late_s: float | None = None
    handicap_ms: float | None = None  # Where it has changed who won.
    handicap_cards: int | None = None
    resolution_ms: float | None = None  # The buttons', where the margin is within it.

    @property
    def ruling(self) -> str:
        return _WORDING[self.reason][0]

    @property
    def title(self) -> str:
        return phrase("Out of cards?") if self.reason is Reason.COUNT_IN_DOUBT else _KINDS[self.ruling][0]

    @property
    def tone(self) -> Tone:
        return _KINDS[self.ruling][1]

    @property
    def subject(self) -> str | None:
        return self.player

    @property
    def about(self) -> Literal["play", "race", "game", "other"]:
        if self.ruling in ("legal", "illegal", "sent_back") or self.reason in _UNSURE_PLAYS:
            return "play"
        if self.ruling in _SLAP_RULINGS or self.reason in _UNSURE_RACES:
            return "race"
        return "game" if self.ruling == "win" else "other"

    @property
    def text(self) -> str:
        """In English, as a phrase that the dashboard can translate."""
        rank = self.cards[-1].rank if self.cards else ""
        player = self.player or phrase("Whoever played it")
        sentence = _WORDING[self.reason][1].filled(
            player=called(player),
            whose=possessive(player),
            rank=rank_name(rank),
            Rank=rank_name(rank, opens_sentence=True),
            top=rank_name(self.top.rank) if self.top else "",
            cards=joined(_AND, map(card_label, self.cards)),
            needs=joined(_OR, map(_needed, self.needs)),
            margin=self.margin_ms or 0,
            late=self.late_s or 0,
            handicap=self.handicap_ms or 0,
        )
        if self.handicap_cards:
            sentence = nphrase(
                "%(ruling)s, with a handicap of %(num)d card",
                "%(ruling)s, with a handicap of %(num)d cards",
                self.handicap_cards,
                ruling=sentence,
            )
        sentence = with_its_timing(sentence, exact=self.exact, resolution_ms=self.resolution_ms)
        takers = (
            nphrase("%(player)s picks up %(num)d card", "%(player)s picks up %(num)d cards", n, player=called(taker))
            for taker, n in self.picks_up.items()
        )
        return joined(_CLAUSES, [sentence, *takers])

    @property
    def at_a_slap(self) -> bool:
        return self.about == "race" and self.reason is not Reason.SLAPS_NOT_KNOWN

    @property
    def has_a_call(self) -> bool:
        return self.about == "race" and self.reason is not Reason.NO_CALL_HEARD

    def is_about_the_same(self, other: rulings.Ruling) -> bool:
        if not isinstance(other, Ruling) or self.about != other.about:
            return False
        return {
            "game": True,
            "race": abs(self.t - other.t) <= RACE_S,
            "play": self.t == other.t or (self.pile is None and bool(set(self.cards) & set(other.cards))),
            "other": (self.t, self.reason) == (other.t, other.reason),
        }[self.about]

    def renamed(self, names: Mapping[str, str]) -> Self:
        picks_up = {names[player]: cards for player, cards in self.picks_up.items()}
        return replace(self, player=names.get(self.player or ""), pile=names.get(self.pile or ""), picks_up=picks_up)

    @staticmethod
    def from_json(stored: Json) -> "Ruling":
        return _STORED.validate_python({**stored, "picks_up": stored.get("picks_up") or {}})

    def as_json(self) -> Json:
        always = ("margin_ms", "picks_up") if self.ruling in _SLAP_RULINGS else ()
        details = {key: value for key, value in asdict(self).items() if value or key in always}
        details.pop("exact", None)
        if not self.exact:
            details["exact"] = False
        details = {key: list(value) if isinstance(value, tuple) else value for key, value in details.items()}
        return {"t": self.t, "ruling": self.ruling, "player": self.player, **details, "text": self.text}


_STORED = TypeAdapter(Ruling)
