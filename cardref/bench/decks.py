"""The cards that the benchmarks are played with."""

from pathlib import Path

import cv2

from cardref.storage.text_files import InputError
from referee.cards import Card
from vision.geometry import Pixels
from vision.recognition.pictures import load_picture
from vision.synth.decks import LENGTH_PX, Deck, Style, drawn_deck

# Training draws its styles at random and its indices in Debian's fonts, so it has seen neither this style nor its font.
_DRAWN = Style(seed=2026, letters="swedish", four_indices=True, index_height=0.1, pip=0.16, paper=(232, 240, 246))


def bench_deck(folder: Path | None) -> Deck:
    """Photographs named after their cards, such as 7S.jpg. Any card without one is drawn."""
    drawn = drawn_deck(_DRAWN)
    if folder is None:
        return drawn
    photographs: dict[Card | None, Pixels] = {}
    for path in sorted(folder.glob("*")):
        try:
            card = Card(path.stem)
        except ValueError:
            continue
        picture = load_picture(path)
        if picture.shape[1] > picture.shape[0]:
            picture = cv2.rotate(picture, cv2.ROTATE_90_CLOCKWISE)
        photographs[card] = cv2.resize(picture, (round(LENGTH_PX / 1.4), LENGTH_PX), interpolation=cv2.INTER_AREA)
    if not photographs:
        raise InputError(f"{folder}: is not a folder of photographs named after their cards, such as 7S.jpg")
    return Deck(lambda card: photographs[card] if card in photographs else drawn.picture(card), 1.4, "")
