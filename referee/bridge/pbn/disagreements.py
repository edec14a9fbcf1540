"""Where a record's tags say something other than its auction, its play or its number."""

from collections.abc import Iterator

from referee.bridge.pbn.records import Record
from referee.bridge.pbn.tags import Tags
from referee.bridge.pbn.verdict import Disagreement, Verdict
from referee.bridge.play import TRICKS, within_13
from referee.bridge.seats import dealer_of, vulnerability_of

_JUDGED = ("Dealer", "Vulnerable", "Contract", "Declarer", "Result", "Score")


def disagreements(record: Record, tags: Tags, verdict: Verdict) -> list[Disagreement]:
    found = [*_repeats(record), *_with_the_number(tags), *_with_the_auction(tags, verdict)]
    found += [*_with_the_play(tags, verdict), *_with_the_score(record, tags, verdict)]
    return [Disagreement(name, f"The {name} tag says {record.value(name)!r}, but {fact}") for name, fact in found]


def _repeats(record: Record) -> Iterator[tuple[str, str]]:
    for tag in record.repeats:
        if tag.name in _JUDGED and tag.value != record.tags[tag.name].value:
            yield tag.name, f"another on line {tag.line} says {tag.value[:20]!r}"


def _with_the_number(tags: Tags) -> Iterator[tuple[str, str]]:
    if tags.board is None:
        return
    if tags.dealer not in (None, dealer := dealer_of(tags.board)):
        yield "Dealer", f"{dealer.label} deals board {tags.board}"
    if tags.vulnerability not in (None, vulnerability := vulnerability_of(tags.board)):
        yield "Vulnerable", f"board {tags.board} has {vulnerability}"


def _with_the_auction(tags: Tags, verdict: Verdict) -> Iterator[tuple[str, str]]:
    if tags.contract and str(tags.contract) != verdict.contract:
        yield "Contract", f"the auction gives {verdict.contract}"
    if verdict.declarer and tags.declarer not in (None, verdict.declarer):
        yield "Declarer", f"the auction gives {verdict.declarer.label}"


def _with_the_play(tags: Tags, verdict: Verdict) -> Iterator[tuple[str, str]]:
    if tags.result and verdict.declarer:
        side = tags.result.side or verdict.declarer.side
        won = sum(winner.side == side for winner in verdict.trick_winners)
        played = len(verdict.trick_winners)
        least = won + tags.transferred_to(side, verdict.declarer)
        if not within_13(least) <= tags.result.number <= within_13(least + TRICKS - played):
            yield "Result", f"{side} won {won} of the {played} tricks played"


def _with_the_score(record: Record, tags: Tags, verdict: Verdict) -> Iterator[tuple[str, str]]:
    if record.value("Score") not in (None, "-") and verdict.score_ns is not None:
        side = (tags.score and tags.score.side) or (verdict.declarer.side if verdict.declarer else "NS")
        score = verdict.score_ns if side == "NS" else -verdict.score_ns
        if not tags.score or tags.score.number != score:
            yield "Score", f"{side} score {score}"
