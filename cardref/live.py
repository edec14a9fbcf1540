"""The live loop, which wires camera, buttons, referee and dashboard together. `run` and `demo` both use it."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future
from functools import partial
from math import inf
from queue import SimpleQueue

from cardref import cues
from cardref.bulletin import Bulletin
from cardref.choices import Choices, stored_zones
from cardref.controls import CONTROLS, Wishes
from cardref.gestures import Answers
from cardref.guide.steps import Guide
from cardref.keys import Keys
from cardref.live_game import LiveGame
from cardref.notices import Notices
from cardref.panel import TABLE, Touches
from cardref.preview import Preview
from cardref.recording.recorder import Recorder
from cardref.recovery import Recovered
from cardref.rig import Rig
from cardref.scorekeeper import Scorekeeper
from cardref.scribe import Scribe
from dashboard.access.knocking import Knocking
from dashboard.setup import Act, Request
from dashboard.table import Control, Notice, RigView, State, View, view_of
from hardware.errors import HardwareError
from hardware.frame import Frame
from referee.game import ImpossibleMoveError
from referee.log import SEATS, Seat
from referee.phrases import phrase
from referee.stress.corrections import Correction
from referee.stress.moves import Start
from referee.stress.rules import Rules
from referee.stress.rulings import Ruling
from vision.eyes import Eyes
from vision.geometry import Pixels

_LAST_WAIT_S = 5.0


class LiveTable:
    """`rulings` runs the loop. The methods from `view` on are the dashboard's, and may be called from any thread."""

    def __init__(
        self, rig: Rig, scribe: Scribe, recorder: Recorder, eyes: Eyes, choices: Choices, recovered: Recovered
    ) -> None:
        self._rig, self._scribe, self._recorder, self._eyes, self._choices = rig, scribe, recorder, eyes, choices
        self._requests: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self.knocking = Knocking(rig.clock)
        self._replies: list[tuple[Seat, bool]] = []
        self._rulings: list[Ruling] = []
        self._winner: str | None = None
        self._preview, self._keys, self._wishes, self._cues = Preview(), Keys(), Wishes(), cues.Cues()
        self._notices = Notices(rig.feed, rig.panel, recorder, recovered.notice)
        self._guide: Guide | None = None
        self._pixels: Pixels | None = None
        self._refusal: str | None = None
        self._halted = self._had_picture = False
        self._state: State = "playing"
        self._now = self._state_since = rig.clock()
        self._counted_down_at, self._bumps = -inf, 0
        self._paused: tuple[float, float] = (-inf, -inf)  # From and until.
        self.score = Scorekeeper(scribe, recovered.match)
        if interrupted := recovered.interrupted:
            north = choices.settings.camera.north
            self._sit_down_to(LiveGame.resumed(interrupted, self.score, eyes, north, self._now, recorder))
            self._notices.note_resumption(self._now)
        else:
            self._begin(self.score.first_players(choices.settings.rules.best_of))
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
        if frame:
            watcher = self.game.watcher if self._state in ("playing", "won") else None
            self._preview.show(frame.pixels, self._guide.marks if self._guide else watcher.marks if watcher else [])
        for _ in range(self._requests.qsize()):
            self._requests.get()()
        self._obey_the_buttons(touches)
        self._bulletin.hold(self._rulings, self._look(touches))
        self._rulings, rulings = [], []
        for ruling, players in self._bulletin.release(self.game.key):
            self._cues.play(cues.cue_for(ruling, players), now)
            rulings.append(ruling)
        self._signal(touches)
        return rulings

    def halt(self) -> None:
        """End the loop after the frame in hand."""
        self._halted = True

    def stop(self) -> list[Ruling]:
        """End the game or set-up in hand for good, ruling on whatever was still waiting."""
        self._end()
        self._scribe.wait(_LAST_WAIT_S)
        rulings, self._rulings = [*self._bulletin.drain(), *self._rulings], []
        return rulings

    # The game

    def _mind_the_camera(self, frame: Frame | None) -> None:
        if frame:
            self._pixels, self._had_picture = frame.pixels, True
            self._notices.count_frame(self._now)
        elif self._had_picture and self._rig.feed.problem:
            self._had_picture = False
            self._preview.clear()
            if self._state == "playing":
                self._cues.play(cues.FAULT, self._now)

    def _play(self, frame: Frame | None, touches: Touches) -> None:
        game, judge = self.game, self.game.follower.judge
        if frame and not game.watcher and not game.layout:
            game.layout = self._choices.layout_in(frame.pixels)
        # By stamp, since a press is heard of a moment after it is made.
        presses = [p for p in touches.presses if p.button != TABLE and not self._paused[0] <= p.t < self._paused[1]]
        asked = game.follower.asked if self._state == "playing" else ()
        match = judge.race is not None or (judge.tops.matching and not judge.takers)
        slaps, replies = self._answers.sort(presses, touches.held, asked, match, self._now)
        replies, self._replies = [*self._replies, *replies], []
        blind = self._paused[1] == inf or not self._had_picture
        self._note(game.step(frame, slaps, replies, self._now, blind=blind))
        if game.watcher and game.watcher.bumps > self._bumps:
            self._bumps = game.watcher.bumps
            self._notices.note_bump(self._now)

    def _note(self, rulings: list[Ruling]) -> None:
        """A correction can change the winner, or take the win away."""
        self._rulings += rulings
        if (winner := self.game.follower.judge.winner) != self._winner:
            self._winner = winner
            if self._state in ("playing", "paused", "won"):
                self._enter("won" if winner else "playing")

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
        if self._bumps and self.game.layout and self.game.watcher and self._pixels is not None:
            self._choices.decide(zones=stored_zones(self.game.watcher.layout, self._pixels))
        self._bumps = 0

    def _begin(self, players: tuple[str, str]) -> None:
        settings = self._choices.settings
        if self._rig.players:
            self._rig.players.deal(settings.rules)
        start = Start(players=self.score.now_called(players), rules=settings.rules, watched=True)
        self._sit_down_to(LiveGame(start, self.score, self._eyes, settings.camera.north, self._now, self._recorder))

    def _sit_down_to(self, game: LiveGame) -> None:
        self.game = game
        self.score.sit_down(game.key, game.start)
        self._answers, self._replies, self._winner = Answers(), [], None
        self._notices.note_resumption(-inf)
        self._enter("playing")
        self._cues.play(cues.NEW_GAME, self._now, at_once=True)

    # What the players ask for

    def _new_game(self, players: tuple[str, str] | None = None) -> None:
        if self._state != "shutting down":
            self._end()
            self._begin(players or self.game.start.players)

    def _choose_rules(self, rules: Rules) -> None:
        self._choices.decide(rules=rules)
        if self._state == "playing" and not self.game.has_begun:
            self._new_game()

    def _correct(self, key: str, correction: Correction, outcome: Future[bool]) -> None:
        if not outcome.set_running_or_notify_cancel():
            return
        try:
            if key == self.game.key:
                self._note(self.game.correct(correction, self._now))
            outcome.set_result(key == self.game.key)
        except ImpossibleMoveError as error:
            outcome.set_exception(error)

    @property
    def _controls(self) -> frozenset[Control]:
        return CONTROLS[self._state] if self._rig.power_off else CONTROLS[self._state] - {"shut_down"}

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
                north, south = self.game.start.players
                self._new_game((south, north))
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
        elif request == Act(do="begin") and self._state != "shutting down":
            self._end()
            self._enter("set-up")
            self._guide = Guide(self._rig, self._choices, self._eyes)
            if self._rig.players:
                self._rig.players.lay_out()

    def _obey_the_buttons(self, touches: Touches) -> None:
        both_held_s = min(touches.held.get(seat, 0) for seat in SEATS)
        if both_held_s and self._between_games and self.knocking.both_held(both_held_s):
            self._cues.play(cues.CHIRP, self._now, at_once=True)
        if (wish := self._wishes.of(touches, self._state, self._state_since, self._now)) == "new game":
            self._new_game()
        elif wish:
            self._control(wish)

    @property
    def _between_games(self) -> bool:
        return self._state not in ("playing", "paused") or not self.game.follower.moves

    # What the players are shown

    def _signal(self, touches: Touches) -> None:
        signals, follower, view = self._cues.signals(self._now), self.game.follower, self._bulletin.view()
        if self._guide:
            signals = signals or self._guide.signals(self._now)
        elif signals is None:
            signals = cues.at_rest(
                self._now,
                winner=next((each.seat for each in view.players if each.name == view.winner), None),
                paused=self._state == "paused",
                asked=follower.asked if self._state == "playing" else (),
                fault=bool(touches.stuck) or not self._had_picture,
            )
        self._rig.panel.switch(signals)

    def _look(self, touches: Touches) -> View:
        notices = list(self._notices.current(touches.stuck, self._state == "playing", self._now))
        for title, problem in (
            (phrase("Not being saved"), self._scribe.problem(self.game.key)),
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
            keys=not self._rig.panel.has_buttons,
            countdown=int(beats) + 1 if beats < 3 else None,
            setup=self._guide.view() if self._guide else None,
            has_picture=not self._rig.feed.problem,
            blocked=self.game.blocked(self._now),
            rules=self._choices.settings.rules,
        )
        return view_of(self.game.follower, self.score.match, rig, self.game.key, self._scribe.id_of(self.game.key))

    def view(self, unlike: View | None = None, timeout: float = 0) -> View:
        return self._bulletin.view(unlike, timeout)

    def picture(self) -> bytes | None:
        return self._preview.jpeg()

    def card_in_doubt(self) -> bytes | None:
        return guide.card_picture if (guide := self._guide) else None

    def new_game(self, players: tuple[str, str]) -> None:
        self._requests.put(partial(self._new_game, players))

    def reply(self, seat: Seat, out_of_cards: bool) -> None:
        self._requests.put(lambda: self._replies.append((seat, out_of_cards)))

    def correct(self, key: str, correction: Correction, timeout_s: float) -> bool:
        """False if that game is not the one in hand. Raises ImpossibleMoveError or TimeoutError."""
        if key != self.game.key:
            return False
        outcome: Future[bool] = Future()
        self._requests.put(partial(self._correct, key, correction, outcome))
        try:
            return outcome.result(timeout_s)
        finally:
            outcome.cancel()

    def control(self, control: Control) -> None:
        self._requests.put(partial(self._control, control))

    def choose_rules(self, rules: Rules) -> None:
        self._requests.put(partial(self._choose_rules, rules))

    def key(self, seat: Seat, pressed_s: float, sent_s: float) -> None:
        self._requests.put(partial(self._keys.add, seat, pressed_s, sent_s, self._rig.clock()))

    def set_up(self, request: Request) -> None:
        self._requests.put(partial(self._set_up, request))
