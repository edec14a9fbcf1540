import csv
import io

import pytest
from pydantic import ValidationError

from referee.club import sheets
from referee.club.changes import AddPlayer, AddTable, Answer, EditPlayer, SetResult, UnseatsError, changed, renamed
from referee.club.reports import with_report
from referee.club.schedule import Schedule
from referee.club.tables import called, with_tables_named
from referee.club.tournament import Handicap, Race, Report, Tournament, TournamentError

TABLE, OTHER = "aaaaaaaa", "bbbbbbbb"


def order(now, group=0):
    return [(now.names[row.player], row.parted_by) for row in now.standings[group]]


def ready(now):
    return ["".join(now.names[player] for player in each.pair) for each in now.fixtures if each.ready]


def report(now, match, games, revision=1, id="11111111", table=TABLE, **more):
    said = Report(id=id, tournament="0123abcd", table=table, match=match, games=games, revision=revision, **more)
    return Schedule(with_report(now.tournament, said))


@pytest.mark.parametrize(
    "pasted",
    [
        "Åsa\nBo Ek\nCia",
        "\ufeffÅsa\r\n\r\n Bo\u00a0Ek \r\nCia\r\n",
        "A\u030asa, Bo Ek; Cia,",
        "Åsa\tBo Ek\tCia",
        "1. Åsa\n2) Bo Ek\n3\tCia",
        "• Åsa\n- Bo\tEk\n\u200e* Cia",
        '"Åsa",\n"Bo Ek",\n"Cia"',
    ],
)
def test_a_list_gives_the_same_players_however_it_was_pasted(draw, pasted):
    assert draw(pasted).names == ["Åsa", "Bo Ek", "Cia"]


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        ("Åsa", "at least two names"),
        ("Åsa\nBo\nåsa", "Two players are called åsa"),
        (f"Åsa\n{'B' * 31}", "BBB: a name has 1 to 30"),
        (33, "At most 32"),
        (257, "at most 256"),
    ],
)
def test_a_list_that_cannot_be_drawn_is_refused_with_its_cause(draw, names, cause):
    with pytest.raises(TournamentError, match=cause):
        draw(names)


def test_the_lot_changes_the_order_and_nobody_else(draw):
    assert sorted(draw(12, by_lot=True).names) == draw(12).names != draw(12, by_lot=True).names


def test_two_who_are_level_are_parted_by_their_own_match(draw, beat):
    now = beat(draw(4, best_of=3), "BA1 AC AD BC1 DB CD")
    assert order(now)[:2] == [("B", "head_to_head"), ("A", "head_to_head")]
    assert now.champion == 1


def test_a_circle_of_three_goes_to_game_difference_and_the_two_left_level_to_their_own_match(draw, beat):
    now = beat(draw(4, best_of=3), "BA1 AC1 CB1 AD1 BD1 CD")
    assert order(now) == [("C", "game_difference"), ("B", "head_to_head"), ("A", "head_to_head"), ("D", None)]


def test_games_won_part_those_level_on_difference_and_the_draw_parts_the_rest(draw, beat):
    assert order(beat(draw(3, best_of=5), "AB1 BC1 CA1")) == [("A", "draw"), ("B", "draw"), ("C", "draw")]
    assert order(beat(draw(4, best_of=3), "AC DA BC1 DB1"))[1:3] == [("B", "games_won"), ("A", "games_won")]


def test_the_first_seeds_get_the_byes(draw, beat):
    now = draw(6, "knockout")
    assert ready(now) == ["DE", "CF"]
    assert ready(beat(now, "ED CF")) == ["AE", "BC"]


def test_a_latecomer_to_a_knockout_takes_a_bye_until_everyone_has_begun(draw, beat):
    now = changed(beat(draw(3, "knockout"), "BC"), AddPlayer(name="L"))
    assert ready(now) == ["AL"]
    with pytest.raises(TournamentError, match="too late"):
        changed(beat(now, "LA"), AddPlayer(name="M"))


def test_a_latecomer_joins_the_smallest_group_until_the_knockout_has_begun(draw, beat):
    assert changed(draw(7, "groups"), AddPlayer(name="L")).tournament.groups[0] == [0, 3, 4, 7]
    with pytest.raises(TournamentError, match="the knockout has begun"):
        changed(beat(draw(6, "groups", group_size=3), "AD AE DE BC BF CF AC"), AddPlayer(name="L"))


def test_whoever_withdraws_keeps_their_results_gives_walkovers_and_does_not_go_through(draw, beat):
    now = changed(beat(draw(4, "groups"), "AB AC BC"), EditPlayer(player=0, withdrawn=True))
    assert [(row.player, row.won) for row in now.standings[0]][:2] == [(0, 2), (3, 1)]
    assert ready(beat(now, "BD CD")) == ["BC"]
    assert "AD" in ready(changed(now, EditPlayer(player=0, withdrawn=False)))


def test_a_withdrawal_during_the_knockout_moves_nobody(draw, beat):
    now = beat(draw(6, "groups", group_size=3), "AD AE DE BC BF CF AC")
    now = changed(now, EditPlayer(player=1, withdrawn=True))
    assert (ready(now), now.bracket[3].walkover) == (["AD"], True)


