"""Where two shrunken frames differ."""

import cv2
import numpy as np

from vision.geometry import Pixels

_STEADY = 0.004  # Less than one level of white.


def lit_like(picture: Pixels, other: Pixels) -> Pixels:
    """With what the camera's exposure and white balance have done to the whole picture since then undone."""
    then, now = (np.add(each[6::12, 6::12], 4, dtype=np.float32) for each in (other, picture))
    gains = (then / now).reshape(-1, 3)
    gain = np.partition(gains, len(gains) // 2, axis=0)[len(gains) // 2]
    steady = all(abs(each - 1) < _STEADY for each in gain.tolist())
    return picture if steady else cv2.transform(picture, np.diag(gain))


def changed(picture: Pixels, other: Pixels, levels: int) -> Pixels:
    """The cells whose mean difference in some colour is over `levels`."""
    difference = cv2.absdiff(picture, other)
    for _ in range(2):  # Halving is many times faster than other ratios.
        difference = cv2.resize(difference, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    blue, green, red = cv2.split(difference)
    return cv2.threshold(cv2.max(cv2.max(blue, green), red), levels, 1, cv2.THRESH_BINARY)[1]
