import pytest

from referee.bridge.calls import STRAINS, Bid, Contract
from referee.bridge.hands import Hands
from referee.bridge.play import Play
from referee.bridge.seats import Seat
from referee.cards import DECK, Card
from referee.moves import ImpossibleMoveError
from tests.referee.dice import rolled

NORTH, EAST, SOUTH, WEST = Seat


def by_south(strain="S"):
    return Play(Contract(Bid(4, strain)), SOUTH, Hands())


def trick(play, cards, leader=None):
    leader = leader or play.trick.due
    return [each for at, card in enumerate(cards.split()) for each in play.play(leader.clockwise(at), Card(card))]


@pytest.mark.parametrize(
    ("strain", "cards", "winner"),
    [("NT", "2H KH AH 3H", EAST), ("NT", "2H AS AD AC", WEST), ("S", "AH 2S KH 3S", SOUTH)],
)
def test_the_highest_trump_wins_or_else_the_highest_card_of_the_suit_led(strain, cards, winner):
    play = by_south(strain)
    trick(play, cards)
    assert play.winners == [winner]


def test_a_lead_out_of_turn_is_reported_at_once_and_sets_the_suit():
    play = by_south()
    assert [each.text for each in play.play(EAST, Card("2H"))] == ["East led to trick 1 out of turn"]
    trick(play, "AD KD QD", SOUTH)
    assert play.winners == [EAST]


def test_with_hidden_hands_a_revoke_is_reported_by_the_card_that_proves_it():
    play = by_south()
    assert trick(play, "AH 2H 2C 3H") + trick(play, "KH 4H") == []
    assert [each.text for each in play.play(EAST, Card("5H"))] == [
        "East revoked in trick 1, playing 2♣ while holding 5♥"
    ]


def test_cards_shown_after_a_claim_can_prove_a_revoke():
    play = by_south()
    trick(play, "AH 2H 2C 3H")
    assert play.show(EAST, [Card("3C")]) == []
    assert [each.trick for each in play.show(EAST, [Card("5H"), Card("6H")])] == [1]


def test_three_whole_hands_give_away_the_fourth():
    play, rest = by_south(), [card for card in DECK if card not in ("AH", "2H", "2C", "3H", "4H")]
    trick(play, "AH 2H 2C 3H")
    assert play.show(WEST, rest[:12]) + play.show(NORTH, rest[12:24]) == []
    assert [each.player for each in play.show(SOUTH, rest[24:36])] == [EAST]


@pytest.mark.parametrize(
    ("player", "card", "cause"),
    [(WEST, "2D", "already played to trick 1"), (NORTH, "AH", "already played in trick 1"), (NORTH, "JK", "jokers")],
)
def test_an_impossible_card_is_refused_and_changes_nothing(player, card, cause):
    play = by_south()
    trick(play, "AH")
    with pytest.raises(ImpossibleMoveError, match=cause):
        play.play(player, Card(card))
    assert trick(play, "2H 3H 4H", NORTH) == []
    assert play.winners == [WEST]


@rolled(80)
def test_every_revoke_and_no_other_is_found_as_early_as_can_be_whether_or_not_the_deal_is_known(rng):
    deck, strain = rng.sample(DECK, 52), rng.choice(STRAINS)
    held = {seat: deck[at::4] for at, seat in enumerate(Seat)}
    known, hidden = by_south(strain), by_south(strain)
    for seat in Seat:
        known.show(seat, held[seat])
    unproven = set()
    for number in range(1, rng.randint(1, 13) + 1):
        led = None
        for player in map(known.trick.due.clockwise, range(4)):
            following = [card for card in held[player] if card.suit == led]
            card = rng.choice(following if following and rng.random() > 0.05 else held[player])
            held[player].remove(card)
            led = led or card.suit
            revoked = bool(following) and card.suit != led
            assert [each.trick for each in known.play(player, card)] == [number] * revoked
            unproven |= {(player, number, led)} if revoked else set()
            proven = {each for each in unproven if each[::2] == (player, card.suit)}
            found = {(each.player, each.trick, each.held.suit) for each in hidden.play(player, card)}
            assert proven <= found <= unproven
            assert found == proven or number == 13  # The last card of all is known before it is played.
            unproven -= found
    shown = [each for seat in Seat for each in hidden.show(seat, held[seat])]
    assert {(each.player, each.trick, each.held.suit) for each in shown} == unproven
    assert hidden.winners == known.winners


def test_with_three_cards_unread_a_revoke_is_only_doubted_until_one_of_them_is_named():
    play = by_south()
    trick(play, "AH 2H 2C 3H")
    play.play(WEST, Card("KS"))
    for seat in (NORTH, EAST, SOUTH):
        play.play(seat, None)
    found = play.play(WEST, Card("KH")) + play.play(NORTH, Card("4H")) + play.play(EAST, Card("5H"))
    assert play.lost
    assert [each.text for each in found] == ["East may have revoked in trick 1, but several cards were not read"]
    assert [each.kind for each in play.read(2, NORTH, Card("2S"))] == ["revoke"]


def test_a_revoke_that_was_proven_stands_when_cards_are_missed_later():
    play = by_south()
    trick(play, "AH 2H 2C 3H")
    trick(play, "KH 4H 5H 6H")
    assert [each for seat in Seat for each in play.play(seat, None, in_order=False)] == []
    assert [each.kind for each in play.irregularities] == ["revoke"]
