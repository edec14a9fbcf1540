"""One card, from the hand that brings it until it is taken away."""

from math import dist, inf

from vision.geometry import Quad, middle
from vision.recognition.crops import Kind
from vision.recognition.reader import Look, averaged
from vision.tracking.channels import Channel
from vision.tracking.grip import Grip
from vision.tracking.scene import ARMS, CARDS, IN_HAND, Scene, Vector
from vision.tracking.template import Template

_ALIKE, _UNMOVED = 0.78, 0.62  # Likenesses. A card on the table must also be told from another that is laid just there.
_MOST_LOOKS = 8
_A_WHILE, _A_LONG_WHILE = 8, 45  # Frames.

CLEAR = 0.12
"""Arms cover less than this share of a card that is in plain view."""


class Track:
    """It is `laid` once a hand has let it go, and from then on it never moves: a card that does is a new track.

    `look` sums its readings. `under` is the card that has buried it. A `spurious` track was of no card of its own.
    """

    def __init__(self, scene: Scene, corners_px: Quad, t: float) -> None:
        self.since, self.origin = t, middle(corners_px)
        self.centre: Vector = self.origin
        self.laid, self.laid_at = False, inf
        self.under: Track | None = None
        self.gone = self.spurious = False
        self.grip = Grip()
        self.look: Look | None = None
        self._weighed: list[tuple[Look, float]] = []
        self.looked_at = self.legible_at = self.unlike_since = -inf
        self.move_to(scene, corners_px, t)

    @property
    def in_place(self) -> bool:
        """Whether what can be seen of it is where it was."""
        return self.match_score is not None and self.match_score >= (_ALIKE if self.laid else _UNMOVED)

    @property
    def looks_as_it_did(self) -> bool:
        return (self.template.match_score() or 0) >= _UNMOVED

    @property
    def face_up(self) -> bool:
        """The reader knows better, but may not have looked since the card was turned."""
        if self.look and (self.looks_here or self.sureness > 0.5):
            return bool(self.look.kinds[Kind.BACK] < 0.5)
        return bool(self.shares[Channel.FACE] >= self.shares[Channel.BACK])

    def move_to(self, scene: Scene, corners_px: Quad, t: float) -> None:
        self.step_px: Vector = middle(corners_px) - self.centre
        self.still_since, self.still_frames, self.looks_here = t, 0, 0
        self._held, self.released_at = 0.0, inf
        self.tossed = False  # It is sliding to a stop, with no hand near.
        self.grip.move_to(scene, corners_px)
        self._keep([each for each in self._weighed if each[0].quality > 0.3])
        self.outline(scene, corners_px, t)
        self.feel(scene)

    def outline(self, scene: Scene, corners_px: Quad, t: float) -> None:
        """It is seen afresh, and has not moved."""
        self.corners_px, self.centre, self.seen_at = corners_px, middle(corners_px), t
        self.point: list[float] = self.centre.tolist()  # `dist` is many times slower on arrays.
        self.region = scene.region(corners_px)
        self.template = Template(scene, corners_px, self.region)
        self.match_score: float | None = 1
        self.doubted = False
        self.measure(scene)
        self.first_cover = self.cover

    def measure(self, scene: Scene) -> None:
        self.shares = shares = scene.shares(self.region)
        self.cover, self.held = shares[ARMS], shares[IN_HAND] / (shares[CARDS] + 1e-3 / self.region.size)

    def feel(self, scene: Scene) -> None:
        self.grip.feel(scene)
        self._held = self.held if not self.still_frames else (self._held + self.held) / 2

    @property
    def flight_px(self) -> float:
        return dist(self.origin, self.centre)

    @property
    def on_top(self) -> bool:
        """As far as the reader can tell, no other card lies over it."""
        return any(look.face_up > 0.25 for look in self.looks) or self.cover > CLEAR

    @property
    def free(self) -> bool:
        return self.grip.gone and self.held < 0.3

    @property
    def let_go(self) -> bool:
        """It has stayed where it is, while the hand has left it or is leaving."""
        grip, a_while = self.grip, self.still_frames > _A_WHILE
        if self.laid or not (grip.moved_off or (self.free and self.still_frames > _A_LONG_WHILE)):
            return self.laid
        if not self.still_frames:
            return self.tossed
        if grip.gone:
            return max(self.held, self._held) < 0.5 or a_while
        beside = grip.slight and self.cover < CLEAR / 5 and self.held < 0.4 and a_while
        return beside or grip.loosened(0.35 if a_while else 0.7 if self.held < 0.5 else 0.5)

    @property
    def rests(self) -> bool:
        """It seems to lie on the table, though a hand may still be on it."""
        return self.laid or (self.seen_at - self.still_since > 0.3 and self._held < 0.5)

    def doubt(self, last_seen_at: float) -> None:
        """Its template fits, but that is not enough to go by."""
        self.seen_at, self.match_score, self.doubted = min(self.seen_at, last_seen_at), None, True

    def absorb(self, other: "Track") -> None:
        """The two were one card."""
        other.gone = other.spurious = True
        self.grip.way = self.grip.way + other.grip.way
        if other.since < self.since:
            self.since, self.origin = other.since, other.origin

    def add(self, look: Look, t: float) -> None:
        # The reader is too sure of a card that is blurred, or has fingers on it.
        weight = (look.quality**4 + 1e-4) * (0.25 + look.face_up) * (1 - min(self.cover, 0.9)) ** 3
        weight *= (1 if look.settled else 0.3) * (1 if self.still_frames else 0.3)
        self._keep(sorted([(look, weight), *self._weighed], key=lambda each: -each[1])[:_MOST_LOOKS])
        self.looked_at, self.looks_here = t, self.looks_here + 1

    def forget(self) -> None:
        self._keep([])

    def _keep(self, weighed: list[tuple[Look, float]]) -> None:
        self._weighed, self.looks = weighed, [look for look, _ in weighed]
        self.look = averaged(self.looks, [weight for _, weight in weighed]) if weighed else None
        self.sureness = self.look.quality if self.look else 0
