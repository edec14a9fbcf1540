import pytest
from pydantic import ValidationError

from referee.bridge.game import Bridge
from referee.bridge.moves import Start
from referee.cards import DECK
from referee.moves import ImpossibleMoveError


def texts(rulings):
    return [ruling.text for ruling in rulings]


def kinds(rulings):
    return [(ruling.ruling, ruling.player, ruling.trick) for ruling in rulings]


def test_the_auction_gives_the_contract_the_declarer_and_the_tricks_needed(sit):
    rulings = sit(board=2, south="Åsa").bid("P 1h P 4♥ dbl P P P")
    assert texts(rulings[-2:]) == ["North: Pass", "Åsa (South) plays 4♥ doubled and needs 10 tricks. West leads"]


@pytest.mark.parametrize(
    ("calls", "player", "call", "cause"),
    [
        ("", "E", "1C", "North is to call, not East"),
        ("1S", "E", "1H", "higher than the last, which was 1♠"),
        ("1S P", "S", "X", "only an opponent's bid"),
        ("1S X P", "W", "XX", "only an opponent's double"),
        ("1S P P P", "N", "2S", "the auction has ended"),
    ],
)
def test_the_bidding_box_neither_offers_nor_takes_an_irregular_call(sit, calls, player, call, cause):
    table = sit()
    table.bid(calls)
    before = table.scene
    assert before.turn != player or call not in before.as_json()["offered"]
    with pytest.raises(ImpossibleMoveError, match=cause):
        table.enter("call", player=player, call=call)
    assert table.scene == before


def test_a_board_that_is_passed_out_is_over_until_the_last_pass_is_undone(sit):
    table = sit()
    assert table.bid("P P P P")[-1] == table.judge.result
    assert table.judge.result.score_ns == 0
    table.enter("undo", player="W")
    assert (table.judge.result, table.scene.turn) == (None, "W")


def test_calls_are_undone_one_at_a_time_until_a_card_is_played(four_spades):
    table = four_spades
    assert texts(table.enter("undo", player="east")) == ["East takes back the call Pass"]
    with pytest.raises(ImpossibleMoveError, match="East did not make the last call"):
        table.enter("undo", player="E")
    table.bid("X P P P")
    table.play("W", "AH")
    with pytest.raises(ImpossibleMoveError, match="only until the play begins"):
        table.enter("undo", player="N")
    assert str(table.scene.play.contract) == "4SX"


def test_a_revoke_is_called_by_the_card_that_proves_it_with_the_lead_and_the_card_as_evidence(four_spades):
    assert texts(four_spades.play("W", "AH 2H 2C 3H")) == ["West wins trick 1"]
    (revoke,) = four_spades.play("W", "KH 4H 5H")
    assert revoke.text == "East revoked in trick 1, playing 2♣ while holding 5♥"
    assert [four_spades.follower.history.moves[int(t) - 1].card for t in revoke.evidence] == ["AH", "2C", "5H"]


def test_play_goes_on_past_an_unread_card_and_is_ruled_on_once_it_is_given(four_spades):
    table = four_spades
    assert texts(table.play("W", "? 2H 2C 3H")) == ["Which card did West play to trick 1?"]
    assert (table.scene.asks, table.scene.turn) == (True, None)
    assert kinds(table.play("N", "4H 5H 6H 7H")) == [("trick", "W", 2)]
    assert kinds(table.enter("read", trick=1, player="W", card="AH"))[1:] == [
        ("revoke", "E", 1),
        ("lead_out_of_turn", "N", 2),
        ("trick", "W", 1),
    ]
    assert not table.scene.asks


def test_a_fix_of_an_unread_card_withdraws_the_question(four_spades):
    four_spades.play("W", "? 2H 4H 3H")
    assert kinds(four_spades.enter("fix", number=7, to={"card": "AH"})) == [("trick", "W", 1)]
    assert "unsure" not in [ruling.ruling for ruling in four_spades.judge.rulings]


def test_where_the_order_was_not_seen_the_rightful_leader_led_and_a_revoke_is_only_a_doubt(four_spades):
    assert kinds(four_spades.play("E", "2C 3H AH 2H", in_order=False)) == [("trick", "W", 1)]
    (doubt,) = four_spades.play("W", "KH 4H 5H")
    assert (doubt.ruling, doubt.reason, doubt.player) == ("unsure", "possible_revoke", "E")


@pytest.mark.parametrize(("leader", "ruling"), [("E", "unsure"), ("S", "lead_out_of_turn")])
def test_after_a_trick_whose_order_was_not_seen_whoever_may_have_won_it_is_not_blamed(four_spades, leader, ruling):
    four_spades.play("E", "2C 3H AH 2H", in_order=False)
    assert kinds(four_spades.play(leader, "KD")) == [(ruling, leader, 2)]


