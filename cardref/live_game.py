"""One game as it is played: everything reported goes into the log, the follower and the archive."""

import secrets
from collections.abc import Sequence
from datetime import datetime
from math import inf
from typing import Protocol, Self

import numpy as np

from cardref.recording.recorder import Recorder
from cardref.recording.recording import Recording
from cardref.recovery import Interrupted
from hardware.buttons import SETTLE_S
from hardware.camera import Frame
from hardware.debounce import Press
from referee import log
from referee.archive import Batch, Opening
from referee.stress.corrections import Correction
from referee.stress.follower import LONGEST_WAIT_S, Follower
from referee.stress.moves import Start
from referee.stress.rulings import Ruling
from vision.eyes import Eyes
from vision.table.layout import Layout, Side, Spot
from vision.table.watcher import TableWatcher

_PROGRESS_EVERY_S = 0.1
_BLOCKED_S = 2.5  # A hand that plays a card is gone sooner.
_BREAK_S = 3.0  # What a restart is counted as. No clock that can be trusted says how long it took.


class Writer(Protocol):
    def write(self, batch: Batch) -> None: ...


class LiveGame:
    """`began` is the clock's reading at the game's t = 0. A game is stored from the first card that is seen."""

    def __init__(
        self, start: Start, scribe: Writer, eyes: Eyes, north: Side, began: float, recorder: Recorder | None = None
    ) -> None:
        self.layout: Layout | None = None  # The zones to start from, if set before the first frame.
        self.start, self.follower = start, Follower(start)
        self.watcher: TableWatcher | None = None
        self._scribe, self._eyes, self._north, self._began = scribe, eyes, north, began
        self._started_at = datetime.now().astimezone()
        self.key = f"{self._started_at:%Y%m%d-%H%M%S}-{secrets.token_hex(4)}"
        self._recording = Recording(recorder, self.key) if recorder else None
        self.has_begun = False  # Whether any card has shown.
        self._was_blind = False
        self._opening: dict[tuple[object, ...], log.Sighting] = {}
        self._shape: tuple[int, ...] = ()
        self._marked_at = self._reported_at = -inf
        self._blind_until, self._stopped = 0.0, False
        self._hidden_since: dict[log.Seat, float] = dict.fromkeys(log.SEATS, inf)

    @classmethod
    def resumed(
        cls, interrupted: Interrupted, scribe: Writer, eyes: Eyes, north: Side, now: float, recorder: Recorder
    ) -> Self:
        left_at = max(entry.t for entry in interrupted.log)
        game = cls(interrupted.game.start, scribe, eyes, north, now - left_at - _BREAK_S)
        game.key, game.follower, game.has_begun = interrupted.game.key, interrupted.follower, True
        game._recording = Recording(recorder, game.key)
        seen = [entry for entry in interrupted.log if isinstance(entry, log.Sighting)]
        corners = {(each.seat, each.place): each.corners_px for each in seen if each.corners_px}
        spots = [Spot(seat, place, np.array(quad, np.float32)) for (seat, place), quad in corners.items()]
        game._watch_afresh(tuple(spots), left_at, now)
        return game

    def _watch_afresh(self, layout: Layout, left_at: float, now: float) -> None:
        self.layout, self.watcher, self._blind_until = layout, None, self._t(now)
        self._reported_at = self._blind_until
        hidden = [log.Sighting(t=left_at, seat=spot.seat, place=spot.place, shows="hidden") for spot in layout]
        self._record([*hidden, log.Resume(t=self._t(now), clock_offset=self._began)])

    def _t(self, stamp: float) -> float:
        return round(stamp - self._began, 6)

    def blocked(self, now: float) -> bool:
        """Whether play has started, and a centre pile has been out of sight for a while."""
        return bool(self.follower.moves) and any(self._t(now) - t > _BLOCKED_S for t in self._hidden_since.values())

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
        t = self._t(now)
        sightings = self._go_blind(t) if blind else self._see(frame) if frame else []
        for pile in (sighting for sighting in sightings if sighting.place is None):
            self._hidden_since[pile.seat] = min(self._hidden_since[pile.seat], t) if pile.shows == "hidden" else inf
        entries: list[log.Entry] = [*(sightings if self.has_begun else self._from_the_first_card(sightings))]
        if not self.watcher or self.follower.judge.winner or not (entries or self.has_begun):
            return []
        if self._was_blind and frame and not blind:
            entries.append(log.Resume(t=t, clock_offset=self._began))
        self._was_blind = blind or (self._was_blind and not frame)
        entries += [self._logged(press) for press in presses if press.t >= self._began]
        entries += [log.Reply(t=t, seat=seat, out_of_cards=out) for seat, out in replies]
        if entries:
            self._reported_at = t
        elif t - self._marked_at < _PROGRESS_EVERY_S or self._marked_at > self._reported_at + LONGEST_WAIT_S:
            return []  # With no deadline left to run out, an idle table adds nothing to the log.
        self._marked_at = t
        mark = log.Progress(t=t, seen=self.watcher.reported_to, pressed=round(max(t - SETTLE_S, 0), 6))
        return self._record([*entries, mark])

    def _see(self, frame: Frame) -> list[log.Sighting]:
        t, lost = max(self._t(frame.t), self._blind_until), []
        if self.watcher and frame.pixels.shape != self._shape:  # Another camera was plugged in.
            lost, self.watcher, self.layout = self.watcher.blind(t), None, None
        self._shape = frame.pixels.shape
        if self._recording:
            self._recording.see(Frame(frame.pixels, t))
        self.watcher = self.watcher or TableWatcher(self._eyes, frame.pixels, self._north, self.layout)
        return [*lost, *self.watcher.see(frame.pixels, t)]

    def _go_blind(self, t: float) -> list[log.Sighting]:
        self._blind_until = t
        if self._recording:
            self._recording.cut()
        return self.watcher.blind(t) if self.watcher else []

    def _from_the_first_card(self, sightings: list[log.Sighting]) -> list[log.Sighting]:
        """A bare table may be watched for days, so until a card shows only each zone's first and last are kept."""
        if any(sighting.card for sighting in sightings):
            return [*dict.fromkeys(self._opening.values()), *sightings]
        for sighting in sightings:
            self._opening.setdefault(("first", sighting.seat, sighting.place), sighting)
            self._opening["last", sighting.seat, sighting.place] = sighting
        return []

    def _logged(self, press: Press) -> log.Press:
        edges = [(self._t(edge.t), edge.pressed) for edge in press.edges]
        return log.Press.model_validate(
            {
                "t": self._t(press.t),
                "seat": press.button,
                "edges": edges,
                "exact": press.exact,
                "doubtful": press.doubtful,
            }
        )

    def stop(self, now: float) -> list[Ruling]:
        if self._recording:
            self._recording.cut()
        running, self._stopped = self.has_begun and not self._stopped, True
        return self._record([log.Stop(t=self._t(now))]) if running else []

    def correct(self, correction: Correction, now: float) -> list[Ruling]:
        """Raises ImpossibleMoveError. If it takes a win away, play goes on."""
        judge = self.follower.judge
        was_won = judge.winner is not None
        rulings = self._record([log.Corrected(t=self._t(now), correction=correction.model_copy(update={"t": 0}))])
        if was_won and not judge.winner and not self._stopped and self.watcher:
            self._watch_afresh(self.watcher.layout, self._marked_at, now)
        return rulings

    def _record(self, entries: Sequence[log.Entry]) -> list[Ruling]:
        moves, judge = self.follower.moves, self.follower.judge
        moves_before, rulings_before = len(moves), len(judge.rulings)
        for entry in entries:
            self.follower.add(entry)
        opening, self.has_begun = None if self.has_begun else Opening(self.start, self._started_at, self._began), True
        rulings = judge.rulings[rulings_before:]
        self._scribe.write(Batch(self.key, entries, moves[moves_before:], rulings, judge.winner, opening))
        if self._recording:
            self._recording.note(entries, won=judge.winner is not None)
        return rulings
