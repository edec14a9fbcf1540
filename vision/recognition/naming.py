"""From what is printed on a card to which card it is."""

from dataclasses import dataclass
from math import log
from weakref import WeakKeyDictionary

import numpy as np

from referee.cards import DECK, JOKER, RANKS, SUITS, Card
from vision.geometry import Pixels, Quad
from vision.recognition.crops import Kind
from vision.recognition.letters import INDICES, LETTERINGS
from vision.recognition.reader import Look

SURE = 0.7
"""Below this confidence the reader says nothing."""

LETTERS = ("auto", *LETTERINGS)
CARDS = (*DECK, JOKER)

_V, _JACK, _QUEEN = INDICES.index("V"), RANKS.index("J"), RANKS.index("Q")
_GIVES_AWAY = {"R": 1, "D": 1, "1": 1, "H": -1, "B": -1}  # Towards French, or towards Dutch.
_FIGURE_IS_PLAIN = 0.97


@dataclass(frozen=True)
class Reading:
    card: Card
    confidence: float
    corners_px: Quad


def _ranks_by_index(letterings: list[dict[str, str]]) -> Pixels:
    table = np.zeros((len(INDICES), len(RANKS)), np.float32)
    for lettering in letterings:
        for rank, index in lettering.items():
            table[INDICES.index(index), RANKS.index(rank)] = 1
    return table


class Namer:
    """Names the cards of one deck. With `auto` letters, it learns from them whether a V is a jack or a queen."""

    def __init__(self, letters: str = "auto") -> None:
        self._ranks = _ranks_by_index(list(LETTERINGS.values()))
        self._ranks[_V] = 0
        self._letters = letters
        self._clues: dict[tuple[str, int], float] = {}  # By letter and suit, the weight of the clearest look.
        # The same looks are asked about in every frame.
        self._chances: WeakKeyDictionary[Look, Pixels] = WeakKeyDictionary()
        self._names: WeakKeyDictionary[Look, dict[float, Reading]] = WeakKeyDictionary()

    def note(self, look: Look) -> None:
        index = int(look.indices.argmax())
        if INDICES[index] in _GIVES_AWAY and look.indices[index] * look.kinds[Kind.FACE] >= SURE:
            clue, weight = (INDICES[index], int(look.suits.argmax())), -log(max(1 - float(look.indices[index]), 0.01))
            if weight > self._clues.get(clue, 0):
                self._clues[clue] = weight
                self._chances.clear()
                self._names.clear()

    def _rank_of_v(self, look: Look) -> int | None:
        if self._letters in ("french", "dutch"):
            return _JACK if self._letters == "french" else _QUEEN
        if self._letters != "auto":
            return None
        french = sum(weight * _GIVES_AWAY[index] for (index, _), weight in self._clues.items())
        if abs(french) > 1:
            return _JACK if french > 0 else _QUEEN
        jack, queen = look.figures[:2] / look.figures[:2].sum()
        return (_JACK if jack > queen else _QUEEN) if max(jack, queen) >= _FIGURE_IS_PLAIN else None

    def _ranks_of(self, look: Look) -> Pixels:
        ranks = look.indices @ self._ranks
        if (rank_of_v := self._rank_of_v(look)) is not None:
            ranks[rank_of_v] += look.indices[_V]
        return np.asarray(ranks)

    def chances(self, look: Look) -> Pixels:
        """Of each of `CARDS`, whether or not it is partly covered. A V that may be either is half of each."""
        if look not in self._chances:
            ranks = self._ranks_of(look)
            ranks[_JACK : _QUEEN + 1] += max(1 - ranks.sum(), 0) / 2
            face = look.kinds[Kind.FACE] + look.kinds[Kind.COVERED]
            self._chances[look] = np.append(look.suits[:, None] * (ranks * face), look.kinds[Kind.JOKER] ** 3)
        return self._chances[look]

    def name(self, look: Look, covered_counts: float = 0) -> Reading:
        """The likeliest card, however unlikely. So much of the chance that it is covered counts in its favour."""
        names = self._names.setdefault(look, {})
        if covered_counts not in names:
            names[covered_counts] = self._likeliest(look, covered_counts)
        return names[covered_counts]

    def _likeliest(self, look: Look, covered_counts: float) -> Reading:
        ranks = self._ranks_of(look)
        face = look.kinds[Kind.FACE] + look.kinds[Kind.COVERED] * covered_counts
        confidence = float(face * ranks.max() * look.suits.max())
        # Jokers look like anything, and so anything can look a little like a joker: the bar for one is higher.
        if (joker := float(look.kinds[Kind.JOKER]) ** 3) > confidence:
            return Reading(JOKER, joker, look.corners_px)
        return Reading(Card(RANKS[ranks.argmax()] + SUITS[look.suits.argmax()]), confidence, look.corners_px)
