"""The two centre piles and the places in each row, and what each one shows."""

from collections import deque
from math import dist
from statistics import median

import numpy as np

from referee.log import SEATS, Guess, Seat, Shows
from referee.piles.rules import ROW_PILES
from vision.geometry import Pixels, Quad, enlarged
from vision.recognition.reader import Look
from vision.tracking.channels import Channel
from vision.tracking.layout import Layout, Side, Spot, bearings
from vision.tracking.piles import square_to
from vision.tracking.reaches import Reaches
from vision.tracking.scene import ARMS, CARDS, Region, Scene, Vector, ways_in
from vision.tracking.track import Track
from vision.tracking.tracker import Tracker

# In card lengths.
_ONE_PLACE, _ON_A_PILE, _BESIDE_A_PILE, _ROW_REACHES = 0.45, 0.85, 1.4, 4.0
_BEHIND_THE_ROW = 0.7
_MOST_PLACES = 8
_STEADIED_BY = 5  # Cards, so that a stray one does not pull a pile after it.
_HIDES_A_PILE = 0.3  # A share of its top card.
_ANOTHER_HUE, _A_DEEP_SHADOW = 0.3, 0.9  # Logarithms of ratios.
_UNDER_A_HAND, _A_SIDE = 0.1, 0.25  # A share of a card, and how squarely an arm comes from its player.


class Place:
    """`number` is None for a centre pile. `shows` and `read` are what was last reported."""

    def __init__(self, seat: Seat, number: int | None, corners_px: Quad) -> None:
        self.seat, self.number, self.corners_px = seat, number, corners_px
        self.centre: Vector = np.asarray(corners_px.mean(axis=0))
        self._lately = deque([self.centre], _STEADIED_BY if number is None else 1)
        self.cards: list[Track] = []
        self.shows: Shows = "hidden"
        self.read: tuple[Guess, ...] = ()
        self.basis: tuple[Look | None, bool] = None, False  # What `read` came from, and whether that card was alone.
        self.reported_at = -1.0
        self.reaches: Reaches | None = None
        self.unreported: Track | None = None
        self._least_cover, self._bare_frames, self._raided = 0.0, 0, False
        self._table_round_it: Pixels = np.zeros((0, 3))
        self._regions: dict[tuple[Scene, float], Region] = {}

    @property
    def top(self) -> Track | None:
        return self.cards[-1] if self.cards else None

    def _region(self, scene: Scene, by: float = 1) -> Region:
        if (scene, by) not in self._regions:
            self._regions[scene, by] = scene.region(self.corners_px if by == 1 else enlarged(self.corners_px, by))
        return self._regions[scene, by]

    def put(self, track: Track, scene: Scene) -> None:
        self._raided, self._regions = False, {}
        if self.reaches:
            self._table_round_it = scene.table_colours(scene.region(enlarged(track.corners_px, 3)))
        self.cards = [*(each for each in self.cards if each is not track), track]
        self.corners_px, self._least_cover, self.unreported = track.corners_px, track.cover, track
        self._lately.append(track.centre)
        self.centre = np.median(self._lately, axis=0)

    def look(self, scene: Scene) -> Shows:
        self.cards = [track for track in self.cards if not track.gone and (track.laid or track.rests)]
        if (top := self.top) and top.in_place and not top.under:
            self._least_cover = min(self._least_cover, top.cover)
            # Part of a row's card shows that it has not been played, but part of a pile's may lie under a new one.
            clear = top.cover < max(_HIDES_A_PILE, self._least_cover + 0.05)
            return "card" if not self.reaches or (clear and not self.reaches.card_over) else "hidden"
        if top:
            return "hidden"
        if self.shows == "empty" and not scene.stirs(self._region(scene)):
            return "empty"
        region = self._region(scene, 1.2 if self.reaches else 0.9)
        if not self.reaches and scene.table_share(region) > 0.4:
            return "empty"
        shares = scene.shares(region)
        if not self.reaches:
            return "empty" if self.shows == "empty" and shares[Channel.TABLE] > 0.3 else "hidden"
        bare = shares[CARDS] < 0.1 and shares[ARMS] < 0.2 and self._is_the_table(scene.table_colours(region))
        self._bare_frames = (self._bare_frames + 1) * bool(bare)
        return "empty" if self._bare_frames > 1 else "hidden"

    def raided(self, scene: Scene, southwards: Vector) -> bool:
        """Whether the other player's hand has just come down on this card of a row, with no sign of its owner's."""
        if not self.top or (self.shows == "card" and self.top.cover < _UNDER_A_HAND):
            self._raided = False
        elif not self._raided and scene.stirs(region := self._region(scene)):
            cells = scene.under(region)
            others = ways_in(cells) @ southwards * (1 if self.seat == "north" else -1) > _A_SIDE
            own, other = (cells[:, ARMS] @ side / region.size for side in (~others, others))
            self._raided = bool(other > max(_UNDER_A_HAND, 3 * own))
            return self._raided
        return False

    def _is_the_table(self, colours: Pixels) -> bool:
        """To the segmenter, a book on the pile or a cloth over the lens is table too."""
        if not len(colours) or not len(self._table_round_it):
            return True
        apart = colours[:, None] - self._table_round_it
        alike = (np.ptp(apart, axis=2) < _ANOTHER_HUE) & (np.abs(apart.mean(axis=2)) < _A_DEEP_SHADOW)
        return bool(alike.any(axis=1).mean() > 0.4)


