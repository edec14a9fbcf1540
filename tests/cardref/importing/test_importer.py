import json
import multiprocessing
import time
from fractions import Fraction
from io import BytesIO
from itertools import accumulate, cycle
from math import inf
from pathlib import Path
from types import SimpleNamespace

import av
import cv2
import numpy as np
import pytest

from cardref.importing import film as filmed
from cardref.importing.film import EmptyRows
from cardref.importing.importer import workbench
from cardref.storage.recording.paths import RecordingPaths
from dashboard.review.library import MAX_UPLOAD_BYTES, RefusedError
from hardware.video.file import VideoFile
from referee.archive import Archive
from referee.piles.follower import Reply
from vision.tracking.piles import ArmAxis, likeliest_pair, north_along

ROWS = [("KD", 130, 130), ("3C", 130, 270), ("JS", 130, 410), ("5D", 830, 130), ("QH", 830, 270), ("5S", 830, 410)]
EIGHT, PILES = ("8S", 130, 530), [("7H", 480, 350), ("8C", 480, 190)]
PLAYED_AT, LENGTH_S = 3.5, 6


@pytest.fixture(scope="module")
def scenes(photo):
    """The player on the left lays an 8 beside an 8. Each picture comes with the time until which it shows."""

    def table(*cards):
        return photo(*((card, x, y, 1.6) for card, x, y in cards), size=(960, 600), length=105)

    return [
        (0.5, table()),
        (1.5, table(*ROWS, EIGHT)),
        (PLAYED_AT, table(*ROWS, EIGHT, *PILES)),
        (inf, table(*ROWS, *PILES, ("8S", 488, 358))),
    ]


def shoot(path, scenes, *, codec="libx264", gaps_ms=(100,), turn=lambda pixels: pixels, rotation=0, pix_fmt="yuv420p"):
    options = (
        {"preset": "ultrafast", "x265-params": "log-level=none"} if codec == "libx265" else {"preset": "ultrafast"}
    )
    pictures = [(until, np.ascontiguousarray(turn(pixels))) for until, pixels in scenes]
    with av.open(path, "w", container_options={"movflags": "faststart"}) as container:
        stream = container.add_stream(codec, 10, options, time_base=Fraction(1, 1000), pix_fmt=pix_fmt)
        stream.height, stream.width = pictures[0][1].shape[:2]
        stream.set_display_rotation(rotation)
        for ms in accumulate(cycle(gaps_ms), initial=0):
            if ms > LENGTH_S * 1000:
                break
            frame = av.VideoFrame.from_ndarray(next(each for until, each in pictures if ms < until * 1000), "bgr24")
            frame.pts, frame.time_base = ms, Fraction(1, 1000)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


@pytest.fixture(scope="module")
def video(scenes, tmp_path_factory):
    return shoot(tmp_path_factory.mktemp("film") / "game.mp4", scenes)


def calls(result):
    return [(ruling["ruling"], ruling["player"]) for ruling in map(json.loads, result.stdout.splitlines())]


def nothing_is_stored(data):
    with Archive(data, create=False) as archive:
        return not archive.games() and not any(path.is_dir() for path in data.glob("*"))


