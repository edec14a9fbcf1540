import pytest

from referee.bridge.game import Bridge
from referee.bridge.seats import Seat
from tests.referee.bridge.test_follower import STRAYED, Watched

N, E, S, W = Seat


def fouls(table, cards, **fields):
    """`W2H` plays a card, `W` an unread one, and `-W` takes one back."""
    for word in cards.split():
        if word[0] == "-":
            table.enter("take_back", player=word[1])
        else:
            table.enter("play", player=word[0], card=word[1:] or None, **fields)
    return [(each.ruling, each.player) for each in table.judge.rulings if each.tone == "foul"]


@pytest.mark.parametrize(
    ("cards", "early"),
    [
        ("W2H N3H E4H S5H", []),
        ("W2H E4H", [E]),
        ("W2H N3H S5H E4H", [S]),
        ("W2H E4H S5H N3H", [E]),
        ("W2H S5H E4H N3H", [S, E]),
        ("W2H E4H -E E5H N3H", [E]),
        ("W2H N3H -N E4H N6H", []),
        ("W2H E N3H", []),
        ("W E4H N3H", []),
        ("W2H N3H E4H S5H S2C N3C", [N]),
    ],
)
def test_whoever_plays_before_the_player_on_their_right_is_out_of_turn(four_spades, cards, early):
    assert fouls(four_spades, cards) == [("play_out_of_turn", seat) for seat in early]


def test_a_card_out_of_turn_stands_and_its_trick_is_its_evidence(four_spades):
    fouls(four_spades, "W2H EAH N3H S5H")
    foul, trick = four_spades.judge.rulings[-2:]
    assert (foul.text, foul.evidence) == ("East played to trick 1 before the player on their right", (7, 8))
    assert (trick.ruling, trick.player) == ("trick", E)


def test_the_rightful_leader_may_lead_after_a_lead_out_of_turn(four_spades):
    assert fouls(four_spades, "E2H W3C N4C") == [("lead_out_of_turn", E)]


def test_cards_whose_order_was_not_seen_are_not_out_of_turn(four_spades):
    fouls(four_spades, "W2H")
    assert fouls(four_spades, "E4H N3H", in_order=False) == []


def test_with_three_cards_unread_a_card_out_of_turn_is_only_unsure(four_spades):
    assert fouls(four_spades, "W2H N E S W2C E3C") == []
    assert four_spades.judge.rulings[-1].reason == "doubtful_play_out_of_turn"


def test_an_old_game_keeps_the_rulings_that_it_had(sit):
    table = sit(version=1)
    table.bid("P P 4S P P P")
    assert fouls(table, "W2H E4H N3H S5H") == []


@pytest.fixture
def led():
    """East has led to the second trick. North is dummy."""
    table = Watched()
    table.play(W, "2H 3H AH 4H")
    table.lay(E, "2C")
    return table


def test_the_camera_calls_a_card_out_of_turn_once_the_skipped_players_has_come(led):
    led.lay(W, "4C")
    led.wait(3)
    assert led.said("foul") == []
    led.lay(S, "3C")
    assert led.said("foul") == [("play_out_of_turn", W, 2)]
    assert Bridge(led.start).judge(led.follower.history.moves) == led.follower.history.rulings


def test_a_card_that_lay_under_a_hand_may_have_come_first(led):
    led.lay(S, "3C", seen=False)
    led.lay(W, "4C")
    led.wait(3)
    led.look(S)
    assert (led.tricks[1], led.said("foul")) == ("E:2C W:4C S:3C", [])


def test_a_card_that_the_camera_missed_puts_nobody_out_of_turn(led):
    led.lay(W, "4C")
    led.enter("play", player=S, card="3C")
    assert (led.tricks[1], led.said("foul")) == ("E:2C W:4C S:3C", [])


def test_dummys_card_may_only_have_strayed_and_so_is_never_out_of_turn(led):
    led.lay(N, "5C", STRAYED)
    led.lay(S, "3C")
    led.lay(W, "4C")
    led.lay(N, "6C")
    assert led.said("foul") == []


def test_a_stray_that_a_card_out_of_turn_seemed_to_follow_gives_way_to_dummys_real_card():
    table = Watched()
    table.lay(W, "2H")
    table.lay(N, "2C", STRAYED)
    table.lay(E, "AH")
    table.lay(N, "3H")
    table.lay(S, "4H")
    assert (table.tricks, table.said("foul")) == (["W:2H E:AH N:3H S:4H"], [])
