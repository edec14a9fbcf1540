"""Generated photographs of decks that were kept out of training."""

import tempfile
from pathlib import Path
from random import Random

import cv2

from referee.cards import DECK
from vision.eyes import Eyes
from vision.geometry import overlap, turned_rectangle
from vision.recognition.letters import LETTERINGS
from vision.synth.decks import Deck, Style, drawn_deck
from vision.synth.paint import lay
from vision.synth.tables import cloth
from vision.teaching.lesson import Lesson
from vision.teaching.store import DeckStore
from vision.training.art import Art
from vision.training.exam import Score, exam_scenes, mark
from vision.training.optics import photograph
from vision.training.props import Props, Stock

_ODD = Style(seed=7, souvenir=True, odd_indices=tuple("Z&#%?$@XNMWYU"))


def _only(decks: list[Deck]) -> Props:
    props = Props(Art([], [None], []))
    props.decks = Stock(lambda rng: rng.choice(decks), 50, 50)
    return props


def _teach(deck: Deck, eyes: Eyes, folder: Path) -> None:
    """A simulated player shows thirteen cards at a time, and answers each question from where the card lay."""
    lesson, rng = Lesson(DeckStore(folder, "odd"), eyes), Random(0)
    truth = {}
    for first in range(0, len(DECK), 13):
        table = cv2.cvtColor(cloth(900, 720, (70, 110, 40), 0.03, rng), cv2.COLOR_BGR2BGRA)
        spots = [
            turned_rectangle(110 + n % 5 * 170, 130 + n // 5 * 230, 180 / deck.aspect, 180, rng.gauss(0, 0.06))
            for n in range(13)
        ]
        for card, spot in zip(DECK[first:], spots, strict=False):
            lay(table, deck.sprite(card), spot, shadow=0.3)
        for shown, corners in lesson.show(photograph(cv2.cvtColor(table, cv2.COLOR_BGRA2BGR), 100, rng)):
            truth[shown.number] = DECK[first + max(range(13), key=lambda n: overlap(spots[n], corners))]
    while doubtful := lesson.doubtful:
        lesson.store.update(doubtful[0], card=truth[doubtful[0].number])
    eyes.reader.taught = lesson.learnt()


def read_cards(decks: str, wanted: int, seed: int) -> Score:
    eyes, score = Eyes(), Score()
    with tempfile.TemporaryDirectory() as folder:
        if decks.startswith("odd"):
            props = _only([drawn_deck(_ODD)])
        elif decks == "packaged":
            props = _only([sheet.deck(1.45) for sheet in Art.packaged(Path(folder), unseen=True).sheets])
        else:
            props = Props(
                Art.packaged(Path(folder), unseen=True), ["swedish"] if decks == "swedish" else list(LETTERINGS)
            )
        if decks == "odd-taught":
            _teach(drawn_deck(_ODD), eyes, Path(folder))
    props.faces = list(DECK)
    for scene in exam_scenes(props, seed):
        mark(scene, eyes, score)
        if score.cards >= wanted:
            break
    return score
