import pytest


def notes(table):
    return [(each.player, each.margin_ms) for each in table.standing if each.reason == "slaps_apart"]


@pytest.mark.parametrize(("apart_s", "noted"), [(0.2, []), (1, []), (1.001, [("red", 1001)]), (2.1, [])])
def test_partners_who_slap_more_than_a_second_apart_within_a_race_are_noted(table, apart_s, noted):
    table.push("table").push("red_left").push("red_right", apart_s).push("red_right", 0.3).wait(3)
    assert notes(table) == noted


def test_the_note_costs_nothing_and_is_no_foul(table):
    table.push("table").push("red_left").push("red_right", 1.5).wait(3).enter("agree", team="red")
    note = table.standing[0]
    assert (note.ruling, note.tone, len(note.evidence), table.scene.score.owed["red"]) == ("noted", "note", 2, 2)


def test_an_opponents_slap_or_a_second_on_one_pile_makes_no_pair(table):
    table.push("table").push("red_left").push("blue_right", 1.2).push("red_left", 0.2).wait(3)
    assert notes(table) == []


def test_no_note_rests_on_a_doubtful_stamp(table):
    table.push("table").push("red_left").push("red_right", 1.5, doubtful=True).wait(3)
    assert notes(table) == []


def test_an_old_game_keeps_the_rulings_that_it_had(watched):
    assert notes(watched(version=1).push("table").push("red_left").push("red_right", 1.5).wait(3)) == []
