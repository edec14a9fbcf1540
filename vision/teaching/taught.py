"""Second-guesses the shipped reader for one deck."""

from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np

from referee.cards import JOKER, SUITS, Card
from vision.geometry import Pixels
from vision.recognition.crops import Kind
from vision.recognition.letters import INDICES, LETTERINGS
from vision.recognition.naming import SURE, Namer
from vision.recognition.reader import Look, softmax
from vision.teaching.faces import ink_in_crop


def identity_clues(look: Look, crop: Pixels) -> Pixels:
    return np.concatenate([look.features * 2, ink_in_crop(crop)])


def match_score(clues: Pixels, typical: Pixels) -> Pixels:
    return np.asarray(
        (clues * typical).sum(axis=-1) / np.linalg.norm(clues, axis=-1) / np.linalg.norm(typical, axis=-1)
    )


def cover_clues(look: Look) -> Pixels:
    return np.concatenate([look.features, np.log(look.kinds + 1e-4) / 2, [1]])


@dataclass(frozen=True)
class TaughtDeck:
    """`projection` maps a look to a space in which each of `cards` lies close round its row of `centres`."""

    cards: Pixels
    projection: Pixels
    centres: Pixels
    reach: Pixels  # Squared distance from every centre beyond which a card is none of these.
    temperature: Pixels
    typical: Pixels  # Each card's usual clues, and how closely a true card resembles them.
    least_likeness: Pixels
    ordinary: Pixels  # Whether the shipped reader, when sure, is right about this deck.
    uncovered: Pixels  # Weights that say whether a card of this deck lies uncovered.

    def __call__(self, look: Look, crop: Pixels) -> Look:
        clues, untaught = identity_clues(look, crop), Namer().name(look)
        distances = ((clues @ self.projection - self.centres) ** 2).sum(axis=1)
        if self.ordinary and untaught.confidence >= SURE and untaught.card not in self.cards:
            return look
        if distances.min() > self.reach or match_score(clues, self.typical[distances.argmin()]) < self.least_likeness:
            return look if self.ordinary else replace(look, indices=look.indices * SURE / 2)
        uncovered = 1 / (1 + np.exp(-np.clip(cover_clues(look) @ self.uncovered, -30, 30)))
        kinds, indices, suits = np.zeros(len(Kind)), np.zeros(len(INDICES)), np.zeros(len(SUITS))
        kinds[Kind.COVERED] = 1 - uncovered
        for card, chance in zip(map(Card, self.cards), softmax(-distances[None] / self.temperature)[0], strict=True):
            kinds[Kind.JOKER if card == JOKER else Kind.FACE] += chance * uncovered
            if card != JOKER:
                indices[INDICES.index(LETTERINGS["english"][card.rank])] += chance
                suits[SUITS.index(card.suit)] += chance
        return replace(look, kinds=kinds, indices=indices, suits=suits)

    def save(self, path: Path) -> None:
        np.savez(path, **asdict(self))

    @classmethod
    def load(cls, path: Path) -> "TaughtDeck":
        with np.load(path) as arrays:
            return cls(**arrays)
