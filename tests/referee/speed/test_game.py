import json

import pytest

from referee.cards import DECK
from referee.piles.corrections import DropPlay
from referee.piles.history import judged
from referee.piles.judge import Judge
from referee.piles.moves import Flip, PickUp, Play, TakeBack
from referee.piles.rules import HouseRules
from referee.speed.game import Start
from referee.stress import game as stress
from referee.transcript import TranscriptError, format_line, judge_transcript
from tests.referee.dice import rolled

PLAYERS = ("north", "south")
LADDER = [rank + suit for suit in "CD" for rank in "A23456789TJQK"]


def flip(t, north, south):
    return [Flip(t=t, pile="north", card=north), Flip(t=t, pile="south", card=south)]


def play(t, *cards, by="north", on="north"):
    return Play(t=t, player=by, pile=on, cards=cards)


def run_of(count):
    return [*flip(1, "KH", "KS"), *(play(2 + n, card) for n, card in enumerate(LADDER[:count]))]


def every_side_card():
    return [move for n, rank in enumerate("23456K") for move in flip(1 + 2 * n, f"{rank}H", f"{rank}S")]


def reasons(moves, **start):
    return [ruling.reason for ruling in judged(Start(**start), moves).rulings]


def test_a_flip_costs_nobody_a_card():
    assert judged(Start(), every_side_card()).judge.table.cards_left == {"north": 20, "south": 20}


def test_the_twentieth_card_wins_and_the_nineteenth_does_not():
    assert reasons(run_of(19)) == ["fits"] * 19
    assert reasons(run_of(20)) == ["fits"] * 20 + ["out_of_cards"]


def test_a_wrong_twentieth_card_goes_back():
    referee = judged(Start(), [*run_of(19), play(30, "QH")])
    assert (referee.judge.rulings[-1].reason, referee.judge.table.cards_left["north"]) == ("wrong_last_card", 1)


def test_dropping_a_play_takes_the_win_away():
    assert judged(Start(), [*run_of(20), DropPlay(t=40, at=21)]).judge.winner is None


@pytest.mark.parametrize(("doubles", "reason"), [(False, "wrong_rank"), (True, "fits")])
def test_a_card_goes_on_its_own_rank_only_with_doubles(doubles, reason):
    assert reasons([*flip(1, "7H", "2S"), play(2, "7C")], rules=HouseRules(doubles=doubles)) == [reason]


@pytest.mark.parametrize(
    ("ace", "top", "needs"), [("both", "A", "KA2"), ("low", "A", "A2"), ("low", "K", "QK"), ("high", "2", "23")]
)
def test_with_doubles_a_foul_names_the_ranks_in_order(ace, top, needs):
    (foul,) = judged(Start(rules=HouseRules(ace=ace, doubles=True)), [*flip(1, f"{top}H", "9S"), play(2, "7C")]).rulings
    assert foul.needs == tuple(needs)


def test_doubles_is_no_rule_of_stress():
    assert not stress.Start(rules=HouseRules(doubles=True)).rules.fits("7", "7")


def test_two_cards_at_once_are_a_foul_even_if_they_fit():
    assert reasons([*flip(1, "7H", "2S"), play(2, "8C", "8D")]) == ["several_cards"]


def test_the_upper_of_two_colliding_cards_is_sent_back():
    referee = judged(Start(), [*flip(1, "7H", "2S"), play(2, "8C"), play(2.1, "6C", by="south")])
    assert (referee.judge.rulings[-1].ruling, referee.judge.table.cards_left) == (
        "sent_back",
        {"north": 19, "south": 20},
    )


def test_matching_piles_mean_nothing_even_in_a_film_or_with_hints():
    referee = judged(Start(watched=True, filmed=True, rules=HouseRules(hints=True)), flip(1, "7H", "7S"))
    assert not (referee.judge.hint or referee.judge.gathering)
    referee.take(PickUp(t=5))
    assert referee.judge.rulings == []


@pytest.mark.parametrize("pick_up", [PickUp(t=3), PickUp(t=3, player="south"), PickUp(t=3, sure=False)])
def test_a_reshuffle_gives_nobody_cards_and_leaves_the_counts_sure(pick_up):
    table = judged(Start(watched=True), [*flip(1, "7H", "2S"), play(2, "8C"), pick_up]).judge.table
    assert (table.cards_left, table.counts_in_doubt) == ({"north": 19, "south": 20}, False)


