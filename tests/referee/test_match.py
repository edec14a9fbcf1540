import pytest

from referee.stress.match import Match

PLAYERS = ("Åsa", "Bo")


def played(*winners, best_of=3):
    match = Match(PLAYERS, best_of)
    for n, winner in enumerate(winners, 1):
        match = match.continued_by(f"game {n}", PLAYERS, best_of).with_result(f"game {n}", winner)
    return match


def test_a_match_lasts_until_someone_has_won_most_of_its_games():
    assert played("Åsa", None, "Bo").winner is None
    match = played("Åsa", None, "Bo", "Bo")
    assert (match.key, match.winner, match.games_won) == ("game 1", "Bo", {"Åsa": 1, "Bo": 2})
    assert match.continued_by("next", PLAYERS, 3) == Match(PLAYERS, 3, {"next": None}, "next")


def test_the_players_may_change_seats_and_type_their_names_otherwise():
    match = played("Åsa").continued_by("next", ("BO", "a\u030asa"), 3)
    assert (match.key, match.games_won) == ("game 1", {"a\u030asa": 1})


@pytest.mark.parametrize(("players", "best_of"), [(("Åsa", "Cy"), 3), (PLAYERS, 5)])
def test_another_player_or_another_length_starts_another_match(players, best_of):
    assert not played("Åsa").continued_by("next", players, best_of).games_won


def test_games_played_after_a_corrected_match_was_really_over_do_not_count_in_it():
    match = played("Åsa", None, "Bo", "Bo").with_result("game 2", "Åsa")
    assert (match.winner, match.games_won) == ("Åsa", {"Åsa": 2})


def test_a_game_of_another_match_or_a_deleted_one_changes_no_score():
    assert not played("Åsa").without("game 1").with_result("game 1", "Bo").games_won
