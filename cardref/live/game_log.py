"""A game's own clock, and what it hands to the archive."""

import secrets
from collections.abc import Sequence
from typing import Protocol

from cardref.storage.recovery import Interrupted
from dashboard import clock
from hardware.buttons.presses import SETTLE_S, Press
from referee import log
from referee.archive import Batch, Opening
from referee.moves import Move, Start
from referee.precision import Precision
from referee.rulings import Ruling

_BREAK_S = 3.0  # What a restart is counted as. No clock that can be trusted says how long it took.


class Writer(Protocol):
    def write(self, batch: Batch) -> None: ...


def precision_of(press: Press) -> Precision | None:
    if not press.resolution_ms:
        return None
    return Precision(resolution_ms=press.resolution_ms, clock=press.clock, delay_ms=press.delay_ms)


class GameLog:
    """`began` is the clock's reading at the game's t = 0. The game is stored from the first `write`."""

    def __init__(self, start: Start, writer: Writer, began: float) -> None:
        self.began, self._start, self._writer = began, start, writer
        self.key = f"{clock.now():%Y%m%d-%H%M%S}-{secrets.token_hex(4)}"
        self.has_begun = self.stopped = False

    def take_up(self, interrupted: Interrupted, now: float) -> float:
        """Go on with a stored game. Gives the `t` at which it was left."""
        left_at = max(entry.t for entry in interrupted.log)
        self.key, self.has_begun = interrupted.game.key, True
        self.began = now - left_at - _BREAK_S
        return left_at

    def t(self, stamp: float) -> float:
        return round(stamp - self.began, 6)

    def press(self, press: Press) -> log.Press:
        t, edges = self.t(press.t), tuple((self.t(edge.t), edge.pressed) for edge in press.edges)
        return log.Press(
            t=t,
            button=press.button,
            edges=edges,
            exact=press.exact,
            doubtful=press.doubtful,
            precision=precision_of(press),
        )

    def progress(self, t: float, seen: float) -> log.Progress:
        return log.Progress(t=t, seen=seen, pressed=round(max(t - SETTLE_S, 0), 6))

    def resumption(self, t: float) -> log.Resume:
        return log.Resume(t=t, clock_offset=self.began)

    def stop(self, now: float) -> list[log.Stop]:
        """The log's last entry, the first time that a stored game is stopped."""
        running, self.stopped = self.has_begun and not self.stopped, True
        return [log.Stop(t=self.t(now))] if running else []

    def write(
        self, entries: Sequence[log.Entry], moves: Sequence[Move], rulings: Sequence[Ruling], result: Ruling | None
    ) -> None:
        opening = None if self.has_begun else Opening(self._start, clock.now(), self.began)
        self.has_begun = True
        self._writer.write(Batch(self.key, entries, moves, rulings, result, opening))
