"""A zoned game in the live loop: what is seen, pressed and entered goes into the log, the follower and the archive."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from math import inf
from typing import Any

from cardref import cues
from cardref.in_hand.game import Helpers, Turn
from cardref.minutes import Minutes
from cardref.recording.recording import Recording
from cardref.recording.stills import crop_to
from cardref.recovery import Interrupted
from dashboard.doubts import DOUBTS
from dashboard.table import Control, RigView
from dashboard.zoned.view import Label, ZonedView
from hardware.frame import Frame
from referee import log
from referee.games import ZONED
from referee.zoned.judge import Ruling
from referee.zoned.moves import Start
from referee.zoned.zones import Zone
from vision.geometry import Pixels
from vision.markup import marked_up
from vision.tracking.plan import Plan
from vision.tracking.zone_watcher import ZoneWatcher

_PROGRESS_EVERY_S = 0.25
_BLOCKED_S = 6.0  # Laying out a hand card by card takes less between two cards.


class ZonedInHand:
    """It is stored, and the camera is believed, from its first move or push."""

    lacks: tuple[Control, ...] = ("countdown", "swap")
    bumps = 0  # Its zones are roomy enough to bear a knock.

    def __init__(
        self,
        start: Start,
        helpers: Helpers,
        now: float,
        interrupted: Interrupted | None = None,
        series: str | None = None,
    ) -> None:
        self.start, self._game, self._helpers = start, ZONED[start.game], helpers
        self.buttons = {name: button.label for name, button in self._game.buttons.items()}
        self.follower = interrupted.follower if interrupted else self._game.follower(start)
        self._book, self.scene = self.follower.book, self.follower.book.judge.scene()
        self._watcher: ZoneWatcher | None = None
        self._shape: tuple[int, ...] = ()
        self._shown: dict[str, log.Shown] = {}
        self._marked_at, self._was_blind = -inf, interrupted is not None
        self.minutes = Minutes(start, helpers.scribe, now)
        self.minutes.series = series or self.minutes.key
        if interrupted:
            left_at = self.minutes.take_up(interrupted, now)
            zones = [zone.name for zone in self.follower.zones if zone.read]
            self._record([log.Shown(t=left_at, since=left_at, zone=zone, hidden=True) for zone in zones])
        self.minutes.recording = Recording(helpers.recorder, self.minutes.key, self._zones_in)

    @property
    def under_way(self) -> bool:
        return self.minutes.has_begun

    @property
    def finished(self) -> bool:
        return self._book.judge.result is not None

    def take(self, turn: Turn) -> Sequence[Ruling]:
        t = self.minutes.t(turn.now)
        heard = {*self.buttons, log.TABLE} if self._game.hears_the_table_button else self.buttons
        presses = [press for press in turn.touches.presses if press.button in heard and press.t >= self.minutes.began]
        pushes = [log.Pushed(button=press.button, **self.minutes.timing(press)) for press in presses if turn.playing]
        shown = self._go_blind(t) if turn.blind else self._see(turn.frame) if turn.frame else []
        if not self.minutes.has_begun:
            return self._record(pushes)
        entries: list[log.ZonedEntry] = [*pushes, *shown]
        if self._was_blind and turn.frame and not turn.blind:
            entries.insert(0, self.minutes.resumption(t))
        self._was_blind = turn.blind or (self._was_blind and not turn.frame)
        if self.follower.waiting and t >= self._marked_at + _PROGRESS_EVERY_S:
            self._marked_at = t
            entries.append(self.minutes.progress(t, seen=t))
        return self._record(entries)

    def _see(self, frame: Frame) -> list[log.Shown | log.Doubt]:
        t, lost = max(self.minutes.t(frame.t), 0), []
        if self._watcher and frame.pixels.shape != self._shape:  # Another camera was plugged in.
            lost, self._watcher = self._go_blind(t), None
        self._shape = frame.pixels.shape
        self._watcher = self._watcher or ZoneWatcher(self._helpers.eyes, self._first_plan(frame.pixels))
        if self.minutes.recording:
            self.minutes.recording.see(Frame(frame.pixels, t))
        shown = self._watcher.see(frame.pixels, t, self.follower.zones)
        self._shown |= {each.zone: each for each in shown if isinstance(each, log.Shown)}
        return [*lost, *shown]

    def _go_blind(self, t: float) -> list[log.Shown | log.Doubt]:
        self.minutes.cut()
        self._shown = {}
        return self._watcher.blind(t) if self._watcher else []

    def correct(self, correction: Mapping[str, Any], now: float) -> Sequence[Ruling]:
        """It takes any move that can be entered."""
        return self._record([log.Entered(t=self.minutes.t(now), move=dict(correction))])

    def stop(self, now: float) -> Sequence[Ruling]:
        return self._record(self.minutes.stop(now))

    def _record(self, entries: Sequence[log.ZonedEntry]) -> Sequence[Ruling]:
        if not entries:
            return []
        book, moves_before, rulings_before = self._book, len(self._book.moves), len(self._book.rulings)
        for entry in entries:
            self.follower.add(entry)
        if not self.minutes.has_begun and self._watcher:
            self._watcher.blind(entries[0].t)  # So that it reports afresh what the log has not been told.
        rulings: list[Ruling] = book.rulings[rulings_before:]
        result, moves = book.judge.result, book.moves[moves_before:]
        if moves:
            self.scene = book.judge.scene()
        self.minutes.write(entries, moves, rulings, result and result.player, result)
        return rulings

    def next_start(self) -> Any:
        return self._game.next_start(self.start, finished=self.finished)

    def cue(self, ruling: Ruling) -> cues.Cue:
        names = self._game.names(self.start)
        sides = dict(zip(names, log.SEATS, strict=True)) if len(names) == len(log.SEATS) else {}
        return cues.cue_of(ruling.tone, sides.get(ruling.player or ""))

    # What may be seen of the table

    def _first_plan(self, pixels: Pixels) -> Plan:
        choices = self._helpers.choices
        return Plan.of(pixels, choices.settings.camera.north, choices.layout_in(pixels))

    def _plan(self, pixels: Pixels) -> Plan:
        return self._watcher.plan if self._watcher and pixels.shape == self._shape else self._first_plan(pixels)

    @property
    def _pictured(self) -> list[Zone]:
        veiled = set(self.follower.veiled) - {each.zone for each in self._shown.values() if each.cards}
        return [zone for zone in self.follower.zones if zone.name not in veiled]

    def _zones_in(self, pixels: Pixels) -> Pixels:
        plan, zones = self._plan(pixels), self._pictured
        return crop_to(plan.masked(pixels, zones), [plan.outline_px(zone) for zone in zones])

    def picture(self, pixels: Pixels, *, marked: bool) -> Callable[[], Pixels]:
        plan, zones = self._plan(pixels), self._pictured
        marks = self._watcher.marks if marked and self._watcher else []
        return lambda: marked_up(plan.masked(pixels, zones), marks)

    def view(self, rig: RigView, game: int | None, now: float) -> ZonedView:
        zones, book = self.follower.zones, self._book
        shown = [self._shown[zone.name] for zone in zones if zone.read and zone.name in self._shown]
        hidden_since = min((each.t for each in shown if each.hidden), default=inf)
        in_use = frozenset(each.zone for each in shown if each.hidden or each.cards)
        doubt = self.follower.doubt if rig.state == "playing" and rig.has_picture else None
        notices = (DOUBTS[doubt], *rig.notices) if doubt else rig.notices
        return ZonedView(
            rig=replace(
                rig, notices=notices, blocked=self.under_way and self.minutes.t(now) - hidden_since > _BLOCKED_S
            ),
            key=self.minutes.key,
            game=game,
            start=self.start,
            rulings=tuple(book.rulings),
            standing=tuple(book.judge.rulings),
            scene=self.scene,
            result=book.judge.result,
            series=self.minutes.series,
            reading=any(zone.read for zone in zones),
            size=self._shape[1::-1],
            labels=_labels(self._watcher.plan, zones, in_use) if self._watcher else (),
        )


@lru_cache(maxsize=32)
def _labels(plan: Plan, zones: tuple[Zone, ...], in_use: frozenset[str]) -> tuple[Label, ...]:
    """A name would hide the cards in a zone that is `in_use`."""
    outlines = (tuple(map(tuple, plan.outline_px(zone).round().tolist())) for zone in zones)
    return tuple(map(Label, ("" if zone.name in in_use else zone.label for zone in zones), outlines))
