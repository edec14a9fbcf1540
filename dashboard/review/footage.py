"""Finds the video frame or the picture that shows something."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

from dashboard.review.library import Segment, Still
from referee.log import Seat
from referee.piles.evidence import Landing, PhotoFinish
from referee.rulings import Ruling

_ROUNDING_S = 0.001
_NEXT_FRAME_WITHIN_S = 0.5
_SAME_CARD_S = 0.1
_BESIDE_A_PRESS_S = 0.5


@dataclass(frozen=True)
class Footage:
    segments: Sequence[Segment]
    stills: Sequence[Still]

    def widened(self, begins: float, ends: float) -> tuple[float, float]:
        """To take in all the video."""
        times = [begins, ends, *(segment.t + segment.frames_s[end] for segment in self.segments for end in (0, -1))]
        return min(times), max(times)

    def films(self, t: float) -> bool:
        return any(
            segment.frames_s[0] - _ROUNDING_S <= t - segment.t <= segment.frames_s[-1] + _ROUNDING_S
            for segment in self.segments
        )

    def shown_at(self, ruling: Ruling) -> float:
        """A race is shown as it stood at the slap. A card is not there until its own frame, or a later one."""
        return ruling.t if ruling.at_a_slap else self.frame_from(ruling.t)

    def frame_from(self, t: float) -> float:
        for segment in self.segments:
            at = bisect_left(segment.frames_s, t - segment.t - _ROUNDING_S)
            if at < len(segment.frames_s) and segment.t + segment.frames_s[at] < t + _NEXT_FRAME_WITHIN_S:
                return max(round(segment.t + segment.frames_s[at], 6), t)
        return t

    def of_a_card(self, seat: Seat, landing: Landing) -> Still | None:
        """The picture from which it was read, and never one of another card."""
        if not landing.read:
            return None
        since, until = landing.read.t - _ROUNDING_S, landing.read.t + _SAME_CARD_S
        return next((still for still in self.stills if still.of == seat and since <= still.t <= until), None)

    def of_the_zones(self, t: float) -> Still | None:
        return next((still for still in self.stills if abs(still.t - t) <= _ROUNDING_S), None)

    def beside(self, since: float, until: float) -> list[Still]:
        """The pictures of the whole middle of the table, around presses from one time to another."""
        since, until = since - _BESIDE_A_PRESS_S, until + _BESIDE_A_PRESS_S
        return [still for still in self.stills if still.of in ("both", "zones") and since <= still.t <= until]

    def of_a_race(self, race: PhotoFinish) -> list[Still]:
        return self.beside(race.t, max((slapper.t for slapper in race.slappers), default=race.t))
