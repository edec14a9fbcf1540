"""How well each card would explain what the reader made of one."""

from collections.abc import Iterable

from referee.cards import DECK, JOKER, SUITS, Card
from referee.log import Guess, Sighting
from referee.piles.following import odds


class Reading:
    """`slip` is the chance that it is wrong in a way that the reader does not suspect."""

    def __init__(self, guesses: Iterable[Guess], slip: float) -> None:
        chances = {guess.card: min(max(guess.chance, 0), 1) for guess in guesses if guess.card != JOKER}
        listed = sum(chances.values())
        rest = slip + (1 - slip) * odds.at(odds.UNLISTED, 1 - listed)
        sharper = {card: chance * chance for card, chance in chances.items()}  # The reader is too modest.
        scale = (1 - rest) / sum(sharper.values()) if any(sharper.values()) else 0
        self.cards = {card: chance * scale for card, chance in sharper.items()}
        self.best = max(self.cards, key=self.cards.__getitem__, default=None)
        self.confidence = self.cards[self.best] if self.best else 0
        self.as_reported = chances[self.best] if self.best else 0
        suit = odds.ONLY_THE_SUIT * (1 - slip) + slip * (len(SUITS) - 1) / len(DECK)
        self._same_rank = rest * suit / (len(SUITS) - 1)
        self._other_rank = rest * (1 - suit) / (len(DECK) - len(SUITS))

    @classmethod
    def of(cls, sighting: Sighting, slip: float) -> "Reading | None":
        """None if it shows no card of this game."""
        if sighting.card in (None, JOKER):
            return None
        return cls([*sighting.cards[0].others, Guess(card=sighting.card, chance=max(sighting.confidence, 0.01))], slip)

    def chance(self, card: Card | None, rank: str | None) -> float:
        """For a card that has no name, and perhaps no rank, it is that of one which the reader did not list."""
        if rank is None:
            return self._other_rank
        unlisted = self._same_rank if self.best and rank == self.best[0] else self._other_rank
        return unlisted + self.cards.get(card, 0) if card else unlisted
