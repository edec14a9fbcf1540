import csv
from unittest.mock import Mock

import pytest

from cardref.sim.piles.director import new_game
from referee.cards import DECK
from referee.moves import ImpossibleMoveError
from referee.piles import amending
from referee.piles.amending import undone
from referee.piles.corrections import AddPlay, AddSlap, DecideGame, DecideRace, DropPlay, Fix, Undo, VoidSlap
from referee.piles.history import judged
from referee.piles.moves import Flip, PickUp, Play, Question, Row, Slap, TakeBack
from referee.piles.rules import Rules
from referee.piles.rulings import Ruling
from referee.review import Review
from referee.spreadsheet import rulings_csv
from referee.stress.game import Start, Stress
from referee.transcript import TranscriptError, format_line, judge_transcript
from tests.referee.dice import rolled

N, S = "north", "south"
WATCHED = Start(watched=True)
FLIP = [Flip(t=1, pile=N, card="7H"), Flip(t=1.1, pile=S, card="8C")]
MATCH = [*FLIP, Play(t=2, after=1.7, player=N, pile=N, cards=["8S"])]
RACE = [*MATCH, Slap(t=2.4, player=N), Slap(t=2.41, player=S)]


def play(t, player, pile, *cards):
    return Play(t=t, player=player, pile=pile, cards=cards)


def corrected(moves, *corrections, start=WATCHED):
    return judged(start, [*moves, *(each.model_copy(update={"t": each.t or 900}) for each in corrections)])


def calls(rulings):
    return [(ruling.ruling, ruling.player) for ruling in rulings]


def north_runs_out():
    run = [card for card in DECK if card.suit in "CD"]
    flips = [Flip(t=1, pile=N, card="AC"), Flip(t=1.1, pile=S, card="AH")]
    return [*flips, *(play(2 + n, N, N, card) for n, card in enumerate(run[1:]))]


def test_fixing_a_misread_card_changes_its_ruling_and_the_next_but_not_what_was_announced():
    judge = corrected([*FLIP, play(2, N, N, "9S"), play(3, S, N, "5D")], Fix(at=2, cards=["6S"]))
    assert calls(judge.rulings) == [("illegal", N), ("illegal", S)]
    assert [ruling.text for ruling in judge.judge.rulings] == ["6 on 7", "5 on 6"]


def test_fixing_a_flip_turns_a_false_slap_into_a_race_won():
    judge = corrected([*FLIP, Slap(t=2, player=S)], Fix(at=1.1, cards=["7C"]))
    assert (calls(judge.rulings), calls(judge.judge.rulings)) == ([("false_slap", S)], [("stress", S)])


def test_a_fixed_card_is_also_the_one_that_left_the_row_and_was_taken_back():
    moves = [*FLIP, Row(t=1.5, player=N, piles=[["9S"]]), play(2, N, N, "9S"), TakeBack(t=3, player=N, cards=["9S"])]
    table = corrected(moves, Fix(at=2, cards=["6S"])).judge.table
    assert (table.top(N), table.rows[N], table.cards_left[N]) == ("7H", [], 25)


def test_a_missed_play_clears_the_card_on_top_of_it():
    judge = corrected([*FLIP, play(3, S, N, "5D")], AddPlay(at=2.5, player=N, pile=N, cards=["6S"]))
    assert calls(judge.judge.rulings) == [("legal", N), ("legal", S)]


def test_a_card_that_turned_up_nowhere_goes_where_it_fits_once_its_pile_is_named():
    moves = [*FLIP, play(3, S, N, "5D"), play(4, S, N, "4D"), play(7, N, None, "6S")]
    judge = corrected(moves, Fix(at=7, cards=["6S"], pile=N))
    assert [ruling.text for ruling in judge.judge.rulings] == ["6 on 7", "5 on 6", "4 on 5"]


def test_a_play_that_never_was_is_dropped():
    assert corrected([*FLIP, play(2, N, N, "KS")], DropPlay(at=2)).judge.rulings == []


def test_voiding_the_first_slap_gives_the_race_to_the_other():
    assert calls(corrected(RACE, VoidSlap(at=2.4, player=N)).judge.rulings)[1:] == [("stress", S)]
    assert calls(corrected(RACE, VoidSlap(at=2.4)).judge.rulings)[1:] == []


@pytest.mark.parametrize(("decided_at", "picked_up_by"), [(4, N), (900, S)])
def test_an_awarded_race_changes_who_picks_up_only_until_the_piles_have_been_taken(decided_at, picked_up_by):
    judge = corrected([*RACE, PickUp(t=5)], DecideRace(t=decided_at, at=2.4, player=S))
    assert judge.judge.rulings[1].text == "The players give south the race; north picks up 3 cards"
    assert judge.judge.table.cards_left[picked_up_by] == {N: 24, S: 25}[picked_up_by] + 3


