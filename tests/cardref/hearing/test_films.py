from fractions import Fraction
from io import BytesIO

import av
import numpy as np
import pytest

from cardref.hearing.recogniser import Recogniser
from cardref.storage.recording.paths import RecordingPaths
from hardware.sound.sound import RATE, as_frame
from hardware.sound.track import Track
from referee.archive import Archive
from referee.log import Heard

LENGTH_S = 7


def shoot(file, pictures, sound, kind="mp4", codec="aac", begins_s=0):
    """Five pictures a second, and stereo at 48 kHz."""
    with av.open(file, "w", kind) as film:
        video = film.add_stream("libx264", 5, {"preset": "ultrafast", "g": "10"})
        video.height, video.width = pictures(0).shape[:2]
        audio = sound and film.add_stream(codec, 48000, layout="stereo")
        for number in range(LENGTH_S * 5):
            picture = av.VideoFrame.from_ndarray(pictures(number / 5), "bgr24")
            picture.pts = number + begins_s * 5
            film.mux(video.encode(picture))
            if audio:
                frame = as_frame(sound.between(number / 5, (number + 1) / 5).samples)
                frame.pts, frame.time_base = picture.pts * RATE // 5, Fraction(1, RATE)
                film.mux(audio.encode(frame))
        film.mux(video.encode())
        film.mux(audio.encode() if audio else [])
    return file


def blank(_t):
    return np.zeros((48, 64, 3), np.uint8)


@pytest.mark.parametrize(
    ("kind", "codec", "begins_s"),
    [("mp4", "aac", 0), ("mov", "pcm_s16le", 0), ("matroska", "libopus", 3), ("mpegts", "mp2", 40)],
)
def test_a_films_sound_is_timed_from_its_first_picture_and_its_reader_keeps_its_place(room, kind, codec, begins_s):
    film = shoot(BytesIO(), blank, room(LENGTH_S, call=4.2), kind, codec, begins_s)
    film.seek(123)
    assert Recogniser().calls(Track(film).between(3, 6.5)) == pytest.approx([4.2], abs=0.15)
    assert Track(film).between(0, 3).until == pytest.approx(3, abs=0.01)
    assert (Track(film).between(5, 8.5), film.tell()) == (None, 123)


def test_a_film_with_no_sound_has_no_track():
    assert Track(shoot(BytesIO(), blank, None)).between(1, 4) is None


def test_an_imported_film_keeps_the_sound_of_its_race_only_if_that_is_turned_on(cardref, photo, room, tmp_path):
    rows = [("KD", 130, 130, 1.6), ("3C", 130, 270, 1.6), ("5D", 830, 130, 1.6), ("QH", 830, 270, 1.6)]
    flipped = [*rows, ("7H", 480, 350, 1.6), ("7C", 480, 190, 1.6)]
    tables = [photo(*cards, size=(960, 540), length=105) for cards in ([], rows, flipped)]
    film = shoot(tmp_path / "game.mp4", lambda t: tables[(t > 0.5) + (t > 1.7)], room(LENGTH_S, call=3.4))
    (slaps := tmp_path / "slaps.csv").write_text("player,seconds\nnorth,3.2\nsouth,3.3\n")
    for sound in ("false", "true"):
        (settings := tmp_path / "settings.toml").write_text(f"[recording]\nsound = {sound}\n[rules]\ncall = 'heard'\n")
        result = cardref("import", film, "--slaps", slaps, "--settings", settings, "--data", tmp_path / "data")
        assert (result.exit_code, "no call" in result.output, "No sound" in result.output) == (0, False, False)
    with Archive(tmp_path / "data") as archive:
        (heard,) = [entry for game in (1, 2) for entry in archive.log(game) if isinstance(entry, Heard)]
        folder = RecordingPaths(tmp_path / "data").folder(archive.game(2).key, "video")
    assert (heard.race, heard.calls) == (3.2, pytest.approx([3.4], abs=0.15))
    assert [path.parent for path in tmp_path.rglob("*.wav")] == [folder]
