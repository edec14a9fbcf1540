from random import Random

import pytest

from cardref.sim.bridge.dealt import dealt
from referee.bridge.game import Bridge
from referee.bridge.moves import Start
from referee.bridge.seats import Seat
from referee.bridge.zones import PLACES
from referee.cards import DECK
from referee.log import Entered, Lying, Progress, Sighting
from tests.referee.dice import rolled

N, E, S, W = Seat
TOWARDS = {N: (-1, 0), E: (0, -1), S: (1, 0), W: (0, 1)}
BOARDS = 5
STRAYED, BESIDE = (1.6, 0), (1, 0.6)


def lying(card, x=0, y=0):
    corners = [(round(100 * x + dx), round(100 * y + dy)) for dx, dy in ((-36, -50), (36, -50), (36, 50), (-36, 50))]
    return Lying(card=None if card == "?" else card, confidence=0.99, corners_px=corners)


class Watched:
    """A board under a camera that reports what it is told to. A question mark is a card that it cannot read."""

    def __init__(self, calls="P P 4S P P P", board=1):
        self.start = Start(board=board)
        self.follower, self.t, self.log = Bridge(self.start).follower(), 0, []
        self.cards = {seat: {} for seat in Seat}
        for call in calls.split():
            self.enter("call", player=self.scene.turn, call=call)
        self.look(*Seat)

    @property
    def scene(self):
        return self.follower.history.judge.scene()

    @property
    def tricks(self):
        tricks = self.scene.play.tricks
        return [" ".join(f"{seat}:{card or '?'}" for seat, card in trick.cards.items()) for trick in tricks]

    def said(self, tone):
        return [(each.ruling, each.player, each.trick) for each in self.follower.history.rulings if each.tone == tone]

    def add(self, kind, after=0.1, **fields):
        self.t = round(self.t + after, 3)
        self.log.append(kind(t=self.t, **fields))
        self.follower.add(self.log[-1])

    def enter(self, event, **fields):
        self.add(Entered, move={"event": event, **fields})

    def wait(self, seconds):
        for _ in range(round(seconds * 2)):
            self.t += 0.5
            if self.follower.waiting:
                self.add(Progress, after=0, seen=self.t, pressed=self.t)

    def hide(self, *seats):
        for seat in seats:
            self.add(Sighting, since=self.t, zone=PLACES[seat].name, hidden=True)

    def look(self, *seats):
        for seat in seats:
            x, y = TOWARDS[seat]
            cards = [
                lying(card, x * out + y * side, y * out - x * side) for (out, side), card in self.cards[seat].items()
            ]
            self.add(Sighting, since=self.t + 0.05, zone=PLACES[seat].name, cards=cards)

    def lay(self, seat, card, spot=(1, 0), seen=True):
        self.hide(seat)
        self.cards[seat][spot] = card
        if seen:
            self.look(seat)

    def take(self, *seats, spot=(1, 0)):
        self.hide(*seats)
        for seat in seats:
            self.cards[seat].pop(spot, None)
        self.look(*seats)

    def play(self, leader, cards, gather=True):
        for places, card in enumerate(cards.split()):
            self.lay(leader.clockwise(places), card)
        if gather:
            self.take(*Seat)

    def lay_out(self, cards):
        (zone,) = self.follower.zones
        self.add(Sighting, since=self.t, zone=zone.name, cards=[lying(card, n) for n, card in enumerate(cards.split())])


@pytest.fixture
def table():
    """South plays four spades, so North is dummy. East has won the first trick."""
    table = Watched()
    table.play(W, "2H 3H AH 4H")
    return table


def test_nothing_is_followed_during_the_auction():
    table = Watched("P P 4S")
    table.play(W, "2H 3H AH 4H")
    assert len(table.follower.history.moves) == 3
    assert not any(zone.read for zone in table.follower.zones)


