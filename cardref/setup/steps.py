"""The steps of the set-up page. Each decision is kept as it is made, so leaving early loses nothing."""

from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from math import inf

from cardref.live.cues import OFF, Signals
from cardref.live.rig import Rig
from cardref.setup.buttons import ButtonFinder
from cardref.setup.deck import DeckLesson
from cardref.setup.pins import LightTest
from cardref.setup.runtime_settings import RuntimeSettings
from cardref.setup.zones import Survey, survey, with_zone_at
from dashboard.setup import view as page
from dashboard.setup.view import SetupView, Step, ZoneView
from hardware.cameras.frame import Frame
from referee.games import OWN_BUTTONS
from referee.log import TABLE
from vision.errors import VisionError
from vision.eyes import Eyes
from vision.markup import Mark
from vision.teaching.store import DeckStore

_LOOK_EVERY_S = 1.0


class SetupSteps:
    """Driven by the live loop. Reading and learning are done by a worker, so that the picture stays live."""

    def __init__(self, rig: Rig, runtime: RuntimeSettings, eyes: Eyes) -> None:
        self._rig, self._runtime, self._eyes = rig, runtime, eyes
        self._worker = ThreadPoolExecutor(1, "set-up")
        self._own_eyes = Eyes(letters=runtime.settings.cards.letters)  # The game's may be in use before a job ends.
        self._step: Step = "picture" if rig.players else "camera"
        self._game: str | None = None
        self._survey: Survey | None = None
        self._looking: Future[Survey] | None = None
        self._look_at = -inf
        self._buttons: ButtonFinder | None = None
        self._lights: LightTest | None = None
        self._lesson: DeckLesson | None = None
        self._decks: tuple[str, ...] = ()
        self._problem: str | None = None

    @property
    def marks(self) -> list[Mark]:
        return list(map(Mark, self._survey.readings)) if self._survey and self._step == "picture" else []

    @property
    def card_picture(self) -> bytes | None:
        return lesson.picture if (lesson := self._lesson) else None

    def signals(self, now: float) -> Signals:
        return self._lights.signals(now) if self._lights else OFF

    def see(self, frame: Frame | None, now: float) -> None:
        if self._step == "picture":
            self._look(frame, now)
        elif self._buttons:
            self._buttons.listen(now)
            if not self._buttons.awaited and not self._buttons.game:
                self._go("lights")
        elif lesson := self._lesson:
            lesson.see(frame)
            if lesson.learnt is not None:
                self._eyes.reader.taught, self._runtime.deck = lesson.learnt, lesson.view.name
                self._runtime.decide(deck=lesson.view.name)
                self._go("deck")

    def _look(self, frame: Frame | None, now: float) -> None:
        if self._looking and self._looking.done():
            self._survey, self._looking, self._look_at = self._looking.result(), None, now + _LOOK_EVERY_S
        if self._rig.feed.problem:
            self._survey = None
        elif frame and not self._looking and now >= self._look_at:
            self._own_eyes.reader.taught = self._eyes.reader.taught
            north = self._runtime.settings.camera.north
            self._looking = self._worker.submit(survey, self._own_eyes, frame.pixels, north)

    def take(self, request: page.Request, now: float) -> None:
        """A request that no longer fits, as from a second phone that is a step behind, is passed over."""
        runtime, zones = self._runtime, self._runtime.setup.zones
        self._problem = None
        match request:
            case page.Go(step=step, game=game) if game is None or game in OWN_BUTTONS:
                self._go(step, game)
            case page.Act(do="begin_at_the_deck"):
                self._go("deck")
            case page.Act(do="refocus"):
                self._rig.feed.restart()
            case page.Act(do="keep_zones") if self._survey and self._survey.zones:
                runtime.decide(zones=self._survey.zones, north=self._survey.north)
                self._go("zones")
            case page.Act(do="no_zones"):
                runtime.decide(zones=None, north=runtime.settings.camera.north)
                self._go("buttons")
            case page.MoveZone(zone=index, x=x, y=y) if zones and index < len(zones.spots):
                runtime.decide(zones=with_zone_at(zones, index, x, y))
            case page.Act(do="simulate_press") if self._rig.players and self._buttons:
                if (button := self._buttons.awaited) and button != TABLE:
                    self._rig.players.press(button)
            case page.Act(do="test_lights") if self._step == "lights":
                self._lights = LightTest(self._rig.panel, runtime, now)
            case page.SayLit(lit=lit) if self._lights:
                self._lights.answer(lit)
                self._go("deck")
            case page.Deck(do="use_deck", name=""):
                self._eyes.reader.taught = runtime.deck = None
                runtime.decide(deck="")
            case page.Deck(do=do, name=name) if self._step == "deck" and not self._lesson:
                self._open_deck(name, learn=do == "use_deck")
            case page.NameCard(number=number, card=card) if self._lesson:
                self._lesson.name(number, card)
            case page.Act(do="learn") if self._lesson:
                self._lesson.learn()

    def _open_deck(self, name: str, *, learn: bool) -> None:
        self._own_eyes.reader.taught = None
        try:
            self._lesson = DeckLesson(DeckStore(self._runtime.data, name), self._own_eyes, self._worker)
        except VisionError as error:
            self._problem = str(error)
            return
        if learn:
            self._lesson.learn()

    def _go(self, step: Step, game: str | None = None) -> None:
        self._leave_step()
        self._step, self._game = step, game if step == "buttons" else None
        if step == "buttons":
            self._buttons = ButtonFinder(self._rig.panel, self._runtime, game, only_pins=self._rig.players is not None)
        elif step == "deck":
            with suppress(OSError):
                self._decks = tuple(sorted(path.parent.name for path in self._runtime.data.glob("decks/*/deck.json")))

    def _leave_step(self) -> None:
        if self._buttons or self._lights:
            self._rig.panel.wire(self._runtime.wiring, sources=self._runtime.setup.sources)
        if self._lesson:
            self._lesson.cancel()
        self._survey = self._looking = self._buttons = self._lights = self._lesson = None

    def close(self) -> None:
        self._leave_step()
        self._worker.shutdown(wait=False)

    def view(self) -> SetupView:
        seen, buttons = self._survey, self._buttons
        zones = (seen and seen.zones) if self._step == "picture" else self._runtime.setup.zones
        return SetupView(
            step=self._step,
            cards=tuple(sorted(reading.card for reading in seen.readings)) if seen else None,
            flaws=seen.flaws if seen else (),
            size=(zones.width, zones.height) if zones else None,
            zones=tuple(ZoneView(spot.seat, spot.place, spot.corners_px) for spot in zones.spots) if zones else (),
            has_saved_zones=self._runtime.setup.zones is not None,
            north=self._runtime.settings.camera.north,
            has_pins=self._rig.panel.has_pins,
            game=self._game,
            awaited=buttons.awaited if buttons else None,
            found=tuple(buttons.found.items()) if buttons else (),
            finest_ms=buttons.finest_ms if buttons else 0,
            devices_forbidden=self._rig.panel.devices_forbidden,
            testing_lights=self._lights is not None,
            decks=self._decks,
            deck=self._runtime.deck,
            lesson=self._lesson.view if self._lesson else None,
            problem=self._problem or (buttons.problem if buttons else None),
        )
