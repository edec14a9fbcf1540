import json
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta
from itertools import islice
from threading import Event
from unittest.mock import Mock

import pytest

from cardref.storage.recovery import in_charge_of
from dashboard.review.library import RefusedError
from referee.archive import Archive, ArchiveError
from referee.moves import ImpossibleMoveError
from referee.piles.corrections import DecideGame, Fix, Undo
from referee.piles.follower import Follower
from referee.stress.game import Start
from tests import kills
from tests.cardref.live.test_loop import NORTH, SOUTH, SOUTHS, SPARE, dealt, north_plays


def stored(archive, game=1):
    return [(ruling["ruling"], ruling["player"]) for ruling in archive.rulings(game)]


def replays_as_stored(archive, game=1):
    follower = Follower(archive.game(game).start)
    for entry in archive.log(game):
        follower.add(entry)
    rulings = [ruling.as_json() for ruling in follower.history.rulings]
    return (follower.history.moves, rulings) == (archive.moves(game), archive.rulings(game))


def correct(evening, correction):
    with ThreadPoolExecutor() as page:
        asked = page.submit(evening.library.enter, 1, correction.model_dump())
        evening.until(asked.done)
        evening.wait(0.1)
        asked.result()


def crash(evening):
    evening.writer.wait(None)
    evening.writer.write = Mock()


def test_a_ruling_waits_for_a_slow_disk_while_the_game_goes_on(evening, monkeypatch):
    game, disk, save = dealt(evening(), ("7H", "8C")), Event(), Archive.save
    monkeypatch.setattr(Archive, "save", lambda *batches, **how: disk.wait() and save(*batches, **how))
    monkeypatch.setattr("cardref.storage.archive_writer._SLOW_S", 1e9)
    monkeypatch.setattr(game.writer, "_patience_s", 0)
    signals = north_plays(game)
    game.press(SOUTH)
    signals += game.wait(1.5)
    assert (game.calls, game.table.view().rulings, any(signals)) == ([], (), False)
    disk.set()
    game.until(lambda: len(game.calls) == 2)
    assert game.calls == stored(game.archive) == [("legal", "north"), ("stress", "south")]


def test_on_a_full_disk_play_goes_on_under_a_notice_and_is_saved_once_there_is_room(evening, monkeypatch):
    full, save = Event(), Archive.save

    def save_if_there_is_room(archive, *batches, **how):
        archive._db.run(f"PRAGMA max_page_count = {1 if full.is_set() else 10**6}")
        return save(archive, *batches, **how)

    monkeypatch.setattr(Archive, "save", save_if_there_is_room)
    monkeypatch.setattr("cardref.storage.archive_writer._RETRY_S", 0.05)
    full.set()
    game = dealt(evening())
    north_plays(game)
    assert game.calls == [("legal", "north")]
    assert "Not being saved" in game.notices and "disk is full" in game.notices
    full.clear()
    game.until(lambda: not game.notices)
    assert stored(game.archive) == game.calls
    assert replays_as_stored(game.archive)


def test_after_a_crash_the_game_resumes_on_a_clock_that_has_started_again(evening):
    before = dealt(evening(), ("7H", "8C"))
    north_plays(before)
    crash(before)
    after = evening()
    after.pixels = before.pixels
    after.wait(2)
    assert "restarted" in after.notices
    assert [player.top.card for player in after.table.view().players] == ["8S", "8C"]
    after.press(NORTH, after=0.02)
    after.press(SOUTH, after=0.01)
    after.wait(1)
    assert stored(after.archive) == [("legal", "north"), ("stress", "south")]
    assert after.rulings[0].margin_ms == pytest.approx(10, abs=0.01)
    assert after.rulings[0].t > before.rulings[0].t
    assert replays_as_stored(after.archive)


def test_what_was_played_while_the_referee_was_down_is_no_foul(evening):
    before = dealt(evening())
    crash(before)
    after = evening()
    after.show(("8S", 150, 150), SOUTHS, ("4S", 150, 390), *before.middle, (SPARE[0], 488, 358, 0.3))
    after.wait(4)
    assert {ruling for ruling, _ in after.calls} == {"unsure"}


def test_a_game_that_was_stopped_is_not_resumed(evening):
    dealt(evening()).loop.stop()
    assert evening().table.view().game is None


def test_a_step_of_the_wall_clock_changes_no_order(evening, monkeypatch):
    game = dealt(evening())
    monkeypatch.setattr("dashboard.clock.now", lambda: datetime.now().astimezone() - timedelta(days=400))
    game.table.new_game(Start(players=("Åsa", "Bo")))
    north_plays(dealt(game))
    assert [each.start.players[0] for each in game.archive.search()] == ["Åsa", "north"]
    assert stored(game.archive, 2) == [("legal", "Åsa")]