def test_a_film_and_its_slaps_become_a_game_that_can_be_watched_and_exported(cardref, video, tmp_path):
    data, slaps, out = tmp_path / "data", tmp_path / "slaps.csv", tmp_path / "out.mp4"
    slaps.write_text("Player;Seconds\nåsa;4,1\nBo;4,05\n", encoding="utf-8-sig")
    (data / "importing" / "left by a kill").mkdir(parents=True)
    result = cardref("import", video, "--slaps", slaps, "--players", "Åsa", "Bo", "--data", data, "--json")
    assert calls(result) == [("legal", "Åsa"), ("stress", "Bo")]
    assert json.loads(result.stdout.splitlines()[1]).items() >= {"t": 4.05, "margin_ms": 50, "exact": False}.items()
    assert "on the left of the picture is taken as north (Åsa)" in result.stderr
    assert cardref("export", 1, "--json", "--data", data).stdout == result.stdout
    assert not (data / "importing").exists()
    with Archive(data) as archive:
        (game,) = archive.games()
    (segment,) = RecordingPaths(data).segments(game.key)
    assert (game.start.filmed, segment.t + segment.frames_s[-1]) == (True, pytest.approx(LENGTH_S))
    assert {still.of for still in RecordingPaths(data).stills(game.key)} == {"north", "south", "both"}

    assert cardref("export", 1, "--format", "mp4", "--out", out, "--data", data).exit_code == 0
    with VideoFile(out) as exported:
        assert [frame.t for frame in exported.frames()] == pytest.approx(segment.frames_s, abs=1e-4)
    assert "exists already" in cardref("export", 1, "--format", "csv", "--out", out, "--data", data).stderr
    assert cardref("export", 1, "--format", "mp4", "--data", data).stdout_bytes == out.read_bytes()
    RecordingPaths(data).delete(game.key)
    result = cardref("export", 1, "--format", "mp4", "--out", tmp_path / "none.mp4", "--data", data)
    assert (result.exit_code, "no video" in result.stderr, (tmp_path / "none.mp4").exists()) == (1, True, False)


def test_an_upright_phones_ten_bit_hevc_at_an_uneven_rate_is_refereed(cardref, scenes, tmp_path):
    path = shoot(
        tmp_path / "IMG_0001.MOV",
        scenes,
        codec="libx265",
        gaps_ms=(50, 130, 70, 250),
        rotation=-90,
        pix_fmt="yuv420p10le",
    )
    result = cardref("import", path, "--north", "bottom", "--json")
    assert calls(result)[0] == ("legal", "south")
    assert json.loads(result.stdout.splitlines()[0])["t"] == pytest.approx(PLAYED_AT, abs=0.06)
    assert "rows lie at the top and bottom" in cardref("import", path, "--north", "left").stderr


def test_a_table_at_one_end_of_a_large_picture_is_found(cardref, scenes, tmp_path):
    def widened(pixels):
        return cv2.copyMakeBorder(pixels, 0, 0, 0, 600, cv2.BORDER_REPLICATE)

    result = cardref("import", shoot(tmp_path / "wide.mp4", scenes, turn=widened), "--json")
    assert calls(result)[0] == ("legal", "north")


@pytest.mark.parametrize(("axis", "side"), [(1, "left"), (-1, "top")])
def test_rows_are_told_from_the_columns_that_they_make(axis, side):
    places = [*((x, y) for x in (430, 770) for y in (150, 290, 430, 570)), (600, 290), (600, 430)]
    centres = np.array([place[::axis] for place in places], float)
    pair = likeliest_pair(centres, 130, ArmAxis(), rows=True)
    assert (pair.numbers, north_along(pair.across)) == ((8, 9), side)
    assert likeliest_pair(centres[[0, 1, 2, 3, 8, 9]], 130, ArmAxis(), rows=True) is None


def test_a_row_that_alone_stays_empty_answers_the_question():
    follower, rows = SimpleNamespace(asked={"south"}, history=SimpleNamespace(moves=[])), EmptyRows()
    assert [rows.replies(follower, t, last=False) for t in (10, 14, 15)] == [
        [],
        [],
        [Reply(seat="south", out_of_cards=True)],
    ]
    follower.history.moves.append("a card")
    assert [rows.replies(follower, 16, last=last) for last in (False, True)] == [
        [],
        [Reply(seat="south", out_of_cards=True)],
    ]
    follower.asked.add("north")  # The table has been cleared.
    assert rows.replies(follower, 30, last=True) == []


