import pytest

from referee.bridge.game import Bridge
from referee.match import Match
from referee.stress.game import Stress

ASA, BO = 0, 1


def stress(players=("Åsa", "Bo"), best_of=3):
    return Stress({"players": players, "rules": {"best_of": best_of}})


def played(*winners, game=None):
    game = game or stress()
    match = Match.begun_by("game 1", game)
    for n, winner in enumerate(winners, 1):
        match = match.continued_by(f"game {n}", game).with_result(f"game {n}", winner)
    return match


def test_a_match_lasts_until_someone_has_won_most_of_its_games():
    assert played(ASA, None, BO).winner is None
    match = played(ASA, None, BO, BO)
    assert (match.key, match.winner, match.games_won, match.goes_on_with(stress())) == ("game 1", BO, [1, 2], False)


def test_the_players_may_change_seats_and_type_their_names_otherwise():
    swapped = stress(("BO", "a\u030asa"))
    assert played(ASA).goes_on_with(swapped)
    assert played(ASA).continued_by("next", swapped).games_won == [0, 1]


@pytest.mark.parametrize("game", [stress(("Åsa", "Cy")), stress(best_of=1), Bridge()])
def test_another_player_or_game_or_a_length_that_is_already_won_starts_another_match(game):
    assert not played(ASA).goes_on_with(game)


def test_games_played_after_a_corrected_match_was_really_over_do_not_count_in_it():
    match = played(ASA, None, BO, BO).with_result("game 2", ASA)
    assert (match.winner, match.games_won) == (ASA, [2, 0])


def test_a_game_of_another_match_or_a_deleted_one_changes_no_score():
    assert played(ASA).without("game 1").with_result("game 1", BO).games_won == [0, 0]


def test_partners_win_together_and_a_series_never_ends():
    four = Bridge({"north": "Åsa", "east": "Bo", "south": "Cy", "west": "Dan"})
    moved_round = Bridge({"north": "Bo", "east": "Cy", "south": "Dan", "west": "Åsa"})
    series = played(ASA, ASA, ASA, game=four)
    assert (series.winner, series.continued_by("next", moved_round).games_won) == (None, [0, 3])
