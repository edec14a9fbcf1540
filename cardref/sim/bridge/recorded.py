"""Real boards, from files of PBN."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import takewhile
from pathlib import Path

from cardref.sim.bridge.plot import Plot
from cardref.storage.text_files import InputError, read_text
from referee.bridge.hands import CARDS_EACH
from referee.bridge.irregularities import Kind
from referee.bridge.pbn.judge import judge_pbn
from referee.bridge.pbn.records import Record, records
from referee.bridge.pbn.sections import replay_auction, replay_play
from referee.bridge.pbn.tags import read_seat, read_tag, read_tags
from referee.bridge.pbn.verdict import Verdict
from referee.bridge.play import TRICKS, Play
from referee.bridge.seats import dealer_of, vulnerability_of

_MAX_BYTES = 10_000_000
_KINDS_OF_BOARD = 16  # Each dealer with each vulnerability.


def recorded(files: Sequence[Path], number: int) -> Plot:
    """Of the boards that were played to the end or had a revoke, counting from 0. Raises InputError."""
    plots = [plot for file in files for plot in _plots(file)]
    if not 0 <= number < len(plots):
        names = ", ".join(map(str, files))
        raise InputError(f"{names}: seed {number} is beyond the {len(plots)} fully played boards, which count from 0")
    return plots[number]


@cache
def _plots(file: Path) -> list[Plot]:
    text = read_text(file, _MAX_BYTES)
    by_line = {record.line: record for record in records(text)}
    return [plot for verdict in judge_pbn(text) if _playable(verdict) for plot in _plot(by_line[verdict.line], verdict)]


def _playable(verdict: Verdict) -> bool:
    kinds = {each.kind for each in verdict.irregularities}
    can_be_bid = verdict.from_auction and not any(each.call for each in verdict.irregularities)
    return (
        can_be_bid and verdict.score_ns is not None and (len(verdict.trick_winners) == TRICKS or Kind.REVOKE in kinds)
    )


def _plot(record: Record, verdict: Verdict) -> Iterator[Plot]:
    """Nothing without the whole deal. A board is renumbered if its number gives another dealer or vulnerability."""
    tags = read_tags(record)
    hands = dict(tags.hands.dealt)
    first = read_tag(record, "Auction", read_seat) or tags.dealer or dealer_of(tags.board or 1)
    auction, _ = replay_auction(record.tags["Auction"], first, tags.dealer, {})
    if not (auction and auction.contract and auction.declarer) or min(map(len, hands.values())) < CARDS_EACH:
        return
    play = Play(auction.contract, auction.declarer, tags.hands)
    leader = read_tag(record, "Play", read_seat) or auction.declarer.clockwise()
    replay_play(record.tags["Play"], leader, tags.leaders, play)
    whole = len([*takewhile(lambda trick: all(trick.cards.values()), play.tricks)])
    tricks = [
        {seat: card for seat, card in takewhile(lambda each: each[1], trick.cards.items()) if card}
        for trick in play.tricks[: whole + 1]
    ]
    board = next(
        number
        for number in ((tags.board or 1) % 1000 or 1, *range(1, _KINDS_OF_BOARD + 1))
        if (dealer_of(number), vulnerability_of(number)) == (auction.dealer, verdict.vulnerability)
    )
    yield Plot(board, hands, auction.calls, auction.declarer, list(filter(None, tricks)), verdict.tricks, {})
