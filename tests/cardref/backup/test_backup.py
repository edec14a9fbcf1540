import json
import shutil
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from cardref.backup import checking, recordings
from cardref.storage.recovery import in_charge_of
from referee.archive import Archive, Batch, Opening
from referee.games import GAMES
from referee.log import Entered
from tests.stored import EVENING, everything, files, pairs, recorded, won

FIXTURES = Path(__file__).parents[2] / "fixtures"


@pytest.fixture
def one(tmp_path):
    return tmp_path / "one"


@pytest.fixture
def other(tmp_path):
    return tmp_path / "other"


@pytest.fixture
def backup(cardref, tmp_path):
    def backup(data, *options):
        file = tmp_path / f"{len(list(tmp_path.glob('*.zip')))}.zip"
        assert cardref("backup", file, "--data", data, *options).exit_code == 0
        return file

    return backup


@pytest.fixture
def restore(cardref):
    def restore(file, data, *options):
        done = cardref("restore", file, "--data", data, "--json", *options)
        assert done.exit_code == 0, done.output
        return {key: count for key, count in json.loads(done.stdout).items() if count}

    return restore


def repacked(file, changes):
    with zipfile.ZipFile(file) as packed:
        contents = {name: packed.read(name) for name in packed.namelist()} | changes
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as packed:
        for name, content in contents.items():
            if content is not None:
                packed.writestr(name, content)


def run_sql(path, statement):
    with closing(sqlite3.connect(path)) as db, db:
        db.execute(statement)


@pytest.mark.parametrize("fixture", ["format-1", "format-2", "format-3", "format-4", "format-5"])
def test_a_folder_of_any_format_comes_back_whole_and_once(backup, restore, one, other, fixture):
    shutil.copytree(FIXTURES / fixture, one)
    file = backup(one)
    games = restore(file, other)["games"]
    assert (everything(other), files(other / "recordings")) == (everything(one), files(one / "recordings"))
    assert restore(file, other) == restore(file, one) == {"games_here_already": games}
    with Archive(one) as first, Archive(other) as second:
        assert {(each.player.name, each.won, each.lost) for each in first.roster.standings()} == {
            (each.player.name, each.won, each.lost) for each in second.roster.standings()
        }


def test_decks_and_tournaments_go_in_and_no_secret_or_unknown_file_does(backup, restore, one, other):
    key = won(one).key
    shutil.copytree(FIXTURES / "version-1/decks", one / "decks")
    shutil.copytree(FIXTURES / "tournament-1/tournaments", one / "tournaments")
    kept = {name: files(one / name) for name in ("decks", "tournaments", "recordings")}
    for name in ("devices.sqlite3", "club.json", "broker.json", "key.pem", f"recordings/{key}/video/key.pem"):
        (one / name).write_text("hush")
    with zipfile.ZipFile(file := backup(one)) as packed:
        assert not [name for name in packed.namelist() if packed.read(name) == b"hush"]
    assert restore(file, other) == {
        "games": 1,
        "recording_files": 4,
        "decks": 1,
        "tournaments": len(kept["tournaments"]),
    }
    assert {name: files(other / name) for name in kept} == kept


def test_without_video_the_pictures_go_in_and_a_later_backup_adds_the_rest(backup, restore, one, other):
    won(one)
    restore(backup(one, "--no-video"), other)
    assert [Path(name).suffix for name in files(other / "recordings")] == [".jpg"]
    assert restore(backup(one), other) == {"games_here_already": 1, "recording_files": 3}


def test_two_tables_merge_by_date_and_by_name_and_each_goes_on_from_its_own_game(backup, restore, one, other):
    won(one, "Åsa", "Bo", minute=0), won(one, "Åsa", "Cy", minute=20)
    won(other, "åsa", "Dan", minute=10), won(other, "Dan", "Bo", minute=30)
    restore(backup(other), one)
    assert pairs(one) == ["Åsa Bo", "Åsa Dan", "Åsa Cy", "Dan Bo"]
    with Archive(one) as archive, in_charge_of(one) as recovered:
        assert recovered.last.game.names == ("Åsa", "Cy")
        assert [game.id for game in archive.search(before=2)] == [3, 1]
        assert [game.id for game in archive.search(at_the_table=True)] == [2, 1]
        assert [result.game for result in archive.tallies.results(1, "stress")] == [1, 3, 2]


def test_a_player_who_has_been_renamed_does_not_come_back_as_a_second(backup, restore, one):
    won(one, "Asa", "Bo"), won(one, "Asa", "Cy", minute=5)
    file = backup(one)
    with Archive(one) as archive:
        archive.roster.rename(1, "Åsa")
        archive.delete(2)
    restore(file, one)
    assert pairs(one) == ["Åsa Bo", "Åsa Cy"]


def test_a_later_correction_follows_but_none_is_overwritten(backup, restore, one, other):
    won(one), won(one, "Cy", "Dan")
    restore(early := backup(one), other)
    with Archive(one) as first, Archive(other) as second:
        first.enter(1, {"event": "decide_game", "at": 19, "player": "Bo"})
        second.enter(2, {"event": "decide_game", "at": 19, "player": "Dan"})
        first.enter(2, {"event": "decide_game", "at": 19, "player": "Cy"})
        first.enter(2, {"event": "undo", "number": 1})
        assert restore(backup(one), other) == {"games_brought_up_to_date": 1, "games_here_already": 1}
        restore(early, other)
        assert [game.winner for game in second.games()] == ["Bo", "Dan"]
        assert {each.player.name for each in second.roster.standings() if each.won} == {"Bo", "Dan"}


