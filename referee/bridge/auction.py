"""The auction, one call at a time."""

from referee.bridge.alerts import Alert
from referee.bridge.calls import Bid, Call, Contract, Word
from referee.bridge.irregularities import Irregularity, Kind
from referee.bridge.seats import Seat
from referee.moves import ImpossibleMoveError
from referee.phrases import phrase


class Auction:
    """An insufficient bid or a call out of turn stands, as it does when the next player accepts it.

    Nobody can accept an inadmissible double or redouble, or a call after the end: those change no contract.
    """

    def __init__(self, dealer: Seat) -> None:
        self.dealer = self.turn = dealer
        self.contract: Contract | None = None  # As things stand. If the auction is over, None means passed out.
        self.calls: list[tuple[Seat, Call]] = []
        self.alerts: dict[int, Alert] = {}  # By the call's place in `calls`.
        self._last_to_act: Seat | None = None  # Who made the last call other than a pass.

    @property
    def over(self) -> bool:
        """Three passes in a row end it, except that after three opening passes the fourth player still calls."""
        return len(self.calls) > 3 and all(call is Word.PASS for _, call in self.calls[-3:])

    @property
    def declarer(self) -> Seat | None:
        """Whoever, in the partnership that made the last bid, first bid its strain."""
        bids = [(seat, call) for seat, call in self.calls if isinstance(call, Bid)]
        if not bids:
            return None
        bidder, last = bids[-1]
        return next(seat for seat, bid in bids if seat.side == bidder.side and bid.strain == last.strain)

    def call(self, player: Seat, call: Call) -> list[Irregularity]:
        found = self.objections(player, call)
        if self.over:
            return found
        self.calls.append((player, call))
        self.turn = player.clockwise()
        if isinstance(call, Bid):
            self.contract, self._last_to_act = Contract(call), player
        elif self.contract and call is not Word.PASS and not self._fault(player, call):
            self.contract, self._last_to_act = Contract(self.contract.bid, self.contract.doubles + 1), player
        return found

    def objections(self, player: Seat, call: Call) -> list[Irregularity]:
        """What would be irregular about this call, if it were made now."""
        if self.over:
            return [Irregularity(Kind.CALL_AFTER_THE_AUCTION, player, call)]
        out_of_turn = Kind.CALL_OUT_OF_TURN if player is not self.turn else None
        return [Irregularity(kind, player, call) for kind in (out_of_turn, self._fault(player, call)) if kind]

    def place_of(self, player: Seat, call: Call | None = None) -> int:
        """Of the player's last call, or the last time that they made this one. Raises ImpossibleMoveError."""
        for place, (seat, made) in reversed(list(enumerate(self.calls))):
            if seat is player and call in (made, None):
                return place
        raise ImpossibleMoveError(phrase("%(player)s has made no such call", player=player.label))

    def alert(self, place: int, explanation: str) -> None:
        self.alerts[place] = Alert(*self.calls[place], explanation)

    def without_the_last_call(self) -> "Auction":
        earlier = Auction(self.dealer)
        for player, call in self.calls[:-1]:
            earlier.call(player, call)
        earlier.alerts = {place: alert for place, alert in self.alerts.items() if place < len(earlier.calls)}
        return earlier

    def _fault(self, player: Seat, call: Call) -> Kind | None:
        if isinstance(call, Bid) and self.contract and not call.higher_than(self.contract.bid):
            return Kind.INSUFFICIENT_BID
        if call is Word.DOUBLE and not self._follows_an_opponent(player, doubles=0):
            return Kind.INADMISSIBLE_DOUBLE
        if call is Word.REDOUBLE and not self._follows_an_opponent(player, doubles=1):
            return Kind.INADMISSIBLE_REDOUBLE
        return None

    def _follows_an_opponent(self, player: Seat, *, doubles: int) -> bool:
        if not self.contract or not self._last_to_act:
            return False
        return self._last_to_act.side != player.side and self.contract.doubles == doubles
