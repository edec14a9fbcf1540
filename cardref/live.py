"""The live loop, which wires camera, buttons, referee and dashboard together. `run` and `demo` both use it."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, replace
from functools import partial
from math import inf
from queue import SimpleQueue
from typing import Any

from pydantic import ValidationError

from cardref import cues
from cardref.bulletin import Bulletin, Cued
from cardref.choices import Choices
from cardref.controls import CONTROLS, Wishes
from cardref.guide.steps import Guide
from cardref.in_hand.game import Helpers, InHand, Turn
from cardref.in_hand.seating import first_game, seated
from cardref.in_hand.stress import StressInHand
from cardref.in_hand.zoned import ZonedInHand
from cardref.keys import Keys
from cardref.notices import Notices
from cardref.panel import Touches
from cardref.preview import Preview
from cardref.recording.recorder import Recorder
from cardref.recovery import Recovered
from cardref.rig import Rig
from cardref.scorekeeper import Scorekeeper
from cardref.scribe import Scribe
from dashboard.access.knocking import Knocking
from dashboard.setup import BEGINNINGS, Act, Request
from dashboard.stress_view import StressView
from dashboard.table import Control, Notice, RigView, State, View
from hardware.errors import HardwareError
from hardware.frame import Frame
from referee.game import ImpossibleMoveError, Ruling
from referee.games import ZONED
from referee.log import TABLE, Seat
from referee.phrases import phrase
from referee.speed.rules import Rules
from vision.eyes import Eyes
from vision.markup import marked_up

_LAST_WAIT_S = 5.0


class LiveTable:
    """`rulings` runs the loop. The methods from `view` on are the dashboard's, and may be called from any thread."""

    def __init__(
        self,
        rig: Rig,
        scribe: Scribe,
        recorder: Recorder,
        eyes: Eyes,
        choices: Choices,
        recovered: Recovered,
        game: str | None = None,
    ) -> None:
        """It starts with `game`, or else with the one that was played last."""
        self._rig, self._scribe, self._eyes, self._choices = rig, scribe, eyes, choices
        self._requests: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self.knocking = Knocking(rig.clock)
        self._rulings: list[Cued] = []
        self._preview, self._keys, self._wishes, self._cues = Preview(), Keys(), Wishes(), cues.Cues()
        self._notices = Notices(rig.feed, rig.panel, recorder, recovered.notice)
        self._guide: Guide | None = None
        self._refusal: str | None = None
        self._halted = self._had_picture = False
        self._state: State = "playing"
        self._now = self._state_since = rig.clock()
        self._counted_down_at = -inf
        self._paused: tuple[float, float] = (-inf, -inf)  # From and until.
        self.score = Scorekeeper(scribe, recovered.match)
        self._helpers = Helpers(scribe, self.score, recorder, eyes, choices)
        start, series, interrupted = first_game(game, recovered, self._helpers)
        if interrupted:
            self._sit_down_to(seated(start, self._helpers, self._now, interrupted=interrupted))
            self._notices.note_resumption(self._now)
        else:
            self._begin(start, series, chosen=False)
        self._bulletin = Bulletin(scribe, self._look(Touches()))

    def rulings(self) -> Iterator[Ruling]:
        for frame in self._rig.feed.frames():
            yield from self.step(frame)
            if self._halted:
                return

    def step(self, frame: Frame | None) -> list[Ruling]:
        """One turn of the loop, which goes round whether or not the camera has a frame."""
        now = self._now = self._rig.clock()
        touches = self._rig.panel.touches(now)
        touches.presses.extend(self._keys.presses(now))
        self._mind_the_camera(frame)
        if self._guide:
            self._guide.see(frame, now)
        elif self._state != "abandoned":
            self._play(frame, touches)
        for _ in range(self._requests.qsize()):
            self._requests.get()()
        self._obey_the_buttons(touches)
        if frame and self._guide:
            self._preview.show(partial(marked_up, frame.pixels, self._guide.marks))
        elif frame:
            self._preview.show(self.game.picture(frame.pixels, marked=self._state in ("playing", "won")))
        self._bulletin.hold(self._rulings, self._look(touches))
        self._rulings, released = [], self._bulletin.release(self.game.minutes.key)
        for _, cue in released:
            self._cues.play(cue, now)
        self._signal(touches)
        return [ruling for ruling, _ in released]

    def halt(self) -> None:
        """End the loop after the frame in hand."""
        self._halted = True

    def stop(self) -> list[Ruling]:
        """End the game or set-up in hand for good, ruling on whatever was still waiting."""
        self._end()
        self._scribe.wait(_LAST_WAIT_S)
        rulings, self._rulings = [*self._bulletin.drain(), *(ruling for ruling, _ in self._rulings)], []
        return rulings

    # The game

    def _mind_the_camera(self, frame: Frame | None) -> None:
        if frame:
            self._had_picture = True
            self._notices.count_frame(self._now)
        elif self._had_picture and self._rig.feed.problem:
            self._had_picture = False
            self._preview.clear()
            if self._state == "playing":
                self._cues.play(cues.FAULT, self._now)

    def _play(self, frame: Frame | None, touches: Touches) -> None:
        # By stamp, since a press is heard of a moment after it is made.
        presses = [press for press in touches.presses if not self._paused[0] <= press.t < self._paused[1]]
        blind, bumps = self._paused[1] == inf or not self._had_picture, self.game.bumps
        turn = Turn(self._now, frame, replace(touches, presses=presses), self._state == "playing", blind)
        self._note(self.game.take(turn))
        if self.game.bumps > bumps:
            self._notices.note_bump(self._now)

    def _note(self, rulings: Sequence[Ruling]) -> None:
        """A correction can end a game, or open it again."""
        self._rulings += [(ruling, self.game.cue(ruling)) for ruling in rulings]
        if self._state in ("playing", "paused", "won") and self.game.finished != (self._state == "won"):
            self._enter("won" if self.game.finished else "playing")

    def _enter(self, state: State) -> None:
        paused = state in ("paused", "shutting down")
        if paused != (self._paused[1] == inf):
            self._paused = (self._now, inf) if paused else (self._paused[0], self._now)
        self._state, self._state_since, self._counted_down_at, self._refusal = state, self._now, -inf, None
        self._rig.feed.hold(paused or state == "abandoned")

    def _end(self) -> None:
        if self._guide:
            self._guide.close()
            self._guide = None
        self._note(self.game.stop(self._rig.clock()))

    def _begin(self, start: Any, series: str | None = None, *, chosen: bool = True) -> None:
        if self._rig.players:
            start = self._rig.players.deal(start, self._choices.settings, _Phone(self), chosen=chosen)
        self._sit_down_to(seated(start, self._helpers, self._now, series=series))

    def _sit_down_to(self, game: InHand) -> None:
        self.game = game
        self._rig.panel.use(self._choices.settings.buttons_for(game.start.game))
        self._notices.note_resumption(-inf)
        self._enter("playing")
        self._cues.play(cues.NEW_GAME, self._now, at_once=True)

    # What the players ask for

    def _new_game(self, start: Any = None) -> None:
        """Without `start`, the same players go on."""
        if self._state != "shutting down":
            self._end()
            self._begin(start or self.game.next_start(), None if start else self.game.minutes.series)

    def _choose_rules(self, rules: Rules) -> None:
        self._choices.decide(rules=rules)
        if self._state == "playing" and isinstance(self.game, StressInHand) and not self.game.minutes.has_begun:
            self._new_game()

    def _reply(self, seat: Seat, out_of_cards: bool) -> None:
        if isinstance(self.game, StressInHand):
            self.game.replies.append((seat, out_of_cards))

    def _correct(self, key: str, correction: Any, outcome: Future[bool]) -> None:
        if not outcome.set_running_or_notify_cancel():
            return
        try:
            if in_hand := key == self.game.minutes.key:
                self._note(self.game.correct(correction, self._now))
            outcome.set_result(in_hand)
        except (ImpossibleMoveError, ValidationError) as error:
            outcome.set_exception(error)

    @property
    def _controls(self) -> frozenset[Control]:
        controls = CONTROLS[self._state].difference(self.game.lacks)
        return controls if self._rig.power_off else controls - {"shut_down"}

    def _control(self, control: Control) -> None:
        match control if control in self._controls else None:
            case "pause" | "resume":
                self._enter("paused" if control == "pause" else "playing")
                self._cues.play(cues.CHIRP, self._now, at_once=True)
            case "countdown":
                self._counted_down_at = self._now
                self._cues.play(cues.COUNTDOWN, self._now, at_once=True)
            case "abandon":
                self._end()
                self._enter("abandoned")
            case "rematch":
                self._new_game()
            case "swap":
                self._new_game(self.game.start.model_copy(update={"players": self.game.start.players[::-1]}))
            case "shut_down":
                # The game is only paused, in case the system refuses. A turn later the pages have been told.
                self._requests.put(partial(self._power_off, "paused" if self._state == "playing" else self._state))
                self._enter("shutting down")
                self._cues.play(cues.GOODBYE, self._now, at_once=True)

    def _power_off(self, otherwise: State) -> None:
        try:
            if self._rig.power_off:
                self._rig.power_off()
        except HardwareError as error:
            self._enter(otherwise)
            self._refusal = str(error)
            self._cues.play(cues.FAULT, self._now, at_once=True)

    def _set_up(self, request: Request) -> None:
        if self._guide and request == Act(do="finish"):
            self._new_game()
        elif self._guide:
            self._guide.take(request, self._now)
        elif request in BEGINNINGS and self._state != "shutting down":
            self._end()
            self._enter("set-up")
            self._guide = Guide(self._rig, self._choices, self._eyes)
            self._guide.take(request, self._now)
            if self._rig.players:
                self._rig.players.lay_out()

    def _obey_the_buttons(self, touches: Touches) -> None:
        held_s = [seconds for button, seconds in touches.held.items() if button != TABLE]
        between_games = self._state not in ("playing", "paused") or not self.game.under_way
        if len(held_s) > 1 and between_games and self.knocking.both_held(min(held_s)):
            self._cues.play(cues.CHIRP, self._now, at_once=True)
        wish = self._wishes.of(touches, self._state, self._state_since, self._now)
        zoned = ZONED.get(self.game.start.game)
        if wish == "new game":
            self._new_game()
        elif wish and not (wish == "pause" and zoned and zoned.hears_the_table_button):
            self._control(wish)

    # What the players are shown

    def _signal(self, touches: Touches) -> None:
        signals, view = self._cues.signals(self._now), self._bulletin.view()
        if self._guide:
            signals = signals or self._guide.signals(self._now)
        elif signals is None:
            players, doubt = (view.players, view.doubt) if isinstance(view, StressView) else ((), None)
            signals = cues.at_rest(
                self._now,
                winner=next((each.seat for each in players if each.won), None),
                paused=self._state == "paused",
                asked=[each.seat for each in players if each.asked],
                fault=bool(touches.stuck or doubt) or not self._had_picture,
            )
        self._rig.panel.switch(signals)

    def _look(self, touches: Touches) -> View:
        key = self.game.minutes.key
        notices = list(self._notices.current(touches.stuck, self.game.buttons, self._state == "playing", self._now))
        for title, problem in (
            (phrase("Not being saved"), self._scribe.problem(key)),
            (phrase("Could not shut down"), self._refusal),
            (phrase("The set-up needs attention"), self._choices.problem),
        ):
            if problem:
                notices.append(Notice(title, problem, fault=True))
        beats = (self._now - self._counted_down_at) / cues.BEAT_S
        rig = RigView(
            state=self._state,
            controls=self._controls,
            notices=tuple(notices),
            simulated=self._rig.players is not None,
            never_set_up=not self._choices.any_made,
            keys=bool(self.game.buttons) and not self._rig.panel.has_buttons,
            countdown=int(beats) + 1 if beats < 3 else None,
            setup=self._guide.view() if self._guide else None,
            has_picture=not self._rig.feed.problem,
            rules=self._choices.settings.rules,
        )
        return self.game.view(rig, self._scribe.id_of(key), self._now)

    def view(self, unlike: View | None = None, timeout: float = 0) -> View:
        return self._bulletin.view(unlike, timeout)

    def picture(self) -> bytes | None:
        return self._preview.jpeg()

    def card_in_doubt(self) -> bytes | None:
        return guide.card_picture if (guide := self._guide) else None

    def new_game(self, start: Any) -> None:
        self._requests.put(partial(self._new_game, start))

    def reply(self, seat: Seat, out_of_cards: bool) -> None:
        self._requests.put(partial(self._reply, seat, out_of_cards))

    def correct(self, key: str, correction: Any, timeout_s: float) -> bool:
        if key != self.game.minutes.key:
            return False
        outcome = self.submit(key, correction)
        try:
            return outcome.result(timeout_s)
        finally:
            outcome.cancel()

    def submit(self, key: str, correction: Any) -> Future[bool]:
        """As `correct`, without waiting for the loop."""
        outcome: Future[bool] = Future()
        self._requests.put(partial(self._correct, key, correction, outcome))
        return outcome

    def control(self, control: Control) -> None:
        self._requests.put(partial(self._control, control))

    def choose_rules(self, rules: Rules) -> None:
        self._requests.put(partial(self._choose_rules, rules))

    def key(self, button: str, pressed_s: float, sent_s: float) -> None:
        self._requests.put(partial(self._keys.add, button, pressed_s, sent_s, self._rig.clock()))

    def set_up(self, request: Request) -> None:
        self._requests.put(partial(self._set_up, request))


@dataclass(frozen=True)
class _Phone:
    """The dashboard, for simulated players. They run on the loop's thread, and so cannot wait for it."""

    table: LiveTable

    def scene(self) -> Any:
        return game.scene if isinstance(game := self.table.game, ZonedInHand) else None

    def enter(self, **move: Any) -> None:
        self.table.submit(self.table.game.minutes.key, move)