def test_a_trick_is_won_as_soon_as_its_fourth_card_is_down(table):
    table.play(E, "2C 3C 4C AC", gather=False)
    assert table.tricks == ["W:2H N:3H E:AH S:4H", "E:2C S:3C W:4C N:AC"]
    assert table.scene.turn is N


def test_a_card_that_is_nudged_or_put_back_counts_once(table):
    table.lay(E, "2C")
    table.take(E)
    table.wait(3)
    table.lay(E, "2C", BESIDE)
    table.lay(S, "3C")
    table.lay(S, "?")
    table.lay(S, "3C")
    assert [move.event for move in table.follower.history.moves[10:]] == ["play", "play"]


def test_cards_come_in_their_order_though_a_hand_hid_the_second(table):
    table.lay(E, "2C")
    table.lay(S, "3C", seen=False)
    table.lay(W, "4C")
    table.look(S)
    assert table.tricks[1] == "E:2C S:3C W:4C"


def test_a_card_that_was_gathered_unseen_is_asked_for_and_play_goes_on(table):
    table.play(E, "2C 3C 4C", gather=False)
    table.take(*Seat)
    table.play(N, "2D 3D 4D AD")
    assert table.said("doubt") == [("unsure", N, 2)]
    table.enter("read", trick=2, player=N, card="AC")
    assert (table.tricks[2], table.scene.turn, table.said("foul")) == ("N:2D E:3D S:4D W:AD", W, [])


def test_a_card_that_shows_only_once_its_trick_has_gone_is_not_taken_for_the_next_lead(table):
    table.play(E, "2C 3C", gather=False)
    table.lay(W, "4C", seen=False)
    table.lay(N, "AC")
    table.wait(3)
    table.take(E, S, N)
    table.look(W)
    table.enter("read", trick=2, player=W, card="4C")
    assert (table.tricks[1:], table.said("foul")) == (["E:2C S:3C W:4C N:AC"], [])


def test_a_later_clear_reading_answers_the_question(table):
    table.play(E, "2C ?", gather=False)
    table.wait(3)
    assert table.scene.asks
    table.lay(S, "3C")
    assert (table.tricks[1], table.scene.asks) == ("E:2C S:3C", False)


def test_the_players_answer_stands_against_a_later_reading(table):
    table.play(E, "2C ? 4C", gather=False)
    table.enter("read", trick=2, player=S, card="3C")
    table.lay(S, "8C")
    assert table.tricks[1:] == ["E:2C S:3C W:4C"]


@pytest.mark.parametrize("misread", ["2H", "JK", "2C", "4D"])
def test_a_reading_that_cannot_be_is_asked_about(table, misread):
    table.play(E, "AD 2D 3D 4D")
    table.play(E, f"2C {misread} 4C 5C")
    assert table.scene.play.unread == ((3, S),)


def test_the_next_lead_may_be_laid_beside_the_last_trick_or_on_it(table):
    table.play(E, "AC 3C 4C 5C", gather=False)
    table.lay(E, "AD", BESIDE)
    table.take(*Seat)
    table.play(S, "2D 3D 4D", gather=False)
    table.lay(E, "KD", BESIDE)
    assert table.tricks[1:] == ["E:AC S:3C W:4C N:5C", "E:AD S:2D W:3D N:4D", "E:KD"]


def test_a_card_that_is_changed_before_the_trick_is_gathered_replaces_the_first(table):
    table.play(E, "AC 3D", gather=False)
    table.lay(S, "3C")
    table.play(W, "4C 2D", gather=False)
    table.lay(N, "5C")
    assert (table.tricks[1:], table.said("foul")) == (["E:AC S:3C W:4C N:5C"], [])


def test_a_card_of_dummys_that_strays_into_its_place_is_never_played():
    table = Watched()
    table.lay(W, "2H")
    table.lay(N, "2C", STRAYED)
    table.wait(10)
    table.play(N, "3H AH 4H")
    table.lay(N, "3C", STRAYED)
    table.wait(10)
    table.play(E, "AD 2D 3D", gather=False)
    table.lay(N, "4C", STRAYED)
    table.wait(10)
    assert (table.tricks, table.said("foul")) == (["W:2H N:3H E:AH S:4H", "E:AD S:2D W:3D"], [])


