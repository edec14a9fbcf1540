"""Stress: two centre piles, a row for each player, and a race when the piles match."""

from typing import ClassVar, Literal

from referee.game import Button
from referee.phrases import phrase
from referee.piles import moves
from referee.piles.game import PileGame
from referee.player_words import possessive, seat_name


class Start(moves.Start):
    game: Literal["stress"] = "stress"

    cards_each: ClassVar[int] = 26
    side_cards: ClassVar[int] = 0
    has_rows: ClassVar[bool] = True
    has_races: ClassVar[bool] = True


class Stress(PileGame):
    name, title = "stress", phrase("Stress")
    start_line = Start
    events = (
        "start, flip, play, slap, row, take_back, pick_up, award, no_call, question, answer or a correction such as fix"
    )
    hides_cards = False
    buttons: ClassVar = {
        seat: Button(phrase("%(whose)s button", whose=possessive(seat_name(seat))), pin, key)
        for seat, pin, key in (("north", 17, "a"), ("south", 27, "l"))
    }
