"""What the page says about the rig."""

import logging
from collections.abc import Collection, Iterable, Iterator, Mapping
from math import inf

from cardref.live.pace import Pace, Shed
from cardref.live.panel import Panel
from cardref.storage.recording.recorder import Recorder
from dashboard.live.notice import Notice
from hardware.cameras.feed import Feed
from referee.log import TABLE
from referee.phrases import phrase, worded

_log = logging.getLogger(__name__)
_BUMP_SHOWN_S, _RESTART_SHOWN_S = 10.0, 120.0
_SHED = {
    Shed.PREVIEW: Notice(
        phrase("Short of time"), phrase("The live picture is slowed down. Every card is still watched.")
    ),
    Shed.VIDEO: Notice(
        phrase("Short of time"), phrase("The live picture and the video are slowed down. Every card is still watched.")
    ),
    Shed.FRAMES: Notice(
        phrase("Falling behind"), phrase("Pictures are being skipped, so a quick card may be missed. No press is.")
    ),
}


class Notices:
    def __init__(self, feed: Feed, panel: Panel, recorder: Recorder, from_the_start: Notice | None) -> None:
        self._feed, self._panel, self._recorder, self._from_the_start = feed, panel, recorder, from_the_start
        self._logged: dict[str, Notice] = {}
        self.pace, self._bumped_at, self._restarted_at = Pace(), -inf, -inf
        self._restart: Notice | None = None

    def note_bump(self, now: float) -> None:
        self._bumped_at = now

    def note_restart(self, now: float, *, resumed: bool) -> None:
        went_on = phrase("The game goes on where it was. Or start a new one.")
        ended = phrase("The game that was being played is stored as unfinished. Deal again.")
        self._restart, self._restarted_at = (
            Notice(phrase("The referee was restarted"), went_on if resumed else ended),
            now,
        )

    def forget_the_restart(self) -> None:
        self._restart = None

    def log(self, shown: Iterable[Notice]) -> None:
        """Each as it comes and goes, so that the journal tells what the screens did."""
        before, self._logged = self._logged, {notice.title: notice for notice in shown}
        for title in self._logged.keys() - before.keys():
            _log.warning("%s: %s", title, self._logged[title].text)
        for title in before.keys() - self._logged.keys():
            _log.info("No longer: %s", title)

    def current(
        self, stuck: Collection[str], buttons: Mapping[str, str], playing: bool, now: float, *, no_camera: bool
    ) -> Iterator[Notice]:
        """`buttons` are those that the game in hand is played with, each with what it is called."""
        if self._from_the_start:
            yield self._from_the_start
        if self._restart and now - self._restarted_at < _RESTART_SHOWN_S:
            yield self._restart
        if (problem := self._feed.problem) and not no_camera:
            yield Notice(phrase("No picture: cards are not judged until it is back"), worded(problem), fault=True)
        elif self.pace.shed and playing and not no_camera:
            yield _SHED[self.pace.shed]
        yield from self._recorder.notices
        for problem in self._panel.problems:
            if self._panel.has_buttons:
                yield Notice(phrase("A light, the buzzer or the table button is out of use"), problem, fault=True)
            elif buttons:
                yield Notice(phrase("No buttons: keys stand in for them"), problem)
        if unplugged := self._panel.unplugged:
            yield Notice(phrase("A button is out of use"), unplugged, fault=True)
        for button in sorted({*buttons, TABLE}.intersection(stuck)):
            title = phrase("Stuck: %(button)s", button=buttons.get(button) or phrase("table button"))
            yield Notice(title, phrase("It counts for nothing until it is free. Check it and its wires."), True)
        if now - self._bumped_at < _BUMP_SHOWN_S:
            yield Notice(phrase("The camera was bumped"), phrase("The zones have followed the cards."))