def test_a_card_of_dummys_that_shows_as_a_trick_is_gathered_may_be_its_lead_and_so_is_asked_about(table):
    table.play(E, "2C 3C 4C AC", gather=False)
    table.cards[N][STRAYED] = "2D"
    table.take(*Seat)
    table.lay(E, "5D")
    assert (table.tricks[2:], table.said("foul"), table.said("doubt")) == (["N:? E:5D"], [], [("unsure", N, 3)])
    table.enter("drop", number=len(table.follower.history.moves) - 1)
    assert (table.tricks[2:], table.said("foul")) == (["E:5D"], [("lead_out_of_turn", E, 3)])


def test_a_stray_from_before_the_last_trick_does_not_excuse_a_lead_out_of_turn(table):
    table.lay(N, "2D", STRAYED)
    table.play(E, "2C 3C 4C AC")
    table.lay(E, "5D")
    assert (table.tricks[2:], table.said("foul")) == (["E:5D"], [("lead_out_of_turn", E, 3)])


def test_a_stray_that_was_out_of_sight_while_dummy_played_is_still_a_stray():
    table = Watched()
    table.lay(W, "2H")
    table.lay(N, "2C", STRAYED)
    table.take(N, spot=STRAYED)
    table.lay(N, "3H")
    table.lay(N, "2C", STRAYED)
    table.lay(E, "AH")
    assert table.tricks == ["W:2H N:3H E:AH"]


def test_dummy_may_lead_on_top_of_its_last_card(table):
    table.play(E, "2C 3C 4C AC", gather=False)
    del table.cards[N][1, 0]
    table.lay(N, "2D", (1.1, 0.4))
    assert table.tricks[1:] == ["E:2C S:3C W:4C N:AC", "N:2D"]


@pytest.mark.parametrize("wrong", [S, W, N])
def test_a_lead_out_of_turn_is_called_at_once_and_may_be_taken_back(table, wrong):
    table.lay(wrong, "2C")
    assert table.said("foul") == [("lead_out_of_turn", wrong, 2)]
    table.take(wrong)
    table.lay(E, "3D")
    assert table.tricks[1:] == ["E:3D"]


def test_a_lead_out_of_turn_is_called_only_once_the_leaders_place_is_seen_empty(table):
    table.hide(E)
    table.lay(S, "2C")
    table.wait(10)
    assert table.said("foul") == []
    table.look(E)
    assert table.said("foul") == [("lead_out_of_turn", S, 2)]


def test_a_leader_whose_hand_came_and_went_is_asked_what_it_showed(table):
    table.hide(E)
    table.wait(1)
    table.look(E)
    table.lay(S, "2C")
    assert (table.said("foul"), table.scene.play.unread) == ([], ((2, E),))


def test_a_revoke_is_called_from_cards_that_were_read_and_not_from_one_that_was_not(table):
    table.play(E, "AC 2D ? 3C")
    table.play(E, "KC 4C 5C 6C")
    assert table.said("foul") == [("revoke", S, 2)]


@pytest.fixture
def claimed(table):
    """South has discarded on a club, and is about to show eleven cards."""
    table.lay(N, "9C", STRAYED)
    table.play(E, "AC 2D 3C 4C")
    table.enter("claim", tricks=10)
    table.enter("showing", player=S)
    return table


SPADES = "AS KS QS JS TS 9S 8S 7S 6S 5S"


def test_a_shown_hand_proves_a_revoke_whatever_else_still_lies_about(claimed):
    claimed.lay_out(f"{SPADES} 5C AC 9C")
    assert claimed.said("foul") == [("revoke", S, 2)]
    assert (len(claimed.scene.play.shown[S]), claimed.said("doubt")) == (11, [])


