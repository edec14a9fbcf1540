"""Stress or Speed in the live loop."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from cardref import cues
from cardref.choices import stored_zones
from cardref.gestures import Answers
from cardref.in_hand.game import Helpers, Turn
from cardref.live_game import LiveGame
from cardref.recording.recording import Recording
from cardref.recording.strip import in_the_strip, only_the_strip
from cardref.recovery import Interrupted
from dashboard.stress_view import StressView, view_of
from dashboard.table import RigView
from referee.log import SEATS, Seat
from referee.phrases import phrase
from referee.player_words import possessive, seat_name
from referee.stress.moves import Start
from referee.stress.rulings import Ruling
from vision.geometry import Pixels
from vision.markup import marked_up

_BUTTONS: dict[str, str] = {seat: phrase("%(whose)s button", whose=possessive(seat_name(seat))) for seat in SEATS}


class StressInHand(LiveGame):
    lacks = ()

    def __init__(self, start: Start, helpers: Helpers, now: float, interrupted: Interrupted | None = None) -> None:
        """A new game takes only its kind and players from `start`, and has the house rules in force."""
        self._choices, self._score = helpers.choices, helpers.score
        settings = self._choices.settings
        if not interrupted:
            start = type(start)(players=self._score.now_called(start.players), rules=settings.rules, watched=True)
        super().__init__(start, self._score, helpers.eyes, settings.camera.north, now, helpers.recorder, interrupted)
        if start.hides_cards:
            self.minutes.recording = Recording(helpers.recorder, self.key, strip_only=True)
        self.buttons = _BUTTONS if start.has_races else {}
        self._score.sit_down(self.key, start)
        self.replies: list[tuple[Seat, bool]] = []
        self._answers = Answers()
        self._pixels: Pixels | None = None

    @property
    def under_way(self) -> bool:
        return bool(self.follower.moves)

    @property
    def finished(self) -> bool:
        return self.follower.judge.winner is not None

    @property
    def bumps(self) -> int:
        return self.watcher.bumps if self.watcher else 0

    def take(self, turn: Turn) -> list[Ruling]:
        judge = self.follower.judge
        if turn.frame:
            self._pixels = turn.frame.pixels
            if not self.watcher and not self.layout:
                zones = self._choices.layout_in(self._pixels) or ()
                self.layout = tuple(spot for spot in zones if self.start.has_rows or spot.place is None) or None
        presses = [press for press in turn.touches.presses if press.button in SEATS]
        asked = self.follower.asked if turn.playing else ()
        match = self.start.has_races and (judge.race is not None or (judge.tops.matching and not judge.takers))
        slaps, replies = self._answers.sort(presses, turn.touches.held, asked, match, turn.now)
        replies, self.replies = [*self.replies, *replies], []
        return self.step(turn.frame, slaps if self.start.has_races else [], replies, turn.now, blind=turn.blind)

    def stop(self, now: float) -> list[Ruling]:
        """Zones that were set up, and have followed a knock, are kept for the next game."""
        moved = self.bumps and self.layout and self.start.has_rows  # Two piles alone would replace all ten zones.
        if moved and self.watcher and self._pixels is not None and not self.minutes.stopped:
            self._choices.decide(zones=stored_zones(self.watcher.layout, self._pixels))
        return super().stop(now)

    def next_start(self) -> Start:
        return self.start

    def cue(self, ruling: Ruling) -> cues.Cue:
        return cues.cue_for(ruling, self.start.players)

    def picture(self, pixels: Pixels, *, marked: bool) -> Callable[[], Pixels]:
        marks = self.watcher.marks if marked and self.watcher else []
        if not self.start.hides_cards:
            return partial(marked_up, pixels, marks)
        # What was wrongly taken for a pile may be somebody's hand of cards.
        layout = self.watcher.layout if self.watcher and self.follower.doubt != "piles" else ()
        piles = [spot.corners_px for spot in layout if spot.place is None]
        return lambda: marked_up(
            only_the_strip(pixels, piles), [mark for mark in marks if in_the_strip(mark.reading.corners_px, piles)]
        )

    def view(self, rig: RigView, game: int | None, now: float) -> StressView:
        return view_of(self.follower, self._score.match, replace(rig, blocked=self.blocked(now)), self.key, game)
