"""One board at one table, from the first call to the score."""

from dataclasses import dataclass
from typing import Literal

from referee.bridge.auction import Auction
from referee.bridge.calls import Call, Contract
from referee.bridge.hands import Hands
from referee.bridge.irregularities import Irregularity
from referee.bridge.play import TRICKS, Play, within_13
from referee.bridge.scoring import score_ns
from referee.bridge.seats import Seat, Side, dealer_of, side_label, vulnerability_of
from referee.moves import ImpossibleMoveError
from referee.phrases import phrase

Phase = Literal["auction", "passed_out", "play", "claimed", "played"]


@dataclass(frozen=True)
class Outcome:
    """`tricks` are declarer's, after transfers. A board that was passed out has only its score."""

    score_ns: int
    contract: Contract | None = None
    declarer: Seat | None = None
    tricks: int | None = None


class Board:
    """Whatever raises ImpossibleMoveError changes nothing."""

    def __init__(self, number: int) -> None:
        self.number, self.vulnerability = number, vulnerability_of(number)
        self.auction = Auction(dealer_of(number))
        self.play: Play | None = None  # From the end of the auction, unless it was passed out.
        self.claimed: int | None = None
        self.transferred = 0  # To declarer, or if negative to the defenders.
        self.showing: Seat | None = None  # Whose remaining cards are being laid face up.

    @property
    def phase(self) -> Phase:
        """Cards can be played only in `play`, and hands shown only once `claimed`."""
        if not self.play:
            return "passed_out" if self.auction.over else "auction"
        if self.play.over:
            return "played"
        return "play" if self.claimed is None else "claimed"

    @property
    def can_undo(self) -> bool:
        begun = self.play and (self.play.tricks or self.claimed is not None or self.transferred)
        return bool(self.auction.calls) and not begun

    @property
    def possible(self) -> range:
        """The numbers of tricks that declarer can still end with, transfers aside."""
        play = self.contracted()
        won, lost = (play.tricks_won(seat.side) for seat in (play.declarer, play.declarer.clockwise()))
        return range(won, TRICKS - lost + 1)

    @property
    def outcome(self) -> Outcome | None:
        """None until the board is over, which it is not while an unread card could change the score."""
        if not (play := self.play):
            return Outcome(0) if self.auction.over else None
        if self.claimed is None and not (play.over and len(self.possible) == 1):
            return None
        tricks = within_13(self._agreed[0] + self.transferred)
        score = score_ns(play.contract, play.declarer, tricks, self.vulnerability)
        return Outcome(score, play.contract, play.declarer, tricks)

    @property
    def _agreed(self) -> range:
        if self.claimed is None:
            return self.possible
        # A card that is read after the claim may show that a claimed trick had already been lost.
        tricks = min(max(self.claimed, self.possible[0]), self.possible[-1])
        return range(tricks, tricks + 1)

    def contracted(self) -> Play:
        if not self.play:
            raise ImpossibleMoveError(phrase("there is no contract to play"))
        return self.play

    def in_play(self) -> Play:
        if self.claimed is not None or self.outcome:
            raise ImpossibleMoveError(phrase("the play has ended"))
        return self.contracted()

    def after_a_claim(self) -> Play:
        if self.claimed is None:
            raise ImpossibleMoveError(phrase("nobody has claimed"))
        return self.contracted()

    def call(self, player: Seat, call: Call) -> list[Irregularity]:
        found = self.auction.call(player, call)
        if not self.play and self.auction.over and self.auction.contract and self.auction.declarer:
            self.play = Play(self.auction.contract, self.auction.declarer, Hands())
        return found

    def undo(self, player: Seat) -> Call:
        if not self.can_undo:
            raise ImpossibleMoveError(phrase("a call can be undone only until the play begins"))
        caller, call = self.auction.calls[-1]
        if caller is not player:
            raise ImpossibleMoveError(phrase("%(player)s did not make the last call", player=player.label))
        self.auction, self.play = self.auction.without_the_last_call(), None
        return call

    def claim(self, tricks: int) -> None:
        possible = self.possible
        if tricks not in possible:
            cause = phrase("declarer can end with %(least)s to %(most)s tricks", least=possible[0], most=possible[-1])
            raise ImpossibleMoveError(cause)
        self.claimed = tricks

    def play_on(self) -> None:
        play = self.after_a_claim()
        for seat in Seat:
            play.show(seat, (), instead=True)
        self.claimed = self.showing = None

    def transfer(self, to: Side, tricks: int) -> None:
        transferred = self.transferred + (tricks if to == self.contracted().declarer.side else -tricks)
        if not any(0 <= each + transferred <= TRICKS for each in self._agreed):
            raise ImpossibleMoveError(phrase("%(side)s would have more than 13 tricks", side=side_label(to)))
        self.transferred = transferred
