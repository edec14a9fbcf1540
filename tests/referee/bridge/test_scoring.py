from itertools import product

import pytest

from referee.bridge.calls import STRAINS, Bid, Contract
from referee.bridge.scoring import score_ns
from referee.bridge.seats import Seat, dealer_of, vulnerability_of


@pytest.mark.parametrize(
    ("contract", "declarer", "tricks", "vulnerability", "score"),
    [
        (Contract(Bid(4, "S"), 1), "N", 10, "None", 590),
        (Contract(Bid(3, "NT")), "E", 10, "EW", -630),
        (Contract(Bid(2, "C")), "S", 8, "All", 90),
        (Contract(Bid(7, "NT"), 2), "S", 13, "NS", 2980),
        (Contract(Bid(5, "D"), 1), "W", 7, "NS", 800),
        (Contract(Bid(7, "H"), 2), "N", 0, "All", -7600),
    ],
)
def test_well_known_scores(contract, declarer, tricks, vulnerability, score):
    assert score_ns(contract, Seat(declarer), tricks, vulnerability) == score


def test_every_score_agrees_with_endplay():
    types = pytest.importorskip("endplay.types")
    states = {"None": types.Vul.none, "NS": types.Vul.ns, "EW": types.Vul.ew, "All": types.Vul.both}
    for level, strain, doubles, declarer in product(range(1, 8), STRAINS, range(3), Seat):
        contract = Contract(Bid(level, strain), doubles)
        theirs = types.Contract(f"{level}{strain}{declarer}{'x' * doubles}=")
        for tricks, state in product(range(14), states):
            theirs.result = tricks - 6 - level
            for_declarer = score_ns(contract, declarer, tricks, state) * (1 if declarer.side == "NS" else -1)
            assert for_declarer == theirs.score(states[state]), (contract, declarer, tricks, state)


def test_the_dealer_and_the_vulnerability_repeat_every_sixteen_boards():
    cycle = "None NS EW All NS EW All None EW All None NS All None NS EW"
    assert [vulnerability_of(board) for board in range(1, 33)] == cycle.split() * 2
    assert "".join(dealer_of(board) for board in range(1, 33)) == "NESW" * 8
