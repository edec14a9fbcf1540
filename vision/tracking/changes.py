"""Where two shrunken frames differ."""

import cv2
import numpy as np

from vision.geometry import Pixels


def lit_like(picture: Pixels, other: Pixels) -> Pixels:
    """With what the camera's exposure and white balance have done to the whole picture since then undone."""
    then, now = (each[6::12, 6::12].reshape(-1, 3) + np.float32(4) for each in (other, picture))
    gain = np.partition(then / now, len(now) // 2, axis=0)[len(now) // 2]
    return cv2.transform(picture, np.diag(gain))


def changed(picture: Pixels, other: Pixels, levels: int) -> Pixels:
    """The cells whose mean difference in some colour is over `levels`."""
    difference = cv2.absdiff(picture, other)
    for _ in range(2):  # Halving is many times faster than other ratios.
        difference = cv2.resize(difference, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    blue, green, red = cv2.split(difference)
    return np.asarray(cv2.max(cv2.max(blue, green), red) > levels, np.uint8)
