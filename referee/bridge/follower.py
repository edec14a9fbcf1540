"""Follows a board through its log."""

from referee.bridge.bidding_box import refuse_if_irregular
from referee.bridge.calls import read_call
from referee.bridge.judge import Judge
from referee.bridge.moves import MakeCall, Move
from referee.log import Shown
from referee.zoned import follower
from referee.zoned.zones import Zone


class Follower(follower.Follower[Judge]):
    @property
    def zones(self) -> tuple[Zone, ...]:
        return ()

    def see(self, shown: Shown) -> None:
        """With no zones, nothing is shown."""

    def enter(self, move: Move) -> None:
        if isinstance(move, MakeCall):
            refuse_if_irregular(self.book.judge.board.auction, move.player, read_call(move.call))
        super().enter(move)
