"""Evidence pictures: crops round the centre piles or a game's zones, named after their frame's time."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, cast

import cv2
import numpy as np

from cardref.storage.disk import append, make_folder
from dashboard.review.library import Still
from vision.geometry import Pixels, Quad, sides
from vision.picture import Picture

Of = Literal["north", "south", "both", "zones"]

_AROUND = 0.45  # Card lengths, to show the pile beneath and the hand that came.
_LONG_SIDE_PX, _QUALITY = 480, 80
_NAME = re.compile(r"(\d+\.\d{6})-(north|south|both|zones)\.jpg")


def crop(pixels: Picture, cards: Sequence[Quad]) -> Pixels:
    """A small copy, which lets the frame go. With no cards, it is of the whole picture."""
    margin = _AROUND * max((sides(card)[1] for card in cards), default=0)
    return crop_to(pixels, cards, margin)


def crop_to(pixels: Picture, outlines: Sequence[Pixels], margin_px: float = 0) -> Pixels:
    left = top = right = bottom = None
    if outlines:
        corners = np.concatenate(outlines)
        left, top = np.clip(corners.min(axis=0) - margin_px, 0, np.array(pixels.shape[1::-1]) - 1).astype(int)
        right, bottom = np.maximum(corners.max(axis=0) + margin_px, (left + 1, top + 1)).astype(int)
    part = pixels[top:bottom, left:right]
    scale = _LONG_SIDE_PX / max(part.shape)
    return cv2.resize(part, None, fx=scale, fy=scale) if scale < 1 else part.copy()


def save(folder: Path, t: float, of: Of, pixels: Pixels) -> None:
    """It gets its name once it is whole, since a page may ask for it at once."""
    make_folder(folder)
    unfinished = folder / "still.part"
    unfinished.unlink(missing_ok=True)
    append(unfinished, cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, _QUALITY])[1].tobytes())
    unfinished.replace(folder / f"{t:012.6f}-{of}.jpg")


def stills_in(folder: Path) -> list[Still]:
    names = filter(None, (_NAME.fullmatch(path.name) for path in folder.glob("*.jpg")))
    stills = (Still(folder / name[0], float(name[1]), cast(Of, name[2])) for name in names)
    return sorted(stills, key=lambda still: (still.t, still.of))
