from pathlib import Path

import pytest

from cardref.importing.slaps import read_slaps
from cardref.storage.text_files import InputError, read_text


def read(text, players=("Åsa", "Bo")):
    return [(slap.seat, slap.t) for slap in read_slaps(text, "slaps.csv", players)]


@pytest.mark.parametrize(
    "text",
    [
        "t,player\r\n12.5,north\r\n62.25,south\r\n",
        "bo,62.25\n\n,\nÅSA,12.5",
        "Stress, Friday\nGame,3\n\nPlayer;Time (s)\nÅsa;12,5\nBo;62,25\n;\n",
        "Åsa;Bo\nÅsa;12,5\nBo;62,25",
        "sep=;\nspelare;sekunder\nNorth;0:12,5\nSouth;1:02,25",
        "12,5\tÅsa\n00:01:02.250\tBo\n",
        'Åsa, "12,5"\nBo, 62.25 s\n',
        "No,Seconds,Player,Note\n1,12.5,Åsa,Bo\n2,62.25,Bo,3\n",
        "# my slaps\rÅsa,12.5,close\rÅsa,12.5\rBo,62.25\r",
    ],
)
def test_slaps_are_read_as_people_save_them(text):
    assert read(text) == [("north", 12.5), ("south", 62.25)]


def test_a_heading_alone_is_no_slaps_and_names_come_before_seats():
    assert read("t,player\n") == read("") == []
    assert read("south,3", ("South", "North")) == [("north", 3)]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("Asa,12.5\nBo,13", "line 1: .* names no player"),
        ("Åsa,soon\nBo,13", "line 1: .* has no time"),
        ("Åsa,12\nBo,-13", "line 2: .* has no time"),
        ("Åsa,1:75", "line 1: .* has no time"),
        ("Åsa,12,5", "line 1: .* several numbers"),
        ("player,t\nÅsa,12,5", "line 2: .* several numbers"),
        ("Åsa,Bo,12", "line 1: .* more than one player"),
        ("Åsa;12.5\nBo;1,234", "line 2: is the comma"),
        ("player,time (ms)\nÅsa,1200", "line 1: the times are in ms"),
        ("Spelare;Tid i millisekunder\nÅsa;1200", "line 1: the times are in millisekunder"),
        ("Åsa 12.5", "line 1: no slap"),
        ("Bo,1\n" * 1001, "line 1001: too many"),
    ],
    ids=lambda text: text[:20],
)
def test_a_doubtful_row_is_named(text, problem):
    with pytest.raises(InputError, match=f"^slaps.csv: {problem}"):
        read(text)


def test_slaps_are_read_as_a_swedish_excel_saves_them():
    text = read_text(Path(__file__).parent / "samples" / "slaps-swedish-excel.csv", 1000)
    assert read(text) == [("north", 21.514), ("south", 21.602)]
