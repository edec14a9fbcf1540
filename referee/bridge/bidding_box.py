"""The bidding box lets nobody make an irregular call."""

from referee.bridge.auction import Auction
from referee.bridge.calls import CALLS, Call
from referee.bridge.irregularities import Kind
from referee.bridge.seats import Seat
from referee.moves import ImpossibleMoveError
from referee.phrases import phrase

_REFUSALS = {
    Kind.CALL_AFTER_THE_AUCTION: phrase("the auction has ended"),
    Kind.CALL_OUT_OF_TURN: phrase("%(turn)s is to call, not %(player)s"),
    Kind.INSUFFICIENT_BID: phrase("a bid must be higher than the last, which was %(last)s"),
    Kind.INADMISSIBLE_DOUBLE: phrase("only an opponent's bid can be doubled, and only once"),
    Kind.INADMISSIBLE_REDOUBLE: phrase("only an opponent's double can be redoubled, and only once"),
}


def offered(auction: Auction) -> tuple[Call, ...]:
    """To the player whose turn it is."""
    return tuple(call for call in CALLS if not auction.objections(auction.turn, call))


def refuse_if_irregular(auction: Auction, player: Seat, call: Call) -> None:
    """Raises ImpossibleMoveError."""
    if objections := auction.objections(player, call):
        last = auction.contract and auction.contract.bid.label
        cause = _REFUSALS[objections[0].kind].filled(turn=auction.turn.label, player=player.label, last=last)
        raise ImpossibleMoveError(cause)
