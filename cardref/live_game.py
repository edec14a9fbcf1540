"""One game of Stress or Speed as it is played: everything reported goes into the log, the follower and the archive."""

from collections.abc import Sequence
from math import inf

import numpy as np

from cardref.minutes import Minutes, Writer
from cardref.recording.recorder import Recorder
from cardref.recording.recording import Recording
from cardref.recovery import Interrupted
from hardware.camera import Frame
from hardware.debounce import Press
from referee import log
from referee.stress.corrections import Correction
from referee.stress.follower import LONGEST_WAIT_S, Follower
from referee.stress.moves import Start
from referee.stress.rulings import Ruling
from vision.eyes import Eyes
from vision.tracking.layout import Layout, Side, Spot
from vision.tracking.pile_watcher import PileWatcher

_PROGRESS_EVERY_S = 0.1
_BLOCKED_S = 2.5  # A hand that plays a card is gone sooner.


class LiveGame:
    """`began` is the clock's reading at the game's t = 0. A game is stored from the first card that is seen."""

    def __init__(
        self,
        start: Start,
        scribe: Writer,
        eyes: Eyes,
        north: Side,
        began: float,
        recorder: Recorder | None = None,
        interrupted: Interrupted | None = None,
    ) -> None:
        self.layout: Layout | None = None  # The zones to start from, if set before the first frame.
        self.start, self.minutes = start, Minutes(start, scribe, began)
        self.follower: Follower = interrupted.follower if interrupted else Follower(start)
        self.watcher: PileWatcher | None = None
        self._eyes, self._north = eyes, north
        self._was_blind = False
        self._opening: dict[tuple[object, ...], log.Sighting] = {}
        self._shape: tuple[int, ...] = ()
        self._marked_at = self._reported_at = -inf
        self._blind_until = 0.0
        self._hidden_since: dict[log.Seat, float] = dict.fromkeys(log.SEATS, inf)
        if interrupted:
            self._resume(interrupted, began)
        self.minutes.recording = Recording(recorder, self.key) if recorder else None

    @property
    def key(self) -> str:
        return self.minutes.key

    def _resume(self, interrupted: Interrupted, now: float) -> None:
        left_at = self.minutes.take_up(interrupted, now)
        seen = [entry for entry in interrupted.log if isinstance(entry, log.Sighting)]
        corners = {(each.seat, each.place): each.corners_px for each in seen if each.corners_px}
        spots = [Spot(seat, place, np.array(quad, np.float32)) for (seat, place), quad in corners.items()]
        self._watch_afresh(tuple(spots), left_at, now)

    def _watch_afresh(self, layout: Layout, left_at: float, now: float) -> None:
        self.layout, self.watcher, self._blind_until = layout, None, self.minutes.t(now)
        self._reported_at = self._blind_until
        hidden = [log.Sighting(t=left_at, seat=spot.seat, place=spot.place, shows="hidden") for spot in layout]
        self._record([*hidden, self.minutes.resumption(self.minutes.t(now))])

    def blocked(self, now: float) -> bool:
        """Whether play has started, and a centre pile has been out of sight for a while."""
        return bool(self.follower.moves) and any(
            self.minutes.t(now) - t > _BLOCKED_S for t in self._hidden_since.values()
        )

    def step(
        self,
        frame: Frame | None,
        presses: Sequence[Press],
        replies: Sequence[tuple[log.Seat, bool]],
        now: float,
        *,
        blind: bool = False,
    ) -> list[Ruling]:
        """Take in a frame, if one has come, and the presses that had settled by `now`. Returns the new rulings.

        While `blind`, no frame is looked at and every zone counts as hidden.
        """
        t = self.minutes.t(now)
        seen = self._go_blind(t) if blind else self._see(frame) if frame else []
        for pile in (each for each in seen if isinstance(each, log.Sighting) and each.place is None):
            self._hidden_since[pile.seat] = min(self._hidden_since[pile.seat], t) if pile.shows == "hidden" else inf
        entries: list[log.Entry] = [*(seen if self.minutes.has_begun else self._from_the_first_card(seen))]
        if not self.watcher or self.follower.judge.winner or not (entries or self.minutes.has_begun):
            return []
        if self._was_blind and frame and not blind:
            entries.append(self.minutes.resumption(t))
        self._was_blind = blind or (self._was_blind and not frame)
        entries += [self._logged(press) for press in presses if press.t >= self.minutes.began]
        entries += [log.Reply(t=t, seat=seat, out_of_cards=out) for seat, out in replies]
        if entries:
            self._reported_at = t
        elif t - self._marked_at < _PROGRESS_EVERY_S or self._marked_at > self._reported_at + LONGEST_WAIT_S:
            return []  # With no deadline left to run out, an idle table adds nothing to the log.
        self._marked_at = t
        return self._record([*entries, self.minutes.progress(t, self.watcher.reported_to)])

    def _see(self, frame: Frame) -> Sequence[log.Entry]:
        t, lost = max(self.minutes.t(frame.t), self._blind_until), []
        if self.watcher and frame.pixels.shape != self._shape:  # Another camera was plugged in.
            lost, self.watcher, self.layout = self.watcher.blind(t), None, None
        self._shape = frame.pixels.shape
        if self.minutes.recording:
            self.minutes.recording.see(Frame(frame.pixels, t))
        self.watcher = self.watcher or PileWatcher(
            self._eyes, frame.pixels, self._north, self.layout, rows=self.start.has_rows
        )
        layouts, seen = self.watcher.layouts_found, self.watcher.see(frame.pixels, t)
        return [*lost, *([self.minutes.resumption(t)] if self.watcher.layouts_found > layouts else []), *seen]

    def _go_blind(self, t: float) -> Sequence[log.Entry]:
        self._blind_until = t
        self.minutes.cut()
        return self.watcher.blind(t) if self.watcher else []

    def _from_the_first_card(self, seen: Sequence[log.Entry]) -> Sequence[log.Entry]:
        """A bare table may be watched for days, so until a card shows only each zone's first and last are kept."""
        sightings = [each for each in seen if isinstance(each, log.Sighting)]
        if any(sighting.card for sighting in sightings) or any(isinstance(each, log.Doubt) for each in seen):
            return [*dict.fromkeys(self._opening.values()), *seen]
        for sighting in sightings:
            self._opening.setdefault(("first", sighting.seat, sighting.place), sighting)
            self._opening["last", sighting.seat, sighting.place] = sighting
        return []

    def _logged(self, press: Press) -> log.Press:
        return log.Press.model_validate(self.minutes.timing(press) | {"seat": press.button})

    def stop(self, now: float) -> list[Ruling]:
        return self._record(last) if (last := self.minutes.stop(now)) else []

    def correct(self, correction: Correction, now: float) -> list[Ruling]:
        """Raises ImpossibleMoveError. If it takes a win away, play goes on."""
        judge = self.follower.judge
        was_won = judge.winner is not None
        rulings = self._record(
            [log.Corrected(t=self.minutes.t(now), correction=correction.model_copy(update={"t": 0}))]
        )
        if was_won and not judge.winner and not self.minutes.stopped and self.watcher:
            self._watch_afresh(self.watcher.layout, self._marked_at, now)
        return rulings

    def _record(self, entries: Sequence[log.Entry]) -> list[Ruling]:
        moves, judge = self.follower.moves, self.follower.judge
        moves_before, rulings_before = len(moves), len(judge.rulings)
        for entry in entries:
            self.follower.add(entry)
        rulings = judge.rulings[rulings_before:]
        self.minutes.write(entries, moves[moves_before:], rulings, judge.winner)
        return rulings
