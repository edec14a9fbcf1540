"""Speed. Its moves are those of Stress, less the rows and the slaps."""

from typing import ClassVar, Literal

from referee.phrases import phrase
from referee.piles import moves
from referee.piles.game import PileGame
from referee.piles.rules import HouseRules

_SIDE_PILE = 5


class Start(moves.Start):
    game: Literal["speed"] = "speed"
    rules: HouseRules = HouseRules()

    cards_each: ClassVar[int] = 20
    side_cards: ClassVar[int] = 2 * (1 + _SIDE_PILE)
    has_rows: ClassVar[bool] = False
    has_races: ClassVar[bool] = False


class Speed(PileGame):
    name, title = "speed", phrase("Speed")
    start_line = Start
    events = "start, flip, play, take_back, pick_up, question, answer or a correction such as fix"
