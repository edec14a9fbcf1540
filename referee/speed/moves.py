"""Speed's start line. Its other moves are those of Stress, less the rows and the slaps."""

from typing import ClassVar, Literal

from referee.speed.rules import CARDS_EACH, SIDE_PILE, Rules
from referee.stress import moves as stress


class Start(stress.Start):
    game: Literal["speed"] = "speed"  # type: ignore[assignment]  # The tag that tells the two apart.
    rules: Rules = Rules()

    cards_each: ClassVar[int] = CARDS_EACH
    side_cards: ClassVar[int] = 2 * (1 + SIDE_PILE)
    has_rows: ClassVar[bool] = False
    has_races: ClassVar[bool] = False