def test_an_unsure_slap_can_be_agreed_to_be_false():
    judge = corrected([*FLIP, Slap(t=2, player=S, sure=False)], DecideRace(at=2, player=S, false_slap=True))
    assert (calls(judge.rulings), calls(judge.judge.rulings)) == ([("unsure", S)], [("false_slap", S)])


def test_in_a_film_a_race_is_unsure_until_its_slaps_are_marked():
    film, moves = Start(watched=True, filmed=True), [*MATCH, PickUp(t=5, pile=N), PickUp(t=5.1, pile=S)]
    assert calls(corrected(moves, start=film).judge.rulings)[1:] == [("unsure", None)]
    assert calls(corrected(moves, DecideRace(at=2, player=S), start=film).judge.rulings)[1:] == [("stress", S)]
    # Both hands were down before the camera had seen the card.
    (_, race) = corrected(moves, AddSlap(at=1.9, player=N), AddSlap(at=1.8, player=S), start=film).judge.rulings
    assert (race.ruling, race.player, race.margin_ms, race.exact) == ("stress", S, 100, False)


def test_the_players_can_say_who_won_and_take_it_back():
    moves = [*FLIP, Question(t=9, player=S)]
    assert calls(corrected(moves, DecideGame(at=9, player=S)).rulings)[-1] == ("win", S)
    assert corrected(moves, DecideGame(at=9, player=S), Undo(number=1)).judge.winner is None


def test_a_winner_stays_out_of_cards_when_a_correction_upsets_the_count():
    judge = corrected(north_runs_out(), DropPlay(at=5))
    assert (judge.judge.winner, judge.judge.rulings[-1]) == (N, judge.rulings[-1])


@pytest.mark.parametrize("correction", [Fix(at=26, cards=["5S"]), DropPlay(at=26)])
def test_a_last_card_that_was_wrong_or_never_played_does_not_win(correction):
    assert corrected(north_runs_out()).judge.winner == N
    assert corrected(north_runs_out(), correction).judge.winner is None


def test_a_later_sighting_that_a_correction_contradicts_is_unsure_and_no_foul():
    judge = corrected([*FLIP, play(2, N, N, "6D"), play(3, S, S, "6S")], Fix(at=2, cards=["6S"]))
    assert calls(judge.judge.rulings) == [("legal", N), ("unsure", S)]


def test_undoing_a_play_leaves_the_fix_of_it_idle_until_the_undo_is_undone():
    steps = [AddPlay(at=2, player=N, pile=N, cards=["6S"]), Fix(at=2, cards=["8S"]), Undo(number=1)]
    assert corrected(FLIP, *steps).judge.rulings == []
    assert corrected(FLIP, *steps, Undo(number=3)).judge.rulings[0].text == "8 on 7"


@pytest.mark.parametrize(
    ("correction", "cause"),
    [
        (AddPlay(at=2.1, player=N, pile=N, cards=["8C"]), "8C is in two places"),
        (Fix(at=1, cards=["8D", "8H"]), "a flip is one card"),
        (Fix(at=7, cards=["6S"]), "no play or flip at 7 s"),
        (DropPlay(at=1), "no play at 1 s"),
        (VoidSlap(at=9), "nobody made a slap"),
        (AddSlap(at=2, player="west"), "unknown player"),
        (Undo(number=1), "no correction 1"),
    ],
)
def test_a_correction_that_cannot_be_is_refused_and_changes_nothing(correction, cause):
    judge = corrected(RACE)
    with pytest.raises(ImpossibleMoveError, match=cause):
        judge.take(correction.model_copy(update={"t": 900}))
    assert (judge.judge.rulings, judge.judge.table.top(N)) == (judge.rulings, "8S")


def test_a_correction_can_be_typed_and_a_wrong_one_names_its_line():
    lines = list(map(format_line, [Start(), *FLIP, play(2, N, N, "9S")]))
    assert judge_transcript([*lines, '{"t": 5, "event": "Fix", "at": 2, "cards": ["6♠"]}'])[0].text == "6 on 7"
    with pytest.raises(TranscriptError, match="line 5: there is no play or flip at 3 s"):
        judge_transcript([*lines, '{"t": 5, "event": "fix", "at": 3, "cards": ["7h"]}'])


MIXED_UP = [*FLIP, play(2, N, N, "5S"), play(3, S, N, "6S")]


@pytest.mark.parametrize("fix", [Fix(at=2, cards=["6S"], swap=True), Fix(at=3, cards=["5S"], swap=True)])
def test_two_cards_that_were_mixed_up_are_swapped_from_either(fix):
    assert [ruling.text for ruling in corrected(MIXED_UP, fix).judge.rulings] == ["6 on 7", "5 on 6"]


