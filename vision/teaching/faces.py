"""Straightened pictures of single cards, and whether two of them show the same card."""

import cv2
import numpy as np

from vision.geometry import Pixels, Quad
from vision.recognition.crops import CARD_IN_CROP, straighten

_SAME = 0.11  # The most that any small part of the print may differ, where 1 is black against white.
(_LEFT, _TOP), (_RIGHT, _BOTTOM) = CARD_IN_CROP[[0, 2]].astype(int).tolist()


def face_of(pixels: Pixels, corners_px: Quad) -> Pixels:
    """The card alone, at twice the size at which the reader sees it."""
    return straighten(pixels, corners_px, zoom=2)[2 * _TOP : 2 * _BOTTOM, 2 * _LEFT : 2 * _RIGHT]


def ink(face: Pixels, width: int, height: int) -> Pixels:
    """How dark the print is in each colour, whatever the light."""
    small = cv2.resize(face, (width, height), interpolation=cv2.INTER_AREA).astype(np.float32)
    reach = width // 3 | 1
    paper = cv2.blur(cv2.dilate(small, np.ones((reach, reach), np.uint8)), (reach, reach))
    return np.asarray(1 - small / (paper + 4), np.float32)


def ink_in_crop(crop: Pixels) -> Pixels:
    """The print as a list of numbers, the same whichever way up the card lies."""
    print_ = cv2.blur(ink(crop[_TOP + 2 : _BOTTOM - 2, _LEFT + 2 : _RIGHT - 2], 30, 44), (2, 2))[1:, 1:]
    half = (print_ + print_[::-1, ::-1])[:22]
    both = np.stack([half[..., 1], half[..., 1] - half[..., 2]]).ravel()
    return np.asarray(both / (half[..., 1].std() + 0.05))


def same_card(one: Pixels, other: Pixels) -> bool:
    """Says no when in doubt: a second picture of a card does no harm, but two cards taken for one would."""
    first, second = (cv2.GaussianBlur(ink(face, 52, 74), (0, 0), 0.8) for face in (one, other))
    return any(_difference(first, turned) < _SAME for turned in (second, cv2.flip(second, -1)))


def _difference(one: Pixels, other: Pixels) -> float:
    green, other_green = one[..., 1].copy(), other[..., 1].copy()
    if cv2.matchTemplate(green, other_green[4:-4, 4:-4], cv2.TM_CCOEFF_NORMED).max() < 0.7:
        return 1
    try:
        warp = cv2.findTransformECC(green, other_green, np.eye(2, 3, dtype=np.float32), cv2.MOTION_AFFINE)[1]
    except cv2.error:  # They could not be lined up.
        return 1
    aligned = cv2.warpAffine(other, warp, green.shape[::-1], flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
    inside = np.s_[3:-3, 3:-3]
    strength = one[inside].std() / max(float(aligned[inside].std()), 1e-3)
    apart = (one - one[inside].mean((0, 1))) - (aligned - aligned[inside].mean((0, 1))) * strength
    return float(cv2.blur(np.abs(apart[inside]), (4, 4)).max())
