"""Finder and reader together: every uncovered card in a picture, with no set-up."""

from functools import cached_property
from math import sqrt
from pathlib import Path

from referee.cards import JOKER
from vision.geometry import Pixels, Quad, enlarged, rectangle, share_inside, sides
from vision.onnx_model import SHIPPED, OnnxModel
from vision.picture import Picture
from vision.recognition.finder import Finder, distinct
from vision.recognition.naming import SURE, Namer, Reading
from vision.recognition.reader import Look, Reader, averaged

_LONG_SIDES_PX = (128, 208, 352, 576, 960)
_LEAST_SCORE = 0.1
_MOST_CARDS = 120
_SHORTEST_CARD_PX = 36
_IN_THE_PICTURE = 0.975
_BEYOND_DOUBT, _AS_SURE = 0.975, 0.03


class Eyes:
    def __init__(self, models: Path = SHIPPED, letters: str = "auto") -> None:
        self.finder, self.reader = Finder(models), Reader(models)
        self._models, self._letters = models, letters

    @cached_property
    def segmenter(self) -> OnnxModel:
        return OnnxModel(self._models / "segmenter.onnx")

    def namer(self) -> Namer:
        return Namer(self._letters)

    def read(self, pixels: Pixels) -> list[Reading]:
        """The uncovered face-up cards that it is sure of, from left to right."""
        looks, namer = self.survey(pixels), self.namer()
        for look in looks:
            namer.note(look)
        sure = [reading for reading in map(namer.name, looks) if reading.confidence >= SURE]
        sure = [reading for reading in sure if not any(_outdone(reading, other) for other in sure)]
        return sorted(sure, key=lambda reading: float(reading.corners_px[:, 0].mean()))

    def survey(self, pixels: Pixels, least_face_up: float = 0.2) -> list[Look]:
        """A careful look at each thing that may be an uncovered card, of any size."""
        scales = [side / max(pixels.shape[:2]) for side in _LONG_SIDES_PX]
        boxes = distinct(
            [box for scale in scales if scale < 1.7 for box in self.finder.find(pixels, scale, _LEAST_SCORE)]
        )
        outlines = [box.corners_px for box in boxes[:_MOST_CARDS]] + _as_one_card(pixels)
        looks = [look for outline in outlines if (look := self._study(pixels, outline, least_face_up))]
        kept: list[Look] = []
        for look in sorted(looks, key=_merit, reverse=True):
            if not any(_clash(look.corners_px, other.corners_px) for other in kept):
                kept.append(look)
        return kept

    def close_in(self, pixels: Picture, box: Quad) -> Look:
        """Seen at a slant, a card can look wider than it is long, so a squarish box is tried both ways."""
        width, length = sides(box)
        look = self.reader.close_in(pixels, box)
        if length < 1.3 * width and _merit(look) < SURE:
            return max(look, self.reader.close_in(pixels, box[[1, 2, 3, 0]]), key=_merit)
        return look

    def _study(self, pixels: Pixels, box: Quad, least_face_up: float) -> Look | None:
        look = self.close_in(pixels, box)
        corners = look.corners_px
        if look.face_up < least_face_up or not whole_in(pixels, corners):
            return None
        views = [corners, corners[[2, 3, 0, 1]], enlarged(corners, 1.03), enlarged(corners, 0.98)[[2, 3, 0, 1]]]
        return averaged(self.reader.look(pixels, views))


def _as_one_card(pixels: Pixels) -> list[Quad]:
    """A scan or a cut-out has no table round the card for the finder to go by."""
    height, width = pixels.shape[:2]
    whole = rectangle(width, height)
    return (
        [whole if height > width else whole[[1, 2, 3, 0]]] if 1.25 < max(width / height, height / width) < 1.7 else []
    )


def whole_in(pixels: Picture, corners_px: Quad) -> bool:
    inside = share_inside(corners_px, rectangle(pixels.shape[1], pixels.shape[0]))
    return inside >= _IN_THE_PICTURE and sides(corners_px)[1] >= _SHORTEST_CARD_PX


def _outdone(reading: Reading, other: Reading) -> bool:
    """A deck has each card once. Only if two readings are both beyond doubt are they taken to be of two decks."""
    twins = other is not reading and other.card == reading.card != JOKER
    return twins and reading.confidence < _BEYOND_DOUBT and reading.confidence < other.confidence + _AS_SURE


def _merit(look: Look) -> float:
    return look.face_up * sqrt(look.indices.max() * look.suits.max())


def _clash(one: Quad, other: Quad) -> bool:
    """Two uncovered cards cannot share the same piece of table."""
    return max(share_inside(one, other), share_inside(other, one)) > 0.15