def test_a_card_corrected_to_one_that_lay_on_the_piles_leaves_that_one_unseen():
    rulings = corrected(MIXED_UP, Fix(at=3, cards=["5S"])).judge.rulings
    assert [(ruling.ruling, ruling.cards) for ruling in rulings] == [("unsure", ()), ("unsure", ("5S",))]


def test_each_correction_is_applied_once_however_many_follow(monkeypatch):
    monkeypatch.setattr(amending, "_apply", apply := Mock(wraps=amending._apply))
    steps = [each for n in range(100) for each in (Fix(at=2, cards=["6S"]), Undo(number=2 * n + 1))]
    corrected(MATCH, *steps), corrected(MATCH, *[Fix(at=2, cards=["6S"])] * 200)
    assert apply.call_count <= 800


def test_a_win_that_is_dropped_and_restored_is_listed_once():
    moves = north_runs_out()
    steps = [DropPlay(at=moves[-1].t), Undo(number=1), DropPlay(at=moves[-1].t), Undo(number=3)]
    history = corrected(moves, *(each.model_copy(update={"t": 900 + n}) for n, each in enumerate(steps)))
    review = Review(Stress(WATCHED), history.moves, history.rulings)
    assert [call.changed for call in review.calls if call.ruling.ruling == "win"] == [False]


def test_a_review_sets_what_stands_beside_what_was_announced():
    moves = [*RACE, Fix(t=8, at=2, cards=["6S"]), AddPlay(t=9, at=1.5, player=S, pile=S, cards=["9C"])]
    moves += [VoidSlap(t=10, at=2.4), Undo(t=11, number=3), VoidSlap(t=12, at=2.4)]
    review = Review(Stress(WATCHED), moves, judged(WATCHED, RACE).rulings)
    pairs = [[ruling and ruling.text[:6] for ruling in (call.announced, call.standing)] for call in review.calls]
    assert pairs == [[None, "9 on 8"], ["8 on 7", "6 on 7"], ["north ", None]]
    assert undone([move for move in moves if move.corrects]) == {3}


def test_an_uncorrected_game_shows_what_was_announced_whatever_the_judge_would_say_now():
    announced = judged(Start(rules=Rules(tie_ms=50)), RACE).rulings
    assert [call.standing for call in Review(Stress(WATCHED), RACE, announced).calls] == announced


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)"])
def test_a_name_is_never_a_formula_in_a_spreadsheet(name):
    start = Start(players=(name, 'Å;"=2'))
    moves = [Flip(t=1, pile=pile, card=card) for pile, card in zip(start.players, ("7H", "7C"), strict=True)]
    moves += [Slap(t=2, player=name), Slap(t=2.01, player=start.players[1])]
    review = Review(Stress(start), moves, judged(start, moves).rulings)
    (row,) = csv.DictReader(rulings_csv(review.calls).decode("utf-8-sig").splitlines())
    assert (row["player"], row["margin_ms"], row["text"][0]) == (f"'{name}", "10.0", "'")


def any_correction(rng, moves):
    at, player, pile, cards = rng.choice(moves).t, rng.choice([N, S]), rng.choice([N, S]), [rng.choice(DECK)]
    return rng.choice(
        [
            *[Fix(at=at, cards=cards, player=rng.choice([player, None]))] * 3,
            AddPlay(at=at, player=player, pile=pile, cards=cards),
            DropPlay(at=at),
            AddSlap(at=at, player=player),
            VoidSlap(at=at, player=player),
            DecideRace(at=at, player=player, false_slap=rng.random() < 0.5),
            DecideGame(at=at, player=player),
            Undo(number=rng.randint(1, 4)),
        ]
    )


@rolled(12)
def test_any_corrections_leave_the_announced_alone_survive_export_and_can_all_be_undone(rng):
    game = new_game(rng.randrange(100), Rules())
    while not game.winner:
        game.run_to(game.t + 1)
    judge, made = judged(WATCHED, game.moves), []
    announced, counts = list(judge.rulings), dict(judge.judge.table.cards_left)
    assert [Ruling.from_json(ruling.as_json()) for ruling in announced] == announced
    for _ in range(rng.randint(1, 12)):
        correction = any_correction(rng, game.moves).model_copy(update={"t": 900 + len(made)})
        try:
            judge.take(correction)
            made.append(correction)
        except ImpossibleMoveError:
            continue
    assert judge.rulings[: len(announced)] == announced
    assert judge_transcript(map(format_line, [WATCHED, *game.moves, *made])) == judge.judge.rulings
    for number in range(len(made), 0, -1):
        judge.take(Undo(t=1000, number=number))
    assert (judge.judge.rulings, judge.judge.table.cards_left) == (announced, counts)
