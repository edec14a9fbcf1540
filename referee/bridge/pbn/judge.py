"""Rules on each record of a PBN file."""

from collections.abc import Iterator
from itertools import takewhile

from referee.bridge.auction import Auction
from referee.bridge.calls import Contract, Word
from referee.bridge.hands import CARDS_EACH, high_card_points
from referee.bridge.pbn.disagreements import disagreements
from referee.bridge.pbn.notes import explanations
from referee.bridge.pbn.records import PbnError, Record, records
from referee.bridge.pbn.sections import replay_auction, replay_play
from referee.bridge.pbn.tags import Tags, read_seat, read_tag, read_tags
from referee.bridge.pbn.verdict import Verdict
from referee.bridge.play import TRICKS, Play, within_13
from referee.bridge.scoring import score_ns
from referee.bridge.seats import Seat, dealer_of, vulnerability_of

_OF_A_BOARD = ("Board", "Deal", "Auction", "Contract")


def judge_pbn(text: str) -> Iterator[Verdict]:
    """One verdict for each record, in order. That of a record which cannot be read has an `error`."""
    for record in records(text):
        if record.error or any(name in record.tags for name in _OF_A_BOARD):
            try:
                yield _judge(record)
            except PbnError as error:
                yield Verdict(record.line, record.value("Board"), record.value("Room"), str(error))


def _judge(record: Record) -> Verdict:
    if record.error:
        raise record.error
    tags = read_tags(record)
    verdict = Verdict(record.line, record.value("Board"), record.value("Room"))
    verdict.vulnerability = tags.vulnerability or (vulnerability_of(tags.board) if tags.board else None)
    contract, declarer = tags.contract, tags.declarer
    if (auction := _auction(record, tags, verdict)) and auction.over:
        contract, declarer, verdict.from_auction = auction.contract or Word.PASS, auction.declarer, True
    if contract is Word.PASS:
        verdict.contract, verdict.score_ns = str(contract), 0
    elif contract:
        verdict.contract, verdict.declarer = str(contract), declarer
        if declarer:
            _play(record, tags, verdict, contract, declarer)
    whole = {seat: hand for seat, hand in tags.hands.dealt.items() if len(hand) == CARDS_EACH}
    verdict.points = {seat: high_card_points(hand) for seat, hand in whole.items()}
    verdict.disagreements = disagreements(record, tags, verdict)
    return verdict


def _auction(record: Record, tags: Tags, verdict: Verdict) -> Auction | None:
    if not (tag := record.tags.get("Auction")) or not tag.section:
        return None
    first = read_tag(record, "Auction", read_seat) or tags.dealer or (dealer_of(tags.board) if tags.board else None)
    if first is None:
        raise PbnError(tag.line, "Auction: should name the player who calls first")
    auction, verdict.irregularities = replay_auction(tag, first, tags.dealer, explanations(record))
    verdict.alerts = list(auction.alerts.values()) if auction else []
    return auction


def _play(record: Record, tags: Tags, verdict: Verdict, contract: Contract, declarer: Seat) -> None:
    play = Play(contract, declarer, tags.hands)
    if (tag := record.tags.get("Play")) and tag.section:
        first = read_tag(record, "Play", read_seat) or declarer.clockwise()
        verdict.irregularities += replay_play(tag, first, tags.leaders, play)
    verdict.trick_winners = list(filter(None, takewhile(bool, play.winners)))
    if len(verdict.trick_winners) == TRICKS:
        verdict.tricks = within_13(play.tricks_won(declarer.side) + tags.transferred_to(declarer.side, declarer))
    elif result := tags.result:
        verdict.tricks = result.number if result.side in (None, declarer.side) else TRICKS - result.number
    if verdict.tricks is not None and verdict.vulnerability:
        verdict.score_ns = score_ns(contract, declarer, verdict.tricks, verdict.vulnerability)
