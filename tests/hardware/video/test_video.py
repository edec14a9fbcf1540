import time
import wave
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
import pytest

from hardware.cameras.opening import open_camera
from hardware.errors import HardwareError
from hardware.video.file import VideoFile

TWO_SECONDS = range(0, 2000, 40)
INDEX_FIRST = {"movflags": "faststart"}


def film(path, times_ms=TWO_SECONDS, *, size=(64, 48), options=None, rotation=0, sound_s=0, codec="libx264"):
    """Noise, so that every frame takes room in the file, with a red top left corner."""
    rng = np.random.default_rng(0)
    with av.open(str(path), "w", options=options) as container:
        stream = container.add_stream(codec, rate=25)
        stream.width, stream.height = size
        stream.codec_context.time_base = Fraction(1, 1000)
        if rotation:
            stream.set_display_rotation(rotation)
        if sound_s:
            sound = container.add_stream("aac", rate=8000, layout="mono")
            silence = av.AudioFrame.from_ndarray(np.zeros((1, 8000 * sound_s), np.float32), "fltp", "mono")
            silence.sample_rate, silence.pts = 8000, 0
            container.mux(sound.encode(silence) + sound.encode())
        for ms in times_ms:
            pixels = rng.integers(0, 100, (size[1], size[0], 3), dtype=np.uint8)
            pixels[:16, :16] = (0, 0, 255)
            frame = av.VideoFrame.from_ndarray(pixels, format="bgr24")
            frame.pts, frame.time_base = ms, Fraction(1, 1000)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def read(path):
    with VideoFile(path) as video:
        return list(video.frames())


def read_until_refused(path):
    frames = []
    with pytest.raises(HardwareError) as refusal, VideoFile(path) as video:
        for frame in video.frames():
            frames.append(frame)
    message = str(refusal.value)
    assert message.startswith(f"{path}: ")
    return frames, message


def cut(path, size):
    path.write_bytes(path.read_bytes()[:size])
    return path


@pytest.mark.parametrize("name", ["game.mp4", "game.mov", "game.mkv", "game.ts"])
def test_frames_keep_their_irregular_times_counted_from_the_first(tmp_path, name):
    frames = read(film(tmp_path / name, [500, 540, 620, 1500, 1540]))
    assert [frame.t for frame in frames] == pytest.approx([0, 0.04, 0.12, 1, 1.04])
    assert (frames[0].pixels.shape, frames[0].pixels.dtype) == ((48, 64, 3), np.uint8)


def test_an_avi_is_read_to_its_end(tmp_path):
    assert len(read(film(tmp_path / "game.avi", codec="mpeg4"))) == 50


@pytest.mark.parametrize(
    ("rotation", "shape", "red_corner"),
    [(0, (48, 64), (4, 4)), (-90, (64, 48), (4, -4)), (90, (64, 48), (-4, 4)), (180, (48, 64), (-4, -4))],
)
def test_a_phones_video_comes_upright_and_in_bgr(tmp_path, rotation, shape, red_corner):
    (frame,) = read(film(tmp_path / "phone.mp4", [0], rotation=rotation))
    assert frame.pixels.shape[:2] == shape
    assert frame.pixels[red_corner][2] > 200
    assert frame.pixels.flags.c_contiguous


@pytest.mark.parametrize("name", ["game.mp4", "game.mkv"])
def test_sound_that_outlasts_the_picture_is_not_taken_for_a_cut(tmp_path, name):
    assert len(read(film(tmp_path / name, sound_s=4))) == 50