def test_too_few_cards_are_asked_about_once_no_more_are_coming(claimed):
    claimed.lay_out(f"{SPADES} ?")
    claimed.wait(2)
    assert not claimed.scene.asks
    claimed.wait(3)
    assert claimed.scene.asks
    claimed.lay_out(f"{SPADES} 4S")
    assert not claimed.scene.asks


def test_none_of_too_many_cards_is_believed(claimed):
    claimed.lay_out(f"{SPADES} 4S 5C")
    claimed.wait(5)
    assert (claimed.said("foul"), claimed.said("doubt")) == ([], [("unsure", S, None)])


def test_shown_cards_are_not_played_when_a_claim_is_withdrawn(claimed):
    claimed.cards[S][1, 0] = "AS"
    claimed.enter("play_on")
    claimed.look(*Seat)
    claimed.wait(5)
    assert len(claimed.tricks) == 2


def test_whoever_follows_a_hidden_lead_out_of_turn_is_not_blamed_for_it():
    table = Watched()
    table.lay(E, "7H", seen=False)
    table.lay(S, "QC")
    table.wait(3)
    assert table.said("foul") == []
    table.look(E)
    assert ("lead_out_of_turn", S, 1) not in table.said("foul")


def untidily(rng, unread):
    """Plays a random board. So many of the cards are never read, though at most one in a trick."""
    plot = dealt(rng.randint(1, 16), Random(rng.randrange(1000)))
    table = Watched(" ".join(str(call) for _, call in plot.calls), plot.board)
    for number, trick in enumerate(plot.tricks, 1):
        missed = rng.choice([*trick]) if rng.random() < 4 * unread else None
        for seat, card in trick.items():
            table.wait(rng.choice([0, 0, 1, 3]))
            table.lay(seat, "?" if seat is missed else card, seen=seat is not missed or rng.random() < 0.5)
            if seat is not missed and rng.random() < 0.1:
                table.take(seat)
                table.lay(seat, card)
            if (crossed := rng.choice([*Seat])) is not missed and table.cards[crossed]:
                table.hide(crossed)
                table.look(crossed)
        table.take(*rng.sample([*Seat], 4))
        assert len(table.scene.play.tricks) == number
        assert table.scene.play.tricks[-1].cards == trick | ({missed: None} if missed else {})
        if missed:
            table.enter("read", trick=number, player=missed, card=trick[missed])
    return plot, table


@pytest.mark.parametrize("unread", [0, 0.1])
@rolled(BOARDS)
def test_any_board_is_followed_card_for_card_with_no_false_foul(unread, rng):
    plot, table = untidily(rng, unread)
    truth = Watched(" ".join(str(call) for _, call in plot.calls), plot.board)
    for seat, card in (each for trick in plot.tricks for each in trick.items()):
        truth.enter("play", player=seat, card=card)
    assert [trick.cards for trick in table.scene.play.tricks] == plot.tricks
    assert set(table.said("foul")) <= set(truth.said("foul"))
    assert unread or table.said("foul") == truth.said("foul")


@rolled(BOARDS)
def test_any_sightings_at_all_give_moves_that_can_be_and_replay_alike(rng):
    table = Watched()
    for _ in range(120):
        seat, spot = rng.choice([*Seat]), rng.choice([(1, 0), (1, 0), STRAYED, BESIDE])
        if rng.random() < 0.5:
            table.lay(seat, rng.choice(["?", "JK", *rng.sample(DECK, 8)]), spot, seen=rng.random() < 0.8)
        else:
            table.take(*rng.sample([*Seat], rng.randint(1, 4)), spot=spot)
        table.wait(rng.choice([0, 0, 3]))
    replay = Bridge(table.start).follower()
    for entry in table.log:
        replay.add(entry)
    assert replay.history.moves == table.follower.history.moves
    assert Bridge(table.start).judge(replay.history.moves) == table.follower.history.rulings