def test_a_revoke_is_withdrawn_with_the_misread_card_that_proved_it(four_spades):
    table = four_spades
    table.play("W", "AH 2H 2C 3H")
    table.play("W", "KD 4D 5H")
    assert table.enter("take_back", player="E")[-1].reason == "revoke_not_proven"
    table.enter("claim", tricks=10)
    assert table.enter("show", player="E", cards=["6H"])[-1].ruling == "revoke"
    assert table.enter("show", player="E", cards=["6D"], instead=True)[-1].reason == "revoke_not_proven"
    assert table.scene.play.irregularities == ()


def test_a_lead_out_of_turn_can_be_taken_back_without_blame_for_whoever_followed(four_spades):
    table = four_spades
    assert texts(table.play("E", "2C 3C")) == ["East led to trick 1 out of turn"]
    assert kinds(table.enter("take_back", player="E") + table.enter("take_back", player="S")) == [
        ("undone", "E", 1),
        ("undone", "S", 1),
    ]
    assert kinds(table.play("W", "AC 4C 2C 3C")) == [("trick", "W", 1)]
    assert table.scene.play.irregularities == ()


def test_a_lead_that_the_camera_missed_clears_the_next_player(four_spades):
    four_spades.play("N", "2H")
    lead = {"t": four_spades.scene.play.led_at - 0.001, "event": "play", "player": "W", "card": "AH"}
    four_spades.enter("add", move=lead)
    assert (four_spades.judge.rulings[-1].ruling, four_spades.scene.turn) == ("contract", "E")


def test_a_claim_scores_the_board_and_a_transfer_scores_it_again(four_spades):
    table = four_spades
    table.play("W", "AH 2H 4H 3H")
    with pytest.raises(ImpossibleMoveError, match="0 to 12 tricks"):
        table.enter("claim", tricks=13)
    assert table.enter("claim", tricks=10)[-1].text == "South makes 4♠ with 10 tricks: 420 to North-South"
    assert table.enter("transfer", to="ew", tricks=2)[-1].text == "South goes 2 down in 4♠: 100 to East-West"
    assert table.judge.result.score_ns == -100
    with pytest.raises(ImpossibleMoveError, match="East-West would have more than 13"):
        table.enter("transfer", to="EW", tricks=9)


def test_a_claim_stops_the_play_until_it_is_withdrawn(four_spades):
    four_spades.enter("claim", tricks=10)
    with pytest.raises(ImpossibleMoveError, match="the play has ended"):
        four_spades.play("W", "AH")
    four_spades.enter("play_on")
    assert (four_spades.play("W", "AH"), four_spades.judge.result) == ([], None)


def test_a_claim_does_not_keep_a_trick_that_turns_out_to_have_been_lost(four_spades):
    four_spades.play("W", "? 2H 4H 3H")
    four_spades.enter("claim", tricks=13)
    assert four_spades.enter("read", trick=1, player="W", card="AH")[-1].tricks == 12


def test_a_hand_shown_after_a_claim_is_asked_for_until_it_is_whole_and_can_prove_a_revoke(four_spades):
    table, diamonds = four_spades, [f"{rank}D" for rank in "23456789TJQ"]
    table.play("W", "AH 2H 2C 3H")
    table.enter("claim", tricks=10)
    table.enter("showing", player="E")
    assert kinds(table.enter("show", player="E", cards=[*diamonds, None])) == [("unsure", "E", None)]
    assert (table.scene.asks, table.scene.play.showing) == (True, "E")
    assert kinds(table.enter("show", player="E", cards=["5H"])) == [("shown", "E", None), ("revoke", "E", 1)]
    assert (table.scene.asks, table.scene.play.showing) == (False, None)


def test_a_card_known_only_by_elimination_proves_no_revoke_if_it_may_be_an_unread_one(four_spades):
    table = four_spades
    table.play("W", "AD 2D ? 3D")
    table.play("W", "AH 2H 2C 3H")
    table.enter("claim", tricks=10)
    others = [card for card in DECK if card not in (*table.judge.board.play.gone, "4H") and card.suit != "C"]
    others += ["AC"]
    shown = [table.enter("show", player=seat, cards=others[at::3]) for at, seat in enumerate("WNS")]
    assert "4H" in table.scene.play.hands["E"]
    assert [ruling.ruling for rulings in shown for ruling in rulings] == ["shown"] * 3


def test_the_next_game_is_the_next_board_unless_this_one_was_left_unfinished():
    start = Start(board=4, north="Bo", east=" ")
    assert [Bridge(start).next_start(finished=done).board for done in (True, False)] == [5, 4]
    assert Bridge(start).names == ("Bo", "east", "south", "west")
    assert Bridge(start).heading == "Bridge, board 4: Bo"
    with pytest.raises(ValidationError):
        Start(board=0)
