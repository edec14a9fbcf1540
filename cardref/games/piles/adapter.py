"""A game of two centre piles at the live table. It is stored from the first card that is seen."""

from collections.abc import Sequence
from functools import partial
from math import inf

import numpy as np

from cardref.games.piles.answers import Answers
from cardref.games.piles.cues import cue_for
from cardref.games.piles.framing import PileFraming
from cardref.games.piles.strip import in_the_strip, only_the_strip
from cardref.live.adapter import Adapter, Viewpoint
from cardref.live.cues import Cue
from cardref.live.game_log import GameLog
from cardref.live.panel import Touches
from cardref.live.preview import Draw
from dashboard.games.piles.view import PileView, view_of
from dashboard.live.view import Common
from hardware.buttons.presses import Press
from referee import moves, rulings
from referee.fields import Json
from referee.follower import Follower as AnyFollower
from referee.game import Game
from referee.log import SEATS, Doubt, Entry, Sighting
from referee.piles.follower import Follower, Reply
from referee.piles.moves import Start
from referee.piles.rules import HouseRules
from referee.piles.rulings import Ruling
from vision.markup import marked_up
from vision.picture import Picture
from vision.tracking.layout import Layout, Spot
from vision.tracking.pile_watcher import PileWatcher

_BLOCKED_S = 2.5  # A hand that plays a card is gone sooner.


class PileAdapter(Adapter):
    follower: Follower
    framing: PileFraming

    def __init__(self, game: Game, follower: AnyFollower, log: GameLog, viewpoint: Viewpoint) -> None:
        super().__init__(game, follower, log, viewpoint)
        self.framing, self._start = PileFraming(strip_only=game.hides_cards), self.follower.history.start
        self.buttons_alone = self.begins_with_a_press = self._start.buttons_alone
        self.watcher: PileWatcher | None = None
        self._layout: Layout | None = None  # The zones to start from.
        self._pixels: Picture | None = None
        self._opening: dict[tuple[object, ...], Sighting] = {}
        self._hidden_since: dict[str, float] = dict.fromkeys(SEATS, inf)
        self._answers = Answers()

    @staticmethod
    def under(rules: HouseRules, start: moves.Start, camera: bool | None = None, lag_s: float = 0) -> Start:
        assert isinstance(start, Start)
        return type(start)(
            players=start.players,
            rules=rules,
            watched=True,
            handicap=start.handicap,
            best_of=start.best_of,
            camera_lag_s=lag_s,
            buttons_alone=start.buttons_alone if camera is None else not camera,
        )

    # Watching

    def see(self, pixels: Picture, t: float) -> Sequence[Entry]:
        lost: Sequence[Entry] = ()
        if self.watcher and self._pixels is not None and pixels.shape != self._pixels.shape:  # Another camera.
            lost, self.watcher, self._layout, self.framing.piles = self.blind(t), None, None, {}
        self._pixels, viewpoint, rows = pixels, self._viewpoint, self._start.has_rows
        if not self.watcher:
            set_up = tuple(spot for spot in viewpoint.layout_in(pixels) or () if rows or spot.place is None)
            self._layout = self._layout or set_up or None
            self.watcher = PileWatcher(viewpoint.eyes, pixels, viewpoint.north, self._layout, rows=rows)
        layouts, seen = self.watcher.layouts_found, self._noted(self.watcher.see(pixels, t), t)
        return [*lost, *[self._log.resumption(t)] * (self.watcher.layouts_found > layouts), *seen]

    def blind(self, t: float) -> Sequence[Entry]:
        return self._noted(self.watcher.blind(t), t) if self.watcher else []

    def _noted(self, seen: Sequence[Entry], t: float) -> Sequence[Entry]:
        for pile in (each for each in seen if isinstance(each, Sighting) and each.place is None):
            self._hidden_since[pile.zone] = min(self._hidden_since[pile.zone], t) if pile.hidden else inf
        return seen

    def forget(self, t: float, log: Sequence[Entry] = ()) -> Sequence[Entry]:
        seen = (each for each in log if isinstance(each, Sighting) and each.outline_px)
        outlines = {(each.seat, each.place): np.array(each.outline_px, np.float32) for each in seen}
        logged = tuple(Spot(seat, place, outline) for (seat, place), outline in outlines.items())
        self._layout, self.watcher = self.watcher.layout if self.watcher else logged, None
        return [Sighting.of_a_spot(t, spot.seat, "hidden", spot.place) for spot in self._layout]

    def opening(self, seen: Sequence[Entry], *, begins: bool) -> Sequence[Entry]:
        """A bare table may be watched for days, so until a card shows only each zone's first and last are kept."""
        sightings = [each for each in seen if isinstance(each, Sighting)]
        if begins or any(sighting.card for sighting in sightings) or any(isinstance(each, Doubt) for each in seen):
            return [*dict.fromkeys(self._opening.values()), *seen]
        for sighting in sightings:
            self._opening.setdefault(("first", sighting.zone, sighting.place), sighting)
            self._opening["last", sighting.zone, sighting.place] = sighting
        return []

    def seen_to(self, t: float) -> float | None:
        return self.watcher.reported_to if self.watcher else t if self.buttons_alone else None

    @property
    def bumps(self) -> int:
        return self.watcher.bumps if self.watcher else 0

    def blocked(self, t: float) -> bool:
        return self.under_way and any(t - since > _BLOCKED_S for since in self._hidden_since.values())

    def stop(self) -> None:
        """Zones that were set up, and have followed a knock, are kept for the next game."""
        moved = self.bumps and self._layout and self._start.has_rows  # Two piles alone would replace all ten zones.
        if moved and self.watcher and self._pixels is not None:
            self._viewpoint.keep(self.watcher.layout, self._pixels)

    # The players

    def sort(self, touches: Touches, now: float, *, playing: bool) -> tuple[Sequence[Press], Sequence[Json]]:
        judge, asked = self.follower.judge, self.follower.asked if playing else ()
        presses = [press for press in touches.presses if press.button in SEATS]
        match = self._start.has_races and (judge.race is not None or (judge.tops.matching and not judge.takers))
        slaps, replies = self._answers.sort(presses, touches.held, asked, match, now)
        return slaps, [Reply(seat=seat, out_of_cards=out).as_entered() for seat, out in replies]

    def cue(self, ruling: rulings.Ruling) -> Cue:
        assert isinstance(ruling, Ruling)
        return cue_for(ruling, self._start.players)

    def picture(self, pixels: Picture, *, marked: bool) -> Draw:
        marks = self.watcher.marks if marked and self.watcher else []
        if not self.game.hides_cards:
            return partial(marked_up, pixels, marks, small=True)
        # What was wrongly taken for a pile may be somebody's hand of cards.
        layout = self.watcher.layout if self.watcher and self.follower.doubt != "piles" else ()
        piles = [spot.corners_px for spot in layout if spot.place is None]
        return lambda ranks: marked_up(
            only_the_strip(pixels, piles),
            [each for each in marks if in_the_strip(each.reading.corners_px, piles)],
            ranks,
            small=True,
        )

    def view(self, common: Common) -> PileView:
        return view_of(self.follower, common)
