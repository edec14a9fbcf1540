import errno
import os
from contextlib import contextmanager
from datetime import datetime
from io import BytesIO
from math import inf
from threading import Event

import av
import cv2
import numpy as np
import pytest

from cardref.games.piles.framing import PileFraming
from cardref.setup.settings import RecordingSettings
from cardref.storage import disk
from cardref.storage.recording.paths import RecordingPaths
from cardref.storage.recording.recorder import RETRY_S, Recorder
from cardref.storage.recording.recording import AFTER_THE_WIN_S, IDLE_S, Recording
from cardref.storage.recording.segments import SegmentWriter
from dashboard.review.library import RefusedError
from hardware.cameras.frame import Frame
from referee import log
from referee.archive import Archive, Batch, Opening
from referee.stress.game import Start

FPS = 20
CORNERS = ((60, 30), (90, 30), (90, 70), (60, 70))


def numbered(number, size=(160, 96)):
    """Black or white stripes that spell the frame's number."""
    bits = [255 * (number >> bit & 1) for bit in range(12)]
    pixels = np.zeros((size[1], size[0], 3), np.uint8)
    pixels[:, :144] = np.repeat(bits, 12)[:, None]
    return Frame(pixels, number / FPS)


def shown(video):
    with av.open(video) as container:
        rows = [frame.to_ndarray(format="gray")[48, 6:144:12] for frame in container.decode()]
    return [sum(int(bright) << bit for bit, bright in enumerate(row > 128)) for row in rows]


def card(t):
    return log.Sighting.of_a_spot(t=t, seat="north", shows="card", card="7H", corners_px=CORNERS)


def film(recording, numbers, **options):
    for number in numbers:
        recording.see(numbered(number, **options))


@pytest.fixture
def paths(tmp_path):
    return RecordingPaths(tmp_path)


@pytest.fixture
def recording(tmp_path):
    @contextmanager
    def begin(key="game", *, patient=True, **settings):
        with Recorder(tmp_path, RecordingSettings(**settings), patient=patient) as recorder:
            recorder.mend()
            game = Recording(recorder, key, PileFraming())
            game.recorder = recorder
            game.see(numbered(0))
            game.note([card(0)], won=False)
            yield game

    return begin


def clip(paths, since=0, until=inf):
    paths.clip("game", since, until, into := BytesIO())
    into.seek(0)
    return into


def test_every_frame_is_listed_at_its_time_in_the_file_and_in_the_game(recording, paths):
    numbers = [0, *(n for n in range(1, 70) if n % 7)]
    with recording() as game:
        film(game, numbers[1:])
    (segment,) = paths.segments("game")
    assert [round((segment.t + seconds) * FPS) for seconds in segment.frames_s] == numbers == shown(segment.path)
    with av.open(segment.path) as container:
        assert [frame.time for frame in container.decode()] == pytest.approx(segment.frames_s, abs=2e-5)


def test_a_pause_or_another_camera_starts_a_new_segment_and_a_clip_joins_them(recording, paths):
    with recording() as game:
        film(game, range(1, 30))
        game.cut()
        film(game, range(100, 130))
        film(game, range(130, 140), size=(161, 97))
    assert [(segment.t, segment.width) for segment in paths.segments("game")] == [(0, 160), (5, 160), (6.5, 161)]
    assert shown(clip(paths)) == [*range(30), *range(100, 140)]
    assert shown(clip(paths, 1.2, 5.2)) == [*range(20, 30), *range(100, 105)]
    whole = clip(paths).getvalue()
    assert b"moof" not in whole and whole.index(b"moov") < whole.index(b"mdat")
    with pytest.raises(RefusedError, match="no video"):
        clip(paths, 2, 4)


def test_segments_of_different_sizes_are_fitted_into_one_clip(recording, paths):
    with recording() as game:
        film(game, range(1, 10))
        film(game, range(10, 20), size=(160, 64))
    assert shown(clip(paths)) == [*range(20)]


def test_the_video_ends_after_the_win_and_rests_while_nothing_happens(recording, paths):
    with recording() as game:
        film(game, range(10, 2000, 10))
        game.note([card(99.5)], won=False)
        game.note([log.Progress(t=100, seen=100, pressed=100)], won=True)
        film(game, range(2000, 2100))
    before, after = paths.segments("game")
    assert (before.frames_s[-1], after.t + after.frames_s[-1]) == (IDLE_S, 100 + AFTER_THE_WIN_S)
    assert after.t < 99.5


