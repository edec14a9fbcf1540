"""One game as it is played: everything that is seen, pressed or entered goes to the follower and the archive."""

from collections.abc import Sequence
from math import inf

from cardref.games.families import ADAPTERS
from cardref.live.adapter import Viewpoint
from cardref.live.game_log import GameLog, Writer
from cardref.storage.recording.recorder import Recorder
from cardref.storage.recording.recording import Recording
from cardref.storage.recovery import Interrupted
from hardware.buttons.presses import Press
from hardware.cameras.frame import Frame
from referee.fields import Json
from referee.games import game_of
from referee.log import TABLE, Entered, Entry, Heard, Progress
from referee.moves import Start
from referee.rulings import Ruling
from vision.tracking.stillness import Stillness


class LiveGame:
    """`began` is the clock's reading at the game's t = 0. Each method gives the rulings that it brought.

    It is `resting` if the last frame was passed over, since nothing had moved.
    """

    def __init__(
        self,
        start: Start,
        writer: Writer,
        viewpoint: Viewpoint,
        began: float,
        recorder: Recorder | None = None,
        interrupted: Interrupted | None = None,
    ) -> None:
        self.game = game = game_of(start)
        self.log, self.follower = (
            GameLog(start, writer, began),
            interrupted.follower if interrupted else game.follower(),
        )
        self.history, self.adapter = (
            self.follower.history,
            ADAPTERS[game.family](game, self.follower, self.log, viewpoint),
        )
        self._buttons = {*game.buttons, *[TABLE] * game.hears_the_table_button}
        self._recording: Recording | None = None
        self.film_apart_s = 0.0  # Between the video's frames, on a machine that is short of time.
        self._stillness, self.resting = Stillness(), False
        self._was_blind, self._blind_until, self._logged_to = False, 0.0, 0.0
        if interrupted:
            self._watch_afresh(self.log.take_up(interrupted, began), began, interrupted.log)
        self._recorder = recorder
        if recorder:
            recorder.consent.sit_down(self.key, game.names)
        self._recording = Recording(recorder, self.key, self.adapter.framing) if recorder else None

    @property
    def key(self) -> str:
        return self.log.key

    @property
    def may_be_recorded(self) -> bool:
        return not self._recorder or self._recorder.consent.allows(self.key)

    @property
    def result(self) -> Ruling | None:
        return self.history.judge.result

    def step(self, frame: Frame | None, presses: Sequence[Press], now: float, *, blind: bool = False) -> list[Ruling]:
        """Take in a frame, if one has come, and the presses that had settled by `now`.

        While `blind`, no frame is looked at and every zone counts as hidden.
        """
        log, t = self.log, self.log.t(now)
        if presses or blind:
            self._stillness.stir(t)
        seen = self._go_blind(t) if blind else self._see(frame) if frame else []
        pressed = [log.press(each) for each in presses if each.button in self._buttons and each.t >= log.began]
        if not log.has_begun:
            begins = bool(pressed) and self.adapter.begins_with_a_press
            if not (seen := self.adapter.opening(seen, begins=begins)) and not begins:
                return []
        if (seen_to := self.adapter.seen_to(t)) is None or self.follower.closed:
            return []
        sees_again = bool(frame) and not blind
        resumed = [log.resumption(t)] * (self._was_blind and sees_again)
        self._was_blind = blind or (self._was_blind and not sees_again)
        return self._record([*resumed, *pressed, *seen], log.progress(t, seen_to))

    def enter(self, move: Json, now: float) -> list[Ruling]:
        """Raises ImpossibleMoveError or ValidationError, and then changes nothing. If it undoes a win, play goes on."""
        self._stillness.stir(self.log.t(now))
        had_begun, was_closed, left_at = self.log.has_begun, self.follower.closed, self._logged_to
        fields = {key: value for key, value in move.items() if key != "t"}
        rulings = self._record([Entered(t=self.log.t(now), move=fields)])
        if not had_begun:
            self._record(self.adapter.opening((), begins=True))
        if was_closed and not self.follower.closed and not self.log.stopped:
            self._watch_afresh(left_at, now)
        return rulings

    def hear(self, heard: Sequence[Heard], now: float) -> list[Ruling]:
        stamped = [each.model_copy(update={"t": self.log.t(now)}) for each in heard]
        return [] if self.log.stopped else self._record(stamped)

    def stop(self, now: float) -> list[Ruling]:
        if not self.log.stopped:
            self.adapter.stop()
        self._cut()
        return self._record(self.log.stop(now))

    def _see(self, frame: Frame) -> Sequence[Entry]:
        t = max(self.log.t(frame.t), self._blind_until)
        self.resting = not self._stillness.worth_a_look(frame.picture, t)
        seen = () if self.resting else self.adapter.see(frame.picture, t)
        if self._recording:
            self._recording.see(Frame(frame.picture, t), inf if self.resting else self.film_apart_s)
        return seen

    def _go_blind(self, t: float) -> Sequence[Entry]:
        self._blind_until = t
        self._cut()
        return self.adapter.blind(t)

    def _cut(self) -> None:
        if self._recording:
            self._recording.cut()

    def _watch_afresh(self, left_at: float, now: float, log: Sequence[Entry] = ()) -> None:
        self._blind_until = self.log.t(now)
        self._record([*self.adapter.forget(left_at, log), self.log.resumption(self._blind_until)])

    def _record(self, entries: Sequence[Entry], mark: Progress | None = None) -> list[Ruling]:
        history, moves_before, rulings_before = self.history, len(self.history.moves), len(self.history.rulings)
        for entry in entries:
            self.follower.add(entry)
        if mark and self.follower.wants_a_mark(mark.t):
            self.follower.add(mark)
            entries, self._logged_to = [*entries, mark], mark.t
        if not entries:
            return []
        moves, rulings = history.moves[moves_before:], history.rulings[rulings_before:]
        if moves:
            self.adapter.note_moves()
        self.log.write(entries, moves, rulings, self.result)
        if self._recording:
            self._recording.note(entries, won=self.result is not None)
        return rulings