def test_bad_input_gets_one_line_and_stores_nothing(cardref, video, scenes, tmp_path, monkeypatch):
    def refusal(*arguments):
        result = cardref("import", *arguments, "--data", data)
        assert result.exit_code == 1 and nothing_is_stored(data)
        return result.stderr.splitlines()[-1]

    data, slaps, torn = tmp_path / "data", tmp_path / "slaps.csv", tmp_path / "torn.mp4"
    slaps.write_text("north,4\nsouth,1:04")
    torn.write_bytes(video.read_bytes()[:-100])
    bare = shoot(tmp_path / "bare.mp4", [(inf, scenes[0][1][:96, :128])])
    assert "not that of a video" in refusal(slaps)
    assert f"{slaps}: line 2: the slap at 64 s comes after the video's end" in refusal(video, "--slaps", slaps)
    assert "different names" in refusal(video, "--players", "Bo", "bo")
    assert "breaks off" in refusal(torn)
    assert "no game was seen" in refusal(bare)
    with workbench(data):
        assert "another film is being imported" in cardref("import", video, "--data", data).stderr
    monkeypatch.setattr(filmed, "MAX_MINUTES", 0.05)
    assert "longer than the limit" in refusal(video)


def test_uploads_are_imported_one_at_a_time_and_leave_no_file(evening, video, tmp_path):
    def upload(content, slaps=None):
        file = library.upload_file(len(content))
        file.write(content)
        return library.begin_import(file, slaps, ("Åsa", "Bo"), "stress")

    def ended(number):
        while not (progress := library.progress(number)).has_ended:
            time.sleep(0.05)
        return progress

    (tmp_path / "upload-left-by-a-power-cut.part").touch()
    library = evening().library
    with pytest.raises(RefusedError, match="limit of 4 GB"):
        library.upload_file(MAX_UPLOAD_BYTES + 1)
    with pytest.raises(RefusedError, match=r"^The film: its header is not that of a video"):
        upload(b"not a film at all")
    with pytest.raises(RefusedError, match=r"^The slaps: line 1: .* has no time"):
        upload(video.read_bytes(), "Åsa,soon".encode("latin-1"))
    number = upload(video.read_bytes())
    while not (processes := multiprocessing.active_children()):
        time.sleep(0.01)
    processes[0].kill()
    assert "cut off" in ended(number).problem
    number = upload(video.read_bytes(), b"Bo,4")
    with pytest.raises(RefusedError, match="Another film"):
        upload(video.read_bytes())
    progress = ended(number)
    assert not multiprocessing.active_children()
    assert (progress.done, progress.problem, library.progress(number + 1)) == (1, None, None)
    with library.archive() as archive:
        assert [ruling["ruling"] for ruling in archive.rulings(progress.game)] == ["legal", "stress"]
        library.clip(archive.game(progress.game), 3, 4, BytesIO())
    library.delete(progress.game)
    assert list((tmp_path / "recordings").iterdir()) == []
    assert {path.name.split(".")[0] for path in tmp_path.iterdir()} <= {
        "games",
        "recordings",
        "table",
        "import",
        "importing",
        "reserve",
    }


def test_a_video_whose_title_is_not_utf_8_is_read():
    with VideoFile(Path(__file__).parent / "samples" / "latin-1-title.avi") as film:
        assert next(film.frames()).t == 0


def test_a_film_that_stops_on_the_last_card_has_a_winner_though_the_count_is_in_doubt(cardref, photo, tmp_path):
    def table(*cards):
        return photo(*((card, x, y, 1.6) for card, x, y in cards), size=(960, 600), length=105)

    souths, eight = ROWS[3:], ("8S", 488, 358)
    plays = [("9D", 484, 352), ("TC", 478, 356), ("JH", 486, 348)]
    row = [(card, 130, y) for (card, _, _), y in zip([eight, *plays], (130, 270, 410, 530), strict=True)]
    scenes = [(2, table(*row, *souths, *PILES))]  # Dealt before the film began, so nobody knows what is stacked.
    for n, (until, top) in enumerate(zip((3.2, 4.4, LENGTH_S - 0.45, inf), [eight, *plays], strict=True), 1):
        scenes.append((until, table(*row[n:], *souths, PILES[1], top)))
    assert calls(cardref("import", shoot(tmp_path / "cut.mp4", scenes), "--json"))[-1] == ("win", "north")
