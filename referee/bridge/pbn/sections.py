"""Hands a record's calls and cards to the rules, in the order in which they were made."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from referee.bridge.auction import Auction
from referee.bridge.calls import Call, Word, read_call
from referee.bridge.irregularities import Irregularity
from referee.bridge.pbn.records import PbnError, Tag
from referee.bridge.play import TRICKS, Play
from referee.bridge.seats import Seat
from referee.cards import Card
from referee.game import ImpossibleMoveError

MAX_CALLS = 400  # The longest legal auction has 319.

# Note references, annotations, and the file's own verdicts of an insufficient bid or a revoke.
_REMARKS = re.compile(r"=\d+=|\$\d+|[!?]|\^[IR]")
_NOTHING = ("-", "--")
_SKIPPED = "^S"
_LED = "^L"


def _words(tag: Tag) -> Iterator[tuple[int, str]]:
    for line, written in tag.section:
        if written in ("*", "+"):
            return
        if word := _REMARKS.sub("", written.upper()):
            yield line, word


def replay_auction(tag: Tag, first: Seat, dealer: Seat | None) -> tuple[Auction | None, list[Irregularity]]:
    """The words go round the table from `first`, with a dash for a player who made no call."""
    auction, found = None, []
    for place, (line, word) in enumerate(_words(tag)):
        if place >= MAX_CALLS:
            raise PbnError(line, f"too long: an auction has at most {MAX_CALLS} calls")
        if word in (*_NOTHING, _SKIPPED):
            continue
        player = first.clockwise(place)
        auction = auction or Auction(dealer or player)
        if word == "AP":
            while not auction.over:
                found += auction.call(player, Word.PASS)
                player = auction.turn
        else:
            found += auction.call(player, _call(line, word))
    return auction, found


def _call(line: int, word: str) -> Call:
    try:
        return read_call(word)
    except ValueError as error:
        raise PbnError(line, str(error)) from None


@dataclass(frozen=True)
class _Entry:
    line: int
    card: Card
    led: bool


def replay_play(tag: Tag, first: Seat, play: Play) -> list[Irregularity]:
    """Each player keeps one column, starting with `first`, who made the opening lead.

    After a trick with a card missing nobody knows who led, so the later cards only show who held them.
    """
    found = []
    for finished, trick in enumerate(_tricks(tag, first)):
        # The columns cannot say that the wrong player led a later trick, so PBN has a mark for the order.
        due = play.trick.due if finished else first
        leader = next((seat for seat, entry in trick.items() if entry.led), due or first)
        in_order = len(play.winners) == finished and leader in trick
        for player in (seat for seat in map(leader.clockwise, range(4)) if seat in trick):
            entry = trick[player]
            try:
                found += play.play(player, entry.card) if in_order else play.show(player, [entry.card])
            except ImpossibleMoveError as error:
                raise PbnError(entry.line, f"trick {finished + 1}: {error}") from None
    return found


def _tricks(tag: Tag, first: Seat) -> list[dict[Seat, _Entry]]:
    tricks: list[dict[Seat, _Entry]] = [{} for _ in range(TRICKS)]
    place, led = 0, False
    for line, word in _words(tag):
        led |= word.startswith(_LED)
        if not (written := word.removeprefix(_LED)):
            continue
        if written not in _NOTHING:
            if place >= 4 * TRICKS:
                raise PbnError(line, f"the play has more than {TRICKS} tricks")
            tricks[place // 4][first.clockwise(place)] = _Entry(line, _card(line, written), led)
        place, led = place + 1, False
    return tricks


def _card(line: int, word: str) -> Card:
    try:
        return Card(word[1:] + word[0])
    except ValueError:
        raise PbnError(line, f"unknown card {word[:20]!r}: write a suit and a rank, such as S7 or HT") from None