def test_a_live_correction_is_shown_stored_and_judged_on_from(evening):
    game = dealt(evening(), ("3H", "JC"))
    north_plays(game)
    correct(game, Fix(at=game.rulings[0].t, cards=["4S"]))
    game.show(SPARE, *game.middle, ("8S", 488, 358, 0.3), ("5D", 474, 346, -0.2))
    game.wait(2.5)
    assert [ruling.text for ruling in game.table.view().standing] == ["4 on 3", "5 on 4"]
    assert stored(game.archive) == [("illegal", "north"), ("legal", "south")]
    with pytest.raises(ImpossibleMoveError, match="no play or flip at"):
        correct(game, Fix(at=0.5, cards=["JC"]))
    assert replays_as_stored(game.archive)


def test_a_win_given_by_mistake_can_be_undone_and_play_goes_on(evening):
    game = dealt(evening())
    correct(game, DecideGame(at=100, player="south"))
    assert (game.rig.state, game.archive.game(1).winner) == ("won", "south")
    correct(game, Undo(number=1))
    game.wait(1)
    north_plays(game)
    assert (game.rig.state, game.archive.game(1).winner, game.calls[-1]) == ("playing", None, ("legal", "north"))
    assert [player.games_won for player in game.table.view().players] == [0, 0]
    assert replays_as_stored(game.archive)


def test_an_earlier_game_can_be_corrected_and_deleted_but_not_the_one_being_played(evening):
    game = dealt(evening())
    with pytest.raises(RefusedError, match="being played"):
        game.library.delete(1)
    game.table.new_game(Start(players=("Åsa", "Bo")))
    dealt(game)
    game.library.enter(1, DecideGame(at=100, player="south").model_dump())
    assert game.archive.game(1).winner == "south"
    assert replays_as_stored(game.archive)
    game.library.delete(1)
    assert [each.id for each in game.archive.games()] == [2]


@pytest.mark.parametrize("damaged_from", [0, 4096 * 3])
def test_a_damaged_archive_is_set_aside_whole_and_reported(evening, tmp_path, damaged_from):
    with Archive(tmp_path) as archive:
        path = archive.path
    damaged = path.read_bytes()[:damaged_from] + b"shopping list " * 2000
    path.write_bytes(damaged)
    game = dealt(evening())
    (aside,) = tmp_path.glob("damaged-*")
    assert (aside / path.name).read_bytes() == damaged
    assert "The archive was damaged" in game.notices and aside.name in game.notices
    assert len(game.archive.games()) == 1


def test_a_table_refuses_data_from_a_newer_release(cardref, tmp_path):
    database = sqlite3.connect(tmp_path / "games.sqlite3")
    database.execute("PRAGMA user_version = 99")
    database.close()
    result = cardref("demo", "--headless", "--data", tmp_path)
    assert (result.exit_code, "newer cardref" in result.stderr, list(tmp_path.glob("damaged*"))) == (1, True, [])


def test_a_second_process_can_read_but_not_referee(cardref, tmp_path):
    with in_charge_of(tmp_path):
        assert cardref("games", "--data", tmp_path).exit_code == 0
        assert "another cardref is refereeing" in cardref("demo", "--headless", "--data", tmp_path).stderr


def test_a_file_is_no_data_folder(tmp_path):
    (tmp_path / "notes").touch()
    with pytest.raises(ArchiveError, match="is not a folder"), in_charge_of(tmp_path / "notes"):
        pass


@pytest.mark.long
def test_kills_in_mid_game_lose_no_announced_ruling_and_the_game_resumes(tmp_path):
    counts, _ = kills.kill_a_game(list(kills.film(tmp_path, 3)), tmp_path / "data", [6.4, 4.1, 0.8])
    assert (counts["kills"], counts["lost"], counts["not_resumed"]) == (3, 0, 0)
    assert counts["announced"] > 0 and counts["resumed"] > 0


@pytest.mark.long
def test_play_goes_on_with_a_disk_that_really_is_full(tmp_path):
    """The disk is a 100 kB tmpfs that only this process can see."""
    mount = f"mount -t tmpfs -o size=100k none {tmp_path}"
    if not shutil.which("unshare") or subprocess.run(["unshare", "-rm", "sh", "-c", mount]).returncode:
        pytest.skip("needs Linux user namespaces")
    demo = f"{sys.executable} -m cardref demo --seed 1 --headless --json --data {tmp_path}"
    command = ["unshare", "-rm", "sh", "-c", f"{mount} && exec {demo}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        rulings = [json.loads(line)["ruling"] for line in islice(process.stdout, 3)]
        process.terminate()
        _, errors = process.communicate()
    assert len(rulings) == 3
    assert "Not everything was saved" in errors and "Video has stopped" in errors and "Traceback" not in errors
