import shutil
from datetime import datetime
from pathlib import Path

import pytest

from cardref.club.store import TournamentStore
from cardref.sim.organiser import organising
from referee.archive import Batch, Opening
from referee.club.changes import Answer, EditPlayer, SetResult
from referee.club.schedule import Schedule
from referee.club.tournament import Handicap, TournamentError
from referee.piles.history import judged
from tests.club import until

FIXTURE = Path(__file__).parents[2] / "fixtures/tournament-1"


def test_a_match_starts_with_its_names_length_and_handicap_and_counts_across_a_swap_and_a_restart(club_table):
    one = club_table()
    key = one.begin(2, best_of=3, game="speed")
    one.club.change(key, EditPlayer(player=1, handicap=Handicap(cards=3)))
    match, view = one.start(), one.table.view()
    assert (view.start.game, view.sides, view.match.best_of) == ("speed", ("Alva", "Bo"), 3)
    assert (view.start.handicap.player, view.start.handicap.cards) == ("Bo", 3)
    one.win("Bo")
    one.table.control("swap")
    until(lambda: one.table.view().sides == ("Bo", "Alva"))
    one.win("Alva")
    one.close()
    one = club_table()
    assert one.now.score_so_far(match) == (1, 1)
    one.win("Bo")
    until(lambda: one.now.over)
    assert (one.now.by_id[match].games, one.now.champion) == ((1, 2), 1)


def test_a_second_tap_on_start_does_not_end_the_game(club_table):
    one = club_table()
    key = one.begin(2)
    match, game = one.start(), one.table.view().key
    one.club.start(key, match)
    one.win("Bo")
    assert (one.table.view().key, len(one.now.tournament.reports)) == (game, 1)


def test_games_before_the_tap_and_after_the_match_are_friendlies(club_table, script):
    one = club_table()
    one.table.new_game(script(("Alva", "Bo")).start)
    until(lambda: one.table.view().sides == ("Alva", "Bo"))
    one.win("Bo")
    one.begin(2)
    one.start()
    one.win("Alva")
    one.table.control("rematch")
    until(lambda: not one.table.view().winner)
    one.win("Bo")
    one.close()
    assert club_table().now.by_id["0-0-1"].games == (1, 0)


def test_a_corrected_game_flows_into_the_bracket_asking_once_somebody_has_played_on(club_table):
    one = club_table()
    key = one.begin(3, form="knockout")
    one.start()
    game = one.win("Cleo")
    until(lambda: one.club.view().next_here.id == "1-0-2" if one.club.view().next_here else False)
    one.overturn(game, "Bo")
    until(lambda: one.now.bracket[3].winner == 1)
    one.start("1-0-1")
    one.library.enter(game, {"event": "undo", "number": 3})
    (query,) = until(lambda: one.now.tournament.queries)
    assert one.now.bracket[3].winner == 1
    one.club.change(key, Answer(report=query, accept=True, unseat=["1-0-1"]))
    assert one.club.view().next_here.id == "3-1-2"


def test_a_deleted_game_keeps_its_result_and_a_race_is_the_evenings_closest(club_table, script):
    one = club_table()
    one.begin(2)
    one.start()
    race = script(("Bo", "Alva")).flip(1, "7H", "6C").play(2, "north", "south", "7S")
    race.slap(2.4, "south").slap(2.4125, "north")
    history = judged(race.start, race.moves)
    history.take(race.moves[-1].model_copy(update={"t": 9}))
    with one.library.archive() as archive:
        opening = Opening(race.start, datetime(2026, 3, 1), 0)
        archive.save([Batch("abandoned", race.log, history.moves, history.rulings, None, opening)])
    game = one.win("Bo")
    until(lambda: one.now.over)
    one.library.delete(game)
    one.close()
    now = club_table().now
    assert (now.champion, vars(now.closest_race)) == (1, {"winner": 0, "loser": 1, "margin_ms": 12.5})


def test_a_change_that_cannot_be_saved_is_refused_and_not_shown(club_table):
    one = club_table()
    key = one.begin(2)
    (one.data / "tournaments" / f"{key}.part").mkdir()
    with pytest.raises(TournamentError, match="cannot be saved"):
        one.club.change(key, SetResult(match="0-0-1", games=(1, 0)))
    assert not one.now.over


def test_a_damaged_tournament_is_named_and_left_as_it_is(club_table):
    one = club_table()
    file = one.data / "tournaments" / f"{one.begin(2)}.json"
    one.close()
    file.write_text('{"version": 2')
    one = club_table()
    assert f"{file} is damaged" in one.club.view().problem
    one.begin(3)
    assert (one.club.view().problem, file.read_text()) == (None, '{"version": 2')


def test_a_rename_reaches_every_tournament_and_a_restore_doubles_none(club_table):
    one = club_table()
    first, _second = one.begin(2), one.begin(3)
    one.club.rename("bo", "Bosse")
    assert [each.players[1].name for each in one.club.tournaments()] == ["Bosse", "Bosse"] == [one.now.names[1]] * 2
    kept = one.club.tournament(first).tournament
    one.club.delete(first)
    assert [one.club.restore(kept), one.club.restore(kept), len(one.club.tournaments())] == [True, False, 2]


def test_the_demo_draws_a_tournament_and_starts_its_first_match(club_table):
    one = club_table()
    with organising(one.club, one.table, "stress"):
        called = one.club.view().next_here
        until(lambda: one.table.view().sides == tuple(one.now.names[player] for player in called.pair))


def test_the_first_stored_format_opens_whole(club_table, tmp_path):
    shutil.copytree(FIXTURE, tmp_path / "table")
    (stored,) = TournamentStore(FIXTURE).all()
    one = club_table()
    assert one.now.tournament.results == stored.results
    assert one.club.view().next_here.id == "1-0-1"
    assert [[row.player for row in rows] for rows in Schedule(stored).standings] == [[0, 3, 4, 6], [1, 2, 5]]
    assert (one.now.tournament.withdrawn, one.now.tournament.players[5].handicap.ms) == ([6], 80)
