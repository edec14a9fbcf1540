from datetime import datetime

import pytest
from endplay.parsers import pbn
from endplay.types import Player

from referee.bridge.game import Bridge
from referee.bridge.pbn.judge import judge_pbn
from referee.bridge.seats import Seat
from referee.game import Played
from tests.referee.dice import rolled


def saved(*tables):
    return Bridge.writers["pbn"]([Played(each.judge, datetime(2026, 3, 1)) for each in tables])


def exported(*tables):
    return saved(*tables).decode("latin-1").replace("\r\n", "\n")


def written(cards):
    return [card.rank.abbr + card.suit.name[0].upper() for card in cards]


@rolled(20)
def test_a_sheet_of_random_boards_gives_endplay_and_our_own_judge_the_same_results(random_board, rng):
    tables = [random_board(rng) for _ in range(rng.randint(1, 3))]
    for table in tables:
        if rng.random() < 0.7:
            table.answer()
        tricks = table.claim()
        table.show(rng.sample(list(Seat), rng.randint(0, 4)))
        if 0 < tricks < 13 and rng.random() < 0.3:
            table.enter("transfer", to=rng.choice(["NS", "EW"]))
    sheet = exported(*tables)
    for table, ours, theirs in zip(tables, judge_pbn(sheet), pbn.loads(sheet), strict=True):
        play, outcome = table.scene.play, table.scene.outcome
        assert (ours.error, ours.disagreements, ours.contract) == (None, [], str(play.contract))
        assert (ours.tricks, ours.score_ns) == ((outcome.tricks, outcome.score_ns) if outcome else (None, None))
        found, live = (
            {(each.kind, each.player, each.trick) for each in where.irregularities} for where in (ours, play)
        )
        assert {each for each in found if not each[0].startswith("doubtful")} <= table.fouls
        assert found == live or play.unread
        assert (theirs.board_num, theirs.contract.declarer.abbr) == (table.start.board, play.declarer)
        assert len(theirs.auction) == len(table.scene.calls)
        if outcome:
            assert theirs.contract.score(theirs.vul) == outcome.score_ns * (1 if play.declarer.side == "NS" else -1)
        for seat, hand in play.hands.items():
            assert set(written(theirs.deal[Player.find(seat)])) == (hand if len(hand) == 13 else set())
        if not play.unread and not any(trick.out_of_turn for trick in play.tricks):
            assert written(theirs.play) == [card for trick in play.tricks for card in trick.cards.values()]


@pytest.mark.parametrize(
    ("calls", "cards", "contract", "score"),
    [("", "", None, None), ("P 1H", "", None, None), ("P P P P", "", "Pass", 0), ("1N P P P", "AH 2H", "1NT", None)],
)
def test_a_board_that_is_passed_out_or_unfinished_loads_too(sit, calls, cards, contract, score):
    table = sit()
    table.bid(calls)
    table.play("E", cards)
    (ours,), (theirs,) = judge_pbn(exported(table)), pbn.loads(exported(table))
    assert (ours.error, ours.contract, ours.score_ns, ours.disagreements) == (None, contract, score, [])
    assert (len(theirs.auction), written(theirs.play)) == (len(calls.split()), cards.split())


def test_a_revoke_that_was_only_a_doubt_stays_one(four_spades):
    four_spades.play("E", "2C 3H AH 2H", in_order=False)
    four_spades.play("W", "KH 4H 5H")
    (verdict,) = judge_pbn(exported(four_spades))
    assert [each.kind for each in verdict.irregularities] == ["possible_revoke"]


def test_a_call_out_of_turn_keeps_its_player(four_spades):
    four_spades.enter("drop", number=2)
    (verdict,) = judge_pbn(exported(four_spades))
    assert (verdict.declarer, [each.kind for each in verdict.irregularities]) == ("S", ["call_out_of_turn"])
    assert len(pbn.loads(exported(four_spades))) == 1


def test_no_name_breaks_the_record(sit):
    table = sit(north='Åsa "Ess"', east="a\\", south='"]{ ;', west="#")
    table.bid("P P P P")
    (ours,), (theirs,) = judge_pbn(exported(table)), pbn.loads(exported(table))
    assert (ours.error, ours.score_ns) == (None, 0)
    assert [theirs.info[seat] for seat in ("North", "East", "South", "West")] == [
        'Åsa \\"Ess\\"',
        "a\\\\",
        '\\"){ ;',
        " #",
    ]


@pytest.mark.parametrize(("name", "encoding", "is_export"), [("Åsa", "latin-1", True), ("Łucja", "utf-8", False)])
def test_a_file_claims_the_export_format_only_in_latin_1_and_spoils_no_name(sit, name, encoding, is_export):
    text = saved(sit(north=name)).decode(encoding)
    assert (f'[North "{name}"]\r\n' in text, "% EXPORT\r\n" in text) == (True, is_export)
    assert text.count("\n") == text.count("\r\n")
