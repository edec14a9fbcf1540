"""One game as it is played: everything reported goes into the log, the follower and the archive."""

from collections.abc import Sequence
from datetime import datetime
from math import inf

from hardware.buttons import SETTLE_S
from hardware.camera import Frame
from hardware.debounce import Press
from referee import log
from referee.archive import Archive
from referee.stress.follower import LONGEST_WAIT_S, Follower
from referee.stress.moves import Start
from referee.stress.rulings import Ruling
from vision.eyes import Eyes
from vision.table.watcher import TableWatcher
from vision.table.zones import Side

_PROGRESS_EVERY_S = 0.1


class LiveGame:
    """`began` is the clock's reading at the game's t = 0. A game is stored from the first card that is seen."""

    def __init__(self, start: Start, archive: Archive, eyes: Eyes, north: Side, began: float) -> None:
        self.start, self.follower = start, Follower(start)
        self.watcher: TableWatcher | None = None
        self._archive, self._eyes, self._north, self._began = archive, eyes, north, began
        self._started_at = datetime.now().astimezone()
        self._id: int | None = None
        self._marked_at = self._reported_at = -inf

    def _t(self, stamp: float) -> float:
        return round(stamp - self._began, 6)

    def step(
        self, frame: Frame, presses: Sequence[Press], replies: Sequence[tuple[log.Seat, bool]], now: float
    ) -> list[Ruling]:
        """Take in a frame, and the presses that had settled by `now`. Returns the new rulings."""
        t = self._t(now)
        self.watcher = self.watcher or TableWatcher(self._eyes, frame.pixels, self._north)
        entries: list[log.Entry] = [*self.watcher.see(frame.pixels, max(self._t(frame.t), 0))]
        if self.follower.judge.winner or not (entries or self._id):
            return []
        entries += [self._logged(press) for press in presses if press.t >= self._began]
        entries += [log.Reply(t=t, seat=seat, out_of_cards=out) for seat, out in replies]
        if entries:
            self._reported_at = t
        elif t - self._marked_at < _PROGRESS_EVERY_S or self._marked_at > self._reported_at + LONGEST_WAIT_S:
            return []  # With no deadline left to run out, an idle table adds nothing to the log.
        self._marked_at = t
        mark = log.Progress(t=t, seen=self.watcher.reported_to, pressed=round(max(t - SETTLE_S, 0), 6))
        return self._record([*entries, mark])

    def _logged(self, press: Press) -> log.Press:
        edges = [(self._t(edge.t), edge.pressed) for edge in press.edges]
        return log.Press.model_validate(
            {"t": self._t(press.t), "seat": press.button, "edges": edges, "exact": press.exact}
        )

    def stop(self, now: float) -> list[Ruling]:
        return self._record([log.Stop(t=self._t(now))]) if self._id and not self.follower.judge.winner else []

    def _record(self, entries: Sequence[log.Entry]) -> list[Ruling]:
        moves, rulings = self.follower.moves, self.follower.judge.rulings
        moves_before, rulings_before = len(moves), len(rulings)
        self._id = self._id or self._archive.begin(self.start, self._started_at, self._began)
        try:
            for entry in entries:
                self.follower.add(entry)
        finally:
            self._archive.append(self._id, entries, moves[moves_before:], rulings[rulings_before:])
        return rulings[rulings_before:]
