"""Cards as they are laid down anywhere in a video, with no set-up."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from referee.cards import Card
from vision.eyes import Eyes
from vision.geometry import Pixels, Quad, share_inside
from vision.recognition.naming import SURE
from vision.tracking.tracker import Tracker

_GONE_S = 2.0


@dataclass(frozen=True)
class Landing:
    t: float
    card: Card
    confidence: float


def landings(frames: Iterable[tuple[Pixels, float]], eyes: Eyes) -> Iterator[Landing]:
    """Each card once, when it has been let go. It counts anew only after it has left the table."""
    tracker: Tracker | None = None
    listed: dict[Card, tuple[Quad, float]] = {}  # Where each is, and when a card last lay there.
    for pixels, t in frames:
        if tracker is None or tracker.shape != pixels.shape:
            tracker = Tracker(eyes, pixels.shape)
        tracker.see(pixels, t)
        for track in tracker.lying:
            for card, (corners, _) in listed.items():
                if share_inside(corners, track.corners_px) > 0.2:
                    listed[card] = corners, t
            if track.look and (reading := tracker.namer.name(track.look, covered_counts=0.85)).confidence >= SURE:
                if reading.card not in listed or t - listed[reading.card][1] > _GONE_S:
                    yield Landing(track.still_since, reading.card, reading.confidence)
                listed[reading.card] = track.corners_px, t