@pytest.mark.parametrize(("name", "options"), [("game.mp4", INDEX_FIRST), ("game.mkv", None)])
def test_a_video_cut_short_gives_what_is_readable_and_says_where_it_breaks_off(tmp_path, name, options):
    path = film(tmp_path / name, options=options)
    frames, message = read_until_refused(cut(path, path.stat().st_size // 2))
    assert 10 < len(frames) < 40
    assert f"breaks off at {frames[-1].t:.2f} s" in message


def test_a_cut_exactly_between_two_frames_is_noticed(tmp_path):
    path = film(tmp_path / "game.mp4", options=INDEX_FIRST)
    with av.open(str(path)) as container:
        boundary = list(container.demux())[25].pos
    frames, message = read_until_refused(cut(path, boundary))
    assert len(frames) == 25
    assert "breaks off" in message


@pytest.mark.parametrize("options", [None, INDEX_FIRST])
def test_wherever_an_mp4_is_cut_it_is_refused_in_one_line(tmp_path, options):
    path = film(tmp_path / "game.mp4", options=options)
    for size in range(path.stat().st_size - 1000, 0, -997):
        read_until_refused(cut(path, size))
    for size in range(path.stat().st_size - 1, 0, -23):
        read_until_refused(cut(path, size))


def test_an_mp4_that_lost_its_index_is_called_cut_short(tmp_path):
    assert "cut short" in read_until_refused(cut(film(tmp_path / "game.mp4"), 5000))[1]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("game.mp4", b"", "empty"),
        ("game.mp4", b"not a video\n" * 100, "not that of a video"),
        ("notes.txt", b"not a video\n" * 100, "not that of a video"),
    ],
)
def test_a_file_that_is_no_video_is_refused(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    assert cause in read_until_refused(tmp_path / name)[1]


def test_a_missing_file_and_a_folder_are_refused(tmp_path):
    assert "no such file" in read_until_refused(tmp_path / "game.mp4")[1]
    assert "folder" in read_until_refused(tmp_path)[1]


def test_a_line_break_in_a_name_stays_out_of_the_message(tmp_path):
    with pytest.raises(HardwareError, match="two lines"):
        VideoFile(tmp_path / "two\nlines.mp4")


def test_a_sound_recording_is_refused(tmp_path):
    with wave.open(str(tmp_path / "talk.wav"), "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(16000))
    assert "sound but no picture" in read_until_refused(tmp_path / "talk.wav")[1]


def test_a_playlist_is_not_followed(tmp_path):
    film(tmp_path / "game.mp4", [0])
    (tmp_path / "list.mp4").write_text("ffconcat version 1.0\nfile game.mp4\n")
    assert "not that of a video" in read_until_refused(tmp_path / "list.mp4")[1]


def test_a_name_with_a_colon_is_a_local_file(tmp_path, monkeypatch):
    film(tmp_path / "game:1.mp4", [0])
    monkeypatch.chdir(tmp_path)
    assert len(read(Path("game:1.mp4"))) == 1


def test_an_enormous_picture_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("hardware.video.file.MAX_PIXELS", 64 * 48 - 1)
    assert "64x48 picture, over the limit" in read_until_refused(film(tmp_path / "game.mp4", [0]))[1]


def test_an_enormously_long_video_is_refused_before_it_is_read(tmp_path):
    frames, message = read_until_refused(film(tmp_path / "game.mkv", [0, 13 * 3600 * 1000]))
    assert not frames
    assert "limit of 12 hours" in message


def test_a_closed_video_gives_no_more_frames(tmp_path):
    with VideoFile(film(tmp_path / "game.mp4")) as video:
        frames = video.frames()
        next(frames)
    video.close()
    assert list(frames) == []


def test_a_video_used_as_the_camera_plays_on_the_monotonic_clock(tmp_path):
    with open_camera(str(film(tmp_path / "game.mp4", [0, 40, 80]))) as camera:
        start = time.monotonic()
        stamps = [(frame.t, time.monotonic()) for frame in camera.frames()]
    assert all(start <= t <= seen + 1e-3 for t, seen in stamps)
    assert stamps[-1][0] >= start + 0.08


def test_a_video_used_as_the_camera_can_be_closed_during_a_pause(tmp_path):
    with open_camera(str(film(tmp_path / "game.mkv", [0, 3_600_000]))) as camera:
        frames = camera.frames()
        next(frames)
    assert list(frames) == []


@pytest.mark.parametrize("ticks", [range(60), [*range(30), *range(31, 91, 2)]], ids=["steady", "slowing down"])
def test_a_hurried_film_is_thinned_to_the_same_frames(tmp_path, ticks):
    with av.open(path := tmp_path / "sixty.mp4", "w") as film:
        stream = film.add_stream("libx264", 60, {"x264-params": "bframes=3:b-adapt=0"}, width=64, height=48)
        for tick in ticks:
            picture = av.VideoFrame.from_ndarray(np.full((48, 64, 3), 2 * tick, np.uint8), format="bgr24")
            picture.pts = tick
            film.mux(stream.encode(picture))
        film.mux(stream.encode())
    with VideoFile(path, most_fps=30) as plain, VideoFile(path, most_fps=30) as hurried:
        hurried.hurry()
        one, other = ([(frame.t, frame.pixels.mean()) for frame in each.frames()] for each in (plain, hurried))
    assert one == other and len(one) >= 30
