import json
import re
import shutil
from datetime import timedelta
from pathlib import Path

import pytest

from cardref.privacy import privacy
from cardref.privacy.ledger import digest, read_ledger
from cardref.storage.library import GameLibrary
from dashboard import clock
from referee.archive import Archive
from referee.piles.moves import Handicap
from referee.ratings import ratings
from referee.stress.game import Start
from tests.cardref.live.test_loop import NORTH, dealt
from tests.club import club_table, installed_broker, needs_mosquitto, until  # noqa: F401
from tests.stored import everything, files, pairs, recorded, won

FIXTURES = Path(__file__).parents[2] / "fixtures"


@pytest.fixture
def keeper(club_table, monkeypatch):  # noqa: F811
    """A running table, with its choices wired as `run` does."""
    monkeypatch.setattr(privacy, "_EVERY_S", 0.2)

    def keeper(name="table"):
        table = club_table(name)
        library = table.library
        table.library = GameLibrary(table.table, library._writer, library._uploads, None, table.club)
        table.privacy = table.enter_context(table.library.privacy)
        return table

    return keeper


@pytest.fixture
def filming(evening, tmp_path):
    def filming():
        table = evening()
        table.privacy = GameLibrary(table.table, table.writer, table.library._uploads, table.recorder).privacy
        table.table.new_game(Start(players=("Bo", "Åsa")))
        return dealt(table)

    return filming


def play(table):
    table.press(NORTH), table.wait(1.5)
    table.recorder.let_go()
    assert table.table.view().game
    return table.table.view().key


def mentions(data, name):
    spellings = [name.encode(), name.casefold().encode(), json.dumps(name)[1:-1].encode()]
    paths = [
        path for path in data.rglob("*") if path.is_file() and path.suffix in (".json", ".sqlite3", ".sqlite3-wal")
    ]
    return [path.name for path in paths if any(each in path.read_bytes() for each in spellings)]


def test_deleting_recordings_keeps_the_results_and_everyone_elses_recordings(keeper):
    table = keeper()
    won(table.data, "Åsa", "Bo"), won(table.data, "Cy", "åsa")
    others, before = won(table.data, "Bo", "Cy"), everything(table.data)
    assert table.privacy.choose("ÅSA", "delete_recordings") is None
    assert (recorded(table.data), everything(table.data)) == ({others.key}, before)


def test_forgetting_leaves_no_trace_of_the_name_and_the_opponents_records_as_they_were(keeper):
    table = keeper()
    won(table.data, "Åsalisa", "Bo", handicap=Handicap(player="Åsalisa", ms=40)), won(table.data, "Bo", "Åsalisa")
    others = won(table.data, "Cy", "Bo")
    table.library.enter(1, {"event": "decide_game", "at": 19, "player": "Åsalisa"})
    table.library.rename(1, "Åselise", None)

    def records():
        with Archive(table.data) as archive:
            archive.tallies.catch_up()
            rating = ratings(archive.roster.contests("stress"))[2]
            results = [(each.won, each.figures) for each in archive.tallies.results(2, "stress")]
            return rating.mu, rating.sigma, results, [archive.figures(game) for game in (1, 2, 3)]

    before = records()
    assert table.privacy.choose("Åselise", "forget") is None
    assert (pairs(table.data), records()) == (["north Bo", "Bo south", "Cy Bo"], before)
    assert (mentions(table.data, "Åsalisa"), mentions(table.data, "Åselise")) == ([], [])
    assert recorded(table.data) == {others.key}
    table.library.enter(1, {"event": "undo", "number": 1})


@pytest.mark.parametrize("fixture", ["format-1", "format-2", "format-3", "format-4"])
def test_anyone_can_be_forgotten_in_a_game_of_any_kind_and_format(tmp_path, fixture):
    def rulings():
        calls = [call for game in archive.games() for call in archive.review(game.id).calls]
        return [(call.t, call.ruling.reason, call.changed) for call in calls], [archive.figures(game) for game in games]

    shutil.copytree(FIXTURES / fixture, tmp_path, dirs_exist_ok=True)
    with Archive(tmp_path) as archive:
        games, players = [game.id for game in archive.games()], archive.roster.players()
        names = {name for game in archive.games() for name in filter(None, game.as_played.people)}
        before = rulings()
        for player in players:
            archive.forget(archive.roster.games_of(player.id), player.name.__eq__, "token")
        assert players
        assert (archive.roster.players(), rulings()) == ([], before)
    assert not [name for name in names if re.search(rf"\b{name}\b", repr(everything(tmp_path)))]


def test_someone_at_the_table_is_forgotten_once_the_game_is_over_and_in_tournaments_too(keeper):
    table = keeper()
    table.begin(2, form="round_robin", best_of=3)
    table.start()
    game = table.win("Alva")
    table.library.enter(game, {"event": "undo", "number": 1})
    until(lambda: table.table.view().rig.state == "playing")
    assert "at the table" in table.privacy.choose("Alva", "forget")
    assert (table.table.view().game, "at the table" in table.privacy.view().unfinished) == (game, True)
    table.win("Bo")
    table.privacy.catch_up()
    assert (table.privacy.view().unfinished, mentions(table.data, "Alva")) == (None, [])
    assert ("Alva" in table.table.view().sides, table.now.names[0][:5]) == (False, "Anon.")


