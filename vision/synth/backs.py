"""The backs of cards."""

from random import Random

import cv2
import numpy as np

from vision.geometry import Pixels
from vision.synth.paint import Colour, flat, noise


def draw_back(width: int, height: int, colour: Colour, rng: Random) -> Pixels:
    line: Colour = (240, 240, 240) if rng.random() < 0.75 else (40, 50, 60)
    step, pattern = rng.choice([7, 10, 14, 20, 34]), rng.randrange(6)
    if rng.random() < 0.3:  # Ink on white.
        colour, line = (245, 245, 245), colour
    picture = flat(width, height, colour)
    if pattern < 2:
        for x in range(-height, width + height, step):
            cv2.line(picture, (x, 0), (x + height, height), line, 1, cv2.LINE_AA)
            cv2.line(picture, (x, 0), (x - height, height), line, 1, cv2.LINE_AA)
    elif pattern == 2:
        for x in range(0, width, step + 6):
            for y in range(0, height, step + 6):
                cv2.circle(picture, (x, y), step // 2 + 5, line, 1, cv2.LINE_AA)
    elif pattern > 3:  # A small motif, repeated.
        motif = noise(rng, step + 8, step + 8, rng.randint(3, 7), rng.randint(3, 7))
        motif = np.tile(motif + motif[::-1] + motif[:, ::-1] + motif[::-1, ::-1] > 0, (height // step, width // step))
        picture[motif[:height, :width]] = line
    for down in rng.choice([(), (0.5,), (0.28, 0.72)]):
        for ring, radius in enumerate(range(width // 5, 2, -6)):
            cv2.circle(picture, (width // 2, int(height * down)), radius, colour if ring % 2 else line, -1, cv2.LINE_AA)
    border = rng.choice([0, 8, 10, 13, 18])
    framed = flat(width, height, (245, 245, 245))
    inside = np.s_[border : height - border, border : width - border]
    framed[inside] = picture[inside]
    return framed
