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
from vision.table.layout import Layout, Side
from vision.table.watcher import TableWatcher

_PROGRESS_EVERY_S = 0.1


class LiveGame:
    """`began` is the clock's reading at the game's t = 0. A game is stored from the first card that is seen."""

    def __init__(self, start: Start, archive: Archive, eyes: Eyes, north: Side, began: float) -> None:
        self.layout: Layout | None = None  # The zones to start from, if set before the first frame.
        self.start, self.follower = start, Follower(start)
        self.watcher: TableWatcher | None = None
        self._archive, self._eyes, self._north, self._began = archive, eyes, north, began
        self._started_at = datetime.now().astimezone()
        self._id: int | None = None
        self._opening: dict[tuple[object, ...], log.Sighting] = {}
        self._shape: tuple[int, ...] = ()
        self._marked_at = self._reported_at = -inf
        self._blind_until, self._stopped = 0.0, False

    def _t(self, stamp: float) -> float:
        return round(stamp - self._began, 6)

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
        entries: list[log.Entry] = [*(sightings if self._id else self._from_the_first_card(sightings))]
        if not self.watcher or self.follower.judge.winner or not (entries or self._id):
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

    def _see(self, frame: Frame) -> list[log.Sighting]:
        t, lost = max(self._t(frame.t), self._blind_until), []
        if self.watcher and frame.pixels.shape != self._shape:  # Another camera was plugged in.
            lost, self.watcher, self.layout = self.watcher.blind(t), None, None
        self._shape = frame.pixels.shape
        self.watcher = self.watcher or TableWatcher(self._eyes, frame.pixels, self._north, self.layout)
        return [*lost, *self.watcher.see(frame.pixels, t)]

    def _go_blind(self, t: float) -> list[log.Sighting]:
        self._blind_until = t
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
        unfinished, self._stopped = self._id and not (self._stopped or self.follower.judge.winner), True
        return self._record([log.Stop(t=self._t(now))]) if unfinished else []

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
