import pytest

from referee.bridge.auction import Auction
from referee.bridge.calls import STRAINS, Bid, Word
from referee.bridge.seats import Seat
from tests.referee.dice import rolled

BIDS = [Bid(level, strain) for level in range(1, 8) for strain in STRAINS]
CALLS = {str(call): call for call in (*BIDS, *Word)} | {"P": Word.PASS}


def bid(calls):
    auction, found = Auction(Seat.NORTH), []
    for call in calls.split():
        found += auction.call(auction.turn, CALLS[call])
    return auction, [(each.kind, each.player) for each in found]


@pytest.mark.parametrize(
    ("calls", "contract", "declarer"),
    [
        ("1H P 4H P P P", "4H", "N"),
        ("1C 1H 2H P 4H P P P", "4H", "S"),
        ("P P P 1NT P P P", "1NT", "W"),
        ("1S P P X P P P", "1SX", "N"),
        ("1S X P P XX P P P", "1SXX", "N"),
        ("1S X XX 1NT P P P", "1NT", "W"),
    ],
)
def test_the_last_bid_is_the_contract_and_who_first_bid_its_strain_for_that_side_declares(calls, contract, declarer):
    auction, found = bid(calls)
    assert (auction.over, str(auction.contract), auction.declarer, found) == (True, contract, declarer, [])


def test_after_three_opening_passes_the_fourth_player_still_calls():
    assert not bid("P P P")[0].over
    auction, _ = bid("P P P P")
    assert (auction.over, auction.contract, auction.declarer) == (True, None, None)


@pytest.mark.parametrize(
    ("calls", "kind", "player", "contract"),
    [
        ("1S 1H", "insufficient_bid", "E", "1H"),
        ("1S 1S", "insufficient_bid", "E", "1S"),
        ("X", "inadmissible_double", "N", "None"),
        ("1S P X", "inadmissible_double", "S", "1S"),
        ("1S X P X", "inadmissible_double", "W", "1SX"),
        ("1S XX", "inadmissible_redouble", "E", "1S"),
        ("1S X P XX", "inadmissible_redouble", "W", "1SX"),
        ("1S X XX XX", "inadmissible_redouble", "W", "1SXX"),
        ("1S P P P 2S", "call_after_the_auction", "N", "1S"),
    ],
)
def test_an_irregular_call_is_reported(calls, kind, player, contract):
    auction, found = bid(calls)
    assert (found, str(auction.contract)) == ([(kind, player)], contract)


def test_the_auction_goes_on_from_a_call_out_of_turn():
    auction = Auction(Seat.NORTH)
    assert [each.text for each in auction.call(Seat.SOUTH, CALLS["1C"])] == ["South called 1♣ out of turn"]
    assert auction.call(Seat.WEST, Word.PASS) == []


@rolled(100)
def test_a_call_is_irregular_exactly_when_the_rules_forbid_it(rng):
    made = []
    while not (auction := bid(" ".join(map(str, made)))[0]).over:
        last = max((at for at, call in enumerate(made) if call is not Word.PASS), default=None)
        by_opponent = made[last] if last is not None and (len(made) - last) % 2 else None
        highest = max((BIDS.index(call) for call in made if call in BIDS), default=-1)
        legal = [Word.PASS, *BIDS[highest + 1 :]]
        legal += [Word.DOUBLE] * (by_opponent in BIDS) + [Word.REDOUBLE] * (by_opponent is Word.DOUBLE)
        call = rng.choice([Word.PASS, *Word, *Word, *[rng.choice(BIDS)] * 2])
        assert bool(auction.call(auction.turn, call)) == (call not in legal), (made, call)
        made += [call] * (call in legal)
