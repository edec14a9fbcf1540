import sqlite3
from contextlib import closing
from datetime import UTC, date, datetime

import pytest

from referee.archive import Archive, ArchiveError, Batch, Opening
from referee.log import Press, Sighting, Stop
from referee.piles.moves import Slap
from referee.piles.rulings import Reason, Ruling
from referee.stress.game import Start

NOON = datetime(2026, 1, 1, 12, tzinfo=UTC)


def test_a_game_can_be_read_while_it_is_still_being_played(tmp_path):
    start = Start(players=("Åsa'); DROP TABLE games;--", "Bo"))
    entries = [
        Sighting.of_a_spot(t=1, seat="north", shows="card", card="7H"),
        Press(t=2, button="south", edges=[(2, True)]),
    ]
    ruling = Ruling(2, Reason.LONE_SLAP, "Bo", picks_up={start.players[0]: 2})
    with Archive(tmp_path) as writing, Archive(tmp_path) as reading:
        batch = Batch("key", entries, [Slap(t=2, player="Bo")], [ruling], opening=Opening(start, NOON, 5.0))
        game = writing.save([batch])["key"]
        (stored,) = reading.games()
        assert (stored.start, stored.started_at, stored.winner) == (start, NOON, None)
        assert reading.log(game) == entries
        assert reading.rulings(game) == [ruling.as_json()]
        assert reading.transcript(game)[1:] == ['{"t": 2.0, "event": "slap", "player": "Bo"}']


def test_an_archive_from_a_newer_release_is_left_alone(tmp_path):
    with Archive(tmp_path) as archive:
        path = archive.path
    database = sqlite3.connect(path)
    assert database.execute("PRAGMA user_version").fetchone() == (5,)
    database.execute("PRAGMA user_version = 99")
    database.close()
    before = path.read_bytes()
    with pytest.raises(ArchiveError, match="newer cardref"):
        Archive(tmp_path)
    assert path.read_bytes() == before


def test_a_damaged_archive_is_named_and_kept(tmp_path):
    (tmp_path / "games.sqlite3").write_text("shopping list " * 20)
    with pytest.raises(ArchiveError, match=r"games\.sqlite3: file is not a database"):
        Archive(tmp_path)
    assert (tmp_path / "games.sqlite3").read_text().startswith("shopping")


@pytest.mark.parametrize("game", [1, -1, 10**30])
def test_a_game_that_does_not_exist_is_named(tmp_path, game):
    with Archive(tmp_path) as archive, pytest.raises(ArchiveError, match=f"no game {game}"):
        archive.rulings(game)


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ({}, [3, 2, 1]),
        ({"player": " åSA"}, [3, 1]),
        ({"player": "%"}, [2]),
        ({"since": date(2026, 1, 2)}, [3, 2]),
        ({"since": date(2026, 1, 2), "until": date(2026, 1, 2)}, [2]),
        ({"before": 3, "limit": 1}, [2]),
        ({"before": 10**30, "player": "nobody"}, []),
    ],
)
def test_games_are_found_by_player_and_date(tmp_path, query, found):
    with Archive(tmp_path) as archive:
        for day, players in enumerate([("Åsa", "Bo"), ("Bo", "100 %"), ("Cy", "ÅSA")], 1):
            opening = Opening(Start(players=players), NOON.replace(day=day, hour=23, minute=59), 0)
            archive.save([Batch(str(day), [], opening=opening)])
        assert [game.id for game in archive.search(**query)] == found
        assert archive.players() == ["Åsa", "Cy", "Bo", "100 %"]


def test_a_deleted_game_stays_deleted_and_its_id_is_never_used_again(tmp_path):
    with Archive(tmp_path) as archive:
        archive.save([Batch("first", [], opening=Opening(Start(), NOON, 0))])
        archive.delete(1)
        later = [Batch("first", [Press(t=2, button="south")]), Batch("second", [], opening=Opening(Start(), NOON, 0))]
        assert archive.save(later) == {"second": 2}


def test_a_game_whose_figures_cannot_be_worked_out_holds_up_no_other(tmp_path, script):
    game = script().flip(1, "7H", "6C").play(2, "north", "north", "8S")
    with Archive(tmp_path) as archive:
        for key in ("sound", "spoilt"):
            archive.save([Batch(key, [Stop(t=3)], game.moves, opening=Opening(game.start, NOON, 0))])
        with closing(sqlite3.connect(archive.path)) as database, database:
            database.execute("UPDATE lines SET json = '{' WHERE game = 2")
        archive.tallies.catch_up()
        assert [result.figures.playing_s for result in archive.tallies.results(1, "stress")] == [1, 0]
