"""What bridge's templates may use of its rules, under the name `bridge`."""

from types import SimpleNamespace

from referee.bridge.alerts import LONGEST_EXPLANATION
from referee.bridge.calls import BIDS, Bid, Call, Contract, Word, read_call
from referee.bridge.hands import CARDS_EACH, OPENING_GUIDE, by_suit, high_card_points
from referee.bridge.moves import LAST_BOARD
from referee.bridge.scene import Scene
from referee.bridge.seats import Seat, side_label
from referee.card_words import suit_name
from referee.cards import DECK
from referee.phrases import phrase

_COLUMNS = (Seat.WEST, Seat.NORTH, Seat.EAST, Seat.SOUTH)


def _spoken(bid: Bid) -> str:
    strain = phrase("no trumps") if bid.strain == "NT" else suit_name(bid.strain)
    return phrase("%(level)s %(strain)s", level=bid.level, strain=strain)


def _auction_rows(scene: Scene) -> list[dict[Seat, Call | None]]:
    """None marks the call that is awaited."""
    awaited = [(scene.turn, None)] if scene.turn and scene.phase == "auction" else []
    rows: list[dict[Seat, Call | None]] = []
    for seat, call in (*scene.calls, *awaited):
        if not rows or _COLUMNS.index(seat) <= max(map(_COLUMNS.index, rows[-1])):
            rows.append({})
        rows[-1][seat] = call
    return rows


FOR_TEMPLATES = SimpleNamespace(
    seats=tuple(Seat),
    columns=_COLUMNS,
    bids=BIDS,
    words=tuple(Word),
    deck=DECK,
    cards_each=CARDS_EACH,
    opening_guide=OPENING_GUIDE,
    last_board=LAST_BOARD,
    longest_explanation=LONGEST_EXPLANATION,
    call=read_call,
    contract=Contract.read,
    side=side_label,
    spoken=_spoken,
    suit_name=suit_name,
    auction_rows=_auction_rows,
    by_suit=by_suit,
    points=high_card_points,
)
