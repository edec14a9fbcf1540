"""What the referee announces."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from enum import StrEnum, auto
from typing import Self

from pydantic import TypeAdapter

from referee import rulings
from referee.fields import CardField, Json
from referee.phrases import joined, nphrase, phrase
from referee.precision import with_its_timing
from referee.rulings import Tone
from referee.tecken.rules import Pile
from referee.tecken.words import called, listed, pile_name


class Reason(StrEnum):
    FIRST_LAP = auto()
    TOO_LATE = auto()
    SET_SHOWN = auto()
    SET_AGREED = auto()
    NOT_A_SET = auto()
    NONE_TO_SHOW = auto()
    FASTER = auto()
    LONE_SLAP = auto()
    UNSLAPPED = auto()
    AWARDED = auto()
    AWARDED_TO_NOBODY = auto()
    SET_DECIDES = auto()
    BOTH_HAVE_SETS = auto()
    NOBODY_HAS_A_SET = auto()
    BOTH_FALSE = auto()
    SIGN_FOUND = auto()
    WRONG_GUESS = auto()
    FACE_VALUE = auto()
    SLAPS_APART = auto()
    PILE_SPLIT = auto()
    LAST_CARD = auto()
    NO_SLAP_TO_SETTLE = auto()
    NONE_OWED = auto()
    SLAPS_WAIVED = auto()
    FORFEIT_WAIVED = auto()
    SET_NOT_READ = auto()
    SET_NOT_SHOWN = auto()
    NEARLY_A_SET = auto()
    TIMING_LOST = auto()
    LEFT_OPEN = auto()
    CARD_NOT_READ = auto()
    WRONG_PACK = auto()
    ALREADY_SCORED = auto()
    HIGHER_TOTAL = auto()
    EQUAL_TOTALS = auto()


_WORDING = {
    Reason.FIRST_LAP: ("void", phrase("%(team)s slapped before everyone had taken and passed a card")),
    Reason.TOO_LATE: ("void", phrase("%(team)s slapped more than 2 s after the first slap")),
    Reason.SET_SHOWN: ("set", phrase("%(team)s shows a set: %(cards)s")),
    Reason.SET_AGREED: ("set", phrase("The players agree that %(team)s has a set")),
    Reason.NOT_A_SET: ("no_set", phrase("%(team)s shows %(cards)s, which is not a set")),
    Reason.NONE_TO_SHOW: ("no_set", phrase("%(team)s has no set to show")),
    Reason.FASTER: ("pile", phrase("%(team)s slapped %(pile)s first by %(margin).1f ms")),
    Reason.LONE_SLAP: ("pile", phrase("Only %(team)s slapped %(pile)s")),
    Reason.UNSLAPPED: ("pile", phrase("Nobody slapped %(pile)s within 2 s, so it pays nobody")),
    Reason.AWARDED: ("pile", phrase("The players give %(pile)s to %(team)s")),
    Reason.AWARDED_TO_NOBODY: ("pile", phrase("The players give %(pile)s to nobody")),
    Reason.SET_DECIDES: (
        "dead_heat",
        phrase("The slaps on %(pile)s were %(margin).1f ms apart, and %(team)s has the set"),
    ),
    Reason.BOTH_HAVE_SETS: (
        "dead_heat",
        phrase("The slaps on %(pile)s were %(margin).1f ms apart, and both teams have a set"),
    ),
    Reason.NOBODY_HAS_A_SET: ("forfeit", phrase("Nobody showed a set, and %(team)s slapped first")),
    Reason.BOTH_FALSE: (
        "forfeit",
        phrase("Nobody showed a set, but the teams slapped %(margin).1f ms apart: neither forfeits"),
    ),
    Reason.SIGN_FOUND: ("guess", phrase("%(team)s found the sign, which must be replaced")),
    Reason.WRONG_GUESS: ("guess", phrase("%(team)s guessed the sign wrongly")),
    Reason.FACE_VALUE: ("card", phrase("%(team)s scores %(cards)s: %(totals)s")),
    Reason.SLAPS_APART: ("noted", phrase("%(team)s did not slap together: the partners were more than 1 s apart")),
    Reason.PILE_SPLIT: ("noted", phrase("One pile has run out: split the other")),
    Reason.LAST_CARD: ("noted", phrase("One card is left: it goes to the first slap")),
    Reason.NO_SLAP_TO_SETTLE: ("noted", phrase("%(team)s showed cards, but no slap is waiting for a set")),
    Reason.NONE_OWED: ("noted", phrase("%(cards)s is not counted: %(team)s has no card to take")),
    Reason.SLAPS_WAIVED: ("noted", phrase("The players agree that the slaps were an accident")),
    Reason.FORFEIT_WAIVED: ("noted", phrase("Nobody showed a set, and the players agree that neither was first")),
    Reason.SET_NOT_READ: ("unsure", phrase("Too few cards were read: %(team)s, show them again")),
    Reason.SET_NOT_SHOWN: ("unsure", phrase("%(team)s, do you have a set?")),
    Reason.NEARLY_A_SET: ("unsure", phrase("The camera reads %(cards)s, one card short: %(team)s, do you have a set?")),
    Reason.TIMING_LOST: ("unsure", phrase("The buttons could not tell who slapped first")),
    Reason.LEFT_OPEN: ("unsure", phrase("Play went on before the slaps were settled: they have paid nobody yet")),
    Reason.CARD_NOT_READ: ("unsure", phrase("%(team)s, which card did you take?")),
    Reason.WRONG_PACK: ("unsure", phrase("%(cards)s is not from the score piles: %(team)s, which card did you take?")),
    Reason.ALREADY_SCORED: ("unsure", phrase("%(cards)s has already been scored: %(team)s, which card did you take?")),
    Reason.HIGHER_TOTAL: ("win", phrase("%(team)s wins: %(totals)s")),
    Reason.EQUAL_TOTALS: ("draw", phrase("The game is a draw: %(totals)s")),
}
_KINDS: dict[str, tuple[str, Tone]] = {
    "void": (phrase("Void slap"), "foul"),
    "set": (phrase("A set"), "plain"),
    "no_set": (phrase("No set"), "note"),
    "pile": (phrase("Race"), "race"),
    "dead_heat": (phrase("Dead heat"), "race"),
    "forfeit": (phrase("False slap"), "foul"),
    "guess": (phrase("Guess"), "note"),
    "card": (phrase("Card won"), "note"),
    "noted": (phrase("Noted"), "note"),
    "unsure": (phrase("Unsure"), "doubt"),
    "win": (phrase("Winner"), "result"),
    "draw": (phrase("A draw"), "result"),
}


@dataclass(frozen=True)
class Timing:
    team: str
    pile: Pile
    after_ms: float  # The race's first slap.


@dataclass(frozen=True)
class Ruling(rulings.Ruling):
    reason: Reason
    player: str | None = None  # A team: the buttons do not tell partners apart.
    pile: Pile | None = None
    cards: tuple[CardField, ...] = ()
    margin_ms: float | None = None
    takes: dict[str, int] = field(default_factory=dict)
    totals: dict[str, int] = field(default_factory=dict)
    exact: bool = True
    doubtful: bool = False
    slaps: tuple[Timing, ...] = ()
    resolution_ms: float | None = None  # The buttons', where the margin is within it.

    @property
    def ruling(self) -> str:
        return _WORDING[self.reason][0]

    @property
    def title(self) -> str:
        return _KINDS[self.ruling][0]

    @property
    def tone(self) -> Tone:
        return _KINDS[self.ruling][1]

    @property
    def text(self) -> str:
        totals = (phrase("%(team)s %(total)d", team=called(team), total=total) for team, total in self.totals.items())
        sentence = _WORDING[self.reason][1].filled(
            team=called(self.player or ""),
            pile=pile_name(self.pile),
            cards=listed(self.cards),
            margin=self.margin_ms or 0,
            totals=joined(phrase("%(first)s, %(second)s"), totals),
        )
        if self.doubtful and self.reason is not Reason.TIMING_LOST:
            sentence = phrase("%(ruling)s (timing in doubt)", ruling=sentence)
        else:
            sentence = with_its_timing(sentence, exact=self.exact, resolution_ms=self.resolution_ms)
        takers = (
            nphrase("%(team)s takes %(num)d card", "%(team)s takes %(num)d cards", cards, team=called(team))
            for team, cards in self.takes.items()
        )
        return joined(phrase("%(first)s; %(second)s"), [sentence, *takers])

    def renamed(self, names: Mapping[str, str]) -> Self:
        takes, totals = ({names[team]: n for team, n in each.items()} for each in (self.takes, self.totals))
        slaps = tuple(replace(slap, team=names[slap.team]) for slap in self.slaps)
        return replace(self, player=names.get(self.player or ""), takes=takes, totals=totals, slaps=slaps)

    @staticmethod
    def from_json(stored: Json) -> "Ruling":
        return _STORED.validate_python(stored)

    def as_json(self) -> Json:
        unsaid = vars(Ruling(self.t, self.reason))
        details = {key: value for key, value in asdict(self).items() if value != unsaid[key]}
        details = {key: list(value) if isinstance(value, tuple) else value for key, value in details.items()}
        always = {"t": self.t, "ruling": self.ruling, "player": self.player, "reason": self.reason}
        return {**always, **details, "text": self.text}


_STORED = TypeAdapter(Ruling)
