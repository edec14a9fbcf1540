"""Each player's hand at a centre pile: when it was there, and whether a card moved with it on the way in and out."""

from collections import deque
from dataclasses import dataclass
from statistics import median

import numpy as np

from referee.log import SEATS, Reach, Seat
from vision.geometry import Pixels
from vision.tracking.channels import CARD_PX, STRIDE, Channel
from vision.tracking.scene import CARDS, Scene, Vector, Window, ways_in

# In card lengths from the pile's middle.
_ON_THE_PILE, _ROUND_IT, _BESIDE = 0.5, 1.9, 1.1
# Areas, in squares of a card's length.
_TOUCHES, _COULD_HIDE_A_CARD, _A_CARD, _NO_CARD = 0.06, 0.25, 0.06, 0.012
_A_SIDE = 0.25  # A cosine. An arm that is nearly square to the players' line is a bystander's.
_TWO_HANDS = 1.4  # Times the area of one.
_COMING_FRAMES, _GOING_FRAMES, _COMING_S = 4, 2, 0.15
_CELLS = CARD_PX / STRIDE


@dataclass
class Visit:
    """`came` and `left` are the most of a card that moved with the hand. It is `explained` once a card's track has
    told what the hand did. A `card_came` or `card_went` if a track was seen to go with it."""

    seat: Seat
    since: float
    until: float
    came: float
    left: float = 0
    most: float = 0
    frames: int = 0
    frames_gone: int = 0
    hand: float = 0
    two_hands: bool = False
    explained: bool = False
    card_came: bool = False
    card_went: bool = False

    @property
    def over(self) -> bool:
        return self.frames_gone >= _GOING_FRAMES

    @property
    def seemed_to_bring_a_card(self) -> bool:
        return self.came > _A_CARD

    @property
    def matters(self) -> bool:
        return not self.explained and self.most > _COULD_HIDE_A_CARD * (0.6 if self.came > _A_CARD else 1)

    @property
    def reach(self) -> Reach:
        return Reach(
            seat=self.seat,
            since=self.since,
            until=self.until,
            two_hands=self.two_hands,
            came_with_a_card=_held_a_card(self.came, followed=self.card_came),
            left_with_a_card=_held_a_card(self.left, followed=self.card_went) if self.over else None,
        )


def _held_a_card(area: float, *, followed: bool) -> bool | None:
    """A fan in the other hand, or a row that the arm uncovers, stirs as much as a card that is carried."""
    return True if area > _A_CARD and followed else False if area < _NO_CARD else None


class Visits:
    """`all` are those that have not been reported. `beside` is when each player's hand was last at the side pile."""

    def __init__(self, southwards: Vector, outwards: Vector) -> None:
        self._southwards, self._outwards = southwards, outwards
        self._carried = {seat: deque([0.0], _COMING_FRAMES) for seat in SEATS}
        self._hands = {seat: deque[float](maxlen=15) for seat in SEATS}  # How large each player's has looked.
        self._card_came_at = dict.fromkeys(SEATS, -np.inf)
        self._round: tuple[Scene, Vector, Vector, Window, Pixels] | None = None
        self.all: list[Visit] = []
        self.beside = dict.fromkeys(SEATS, (np.inf, -np.inf))

    def latest(self, seat: Seat | None) -> Visit | None:
        return next((visit for visit in reversed(self.all) if visit.seat == seat), None)

    def card_comes(self, seat: Seat, t: float) -> None:
        self._card_came_at[seat] = t
        if (visit := self.latest(seat)) and not visit.over and visit.frames <= _COMING_FRAMES:
            visit.card_came = True

    def carries(self, seat: Seat) -> bool:
        return self._carried[seat][-1] > _A_CARD

    def see(self, scene: Scene, centre: Vector, other_pile: Vector, t: float, before: float) -> None:
        for seat, (on_it, carried, beside, hand) in zip(
            SEATS, self._areas(scene, centre, other_pile).tolist(), strict=True
        ):
            self._carried[seat].append(carried)
            visit = self.latest(seat)
            if on_it > _TOUCHES:
                if not visit or visit.over:
                    self.all.append(visit := Visit(seat, before, t, max(self._carried[seat])))
                    visit.card_came = t - self._card_came_at[seat] < _COMING_S
                visit.until, visit.most, visit.frames_gone = t, max(visit.most, on_it), 0
                visit.frames, visit.hand = visit.frames + 1, max(visit.hand, hand)
                visit.two_hands = len(self._hands[seat]) > 2 and visit.hand > _TWO_HANDS * median(self._hands[seat])
                visit.left = carried if visit.frames > 2 and on_it < visit.most * 0.6 else 0
            elif visit and not visit.over:
                visit.left, visit.frames_gone = max(visit.left, carried), visit.frames_gone + 1
                self._hands[seat].extend([visit.hand] * (visit.over and visit.most > _COULD_HIDE_A_CARD))
            if beside > 2 * _TOUCHES:
                since, until = self.beside[seat]
                self.beside[seat] = since if until >= before else t, t

    def _areas(self, scene: Scene, centre: Vector, other_pile: Vector) -> Pixels:
        """By seat: of hand on the pile, of card on the move round it, of hand beside it, and of hand anywhere near."""
        if not (self._round and self._round[0] is scene and self._round[1] is centre and self._round[2] is other_pile):
            self._round = scene, centre, other_pile, *self._rings(scene, centre, other_pile)
        *_, window, rings = self._round
        cells = scene.cells[window]
        hands = cells[..., Channel.HAND].ravel()
        if hands.max(initial=0) < 0.3:
            return np.zeros((len(SEATS), 4))
        carried = (cells[..., CARDS] * (cells[..., Channel.HELD] > 0.5) * scene.moved[window]).ravel()
        along = (ways_in(cells) @ self._southwards).ravel()
        areas = np.array([hands + carried, carried, hands, hands]) * rings
        return np.asarray(np.array([along < -_A_SIDE, along > _A_SIDE], np.float32) @ areas.T)

    def _rings(self, scene: Scene, centre: Vector, other_pile: Vector) -> tuple[Window, Pixels]:
        """The cells round a pile, and what each adds to each of those four areas."""
        (x, y), reach = scene.in_cells(centre).tolist(), _ROUND_IT * _CELLS
        window = np.s_[max(int(y - reach), 0) : int(y + reach) + 1, max(int(x - reach), 0) : int(x + reach) + 1]
        shape = scene.moved[window].shape
        rows, columns = (np.arange(size) + (span.start + 0.5) for size, span in zip(shape, window, strict=True))
        points = (columns + rows[:, None] * 1j).ravel()
        to_it, to_the_other, to_the_side = (
            np.abs(points - complex(*scene.in_cells(point))) / _CELLS
            for point in (centre, other_pile, centre + self._outwards * _BESIDE * scene.card_px)
        )
        on_it = (to_it < _ON_THE_PILE) & (to_it < to_the_other)
        round_it = (to_it < _ROUND_IT) & ~on_it & (to_the_other > _ON_THE_PILE)
        return window, np.array([on_it, round_it, to_the_side < 0.45, to_it < _ROUND_IT], np.float32) / _CELLS**2
