"""Notices a mirrored picture, as a phone's front camera gives, and reads it all the same."""

from dataclasses import replace

from vision.eyes import Eyes
from vision.geometry import Quad
from vision.picture import Picture
from vision.recognition.reader import Look

_ACROSS = [1, 0, 3, 2]
_CONVINCED, _MOST_TESTS = 1.8, 24


class Mirror:
    """Cards are tried both ways until one way has clearly read better."""

    def __init__(self, eyes: Eyes) -> None:
        self._reader, self._lead, self._tests = eyes.reader, 0.0, 0

    @property
    def mirrored(self) -> bool:
        return self._lead >= _CONVINCED

    def look(self, pixels: Picture, corners_px: Quad) -> Look:
        if not self.mirrored:
            return self._reader.look(pixels, [corners_px])[0]
        look = self._reader.look(pixels, [corners_px[_ACROSS]])[0]
        return replace(look, corners_px=look.corners_px[_ACROSS])

    def test(self, pixels: Picture, look: Look) -> None:
        if self._lead > -_CONVINCED and not self.mirrored and self._tests < _MOST_TESTS:
            self._tests += 1
            self._lead += self._reader.look(pixels, [look.corners_px[_ACROSS]])[0].quality - look.quality
