import pytest

from referee.figures import Reaction, pooled
from referee.piles.corrections import AddPlay, DecideRace
from referee.piles.figures import figures_of
from referee.piles.history import judged
from referee.piles.moves import Award, Flip


def figures(game):
    judge = judged(game.start, game.moves)
    return figures_of(game.start, judge.standing_moves, judge.judge.rulings)


@pytest.fixture
def race(script):
    return script().flip(1, "7H", "6C").play(2, "north", "south", "7S").slap(2.3, "south").slap(2.4, "north")


def test_the_winner_and_the_loser_of_a_race_both_have_a_reaction_time(race):
    north, south = figures(race)
    assert (north.reaction, south.reaction) == (Reaction(1, 500, 100, True), Reaction(1, 400, 100, True))
    assert (north.races, north.races_won, south.races_won) == (1, 0, 1)


@pytest.mark.parametrize("gift", [Award(t=3, player="Åsa"), DecideRace(t=9, at=2.3, player="Åsa")])
def test_a_race_that_is_given_to_the_other_player_is_theirs(race, gift):
    assert [(each.races, each.races_won) for each in figures(race.then(gift))] == [(1, 1), (1, 0)]


def test_fouls_are_no_cards_played_and_a_pause_is_no_playing_time(script):
    game = script().flip(1, "7H", "3C").play(2, "north", "north", "8S").play(602, "north", "south", "KS")
    north, south = figures(game.slap(603, "south"))
    assert (north.cards, north.fouls, south.fouls, north.playing_s) == (1, 1, 1, 11)
    assert (south.races, south.reaction) == (0, None)


def test_a_match_made_by_a_card_added_in_review_gives_no_exact_time(script):
    game = script().flip(1, "7H", "6C").slap(2.3, "south")
    _, south = figures(game.then(AddPlay(t=9, at=2, player="Åsa", pile="Bo", cards=["7S"])))
    assert south.reaction == Reaction(1, 300, 0, False)


def test_a_landing_that_could_have_been_at_any_time_gives_no_reaction_time(script):
    game = script().then(Flip(t=5, after=0, pile="Åsa", card="7H"), Flip(t=5, after=0, pile="Bo", card="7C"))
    north, _ = figures(game.slap(5.5, "north"))
    assert (north.races_won, north.reaction) == (1, None)


def test_a_mean_weighs_each_slap_alike_and_keeps_the_doubt():
    reactions = [Reaction(3, 400, 100, True), None, Reaction(1, 800, 300, True), Reaction(9, 50, 0, False)]
    assert pooled(reactions) == Reaction(4, 500, 150, True)
