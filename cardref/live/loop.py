"""The live loop, which wires camera, buttons, referee and dashboard together. `run` and `demo` both use it."""

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from math import inf
from queue import SimpleQueue

from cardref.games.families import ADAPTERS
from cardref.live import cues
from cardref.live.adapter import Viewpoint
from cardref.live.controls import CONTROLS, Wishes
from cardref.live.first_game import FirstGame, first_game
from cardref.live.game import LiveGame
from cardref.live.notices import Notices
from cardref.live.panel import Touches
from cardref.live.preview import Preview
from cardref.live.publisher import Cued, Publisher
from cardref.live.rig import Rig
from cardref.live.scorekeeper import Scorekeeper
from cardref.setup.runtime_settings import RuntimeSettings
from cardref.setup.steps import SetupSteps
from cardref.storage.archive_writer import ArchiveWriter
from cardref.storage.recording.recorder import Recorder
from cardref.storage.recovery import Interrupted, Recovered
from cardref.storage.table_state import TableState
from dashboard.access.button_pairing import ButtonPairing
from dashboard.live.notice import Notice
from dashboard.live.view import Common, Control, RigView, State, View
from dashboard.setup.view import BEGINNINGS, Act, Request
from hardware.cameras.feed import STARTING
from hardware.cameras.frame import Frame
from hardware.errors import HardwareError
from referee.fields import Json
from referee.games import game_of
from referee.log import SEATS, TABLE
from referee.moves import VERSION, Start
from referee.phrases import phrase, worded
from referee.piles.rules import HouseRules
from referee.rulings import Ruling
from vision.eyes import Eyes
from vision.markup import marked_up

_LAST_WAIT_S = 5.0
_log = logging.getLogger(__name__)


