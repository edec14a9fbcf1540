"""Hands a record's calls and cards to the rules, in the order in which they were made."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import filterfalse, groupby
from operator import itemgetter

from referee.bridge.auction import Auction
from referee.bridge.calls import Call, Word, read_call
from referee.bridge.irregularities import Irregularity
from referee.bridge.pbn.notes import REFERENCE
from referee.bridge.pbn.records import PbnError, Tag
from referee.bridge.play import TRICKS, Play
from referee.bridge.seats import Seat
from referee.cards import Card
from referee.moves import ImpossibleMoveError

MAX_CALLS = 400  # The longest legal auction has 319.

# Annotations, and the file's own verdicts of an insufficient bid or a revoke.
_REMARKS = re.compile(r"\$\d+|[!?]|\^[IR]")
_PLAIN_WORD = re.compile(r"[^\W\d]{4}")
_NOTHING, _ENDS = ("-", "--"), ("*", "+")
_SKIPPED = "^S"
_LED = "^L"


def _words(tag: Tag, is_complete: Callable[[], bool]) -> Iterator[tuple[int, str]]:
    """A reference to a note is a word of its own.

    Prose ends a section that is complete, or that it stands apart from. Deal generators sign off with some.
    """
    last_line = tag.line
    for line, on_it in groupby(tag.section, key=itemgetter(0)):
        words = REFERENCE.sub(r" \g<0> ", _REMARKS.sub("", " ".join(word for _, word in on_it).upper())).split()
        if (line > last_line + 1 or is_complete()) and _is_prose([*filterfalse(REFERENCE.match, words)]):
            return
        for word in words:
            if word in _ENDS:
                return
            yield line, word
        last_line = line


def _is_prose(words: Sequence[str]) -> bool:
    """Not so a row of calls or cards with a slip in it."""
    others = [word for word in words if not _is_a_move(word)]
    return len(others) > len(words) / 2 and any(map(_PLAIN_WORD.search, others))


def _is_a_move(word: str) -> bool:
    with suppress(PbnError):
        return bool(_call(0, word))
    with suppress(PbnError):
        return bool(_card(0, word))
    return word in _NOTHING


def replay_auction(
    tag: Tag, first: Seat, dealer: Seat | None, notes: Mapping[str, str]
) -> tuple[Auction | None, list[Irregularity]]:
    """The words go round the table from `first`, with a dash for a player who made no call."""
    auction: Auction | None = None
    found, place = [], -1

    def is_over() -> bool:
        return bool(auction and auction.over)

    for line, word in _words(tag, is_over):
        if reference := REFERENCE.match(word):
            if auction:
                _explain(auction, notes.get(reference[1], ""))
            continue
        if (place := place + 1) >= MAX_CALLS:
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


def _explain(auction: Auction, explanation: str) -> None:
    """The last call. If it has several notes, the first that says anything is its explanation."""
    place = len(auction.calls) - 1
    earlier = auction.alerts.get(place)
    auction.alert(place, (earlier and earlier.explanation) or explanation)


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


def replay_play(tag: Tag, first: Seat, leaders: Sequence[Seat | None], play: Play) -> list[Irregularity]:
    """Each player keeps one column, starting with `first`, who made the opening lead.

    The columns cannot say that the wrong player led a later trick. A mark can, and so can `leaders`.
    """
    found, tricks = [], _tricks(tag, first)
    while tricks and not tricks[-1]:
        tricks.pop()
    for place, trick in enumerate(tricks):
        leader = leaders[place] if place < len(leaders) else play.trick.due if place else first
        leader = next((seat for seat, entry in trick.items() if entry.led), leader)
        for player in map((leader or first).clockwise, range(4)):
            entry = trick.get(player)
            try:
                found += play.play(player, entry.card if entry else None, in_order=leader is not None)
            except ImpossibleMoveError as error:
                raise PbnError(entry.line if entry else tag.line, f"trick {place + 1}: {error}") from None
    return found


def _tricks(tag: Tag, first: Seat) -> list[dict[Seat, _Entry]]:
    tricks: list[dict[Seat, _Entry]] = [{} for _ in range(TRICKS)]
    place, led = 0, False

    def is_over() -> bool:
        return place >= 4 * TRICKS

    for line, word in _words(tag, is_over):
        led |= word.startswith(_LED)
        if REFERENCE.match(word) or not (written := word.removeprefix(_LED)):
            continue
        if written not in _NOTHING:
            if is_over():
                raise PbnError(line, f"the play has more than {TRICKS} tricks")
            tricks[place // 4][first.clockwise(place)] = _Entry(line, _card(line, written), led)
        place, led = place + 1, False
    return tricks


def _card(line: int, word: str) -> Card:
    try:
        return Card(word[1:] + word[0])
    except ValueError:
        raise PbnError(line, f"unknown card {word[:20]!r}: write a suit and a rank, such as S7 or HT") from None
