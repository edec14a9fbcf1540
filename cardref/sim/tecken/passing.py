"""The deal and the passing of cards, which happen out of the picture."""

from collections import Counter
from random import Random

from referee.cards import DECK, Card

SEATS = ("north", "east", "south", "west")
_COLOUR_OF = {"north": "red", "south": "red", "east": "blue", "west": "blue"}
OTHER = {"red": "blue", "blue": "red"}
COURTS = [card for card in DECK if card.rank in "JQKA"]


class Hands:
    """All 17 are dealt, and the first lap is played."""

    def __init__(self, joker: Card, rng: Random) -> None:
        self._joker, self._rng, self._turn = joker, rng, rng.randrange(len(SEATS))
        pack = rng.sample([*COURTS, joker], 17)
        self.cards = {SEATS[(self._turn + place) % 4]: pack[place::4] for place in range(4)}
        for _ in SEATS:
            self.pass_a_card()

    @property
    def sets(self) -> dict[str, str]:
        """The seat that holds one, by team."""
        return {_COLOUR_OF[seat]: seat for seat in SEATS if len(self.best_of(seat)) >= 4}

    def best_of(self, seat: str) -> list[Card]:
        """The cards of the player's longest rank, and the joker."""
        hand = self.cards[seat]
        ((rank, _),) = Counter(card.rank for card in hand if card != self._joker).most_common(1)
        return [card for card in hand if card.rank == rank or card == self._joker]

    def pass_a_card(self) -> None:
        seat = SEATS[self._turn]
        hand, best = self.cards[seat], self.best_of(seat)
        # Two who collect the same rank would never finish, unless one gives up.
        gives_up = len(best) < 4 and self._rng.random() < 0.2
        card = self._rng.choice(hand if gives_up else [card for card in hand if card not in best] or hand)
        self._turn = (self._turn + 1) % 4
        hand.remove(card)
        self.cards[SEATS[self._turn]].append(card)

    def pass_until(self, teams_with_a_set: int) -> None:
        for _ in range(400):
            if len(self.sets) >= teams_with_a_set:
                return
            self.pass_a_card()