def test_stills_are_of_the_frames_that_a_card_and_a_press_are_stamped_with(recording, paths):
    with recording(video=False) as game:
        film(game, range(1, 20))
        game.note(
            [card(15 / FPS), log.Press(t=17.5 / FPS, button="north"), log.Press(t=0.9, button="south")], won=False
        )
        film(game, range(20, 40))
    stills = paths.stills("game")
    assert [round(still.t * FPS) for still in stills if still.of == "both"] == [*range(14, 23)]
    _, still = (still for still in stills if still.of == "north")
    assert np.abs(cv2.imread(still.path).astype(int) - numbered(15).pixels[12:88, 42:108]).mean() < 5
    assert paths.segments("game") == []


def test_with_both_kinds_off_nothing_is_written(recording, tmp_path):
    with recording(video=False, stills=False) as game:
        film(game, range(1, 30))
    assert list(tmp_path.iterdir()) == []


def test_a_stalled_encoder_loses_frames_and_holds_nothing_up(recording, paths, monkeypatch):
    free, write = Event(), SegmentWriter.write
    monkeypatch.setattr(SegmentWriter, "write", lambda *arguments: free.wait() and write(*arguments))
    with recording(patient=False) as game:
        film(game, range(1, 200))
        game.note([card(199 / FPS)], won=False)
        free.set()
    assert shown(clip(paths)) == [*range(16)]
    assert len(paths.stills("game")) == 2


@pytest.mark.parametrize("tail", [b"", bytes(5000)], ids=["cut short", "zeroed"])
def test_a_segment_torn_by_a_power_cut_plays_to_its_last_whole_fragment(recording, paths, tail):
    folder = paths.folder("game", "video")
    writer = SegmentWriter(folder, numbered(0))
    for number in range(70):
        writer.write(numbered(number))
    assert len(paths.segments("game")[0].frames_s) == 60  # While it is still being written.
    for path, lost in ((writer.path, 200), (writer.path.with_suffix(".jsonl"), 20)):
        path.write_bytes(path.read_bytes()[:-lost] + tail)
    assert shown(clip(paths)) == [*range(40)]
    with recording() as game:
        film(game, range(1, 5))
    assert [shown(segment.path) for segment in paths.segments("game")] == [[*range(40)], [*range(5)]]


def test_the_oldest_recordings_make_room_but_not_starred_ones(recording, paths, tmp_path):
    with Archive(tmp_path) as archive:
        for key in ("starred", "old", "newer", "game"):
            archive.save([Batch(key, [], opening=Opening(Start(), datetime.now(), 0))])
            for kind in ("video", "stills"):
                disk.make_folder(paths.folder(key, kind))
                (paths.folder(key, kind) / "filler").write_bytes(bytes(disk.MB))
        archive.star(1, True)
        with recording(video_mb=3.5, stills_mb=0.1) as game:
            film(game, range(1, 5))
        assert len(archive.games()) == 4
    left = {folder.name: sorted(kind.name for kind in folder.iterdir()) for folder in paths.root.iterdir()}
    assert left == {"starred": ["stills", "video"], "newer": ["video"], "game": ["stills", "video"]}


def test_video_stops_before_the_disk_is_full_and_says_so(recording, paths, monkeypatch):
    monkeypatch.setattr(disk, "free_mb", lambda _: 199)
    with recording() as game:
        film(game, range(1, 30))
    (notice,) = game.recorder.notices
    assert (notice.title, "200 MB" in notice.text) == ("Video has stopped", True)
    assert (len(paths.segments("game")), len(paths.stills("game"))) == (0, 1)


def test_after_a_failed_write_the_segment_is_whole_and_another_follows(recording, paths, monkeypatch):
    fsync, write, failing = os.fsync, SegmentWriter.write, Event()

    def full(descriptor):
        if failing.is_set():
            failing.clear()
            raise OSError(errno.ENOSPC, "No space left on device")
        fsync(descriptor)

    def watched(writer, frame):
        seen.update(notice.text for notice in game.recorder.notices)
        if frame.t == 1.5:
            failing.set()
        write(writer, frame)

    seen = set()
    monkeypatch.setattr(os, "fsync", full)
    monkeypatch.setattr(SegmentWriter, "write", watched)
    with recording(stills=False) as game:
        film(game, range(1, 250))
    assert [shown(segment.path) for segment in paths.segments("game")] == [
        [*range(20)],
        [*range(40 + int(RETRY_S * FPS), 250)],
    ]
    assert (seen, game.recorder.notices) == ({"No space left on device. Refereeing goes on."}, [])