class Loop:
    """Only the thread that runs it may call its methods. Others put what they want done among its `requests`.

    They may also use its `clock`, `publisher`, `preview`, `score` and `button_pairing`, which mind their own locking.
    """

    def __init__(
        self,
        rig: Rig,
        writer: ArchiveWriter,
        recorder: Recorder,
        eyes: Eyes,
        runtime: RuntimeSettings,
        recovered: Recovered,
        game: str | None = None,
    ) -> None:
        """It starts with `game`, or else with the one that was played last."""
        self.requests: SimpleQueue[Callable[[Loop], object]] = SimpleQueue()
        self.clock, self.preview, self.button_pairing = rig.clock, Preview(), ButtonPairing(rig.clock)
        self.score = Scorekeeper(writer, recovered.match)
        self._rig, self._writer, self._recorder, self._eyes, self._runtime = rig, writer, recorder, eyes, runtime
        self._rulings: list[Cued] = []
        self.posted, self._wishes, self._cues = rig.panel.posted, Wishes(), cues.Cues()
        self._notices = Notices(rig.feed, rig.panel, recorder, recovered.notice)
        self._steps: SetupSteps | None = None
        self._refusal: str | None = None
        self._halted = self._had_picture = self._ever_had_picture = False
        self._camera = self._has_a_camera()
        self._state: State = "playing"
        self._now = self._state_since = rig.clock()
        self._counted_down_at = -inf
        self._paused: tuple[float, float] = (-inf, -inf)  # From and until.
        self._changes, self._remembered, self.club_revision = 0, (-1, -1), 0
        self._start_with(first_game(game, recovered))
        self.publisher = Publisher(writer, self._look(Touches()))

    def rulings(self) -> Iterator[Ruling]:
        for frame in self._rig.feed.frames():
            yield from self.step(frame)
            if self._halted:
                return

    def step(self, frame: Frame | None) -> list[Ruling]:
        """One turn of the loop, which goes round whether or not the camera has a frame."""
        now = self._now = self._rig.clock()
        touches = self._rig.panel.touches(now)
        self._mind_the_camera(frame)
        if self._steps:
            self._steps.see(frame, now)
        elif self._state != "abandoned":
            self._play(frame, touches)
        if self._rig.listener:
            self._note(self._rig.listener.step(self.game, self._runtime.settings.recording, now))
        for _ in range(self.requests.qsize()):
            self.requests.get()(self)
        self._obey_the_buttons(touches)
        self._move_on_unasked()
        self._remember()
        if frame and self._steps:
            self.preview.show(partial(marked_up, frame.picture, self._steps.marks))
        elif frame and not (self.game.resting and self._state in ("playing", "won")):
            self.preview.show(self.game.adapter.picture(frame.picture, marked=self._state in ("playing", "won")))
        self.preview.card = self._steps.card_picture if self._steps else None
        self.publisher.hold(self._rulings, self._look(touches))
        self._rulings, released = [], self.publisher.release(self.game.key)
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
        self._remember()
        self._writer.wait(_LAST_WAIT_S)
        rulings, self._rulings = [*self.publisher.drain(), *(ruling for ruling, _ in self._rulings)], []
        return rulings

    # The game

    def _start_with(self, first: FirstGame) -> None:
        if first.interrupted:
            self._sit_down_to(first.start, interrupted=first.interrupted)
        else:
            self._begin(first.start, chosen=False, keep_score=first.keep_score)
        if first.paused:
            self._change_to("paused")
        if first.interrupted or first.cut_short:
            self._notices.note_restart(self._now, resumed=not first.cut_short)

    def _remember(self) -> None:
        if self._remembered != (now := (self._changes, self.score.revision)):
            self._remembered, game = now, self.game.game
            start = game.with_names(self.score.now_called(game.names))
            self._runtime.remember(
                TableState(start=start, key=self.game.key, match=self.score.match.key, state=self._state)
            )

    def _move_on_unasked(self) -> None:
        """A deleted game leaves the screens, and bots play on for whoever comes to look."""
        if self._state in ("won", "abandoned") and self.score.current_is_deleted:
            self._end()
            self._begin(self.game.game.start)
        elif self._state == "won" and self._now - self._state_since > self._rig.deals_again_s:
            self.new_game()

    def _mind_the_camera(self, frame: Frame | None) -> None:
        if frame:
            self._had_picture = self._ever_had_picture = True
            pace = self._notices.pace
            pace.count_frame(self._now, self._rig.feed.dropped)
            self.preview.apart_s, self.game.film_apart_s = pace.pictures_apart_s, pace.video_frames_apart_s
        elif self._had_picture and self._rig.feed.problem:
            self._had_picture = False
            self.preview.clear()
            if self._state == "playing":
                self._cues.play(cues.FAULT, self._now)
        if self._camera != (camera := self._has_a_camera()):
            self._camera = camera
            self._sit_down_afresh()

    def _has_a_camera(self) -> bool | None:
        """None while one is being looked for. One that was chosen, or has been seen through, is only lost."""
        source, problem = self._runtime.settings.camera.source, self._rig.feed.problem
        if source != "auto" or self._ever_had_picture or not problem:
            return source != "none"
        return None if problem == STARTING else False

    def _sit_down_afresh(self) -> None:
        """A game that has not begun follows the table's rules and its camera."""
        start = self.game.game.start
        if self._state == "playing" and not self.game.log.has_begun and self._at_this_table(start) != start:
            self.new_game()

    def _at_this_table(self, start: Start) -> Start:
        settings = self._runtime.settings
        return ADAPTERS[game_of(start).family].under(settings.rules, start, self._camera, settings.camera.lag_s)

    def _play(self, frame: Frame | None, touches: Touches) -> None:
        # By stamp, since a press is heard of a moment after it is made.
        presses = [press for press in touches.presses if not self._paused[0] <= press.t < self._paused[1]]
        game, now, blind = self.game, self._now, self._paused[1] == inf or not self._had_picture
        blind |= game.adapter.buttons_alone
        bumps, playing = game.adapter.bumps, self._state == "playing"
        slaps, answers = game.adapter.sort(replace(touches, presses=presses), now, playing=playing)
        for answer in answers:
            self._note(game.enter(answer, now))
        self._note(game.step(frame, slaps, now, blind=blind))
        if self._rig.players:
            self._note(self._rig.players.use_their_phone(game))
        if game.adapter.bumps > bumps:
            self._notices.note_bump(now)

    def _note(self, rulings: Sequence[Ruling]) -> None:
        """A correction can end a game, or open it again."""
        self._rulings += [(ruling, self.game.adapter.cue(ruling)) for ruling in rulings]
        finished = self.game.result is not None
        if self._state in ("playing", "paused", "won") and finished != (self._state == "won"):
            self._change_to("won" if finished else "playing")

    def _change_to(self, state: State) -> None:
        _log.info("The table is %s", state)
        paused = state in ("paused", "shutting down")
        if paused != (self._paused[1] == inf):
            self._paused = (self._now, inf) if paused else (self._paused[0], self._now)
        self._state, self._state_since, self._counted_down_at, self._refusal = state, self._now, -inf, None
        self._changes += 1
        if state not in ("playing", "paused"):
            self._notices.forget_the_restart()
        self._rig.feed.hold(paused or state == "abandoned")

    def _end(self) -> None:
        if self._steps:
            self._steps.close()
            self._steps = None
        self._note(self.game.stop(self._rig.clock()))

    def _begin(self, start: Start, *, chosen: bool = True, keep_score: bool | None = None) -> None:
        game, settings = game_of(start.model_copy(update={"version": VERSION})), self._runtime.settings
        start = self._at_this_table(game.with_names(self.score.now_called(game.names)))
        if self._rig.players:
            start = self._rig.players.deal(start, settings, chosen=chosen)
        self._sit_down_to(start, keep_score=keep_score)

    def _sit_down_to(
        self, start: Start, *, keep_score: bool | None = None, interrupted: Interrupted | None = None
    ) -> None:
        runtime = self._runtime
        viewpoint = Viewpoint(self._eyes, runtime.settings.camera.north, runtime.layout_in, runtime.keep_zones)
        self.game = LiveGame(start, self.score, viewpoint, self._now, self._recorder, interrupted)
        self.score.sit_down(self.game.key, self.game.game, keep_score)
        _log.info("%s %s of %s", "Resumed" if interrupted else "Began", self.game.key, start.game)
        self._rig.panel.use(runtime.settings.buttons_for(start.game), runtime.setup.sources)
        self._notices.forget_the_restart()
        self._change_to("playing")
        self._cues.play(cues.NEW_GAME, self._now, at_once=True)

    # What the players ask for

    def new_game(self, start: Start | None = None, keep_score: bool | None = None) -> None:
        """Without `start`, the same players go on. With one, a score sheet goes on only if they ask to keep it."""
        if self._state != "shutting down":
            self._end()
            if start and not game_of(start).best_of:
                keep_score = bool(keep_score)
            self._begin(
                start or self.game.game.next_start(finished=self.game.result is not None), keep_score=keep_score
            )

    def choose_rules(self, rules: HouseRules) -> None:
        self._runtime.decide(rules=rules)
        self._sit_down_afresh()

    def listen(self, on: bool) -> None:
        self._runtime.decide(sound=on)

    def enter(self, key: str, move: Json) -> bool:
        """False if that game is not the current one. Raises as `LiveGame.enter` does."""
        if current := key == self.game.key:
            self._note(self.game.enter(move, self._now))
        return current

    @property
    def _controls(self) -> frozenset[Control]:
        controls = CONTROLS[self._state].difference(self.game.adapter.lacks)
        return controls if self._rig.power_off else controls - {"shut_down"}

    def control(self, control: Control) -> None:
        match control if control in self._controls else None:
            case "pause" | "resume":
                self._change_to("paused" if control == "pause" else "playing")
                self._cues.play(cues.CHIRP, self._now, at_once=True)
            case "countdown":
                self._counted_down_at, self._changes = self._now, self._changes + 1
                self._cues.play(cues.COUNTDOWN, self._now, at_once=True)
            case "abandon":
                self._end()
                self._change_to("abandoned")
            case "rematch":
                self.new_game()
            case "swap":
                self.new_game(self.game.game.with_names(self.game.game.names[::-1]))
            case "shut_down":
                # The game is only paused, in case the system refuses. A turn later the pages have been told.
                otherwise: State = "paused" if self._state == "playing" else self._state
                self.requests.put(partial(Loop._power_off, otherwise=otherwise))
                self._change_to("shutting down")
                self._cues.play(cues.GOODBYE, self._now, at_once=True)

    def _power_off(self, otherwise: State) -> None:
        try:
            if self._rig.power_off:
                self._rig.power_off()
        except HardwareError as error:
            self._change_to(otherwise)
            self._refusal = worded(error)
            self._cues.play(cues.FAULT, self._now, at_once=True)

    def set_up(self, request: Request) -> None:
        if self._steps and request == Act(do="finish"):
            self.new_game()
        elif self._steps:
            self._steps.take(request, self._now)
        elif request in BEGINNINGS and self._state != "shutting down":
            self._end()
            self._change_to("set-up")
            self._steps = SetupSteps(self._rig, self._runtime, self._eyes)
            self._steps.take(request, self._now)
            if self._rig.players:
                self._rig.players.lay_out()

    def _obey_the_buttons(self, touches: Touches) -> None:
        held_s = [seconds for button, seconds in touches.held.items() if button != TABLE]
        between_games = self._state not in ("playing", "paused") or not self.game.adapter.under_way
        if len(held_s) > 1 and between_games and self.button_pairing.both_held(min(held_s)):
            self._cues.play(cues.CHIRP, self._now, at_once=True)
        wish = self._wishes.of(touches, self._state, self._state_since, self._now)
        if wish == "new game":
            self.new_game()
        elif wish and not (wish == "pause" and self.game.game.hears_the_table_button):
            self.control(wish)

    # What the players are shown

    def _signal(self, touches: Touches) -> None:
        signals, view = self._cues.signals(self._now), self.publisher.view()
        if self._steps:
            signals = signals or self._steps.signals(self._now)
        elif signals is None:
            winner = self.game.game.seat_of(view.result) if view.result else None
            signals = cues.at_rest(
                self._now,
                winner=None if winner is None else SEATS[winner % 2],
                paused=self._state == "paused",
                asked=view.asked,
                fault=bool(touches.stuck or view.doubt) or not (self._had_picture or view.rig.no_camera),
            )
        self._rig.panel.switch(signals)

    def _look(self, touches: Touches) -> View:
        game, match = self.game, self.score.match
        buttons = {name: button.label for name, button in game.game.buttons.items()}
        no_camera = game.adapter.buttons_alone or self._runtime.settings.camera.source == "none"
        playing = self._state == "playing"
        notices = list(self._notices.current(touches.stuck, buttons, playing, self._now, no_camera=no_camera))
        for title, problem in (
            (phrase("Not being saved"), self._writer.problem(game.key)),
            (phrase("Could not shut down"), self._refusal),
            (phrase("The set-up needs attention"), self._runtime.problem),
        ):
            if problem:
                notices.append(Notice(title, problem, fault=True))
        notices += self._rig.listener.notices if self._rig.listener else ()
        beats = (self._now - self._counted_down_at) / cues.BEAT_S
        rig = RigView(
            state=self._state,
            controls=self._controls,
            notices=tuple(notices),
            simulated=self._rig.players is not None,
            never_set_up=not self._runtime.any_made,
            keys=bool(buttons) and not self._rig.panel.has_buttons,
            sources=dict(self._rig.panel.sources),
            no_camera=no_camera,
            countdown=int(beats) + 1 if beats < 3 else None,
            setup=self._steps.view() if self._steps else None,
            has_picture=not self._rig.feed.problem,
            blocked=game.adapter.blocked(game.log.t(self._now)),
            listening=self._rig.listener.state if self._rig.listener else None,
            rules=self._runtime.settings.rules,
            changes=self._changes + len(game.history.moves),
            archive_revision=self.score.revision,
            club_revision=self.club_revision,
            score_to_keep=self.score.to_keep,
        )
        common = Common.of(rig, game.key, self._writer.id_of(game.key), game.game, game.follower, match)
        self._notices.log(common.rig.notices)
        return game.adapter.view(common)