def test_an_old_backup_undoes_no_choice_and_a_newcomer_of_the_same_name_is_someone_else(keeper, cardref, tmp_path):
    table, other = keeper(), tmp_path / "other"
    won(table.data, "Åsa", "Bo"), won(table.data, "Cy", "Dan")
    won(other, "Åsa", "Dan", minute=1), won(other, "Cy", "Bo", minute=2)
    newcomer = won(other, "Åsa", "Eve", at=clock.now(), minute=5)
    won(other, "Eve", "Fia", at=clock.now(), minute=6)
    for data in (table.data, other):
        cardref("backup", data.with_suffix(".zip"), "--data", data)
    for name, do in (("Åsa", "forget"), ("Cy", "delete_recordings"), ("Fia", "never_record")):
        table.privacy.choose(name, do)
    for data in (table.data, other):
        assert cardref("restore", data.with_suffix(".zip"), "--data", table.data).exit_code == 0
    assert pairs(table.data) == ["north Bo", "Cy Dan", "north Dan", "Cy Bo", "Åsa Eve", "Eve Fia"]
    assert recorded(table.data) == {newcomer.key}

    cardref("backup", tmp_path / "last.zip", "--data", table.data)
    before = files(other / "recordings"), everything(other)
    cardref("restore", tmp_path / "last.zip", "--data", other)
    assert (files(other / "recordings"), before[1].items() <= everything(other).items()) == (before[0], True)
    assert read_ledger(other).unrecorded == {digest("Fia")}


def test_a_player_who_is_never_recorded_is_refereed_all_the_same_also_after_a_restart(evening, filming, tmp_path):
    evening().library.privacy.choose("åsa", "never_record")
    table = filming()
    play(table)
    assert (recorded(tmp_path), table.calls != [], "not recorded" in table.notices) == (set(), True, True)
    table.privacy.choose("Åsa", "record")
    table.table.new_game(Start(players=("Bo", "Åsa")))
    key = play(dealt(table))
    assert ({Path(name).suffix for name in files(tmp_path / "recordings" / key)}) == {".jpg", ".jsonl", ".mp4"}


@pytest.mark.parametrize("do", ["never_record", "delete_recordings"])
def test_a_choice_in_the_middle_of_a_game_stops_its_recording(filming, tmp_path, do):
    table = filming()
    play(table)
    table.wait(0.3)
    table.privacy.choose("Åsa", do)
    table.recorder.let_go()
    before = files(tmp_path / "recordings")
    play(table)
    assert (files(tmp_path / "recordings"), bool(before)) == (before, do == "never_record")
    assert not [notice for notice in table.rig.notices if notice.fault]


def test_nobody_is_recorded_while_the_choices_cannot_be_read(evening, tmp_path):
    (tmp_path / "privacy.json").write_text("{")
    table = evening()
    table.wait(0.1)
    assert not table.loop.game.may_be_recorded
    assert "privacy.json is damaged" in table.notices


def test_never_recording_follows_a_new_name_outlasts_being_forgotten_and_heeds_no_clock(keeper, monkeypatch):
    table = keeper()
    won(table.data, "Asalisa", "Bo")
    table.privacy.choose("Asalisa", "never_record")
    table.library.rename(1, "Åsalisa", None)
    assert table.privacy.view().unrecorded == ["Asalisa", "Åsalisa"]
    table.privacy.choose("Åsalisa", "forget")
    assert (table.privacy.is_recorded("Åsalisa"), mentions(table.data, "Åsalisa")) == (False, [])
    last_week = clock.now() - timedelta(days=7)
    monkeypatch.setattr(clock, "now", lambda: last_week)
    table.privacy.choose("Åsalisa", "record")
    assert table.privacy.is_recorded("Åsalisa")


def test_a_deletion_that_fails_is_finished_after_a_restart(keeper, monkeypatch):
    table = keeper()
    won(table.data)

    def in_use(_):
        raise PermissionError("It is in use")

    with monkeypatch.context() as patch:
        patch.setattr(shutil, "rmtree", in_use)
        assert "It is in use" in table.privacy.choose("Åsa", "delete_recordings")
        table.close()
    keeper()
    until(lambda: not read_ledger(table.data).due)
    assert recorded(table.data) == set()


@needs_mosquitto
def test_choices_reach_a_table_that_was_off_but_spare_one_that_joins_later(keeper, tmp_path):
    def joined(name):
        table = keeper(name)
        won(table.data, "Åsa", "Bo"), won(table.data, "Cy", "Dan", minute=1)
        table.club.join(host.club.view().code, f"127.0.0.1:{broker.port}", name)
        return table

    with installed_broker(tmp_path / "host") as broker:
        host = keeper("host")
        host.privacy.choose("Dan", "never_record")
        host.club.host()
        off, asking = joined("off"), joined("asking")
        kept = won(off.data, "Eve", "Dan", minute=2)
        off.close()
        for name, do in (("Åsa", "forget"), ("Cy", "delete_recordings"), ("Eve", "never_record")):
            asking.privacy.choose(name, do)
        won(off.data, "Eve", "Dan", at=clock.now(), minute=1)
        # A table that joined before the host had passed them on would be in time for them. One may be told twice.
        until(lambda: len({each.body["privacy"]["id"] for each in asking.club._role.requests}) == 4)
        tables = host, keeper("off"), (late := joined("late"))
        until(
            lambda: all(
                len(read_ledger(each.data).unrecorded) == 2 and not read_ledger(each.data).due for each in tables
            )
        )
        assert (pairs(off.data)[:2], recorded(off.data)) == (["north Bo", "Cy Dan"], {kept.key})
        assert (pairs(late.data), len(recorded(late.data))) == (["Åsa Bo", "Cy Dan"], 2)
        assert mentions(host.data, "Åsa") == []
