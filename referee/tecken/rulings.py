"""What the referee announces."""

from dataclasses import asdict, dataclass, field
from enum import StrEnum, auto
from typing import Any

from referee.cards import Card
from referee.tecken.moves import Pile


class Reason(StrEnum):
    FIRST_LAP = auto()
    TOO_LATE = auto()
    SET_SHOWN = auto()
    NOT_A_SET = auto()
    NONE_TO_SHOW = auto()
    FASTER = auto()
    LONE_SLAP = auto()
    UNSLAPPED = auto()
    SET_DECIDES = auto()
    BOTH_HAVE_SETS = auto()
    NOBODY_HAS_A_SET = auto()
    BOTH_FALSE = auto()
    SIGN_FOUND = auto()
    WRONG_GUESS = auto()
    FACE_VALUE = auto()
    PILE_SPLIT = auto()
    LAST_CARD = auto()
    NO_SLAP_TO_SETTLE = auto()
    SET_NOT_READ = auto()
    SET_NOT_SHOWN = auto()
    CARD_NOT_READ = auto()
    HIGHER_TOTAL = auto()
    EQUAL_TOTALS = auto()


_WORDING = {
    Reason.FIRST_LAP: ("void", "{team} slapped before everyone had taken and passed a card"),
    Reason.TOO_LATE: ("void", "{team} slapped more than 2 s after the first slap"),
    Reason.SET_SHOWN: ("set", "{team} shows a set: {cards}"),
    Reason.NOT_A_SET: ("no_set", "{team} shows {cards}, which is not a set"),
    Reason.NONE_TO_SHOW: ("no_set", "{team} has no set to show"),
    Reason.FASTER: ("pile", "{team} slapped {pile} first by {margin} ms"),
    Reason.LONE_SLAP: ("pile", "Only {team} slapped {pile}"),
    Reason.UNSLAPPED: ("pile", "Nobody slapped {pile} within 2 s, so it pays nobody"),
    Reason.SET_DECIDES: ("dead_heat", "The slaps on {pile} were {margin} ms apart, and {team} has the set"),
    Reason.BOTH_HAVE_SETS: ("dead_heat", "The slaps on {pile} were {margin} ms apart, and both teams have a set"),
    Reason.NOBODY_HAS_A_SET: ("forfeit", "Nobody showed a set, and {team} slapped first"),
    Reason.BOTH_FALSE: ("forfeit", "Nobody showed a set, but the teams slapped {margin} ms apart: neither forfeits"),
    Reason.SIGN_FOUND: ("guess", "{team} found the sign, which must be replaced"),
    Reason.WRONG_GUESS: ("guess", "{team} guessed the sign wrongly"),
    Reason.FACE_VALUE: ("card", "{team} scores {cards}: {totals}"),
    Reason.PILE_SPLIT: ("noted", "One pile has run out: split the other"),
    Reason.LAST_CARD: ("noted", "One card is left: it goes to the first slap"),
    Reason.NO_SLAP_TO_SETTLE: ("noted", "{team} showed cards, but no slap is waiting for a set"),
    Reason.SET_NOT_READ: ("unsure", "Too few cards were read: {team}, show them again"),
    Reason.SET_NOT_SHOWN: ("unsure", "{team}, do you have a set?"),
    Reason.CARD_NOT_READ: ("unsure", "{team}, which card did you take?"),
    Reason.HIGHER_TOTAL: ("win", "{team} wins: {totals}"),
    Reason.EQUAL_TOTALS: ("draw", "The game is a draw: {totals}"),
}


@dataclass(frozen=True)
class Ruling:
    t: float
    reason: Reason
    player: str | None = None  # A team: the buttons do not tell partners apart.
    pile: Pile | None = None
    cards: tuple[Card, ...] = ()
    margin_ms: float | None = None
    takes: dict[str, int] = field(default_factory=dict)
    totals: dict[str, int] = field(default_factory=dict)

    @property
    def ruling(self) -> str:
        return _WORDING[self.reason][0]

    @property
    def text(self) -> str:
        sentence = _WORDING[self.reason][1].format(
            team=self.player,
            pile=f"the {self.pile} pile" if self.pile else "the last card",
            cards=" ".join(card.label for card in self.cards),
            margin=f"{self.margin_ms or 0:.1f}",
            totals=", ".join(f"{team} {total}" for team, total in self.totals.items()),
        )
        return sentence + "".join(f"; {team} takes {n} card{'s' * (n != 1)}" for team, n in self.takes.items())

    def as_json(self) -> dict[str, Any]:
        details = {key: value for key, value in asdict(self).items() if value not in (None, (), {})}
        cards = {"cards": list(self.cards)} if self.cards else {}
        return {"t": self.t, "ruling": self.ruling, "player": self.player, **details, **cards, "text": self.text}
