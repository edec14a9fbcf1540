"""The live score of a best-of match, with results put straight into the game in hand."""

from unittest.mock import Mock

import pytest

from cardref.setup.settings import Settings
from referee.piles.corrections import DecideGame, Undo
from referee.piles.rules import HouseRules, Rules
from referee.stress.game import Start

TURN_S = 0.05


@pytest.fixture
def sitting(evening):
    def sitting(best_of=3):
        table = evening(Settings(rules=Rules(best_of=best_of)))
        table.problem = "The camera is left out, since looking at the table is slow."
        return table

    return sitting


def play(evening, winner, players=("Åsa", "Bo")):
    evening.table.new_game(Start(players=players))
    evening.wait(TURN_S)
    evening.loop.game.enter(DecideGame(at=1, player=winner).model_dump(), evening.now)
    evening.wait(TURN_S)


def score(evening):
    evening.wait(TURN_S)
    view = evening.table.view()
    return {player.name: player.games_won for player in view.players}, view.match_winner


def test_the_score_survives_a_restart_between_games(sitting):
    play(sitting(), "Åsa")
    after = sitting()
    assert score(after) == ({"Åsa": 1, "Bo": 0}, None)
    play(after, "åsa", ("Bo", "åsa"))
    assert score(after) == ({"åsa": 2, "Bo": 0}, "åsa")
    assert score(sitting()) == ({"Bo": 0, "Åsa": 0}, None)


def test_the_score_survives_a_crash_in_mid_game_after_a_rename(sitting):
    before = sitting()
    play(before, "Åsa")
    play(before, "Bo")
    before.loop.game.enter(Undo(number=1).model_dump(), before.now)
    before.library.rename(1, "Åse", None)
    before.writer.write = Mock()
    after = sitting()
    assert (after.loop.game.key, score(after)) == (before.loop.game.key, ({"Åsa": 1, "Bo": 0}, None))
    after.table.control("swap")
    assert score(after) == ({"Åse": 1, "Bo": 0}, None)


def test_the_score_stands_when_the_match_is_made_longer(sitting):
    game = sitting()
    play(game, "Åsa")
    game.table.control("rematch")
    game.table.choose_rules(HouseRules(best_of=5))
    assert (score(game), game.table.view().match.best_of) == (({"Åsa": 1, "Bo": 0}, None), 5)


@pytest.mark.parametrize(("keep", "won"), [(True, 1), (False, 0)])
def test_a_name_is_mended_with_or_without_the_score(sitting, keep, won):
    game = sitting()
    play(game, "Åsa")
    game.table.new_game(Start(players=("Åse", "Bo")), keep)
    assert score(game) == ({"Åse": won, "Bo": 0}, None)


def test_a_deleted_game_leaves_the_live_page(sitting):
    game = sitting()
    play(game, "Åsa")
    game.table.control("abandon")
    game.loop.enter(game.loop.game.key, DecideGame(at=1, player="Åsa").model_dump())
    game.wait(TURN_S)
    game.library.delete(1)
    assert (score(game), game.table.view().rulings) == (({"Åsa": 0, "Bo": 0}, None), ())


def test_the_score_follows_corrections_and_deletions_of_earlier_games(sitting):
    game = sitting()
    play(game, "Åsa")
    play(game, "Bo")
    game.library.enter(1, Undo(number=1).model_dump())
    assert score(game) == ({"Åsa": 0, "Bo": 1}, None)
    game.library.enter(1, DecideGame(at=1, player="Bo").model_dump())
    assert score(game) == ({"Åsa": 0, "Bo": 2}, "Bo")
    game.library.delete(1)
    assert score(game) == ({"Åsa": 0, "Bo": 1}, None)


def test_a_rename_at_the_table_does_not_bring_the_old_name_back(sitting):
    game = sitting(best_of=5)
    play(game, "Åsa")
    game.table.new_game(Start(players=("Åsa", "Bo")))
    game.wait(TURN_S)
    game.library.rename(1, "Åse", None)
    game.loop.game.enter(DecideGame(at=1, player="Åsa").model_dump(), game.now)
    assert score(game) == ({"Åsa": 2, "Bo": 0}, None)
    play(game, "Åse")
    assert (score(game), game.archive.players()) == (({"Åse": 3, "Bo": 0}, "Åse"), ["Åse", "Bo"])


def test_a_player_renamed_as_the_one_who_has_just_sat_down_opposite_stops_no_game(sitting):
    game = sitting()
    play(game, "Åsa")
    game.table.new_game(Start(players=("Åsa", "Cy")))
    game.wait(TURN_S)
    game.library.rename(1, "cy", None)
    game.table.control("swap")
    assert score(game) == ({"Åsa": 0, "Cy": 0}, None)
