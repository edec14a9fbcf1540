"""One card, from the hand that brings it until it is taken away."""

from math import inf

import numpy as np

from vision.crops import Kind
from vision.geometry import Pixels, Quad, enlarged
from vision.reader import Look, averaged
from vision.tracking.channels import Channel
from vision.tracking.scene import Scene, Vector, arms_in, held_in, ways_in
from vision.tracking.template import Template

_ALIKE, _UNMOVED = 0.78, 0.62  # Likenesses. A card on the table must also be told from another that is laid just there.
_GRASP = 1.3  # How far round a card the fingers that hold it are looked for.
_NO_TOUCH, _LOOSENED = 0.025, 0.05  # Shares of the grasp.
_MOST_LOOKS = 8


def quality(look: Look) -> float:
    """How sure the reader is of the print, whether or not something covers part of it."""
    print_ = (look.kinds[Kind.FACE] + look.kinds[Kind.COVERED]) * look.indices.max() * look.suits.max()
    return float(max(print_, look.kinds[Kind.JOKER]))


class Track:
    """It is `laid` once a hand has let it go, and from then on it never moves: a card that does is a new track.

    `way` points to the shoulder of the arm that brought it. `look` is the sum of its readings.
    """

    def __init__(self, scene: Scene, corners_px: Quad, t: float) -> None:
        self.since, self.origin = t, corners_px.mean(axis=0)
        self.laid_at = inf
        self.under: Track | None = None
        self.gone = self.spurious = False
        self.way: Vector = np.zeros(2)
        self.look: Look | None = None
        self.looks: list[Look] = []
        self._felt, self._scene = 0, scene
        self.looked_at = self.legible_at = self.unlike_since = -inf
        self.move_to(scene, corners_px, t)

    @property
    def laid(self) -> bool:
        return self.laid_at < inf

    @property
    def in_place(self) -> bool:
        """Whether what can be seen of it is where it was."""
        return self.likeness is not None and self.likeness >= (_ALIKE if self.laid else _UNMOVED)

    @property
    def face_up(self) -> bool:
        """The reader knows better, but may not have looked since the card was turned."""
        if self.look and (self.looks_here or self.sureness > 0.5):
            return bool(self.look.kinds[Kind.BACK] < 0.5)
        return bool(self.shares[Channel.FACE] >= self.shares[Channel.BACK])

    @property
    def sureness(self) -> float:
        return quality(self.look) if self.look else 0

    def move_to(self, scene: Scene, corners_px: Quad, t: float) -> None:
        self.still_since, self.still_frames, self.looks_here = t, 0, 0
        self._grasped = self._held = 0.0
        self.tossed = False  # It is sliding to a stop, with no hand near.
        self._grip: Pixels | None = None
        self.looks = [look for look in self.looks if quality(look) > 0.3]
        self.look = self.look if self.looks else None
        self.outline(scene, corners_px, t)
        self.feel(scene)

    def outline(self, scene: Scene, corners_px: Quad, t: float) -> None:
        """It is seen afresh, and has not moved."""
        self.corners_px, self.centre, self.seen_at = corners_px, np.asarray(corners_px.mean(axis=0)), t
        self.region = scene.region(corners_px)
        if not self.still_frames or self._scene is not scene:
            self._scene, self.grasp = scene, scene.region(enlarged(corners_px, _GRASP))
        self.template = Template(scene, corners_px)
        self.likeness: float | None = 1
        self.doubted = False
        self.measure(scene)
        self.first_cover = self.cover

    def measure(self, scene: Scene) -> None:
        cells = scene.under(self.region)
        self.shares: Pixels = cells.sum(axis=0) / self.region.size
        self.cover = float(arms_in(self.shares))
        self.held = float(held_in(cells).sum() / (cells[:, Channel.FACE : Channel.HELD].sum() + 1e-3))

    def feel(self, scene: Scene) -> None:
        """Note which arm has it, and how much of that arm's hand is on it."""
        cells = scene.under(self.grasp)
        ways, hands = ways_in(cells), cells[:, Channel.HAND]
        # Other hands come to a card once it is down, so the first to be seen on it counts for most.
        self._felt += 1
        self.way = self.way + (held_in(cells) + hands / 2) @ ways / self.grasp.size * min(4 / self._felt, 1) ** 2
        own = hands * (ways @ self.way >= 0)
        if self._grip is None or self._grip.shape != own.shape or own.sum() > self._grip.sum():
            self._grip = own
        # Where another arm hides the hand, the hand may still be there.
        self.touch = float(np.maximum(own, np.minimum(arms_in(cells), self._grip)).sum()) / self.grasp.size
        self._grasped = max(self._grasped, self.touch)
        self._held = self.held if not self.still_frames else (self._held + self.held) / 2

    @property
    def free(self) -> bool:
        return self.touch < _NO_TOUCH and self.held < 0.3

    @property
    def read_at_rest(self) -> bool:
        return self.looked_at > self.still_since or (self.tossed and self.looks_here > 0)

    @property
    def let_go(self) -> bool:
        """It has stayed where it is, while the hand has left it or is leaving."""
        if not self.still_frames:
            return self.tossed
        if self.touch < _NO_TOUCH:
            return self.held < 0.5 or self.still_frames > 8
        return self.touch < min(self._grasped - _LOOSENED, self._grasped * (0.8 if self.held < 0.5 else 0.65))

    @property
    def rests(self) -> bool:
        """It seems to lie on the table, though a hand may still be on it."""
        return self.laid or (self.seen_at - self.still_since > 0.3 and self._held < 0.5)

    def doubt(self, last_seen_at: float) -> None:
        """Its template fits, but that is not enough to go by."""
        self.seen_at, self.likeness, self.doubted = min(self.seen_at, last_seen_at), None, True

    def absorb(self, other: "Track") -> None:
        """The two were one card."""
        other.gone = other.spurious = True
        self.way = self.way + other.way
        if other.since < self.since:
            self.since, self.origin = other.since, other.origin

    def add(self, look: Look, t: float) -> None:
        self.looks = sorted([look, *self.looks], key=_weight, reverse=True)[:_MOST_LOOKS]
        self.look = averaged(self.looks, [_weight(each) for each in self.looks])
        self.looked_at, self.looks_here = t, self.looks_here + 1
        self.legible_at = t if quality(look) > 0.5 else self.legible_at


def _weight(look: Look) -> float:
    return (quality(look) ** 4 + 1e-4) * (1 if look.settled else 0.3) * (0.25 + look.face_up)
