"""Scores the whole reading pipeline, pixels in, on generated photographs."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from random import Random

from referee.cards import Card
from vision.eyes import Eyes
from vision.geometry import overlap
from vision.recognition.crops import Kind
from vision.training.props import Props
from vision.training.samples import UNKNOWN, kind_of
from vision.training.scenes import Scene, make_scene


@dataclass
class Score:
    cards: int = 0
    right: int = 0
    wrong: int = 0  # Another card, a covered one, or no card at all.
    mistakes: Counter[tuple[Card | None, Card]] = field(default_factory=Counter)
    alone: int = 0  # Of the cards, those that touch no other card and no hand.
    alone_right: int = 0

    @property
    def covered(self) -> int:
        """Of the wrong readings, those that name a card rightly, but one that is not wholly on top."""
        return sum(n for (true, read), n in self.mistakes.items() if true == read)

    @property
    def king_for_jack(self) -> int:
        return sum(n for (true, read), n in self.mistakes.items() if true and {true.rank, read.rank} == {"J", "K"})


def exam_scenes(props: Props, seed: int, card_px: tuple[float, float] = (60, 220)) -> Iterator[Scene]:
    """As hard as the training scenes in light, blur, slant, piles and fingers, but from other random numbers."""
    rng = Random(f"exam {seed}")
    while True:
        length = rng.uniform(*card_px)
        yield make_scene(props, int(length * 3.2), length, rng, groups=rng.randint(1, 2), stray=0.6)


def mark(scene: Scene, eyes: Eyes, score: Score) -> None:
    """Cards that a person could not call covered or uncovered count neither way, unless they are misnamed."""
    readings = eyes.read(scene.pixels)
    for laid in scene.cards:
        due = kind_of(laid) in (Kind.FACE, Kind.JOKER) and laid.outside < 0.005
        allowed = kind_of(laid) in (Kind.FACE, Kind.JOKER, UNKNOWN)
        found = [
            r for r in readings if allowed and r.card == laid.card and overlap(r.corners_px, laid.corners_px) > 0.5
        ]
        readings = [reading for reading in readings if all(reading is not each for each in found)]
        if due:
            score.cards += 1
            score.right += bool(found)
            others = (other.corners_px for other in scene.cards if other is not laid)
            if not laid.under_hand and not any(overlap(laid.corners_px, other) for other in others):
                score.alone += 1
                score.alone_right += bool(found)
    for reading in readings:
        nearest = max(scene.cards, key=lambda laid: overlap(reading.corners_px, laid.corners_px), default=None)
        there = nearest.card if nearest and overlap(reading.corners_px, nearest.corners_px) > 0.5 else None
        score.wrong += 1
        score.mistakes[there, reading.card] += 1