class Places:
    """The first two of `all` are the piles, north's first. Rows grow a place wherever a card is laid."""

    def __init__(self, tracker: Tracker, layout: Layout, north: Side, *, rows: bool) -> None:
        self._tracker, self._rows = tracker, rows
        spots = sorted(layout, key=lambda spot: (spot.place is not None, spot.seat, spot.place))
        self.all = [Place(spot.seat, spot.place, spot.corners_px) for spot in spots if rows or spot.place is None]
        self.piles = self.all[:2]
        across = square_to(self.piles[0].centre, self.piles[1].centre)
        self.southwards: Vector = across if across @ bearings(north)[0] > 0 else -across
        for pile, other in (self.piles, self.piles[::-1]):
            outwards = (pile.centre - other.centre) / dist(pile.centre, other.centre)
            pile.reaches = Reaches(tracker, self.southwards, outwards)

    @property
    def layout(self) -> Layout:
        return tuple(Spot(place.seat, place.number, place.corners_px) for place in self.all)

    def _along(self, centre: Vector) -> float:
        middle = (self.piles[0].centre + self.piles[1].centre) / 2
        return float((centre - middle) @ self.southwards) / self._tracker.card_px

    def pile_at(self, centre: Vector) -> Place | None:
        along = self._along(centre)
        row = [self._along(place.centre) for place in self.all[2:] if place.seat == SEATS[along > 0]]
        pile = min(self.piles, key=lambda pile: dist(pile.centre, centre))
        near = dist(pile.centre, centre) < _BESIDE_A_PILE * self._tracker.card_px
        return (
            pile
            if near and abs(along) < (min(abs(median(row)) * 0.55, _BESIDE_A_PILE) if row else _ON_A_PILE)
            else None
        )

    def in_a_row(self, track: Track) -> Place | None:
        along, card_px = self._along(track.centre), self._tracker.card_px
        aside = abs((track.centre - self.piles[0].centre) @ (self.southwards[1], -self.southwards[0])) / card_px
        if not self._rows or abs(along) < _ONE_PLACE or aside > _ROW_REACHES:
            return None
        beside = [
            out for each in self._tracker.lying if (out := self._along(each.centre) * np.sign(along)) > _ON_A_PILE
        ]
        if len(beside) > 2 and abs(along) > median(beside) + _BEHIND_THE_ROW:
            return None  # The rest of the player's cards, face up.
        row = [place for place in self.all[2:] if place.seat == SEATS[along > 0]]
        row.sort(key=lambda place: dist(place.centre, track.centre))
        if row and dist(row[0].centre, track.centre) < _ONE_PLACE * card_px:
            return row[0]
        if (free := [place for place in row if not place.top]) and len(row) >= ROW_PILES:
            return free[0]
        if len(row) >= _MOST_PLACES:
            return None
        self.all.append(Place(SEATS[along > 0], len(row), track.corners_px))
        return self.all[-1]