def test_a_file_is_replaced_only_by_one_that_goes_on_from_it(backup, restore, one, other):
    key = won(one).key
    restore(file := backup(one), other)
    cut, own = (other / "recordings" / key / "video" / name for name in ("0001.mp4", "0001.jsonl"))
    whole = cut.read_bytes()
    cut.write_bytes(whole[:500]), own.write_bytes(b"ours")
    restore(file, other)
    assert (cut.read_bytes(), own.read_bytes()) == (whole, b"ours")


def test_recordings_that_would_push_the_tables_own_out_are_left_and_counted(backup, restore, one, other, monkeypatch):
    _, newer, own = won(one), won(one, minute=5), won(other)
    monkeypatch.setattr(recordings, "MB", 1)
    (settings := one / "settings.toml").write_text("[recording]\nvideo_mb = 7000\nstills_mb = 2500\n")
    assert restore(backup(one), other, "--settings", settings)["games_over_the_cap"] == 1
    assert recorded(other) == {newer.key, own.key}


def test_a_game_with_hidden_cards_stays_out_until_it_is_over(backup, restore, one, other):
    won(one)
    start = next(game for game in GAMES.values() if game.hides_cards)().start
    with Archive(one) as archive:
        archive.save([Batch("hidden", [Entered(t=1, move={})], opening=Opening(start, EVENING, 0))])
    assert restore(backup(one), other)["games"] == 1


def test_one_spoilt_game_is_left_out_and_said_to_be(cardref, restore, one, other, tmp_path):
    won(one), won(one, "Cy", "Dan")
    run_sql(one / "games.sqlite3", "UPDATE games SET start = '{' WHERE id = 1")
    assert "left out: 1" in cardref("backup", tmp_path / "b.zip", "--data", one).stderr
    restore(tmp_path / "b.zip", other)
    assert pairs(other) == ["Cy Dan"]


def flipped(file, one):
    content, video = bytearray(file.read_bytes()), next(one.rglob("*.mp4")).read_bytes()
    content[content.index(video) + 9] ^= 1
    file.write_bytes(content)


def with_sql(statement):
    def change(file, one):
        run_sql(one / "games.sqlite3", statement)
        repacked(file, {"games.sqlite3": (one / "games.sqlite3").read_bytes()})

    return change


def with_files(changes):
    return lambda file, _: repacked(file, changes)


NEWER = {"format": "cardref backup", "version": 2}
SPOILERS = {
    "cut short": (lambda file, _: file.write_bytes(file.read_bytes()[:-200]), "damaged"),
    "one bit of video": (flipped, "damaged"),
    "empty": (lambda file, _: file.write_bytes(b""), "not a cardref backup"),
    "a bare archive": (lambda file, one: shutil.copy(one / "games.sqlite3", file), "not a cardref backup"),
    "another ZIP": (with_files({"cardref-backup.json": None}), "not a cardref backup"),
    "newer": (with_files({"cardref-backup.json": json.dumps(NEWER)}), "newer cardref"),
    "a newer archive": (with_sql("PRAGMA user_version = 99"), "newer cardref"),
    "no archive": (with_files({"games.sqlite3": None}), "damaged"),
    "not an archive": (with_files({"games.sqlite3": "words"}), "damaged"),
    "a lost table": (with_sql("DROP TABLE figures_due"), "damaged"),
    "a torn line": (with_sql("UPDATE lines SET json = '{' WHERE id = 3"), "damaged"),
    "a key that is a path": (with_sql("UPDATE games SET key = '../up'"), "damaged"),
    "a trigger": (with_sql("CREATE TRIGGER t AFTER UPDATE ON games BEGIN SELECT 1; END"), "damaged"),
    "a path out": (with_files({"decks/../../out.png": "x"}), "not cardref's"),
    "devices": (with_files({"devices.sqlite3": "x"}), "not cardref's"),
    "a bad deck": (with_files({"decks/gran/deck.json": "[]"}), "damaged"),
    "a bad tournament": (with_files({"tournaments/0123abcd.json": "{}"}), "damaged"),
    "bad choices": (with_files({"privacy.json": "{"}), "damaged"),
    "swollen": (lambda file, _: repacked(file, {"recordings/a/video/1.mp4": bytes(30_000_000)}), "holds more than"),
}


@pytest.mark.parametrize("name", SPOILERS)
def test_a_bad_file_is_refused_before_anything_changes(cardref, backup, one, other, name):
    won(one), won(other, "Cy", "Dan")
    (spoil, cause), file = SPOILERS[name], backup(one)
    spoil(file, one)
    before = files(other)
    refused = cardref("restore", file, "--data", other)
    assert (refused.exit_code, cause in refused.stderr, refused.stderr.count("\n")) == (1, True, 1), refused.stderr
    assert {name: content for name, content in files(other).items() if not name.endswith(".lock")} == before


@pytest.mark.parametrize(
    ("limit", "value", "cause"),
    [
        ("MAX_BACKUP_BYTES", 99, "over the limit"),
        ("MOST_LISTED_BYTES", 300, "more than"),
        ("free_mb", lambda _: 200, "room"),
    ],
)
def test_so_is_one_that_is_too_large(cardref, backup, one, other, monkeypatch, limit, value, cause):
    won(one)
    file = backup(one)
    monkeypatch.setattr(checking, limit, value)
    assert cause in cardref("restore", file, "--data", other).stderr
    assert pairs(other) == []


def test_no_file_is_overwritten_and_a_wrong_path_is_named(cardref, backup, one, other):
    won(one)
    content = (file := backup(one)).read_bytes()
    assert ("exists already" in cardref("backup", file, "--data", one).stderr, file.read_bytes()) == (True, content)
    assert "no games to back up" in cardref("backup", one / "b.zip", "--data", other).stderr
    assert ("gone.zip: " in cardref("restore", one / "gone.zip", "--data", other).stderr, other.exists()) == (
        True,
        False,
    )