def test_a_flipped_card_that_is_taken_off_again_is_nobodys():
    moves = [*flip(1, "7H", "2S"), TakeBack(t=2, player="north", cards=["7H"])]
    assert judged(Start(), moves).judge.table.cards_left["north"] == 20


def test_a_wrong_card_can_cost_both_piles():
    moves = [*flip(1, "7H", "2S"), play(2, "KC"), *flip(5, "4H", "9S")]
    assert judged(Start(rules=HouseRules(illegal_play="take_piles")), moves).judge.table.cards_left == {
        "north": 22,
        "south": 20,
    }


def test_a_film_that_begins_in_the_middle_has_no_foul_on_a_card_it_never_saw_and_no_winner():
    assert reasons([play(1, "9C"), play(2, "TC")], watched=True, filmed=True) == ["top_not_seen", "fits"]


@pytest.mark.parametrize(
    ("before", "line", "cause"),
    [
        ([], {"event": "slap", "player": "north"}, "no slaps"),
        ([], {"event": "add_slap", "at": 1, "player": "north"}, "no slaps"),
        ([], {"event": "row", "player": "north", "piles": [["2C"]]}, "no rows"),
        ([], {"event": "flip", "pile": "north", "card": "2C", "from": "south"}, "from a side pile"),
        (flip(1, "7H", "2S"), {"event": "flip", "pile": "north", "card": "2S"}, "already lies"),
        (
            [*every_side_card(), *flip(20, "2H", "3S")],
            {"event": "play", "player": "north", "pile": "north", "cards": ["3H"]},
            "shuffled into the side piles",
        ),
    ],
)
def test_a_line_that_speed_cannot_have_is_refused_with_its_number(before, line, cause):
    lines = ['{"event": "start", "game": "Speed"}', *map(format_line, before), json.dumps({"t": 30} | line)]
    with pytest.raises(TranscriptError, match=f"line {len(lines)}: .*{cause}"):
        judge_transcript(lines)


def dealt_and_played(rng):
    """A game with real lists of cards and some wrong plays, its right rulings, and the cards that are left."""
    doubles, deck = rng.random() < 0.3, rng.sample(DECK, 52)
    held, side = {"north": deck[:20], "south": deck[20:40]}, deck[40:]
    piles, moves, rulings = {"north": [], "south": []}, [], []

    def fits(card, pile):
        apart = ("A23456789TJQK".index(card.rank) - "A23456789TJQK".index(piles[pile][-1].rank)) % 13
        return apart in (1, 12) or (doubles and apart == 0)

    for t in range(2, 400, 2):
        plays = [(by, card, on) for by in PLAYERS for card in held[by][:5] for on in PLAYERS if piles[on]]
        careless = rng.random() < 0.05 and min(map(len, held.values())) > 1
        if chosen := [(by, card, on) for by, card, on in plays if careless or fits(card, on)]:
            by, card, on = rng.choice(chosen)
            moves.append(play(t, card, by=by, on=on))
            rulings.append(("legal" if fits(card, on) else "illegal", by))
            held[by].remove(card)
            piles[on].append(card)
            if not held[by]:
                rulings.append(("win", by))
                break
            continue
        if len(side) < 2:
            moves += [PickUp(t=t - 1)] * (bool(side) or rng.random() < 0.5)
            side += [*piles["north"], *piles["south"]]
            rng.shuffle(side)
            piles = {"north": [], "south": []}
        for pile in piles.values():
            pile.append(side.pop())
        moves += flip(t, piles["north"][-1], piles["south"][-1])
    return Start(rules=HouseRules(doubles=doubles)), moves, rulings, {by: len(cards) for by, cards in held.items()}


@rolled(40)
def test_any_game_is_ruled_as_it_was_played_and_no_card_is_lost(rng):
    start, moves, rulings, left = dealt_and_played(rng)
    referee = Judge(start)
    for move in moves:
        referee.take(move)
        table = referee.table
        assert sum(table.cards_left.values()) + table.side_cards + sum(map(len, table.piles.values())) == 52
    assert [(ruling.ruling, ruling.player) for ruling in referee.rulings] == rulings
    assert referee.table.cards_left == left


@rolled(10)
def test_a_transcript_gives_the_same_rulings_in_any_order_of_its_lines(rng):
    start, moves, *_ = dealt_and_played(rng)
    lines = list(map(format_line, [start, *moves]))
    assert judge_transcript(rng.sample(lines, len(lines))) == judged(start, moves).rulings
