"""Writes boards in PBN's export format.

It uses none of PBN's marks for irregularities, at which other programs stop. What they would have said is in two tags
of its own, `Leaders` and `Transferred`, which those programs skip.
"""

from collections.abc import Iterable, Iterator, Sequence

from referee.bridge.auction import Auction
from referee.bridge.board import Board
from referee.bridge.hands import CARDS_EACH, by_suit
from referee.bridge.judge import Judge
from referee.bridge.moves import Start
from referee.bridge.pbn.notes import BARE_ALERT
from referee.bridge.play import Play
from referee.bridge.seats import Seat
from referee.cards import Card
from referee.game import Played

_EXPORT = "% PBN 2.1\r\n% EXPORT\r\n%Content-type: text/x-pbn; charset=ISO-8859-1\r\n"
_BEYOND_LATIN_1 = "% PBN 2.1\r\n%Content-type: text/x-pbn; charset=UTF-8\r\n"
# Many programs end a tag at its first bracket.
_IN_A_TAG = str.maketrans({"\\": "\\\\", '"': '\\"', "[": "(", "]": ")"})


def write_pbn(boards: Sequence[Played]) -> bytes:
    """The export format is Latin-1. Rather than spoil a name, a file that needs more does not claim that format."""
    records = "".join(f"{line}\r\n" for played in boards for line in (*_record(played), ""))
    try:
        return (_EXPORT + records).encode("latin-1")
    except UnicodeEncodeError:
        return (_BEYOND_LATIN_1 + records).encode()


def _record(played: Played) -> Iterator[str]:
    assert isinstance(played.judge, Judge)
    board, start = played.judge.board, played.judge.start
    tags = {"Event": "?", "Site": "?", "Date": f"{played.started_at:%Y.%m.%d}", "Board": board.number}
    tags |= {seat.name.title(): _name(start, seat) for seat in map(Seat.WEST.clockwise, range(4))}
    tags |= {"Dealer": board.auction.dealer, "Vulnerable": board.vulnerability, "Deal": _deal(board), "Scoring": "?"}
    yield from (_tag(name, value) for name, value in (tags | _outcome(board)).items())
    if board.auction.calls:
        yield from _auction(board.auction)
    if board.play and board.play.tricks:
        yield from _play(board.play)


def _tag(name: str, value: object) -> str:
    return f'[{name} "{value}"]'


def _name(start: Start, seat: Seat) -> str:
    name = (start.name_of(seat) or "?").translate(_IN_A_TAG)
    return f" {name}" if name.startswith("#") else name  # Or it could mean "as on the board before".


def _deal(board: Board) -> str:
    """A hand is whole or unknown: PBN has nothing between."""
    seats = map(board.auction.dealer.clockwise, range(4))
    hands = (board.play.hands.dealt[seat] if board.play else () for seat in seats)
    return f"{board.auction.dealer}:" + " ".join(_hand(hand) if len(hand) == CARDS_EACH else "-" for hand in hands)


def _hand(cards: Iterable[Card]) -> str:
    return ".".join("".join(card.rank for card in suit) for suit in by_suit(cards).values())


def _outcome(board: Board) -> dict[str, object]:
    play, outcome = board.play, board.outcome
    tags: dict[str, object] = dict.fromkeys(("Declarer", "Contract", "Result"), "?")
    if play:
        tags |= {"Declarer": play.declarer, "Contract": play.contract, "Result": outcome.tricks if outcome else "?"}
    elif outcome:
        tags |= {"Declarer": "", "Contract": "Pass", "Result": ""}
    if outcome:
        tags["Score"] = f"NS {outcome.score_ns}"
    if play and board.transferred:
        gainer = play.declarer if board.transferred > 0 else play.declarer.clockwise()
        tags["Transferred"] = f"{gainer.side} {abs(board.transferred)}"
    return tags


def _auction(auction: Auction) -> Iterator[str]:
    words: list[str] = []
    notes: dict[str, int] = {}
    for place, (player, call) in enumerate(auction.calls):
        while auction.dealer.clockwise(len(words)) is not player:
            words.append("-")
        words.append(str(call))
        if alert := auction.alerts.get(place):
            words[-1] += f" ={notes.setdefault(alert.explanation or BARE_ALERT, len(notes) + 1)}="
    yield _tag("Auction", auction.dealer)
    yield from (" ".join(words[at : at + 4]) for at in range(0, len(words), 4))
    if not auction.over:
        yield "*"
    yield from (_tag("Note", f"{number}:{text.translate(_IN_A_TAG)}") for text, number in notes.items())


def _play(play: Play) -> Iterator[str]:
    first = play.tricks[0].leader or play.declarer.clockwise()
    yield _tag("Play", first)
    for trick in play.tricks:
        cards = (trick.cards.get(seat) for seat in map(first.clockwise, range(4)))
        yield " ".join(card.suit + card.rank if card else "-" for card in cards)
    if not play.over:
        yield "*"
    leaders = [trick.leader if trick.suit_is_certain else None for trick in play.tricks]
    if leaders != [first, *(trick.due for trick in play.tricks[1:])]:
        yield _tag("Leaders", " ".join(leader or "-" for leader in leaders))
