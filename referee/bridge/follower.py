"""Follows a board through its log."""

from collections.abc import Callable
from dataclasses import replace

from referee.bridge.bidding_box import refuse_if_irregular
from referee.bridge.calls import read_call
from referee.bridge.inference import Inference
from referee.bridge.judge import Judge
from referee.bridge.middle import Middle
from referee.bridge.moves import MakeCall, PlayCard, ReadCard, Showing, TakeBack
from referee.bridge.showing import LAID_OUT_AFTER_S, hand_in
from referee.bridge.zones import MIDDLE, PLACES, showing_area
from referee.cards import Card
from referee.fields import Json
from referee.log import Doubted, Sighting
from referee.moves import ImpossibleMoveError, Move
from referee.zoned import follower
from referee.zoned.history import History
from referee.zoned.zones import Zone

_SEATS = {zone.name: seat for seat, zone in PLACES.items()}
_UNREAD_PLACES = tuple(replace(zone, read=False) for zone in PLACES.values())
_BUSY_FOR_S = LAID_OUT_AFTER_S + 0.5  # No deadline runs longer after a sighting.
_APART_S = 0.001  # Evidence finds a move by its time.


class Follower(follower.Follower[Judge]):
    def __init__(self, history: History[Judge], entered: Callable[[Json, float], Move]) -> None:
        super().__init__(history, entered)
        self._middle = Middle(trusted=True)
        self._laid_out: Sighting | None = None  # Until it has been read.
        self._strays: set[Card] = set()  # Dummy's cards that lay in its place at the claim.
        self._now = self._busy_until = 0.0

    @property
    def zones(self) -> tuple[Zone, ...]:
        board = self.history.judge.board
        if board.phase in ("play", "played"):
            return MIDDLE, *PLACES.values()
        if board.play and board.showing:
            return (showing_area(board.showing, board.play.declarer.clockwise(2)),)
        return (MIDDLE,) if board.play else (MIDDLE, *_UNREAD_PLACES)

    @property
    def doubt(self) -> Doubted | None:
        play = self.history.judge.board.play
        return super().doubt or ("unread" if play and play.lost else None)

    @property
    def waiting(self) -> bool:
        return self._now < self._busy_until

    def enter(self, move: Move) -> None:
        if isinstance(move, MakeCall):
            refuse_if_irregular(self.history.judge.board.auction, move.player, read_call(move.call))
        if isinstance(move, Showing):
            self._read_the_hand(laid_out=True)
        super().enter(move)

    def see(self, shown: Sighting) -> None:
        if shown.zone not in (zone.name for zone in self.zones if zone.read):
            return
        if seat := _SEATS.get(shown.zone):
            self._middle.see(seat, shown)
        else:
            self._laid_out = None if shown.hidden else shown
        self._busy_until = shown.t + _BUSY_FOR_S
        self.tick(shown.t)

    def tick(self, t: float) -> None:
        self._now, board = max(self._now, t), self.history.judge.board
        if board.phase in ("play", "played"):
            while self._follow_the_play():
                pass
            return
        if board.play:
            dummys = self._middle.places[board.play.declarer.clockwise(2)].cards
            self._strays |= {seen.card for seen in dummys if seen.card}
        # If play goes on after a claim, the cards that were shown may still lie in the places.
        self._middle = Middle(trusted=not board.play)
        self._read_the_hand(laid_out=self._laid_out is not None and self._now - self._laid_out.t >= LAID_OUT_AFTER_S)

    def _follow_the_play(self) -> bool:
        play, middle = self.history.judge.board.contracted(), self._middle
        middle.sort_out(play, self._now)
        plays = [move for move in self.history.standing.values() if isinstance(move, PlayCard)]
        inference = Inference(middle, play, plays, self._now)
        if not (step := inference.next_step()):
            return False
        move, seen = step
        minded = isinstance(move, PlayCard) and self.history.judge.start.minds_every_rule
        if minded and seen and not inference.order_is_plain(seen):
            move = move.model_copy(update={"in_order": False})
        trick = play.tricks[-1].number if isinstance(move, ReadCard | TakeBack) else play.trick.number
        if not self._take(move):
            return False
        middle.forget(trick, move.player)
        if seen:
            middle.count(seen, trick)
        return True

    def _read_the_hand(self, *, laid_out: bool) -> None:
        board, shown = self.history.judge.board, self._laid_out
        if not (shown and board.play and board.showing and shown.zone == self.zones[0].name):
            self._laid_out = None
        elif show := hand_in(shown, board.play, board.showing, self._strays, laid_out=laid_out):
            self._laid_out = None
            self._take(show)

    def _take(self, move: Move) -> bool:
        """After all that stands, so that the camera never overturns what the players have entered."""
        last = max(each.t for each in self.history.standing.values())
        t = max(min(max(move.t, round(last + _APART_S, 6)), self._now), last)
        try:
            self.history.take(move.model_copy(update={"t": t}))
        except ImpossibleMoveError:
            return False
        return True
