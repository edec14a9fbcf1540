"""A slowly changing stock of decks, tables, arms and clutter, as drawing each anew would cost more than training."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from random import Random
from typing import Generic, TypeVar

from referee.cards import DECK, JOKER, Card
from vision.geometry import Pixels
from vision.synth.arms import GRIPS, PosedArm, any_build, posed_arm
from vision.synth.clutter import any_clutter
from vision.synth.decks import Deck, Style, drawn_deck
from vision.synth.paint import Sprite, any_colour
from vision.synth.plain_arm import any_skin, arm_corners, draw_arm
from vision.synth.tables import any_table
from vision.training.art import Art

T = TypeVar("T")


class Stock(Generic[T]):
    """Hands out each thing about `uses` times before it is replaced."""

    def __init__(self, make: Callable[[Random], T], size: int, uses: int) -> None:
        self._make, self._size, self._uses = make, size, uses
        self._things: dict[int, T] = {}

    def take(self, rng: Random) -> T:
        slot = rng.randrange(self._size)
        if slot not in self._things or rng.random() < 1 / self._uses:
            self._things[slot] = self._make(rng)
        return self._things[slot]


class Props:
    def __init__(self, art: Art, letters: Sequence[str] = ()) -> None:
        """With `letters`, every deck is drawn and has one of those countries' indices."""
        self._art, self._letters = art, letters
        self.decks = Stock(self._deck, 150, 200)
        # Aces, courts and jokers vary most between decks, so they come up more often.
        self.faces = [*DECK, *(card for card in DECK if card.rank in "AJQK"), *[Card("AS"), JOKER] * 2, JOKER]
        self.tables = Stock(self._table, 100, 120)
        self.arms = Stock(self._arm, 30, 100)
        self.posed_arms = Stock(self._posed_arm, 400, 60)
        self.packets = Stock(self._packet, 200, 150)
        self.clutter = Stock(lambda rng: any_clutter(rng, art.fonts), 60, 20)

    def _deck(self, rng: Random) -> Deck:
        sheet = rng.choice(self._art.sheets) if self._art.sheets else None
        if sheet and sheet.letters and not self._letters and rng.random() < 0.27:
            return sheet.deck(rng.uniform(1.38, 1.58))
        style = Style.random(rng, self._art.fonts)
        style = replace(style, letters=rng.choice(self._letters) if self._letters else style.letters)
        if self._art.pip_fonts and rng.random() < 0.22:
            style = replace(style, pip_font=rng.choice(self._art.pip_fonts))
        return drawn_deck(style, sheet.figure if sheet and (self._letters or rng.random() < 0.88) else None)

    def _table(self, rng: Random) -> Pixels:
        if self._art.photographs and rng.random() < 0.1:
            return rng.choice(self._art.photographs)
        return any_table(384, rng)

    def _packet(self, rng: Random) -> list[Sprite]:
        """A deck's back, and a few of its faces."""
        deck = self._deck(rng)
        return [deck.sprite(card) for card in (None, *rng.sample(self.faces, 8))]

    def _posed_arm(self, rng: Random) -> PosedArm:
        if rng.random() < 0.12:
            return PosedArm(self._arm(rng), None, arm_corners(0, -rng.uniform(0, 30), 0), wrist=0.32)
        return posed_arm(any_build(rng), rng.choice(GRIPS), rng)

    @staticmethod
    def _arm(rng: Random) -> Sprite:
        return draw_arm(any_skin(rng), any_colour(rng) if rng.random() < 0.5 else None, rng.random(), rng)