def test_a_correction_asks_before_it_unseats_and_correcting_it_back_loses_nothing(draw, beat):
    now = beat(draw(4, "knockout"), "AD BC AB")
    with pytest.raises(UnseatsError) as asked:
        beat(now, "DA")
    assert [each.id for each in asked.value.fixtures] == ["1-0-1"]
    corrected = beat(now, "DA", unseat=["1-0-1"])
    assert (ready(corrected), corrected.champion) == (["BD"], None)
    assert beat(corrected, "AD").champion == 0


def test_a_result_must_decide_the_match_and_be_of_a_match_that_stands(draw):
    now = draw(4, "knockout", best_of=3)
    for match, games in [("2-0-3", (1, 0)), ("2-0-3", (2, 2)), ("2-0-3", (3, 0)), ("1-0-1", (2, 0))]:
        with pytest.raises(TournamentError):
            changed(now, SetResult(match=match, games=games))


def test_a_tables_correction_flows_in_unless_it_unseats_and_then_waits_for_the_organiser(draw, beat):
    now = report(report(draw(4, "knockout"), "2-0-3", (0, 1)), "2-0-3", (1, 0), revision=2)
    asking = report(beat(now, "BC AB"), "2-0-3", (0, 1), revision=3)
    assert (asking.champion, asking.tournament.queries) == (0, ("11111111",))
    kept = changed(asking, Answer(report="11111111", accept=False))
    assert (report(kept, "2-0-3", (0, 1), revision=4).tournament.queries, kept.champion) == ((), 0)
    assert ready(changed(asking, Answer(report="11111111", accept=True, unseat=["1-0-1"]))) == ["BD"]


def test_a_typed_result_stands_against_a_table_that_disagrees(draw, beat):
    typed = beat(draw(2), "AB")
    assert report(typed, "0-0-1", (1, 0)).tournament.queries == ()
    disputed = report(typed, "0-0-1", (0, 1))
    assert (disputed.champion, disputed.tournament.queries) == (0, ("11111111",))


def test_players_who_begin_at_another_table_leave_the_one_they_were_called_to(draw):
    now = Schedule(with_tables_named(changed(draw(2), AddTable()).tournament, {TABLE: "2", OTHER: "3"}))
    now = Schedule(called(now, [OTHER]))
    assert [table.match for table in now.tournament.tables.values()] == [None, None, "0-0-1"]
    now = report(now, "0-0-1", (0, 0))
    assert [table.match for table in called(now, [TABLE, OTHER]).tables.values()] == [None, "0-0-1", None]


def test_a_win_that_is_undone_brings_the_match_back_to_its_table(draw):
    now = Schedule(with_tables_named(draw(2).tournament, {TABLE: "1"}))
    now = report(report(now, "0-0-1", (1, 0)), "0-0-1", (0, 0), revision=2)
    assert (now.champion, now.tournament.tables[TABLE].begun) == (None, True)


def test_the_closest_race_is_the_smallest_margin_of_any_match(draw):
    now = report(draw(3), "0-0-1", (1, 0), closest=Race(winner=0, margin_ms=31))
    now = report(now, "0-1-2", (0, 0), id="22222222", closest=Race(winner=1, margin_ms=4.5))
    assert sheets.whole(now)["closest_race"] == {"winner": "C", "loser": "B", "margin_ms": 4.5}


def test_a_match_gets_the_difference_between_its_players_handicaps(draw):
    now = draw(3)
    for player, cards, ms in [(1, 2, 100), (2, 5, 40)]:
        now = changed(now, EditPlayer(player=player, handicap=Handicap(cards=cards, ms=ms)))
    assert now.handicap(now.by_id["0-0-1"]) == (1, Handicap(cards=2, ms=100))
    assert now.handicap(now.by_id["0-1-2"]) == (2, Handicap(cards=3))
    assert draw(2).handicap(draw(2).fixtures[0]) is None


def test_a_rename_never_makes_two_players_one(draw):
    tournament = draw(2).tournament
    assert Schedule(renamed(tournament, "a", "Åsa")).names == ["Åsa", "B"]
    assert renamed(tournament, "A", "b") == tournament


def test_the_spreadsheets_keep_names_as_text(draw):
    now = changed(draw(["=1+1", "Åsa"]), SetResult(match="0-0-1", games=(0, 1)))
    results, standings = (
        list(csv.reader(io.StringIO(sheet(now).decode("utf-8-sig"))))[1:]
        for sheet in (sheets.results_csv, sheets.standings_csv)
    )
    assert results == [["Round 1", "'=1+1", "Åsa", "0", "1", "Åsa", ""]]
    assert [row[1:7] for row in standings] == [["1", "Åsa", "1", "0", "1", "0"], ["2", "'=1+1", "0", "1", "0", "1"]]


@pytest.mark.parametrize(
    "damage",
    [
        {"bracket": {2: 0, 3: 1}},
        {"bracket": {2: 0, 4: 1, 5: 2}},
        {"withdrawals": [{"player": 9, "in_knockout": False}]},
        {"results": {"3-1-2": {"games": [0, 0]}}},
        {"queries": ["11111111"]},
        {"version": 2},
    ],
)
def test_a_stored_tournament_that_does_not_hold_together_is_refused(draw, damage):
    with pytest.raises(ValidationError):
        Tournament.model_validate(draw(3, "knockout").tournament.model_dump() | damage)
