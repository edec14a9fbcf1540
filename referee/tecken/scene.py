"""What the game's page shows."""

from dataclasses import asdict, dataclass
from typing import Literal

from referee.cards import DECK, Card
from referee.fields import Json
from referee.tecken.moves import Start
from referee.tecken.piles import Piles
from referee.tecken.race import Race
from referee.tecken.rounds import Round, summed_up
from referee.tecken.rulings import Reason, Ruling
from referee.tecken.score import Score

Phase = Literal["lap", "play", "race", "sets", "timing", "cards", "over"]
"""What the referee is waiting for: the end of the first lap, a slap, the end of the race, a set, the players' word
on who was first, the cards won, or nothing."""


@dataclass(frozen=True)
class Scene:
    """`race` is this round's until it is settled. Those `left_open` were not settled before play went on.

    `void_since` is when the latest first-lap slaps began, in case the lap was over and nobody said so.
    """

    start: Start
    phase: Phase
    round: int
    lap_t: float | None
    piles: Piles
    score: Score
    race: Race | None
    left_open: tuple[Race, ...]
    void_since: float | None
    rounds: tuple[tuple[Ruling, ...], ...]
    result: Ruling | None

    @property
    def lap_done(self) -> bool:
        return self.lap_t is not None

    @property
    def news_since(self) -> float:
        """A slap that came too early is behind the players once the lap is over."""
        return self.lap_t or (self.race.lap_t if self.race else 0)

    @property
    def asked_for_a_set(self) -> list[str]:
        """The teams that have yet to answer, once it is clear that waiting will not settle the race."""
        race = self.race
        return race.unheard if race and self.phase == "sets" and (race.heard_at or self.lap_done) else []

    @property
    def asks(self) -> bool:
        return bool(self.asked_for_a_set or self.phase == "timing" or self.score.asked or self.left_open)

    @property
    def unscored(self) -> list[Card]:
        return [card for card in DECK if card in self.start.score_cards and not self.score.holder(card)]

    @property
    def to_be_split(self) -> bool:
        """The camera does not read the piles, so the page goes on saying it until the next lap is over."""
        return not self.lap_done and any(ruling.reason is Reason.PILE_SPLIT for ruling in self.rounds[-1])

    @property
    def summary(self) -> list[Round]:
        return summed_up(self.rounds, self.start.teams)

    def as_json(self) -> Json:
        return {
            "phase": self.phase,
            "round": self.round,
            "piles": asdict(self.piles),
            "totals": self.score.totals,
            "cards": {team: list(cards) for team, cards in self.score.cards.items()},
            "owed": dict(self.score.owed),
            "asked_for_a_card": sorted(self.score.asked),
            "asked_for_a_set": self.asked_for_a_set,
            "rounds_left_open": [race.round for race in self.left_open],
        }
