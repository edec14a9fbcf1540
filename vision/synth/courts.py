"""Two-headed jacks, queens and kings."""

from random import Random

import cv2
import numpy as np

from vision.geometry import Pixels
from vision.synth.paint import Colour, fill, flat, hsv

_WIDTH, _HALF = 200, 160
_GOLD = (40.0, 190.0, 240.0)
TRADITIONAL: tuple[Colour, ...] = ((45, 40, 205), (150, 80, 35), _GOLD, (40, 35, 35))


class _Portrait:
    """The upper half of a court card."""

    def __init__(self, rng: Random, clothes: tuple[Colour, ...]) -> None:
        self.rng, self.clothes = rng, clothes
        self.picture = flat(_WIDTH, _HALF, (255, 255, 255))
        self.outline = rng.choice([(35, 30, 30), (110, 50, 30)])
        self.x, self.y = 100 + rng.randint(-4, 12), rng.randint(56, 66)

    def shape(self, points: list[tuple[float, float]], colour: Colour) -> None:
        """Fill and outline a polygon given relative to the middle of the face."""
        placed = np.add(points, (self.x, self.y))
        fill(self.picture, placed, colour)
        cv2.polylines(self.picture, [placed.astype(np.int32)], True, self.outline, 1, cv2.LINE_AA)

    def oval(self, x: float, y: float, across: float, down: float, colour: Colour) -> None:
        angles = np.linspace(0, 2 * np.pi, 20)
        self.shape(list(zip(x + across * np.cos(angles), y + down * np.sin(angles), strict=True)), colour)

    def robe(self) -> None:
        rng, bottom, wide = self.rng, _HALF - self.y + 2, self.rng.randint(78, 98)
        self.shape(
            [(-wide, bottom), (14 - wide, 48), (-24, 26), (24, 26), (wide - 14, 48), (wide, bottom)], self.clothes[0]
        )
        lean = rng.randint(-25, 25)
        for band, x in enumerate((-56, 56, -36, 36, -14, 14, 0)):
            half, top, foot = rng.randint(6, 12), 28 + abs(x) * 0.25, x * rng.uniform(0.5, 1.2) + lean
            colour = self.clothes[(band // 2 + 1) % len(self.clothes)]
            self.shape([(x - half, top), (x + half, top), (foot + half, bottom), (foot - half, bottom)], colour)
            trim, size = rng.choice([(255, 255, 255), _GOLD, self.clothes[0]]), rng.uniform(2, 4.5)
            for along in np.linspace(0.15, 0.92, rng.randint(4, 7)):
                self.oval(x + (foot - x) * along, top + (bottom - top) * along, size, size, trim)
        self.shape([(-36, 26), (0, 20), (36, 26), (24, 42), (0, 48), (-24, 42)], rng.choice([(250, 250, 250), _GOLD]))

    def head(self, rank: str) -> None:
        rng = self.rng
        hair = rng.choice([_GOLD, (50, 90, 150), (215, 215, 215) if rank == "K" else (40, 50, 80)])
        skin = hsv(0.07, rng.uniform(0, 0.3), 1)
        self.oval(0, 10 if rank == "Q" else 0, 29, 38 if rank == "Q" else 24, hair)
        self.oval(0, 26, 17 if rank == "Q" else 9, 13, skin)
        self.oval(0, 2, 18, 23, skin)
        if rank == "K":
            self.shape([(-18, 6), (-8, 13), (8, 13), (18, 6), (15, 28), (0, 40), (-15, 28)], hair)
        glance = rng.randint(-4, 4)
        for side in (-8, 8):
            self.oval(side + glance, -2, 3, 1.2, self.outline)
        self.shape([(glance, 0), (glance * 1.6 + 2, 9), (glance - 2, 9)], skin)
        self.oval(glance, 16, 4, 1.5, (60, 50, 200))

    def headgear(self, rank: str) -> None:
        if rank == "J":
            self.shape([(14, -24), (32, -50), (46, -46), (30, -22)], self.clothes[2])
            self.oval(-2, -24, 34, 13, self.clothes[self.rng.randrange(2)])
            self.shape([(-22, -20), (22, -20), (21, -13), (-21, -13)], _GOLD)
            return
        wide, high, points = (33, -48, 5) if rank == "K" else (22, -38, 3)
        tips = [(x, high + 13 * (step % 2)) for step, x in enumerate(np.linspace(-wide, wide, 2 * points - 1))]
        self.shape([(-20, -15), *tips, (20, -15)], _GOLD)
        for x in (-11, 0, 11):
            self.oval(x, -22, 3, 3, self.clothes[0])

    def emblem(self, rank: str) -> None:
        x, top = self.rng.randint(56, 72), 0 if rank == "Q" else -40
        self.shape([(x - 3, 70), (x - 3, top), (x, top - 9), (x + 3, top), (x + 3, 70)], (200, 200, 190))
        if rank == "Q":
            for angle in np.arange(5) * 1.257:
                self.oval(x + 8 * np.cos(angle), 8 * np.sin(angle), 6, 6, self.clothes[0])
            self.oval(x, 0, 4, 4, _GOLD)
        elif rank == "J":
            self.shape([(x + 3, -32), (x + 17, -40), (x + 17, -10), (x + 3, -18)], self.clothes[1])
        else:
            self.oval(x, 44, 14, 3, _GOLD)
        self.oval(x, 58, 8, 9, (215, 230, 255))


def draw_court(rank: str, clothes: tuple[Colour, ...], rng: Random) -> Pixels:
    portrait = _Portrait(rng, clothes)
    portrait.robe()
    portrait.head(rank)
    portrait.headgear(rank)
    portrait.emblem(rank)
    return np.vstack([portrait.picture, portrait.picture[::-1, ::-1]])
