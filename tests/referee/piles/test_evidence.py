import pytest

from referee.log import Sighting
from referee.piles.corrections import AddSlap, DecideRace, Fix, VoidSlap
from referee.piles.evidence import card_evidence, photo_finish
from referee.piles.history import judged
from referee.piles.moves import PickUp, Play, TakeBack
from referee.piles.timeline import sides


@pytest.fixture
def game(script):
    return script().flip(1, "7H", "6C")


def standing(game):
    return judged(game.start, game.moves).standing_moves


def card_at(game, t):
    laid = next(move for move in standing(game) if move.t == t)
    return card_evidence(game.start, game.log, standing(game), laid)


def race_at(game, t):
    return photo_finish(game.start, game.log, standing(game), t)


def test_a_card_is_shown_with_the_one_it_went_on_and_how_surely_each_was_read(game):
    shown = card_at(game.play(2, "north", "south", "5S").play(3, "south", "south", "9D", confidence=0.7), 3)
    assert (shown.before.card, shown.before.read.t, shown.before.clearly_read) == ("5S", 2, True)
    assert (shown.landing.card, shown.landing.read.confidence, shown.landing.clearly_read) == ("9D", 0.7, False)


def test_a_fixed_card_keeps_what_the_camera_read(game):
    shown = card_at(game.play(3, "south", "north", "9D").then(Fix(t=9, at=3, cards=["6D"])), 3)
    assert (shown.landing.card, shown.landing.read.card) == ("6D", "9D")


def test_a_card_played_unseen_is_not_passed_off_as_read(game):
    game.play(3, "south", "north", "9D").then(Play(t=2.999999, after=2.8, player="Åsa", pile="Åsa", cards=["8D"]))
    assert card_at(game, 2.999999).landing.read.card == "9D"
    assert card_at(game, 3).before.card == "8D"


def test_after_a_take_back_a_card_goes_on_the_one_uncovered(game):
    game.play(2, "north", "north", "KD").then(TakeBack(t=3, player="Åsa", cards=["KD"])).play(4, "south", "north", "8D")
    before = card_at(game, 4).before
    assert (before.card, before.move.t, before.read.t) == ("7H", 1, 1)


def test_a_race_has_its_margin_its_edges_and_reactions_as_uncertain_as_the_landing(game):
    race = race_at(game.play(2, "north", "south", "7S").slap(2.4, "south").slap(2.4125, "north"), 2.4)
    assert (race.match, race.margin_ms, race.exact, race.tie_ms) == ((1.8, 2), 12.5, True, 2)
    assert [(each.player, each.reaction_ms, each.give_or_take_ms) for each in race.slappers] == [
        ("Bo", 500, 100),
        ("Åsa", 512.5, 100),
    ]
    assert race.slappers[1].edges_ms == ((12.5, True), (13.5, False), (14.5, True))


def test_a_matching_flip_lands_when_both_cards_are_down(script):
    assert race_at(script().flip(1, "7H", "7C").slap(1.5, "north"), 1.5).match == (0.85, 1.05)


def test_a_slap_before_the_card_was_seen_has_no_negative_reaction(game):
    game.play(2, "north", "south", "7S").slap(1.9, "south")
    game.moves[-1] = game.moves[-1].model_copy(update={"held_until": 2.01})
    (slapper,) = race_at(game, 1.9).slappers
    assert (slapper.reaction_ms, slapper.give_or_take_ms) == (50, 50)


def test_a_false_slap_shows_the_cards_and_no_reaction(game):
    race = race_at(game.slap(2, "south", exact=False), 2)
    assert [top.card for top in race.tops.values()] == ["7H", "6C"]
    assert (race.match, race.slappers[0].reaction_ms, race.exact) == (None, None, False)


def test_a_covered_match_is_shown_with_what_covered_it(game):
    race = race_at(game.play(2, "north", "south", "7S").play(2.5, "south", "north", "8S").slap(3, "south"), 3)
    assert (race.match, race.cover.card) == ((1.8, 2), "8S")


def test_the_next_flip_is_no_part_of_a_race(game):
    game.play(2, "north", "south", "7S").slap(2.4, "south").then(PickUp(t=4)).flip(5, "2H", "2S")
    game.moves[-1] = game.moves[-1].model_copy(update={"after": 2.3})  # The pile was hidden all along.
    assert [top.card for top in race_at(game, 2.4).tops.values()] == ["7H", "7S"]


@pytest.mark.parametrize(
    ("correction", "void"),
    [(VoidSlap(t=9, at=2.4, player="Bo"), [True, False]), (DecideRace(t=9, at=2.4, player="Åsa"), [False, False])],
)
def test_no_correction_changes_when_the_buttons_were_pressed(game, correction, void):
    game.play(2, "north", "south", "7S").slap(2.4, "south").slap(2.41, "north").then(correction)
    race = race_at(game, 2.4)
    assert [(each.player, each.ms) for each in race.slappers] == [("Bo", 0), ("Åsa", 10)]
    assert [each.void for each in race.slappers] == void


def test_a_films_race_has_no_slaps_until_they_are_marked(game):
    game.play(2, "north", "south", "7S")
    assert (race_at(game, 2).slappers, race_at(game, 2).match) == ((), (1.8, 2))
    race = race_at(game.then(AddSlap(t=9, at=2.5, player="Bo")), 2)
    assert (race.t, race.exact, race.slappers[0].reaction_ms) == (2.5, False, 600)


def test_a_players_side_follows_the_judges_pile_and_the_cameras_row(game):
    game.log += [
        Sighting.of_a_spot(t=0.5, seat="north", place=place, shows="card", card=f"{8 + place}S") for place in (0, 1)
    ]
    game.log += [Sighting.of_a_spot(t=1.5, seat="north", place=0, shows="hidden")]
    shown = sides(game.play(2, "north", "north", "8S").start, game.log, game.moves, "north")
    assert [(t, side.top and side.top.card, side.cards_left, side.row) for t, side in shown][-2:] == [
        (1, "7H", 25, ("8S", "9S")),
        (2, "8S", 24, ("9S",)),
    ]
