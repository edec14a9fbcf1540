import json
from pathlib import Path

import pytest
from PIL import Image

from vision.recognition.pictures import load_picture, save_picture


@pytest.fixture
def seven(tmp_path, photo):
    save_picture(photo(("7H", 140, 240)), tmp_path / "seven.jpg")
    return tmp_path / "seven.jpg"


def test_a_phone_photograph_is_turned_upright(cardref, seven, tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    with Image.open(seven) as upright:
        upright.transpose(Image.Transpose.ROTATE_90).save(tmp_path / "phone.jpg", exif=exif)
    (card,) = json.loads(cardref("read", tmp_path / "phone.jpg", "--json").stdout)["cards"]
    assert card["card"] == "7H"
    assert [sum(axis) / 4 for axis in zip(*card["corners"], strict=True)] == pytest.approx([140, 240], abs=3)


def test_each_bad_picture_gets_one_line_and_the_others_are_still_read(cardref, seven, tmp_path):
    (tmp_path / "empty.jpg").touch()
    (tmp_path / "cut.jpg").write_bytes(seven.read_bytes()[:3000])
    (tmp_path / "notes.jpg").write_text("milk")
    Image.new("1", (12000, 12000)).save(tmp_path / "huge.png")
    causes = {"gone.jpg": "No such file", "empty.jpg": "empty", "cut.jpg": "truncated", "notes.jpg": "not a picture"}
    causes |= {"huge.png": "too large", "": "Is a directory"}
    result = cardref("read", *(tmp_path / name for name in causes), seven, "--json")
    assert result.exit_code == 1
    for (name, cause), line in zip(causes.items(), result.stderr.splitlines(), strict=True):
        assert line.startswith(f"Error: {tmp_path / name}: ")
        assert cause in line.split(": ", 2)[2]
    assert [len(json.loads(line)["cards"]) for line in result.stdout.splitlines()] == [0] * 6 + [1]


def test_drawing_marks_the_cards_and_overwrites_nothing(cardref, seven, tmp_path):
    assert cardref("read", seven, seven, "--draw", tmp_path / "out").stdout.splitlines() == [f"{seven}: 7♥"] * 2
    drawn = sorted((tmp_path / "out").iterdir())
    assert [path.name for path in drawn] == ["seven-read-2.jpg", "seven-read.jpg"]
    changed = abs(load_picture(drawn[0]).astype(int) - load_picture(seven)).max(axis=2) > 60
    assert (changed[:, :260].sum() > 500, changed[:, 260:].sum()) == (True, 0)


def test_an_empty_video_gets_one_line(cardref, tmp_path):
    (tmp_path / "film.mp4").touch()
    result = cardref("watch", tmp_path / "film.mp4")
    assert (result.exit_code, len(result.stderr.splitlines()), "film.mp4" in result.stderr) == (1, 1, True)


def test_every_card_dealt_in_a_real_video_is_listed(cardref, shared):
    label = json.loads((shared / "videos/labels.jsonl").read_text())
    seen = [
        json.loads(line) for line in cardref("watch", shared / "videos" / label["file"], "--json").stdout.splitlines()
    ]
    assert [each["card"] for each in seen] == [laid["card"] for laid in label["laid"]]
    assert [each["t"] for each in seen] == pytest.approx([laid["t"] for laid in label["laid"]], abs=1)


@pytest.mark.parametrize("ending", ["jpg", "png"])
def test_a_large_picture_is_read_scaled_down_and_its_corners_are_the_files(cardref, seven, ending, monkeypatch):
    monkeypatch.setattr("vision.recognition.pictures._LONG_SIDE_PX", 700)
    with Image.open(seven) as picture:
        picture.resize((picture.width * 5, picture.height * 5)).save(large := seven.with_name(f"large.{ending}"))
    (card,) = json.loads(cardref("read", large, "--json").stdout)["cards"]
    assert (card["card"], max(load_picture(large).shape)) == ("7H", 700)
    assert [sum(axis) / 4 for axis in zip(*card["corners"], strict=True)] == pytest.approx([700, 1200], abs=15)


def test_a_heic_photograph_is_read_upright_and_a_torn_one_gets_one_line(cardref, tmp_path):
    whole = Path(__file__).with_name("seven-on-its-side.heic")
    (tmp_path / "torn.heic").write_bytes(whole.read_bytes()[:-500])
    result = cardref("read", whole, tmp_path / "torn.heic", "--json")
    (card,) = json.loads(result.stdout.splitlines()[0])["cards"]
    assert (card["card"], len(result.stderr.splitlines())) == ("7H", 1)
    assert [sum(axis) / 4 for axis in zip(*card["corners"], strict=True)] == pytest.approx([140, 240], abs=3)


def test_a_progressive_jpeg_has_a_lower_limit(cardref, tmp_path):
    Image.new("L", (8000, 6600)).save(tmp_path / "large.jpg", progressive=True)
    assert "at most 52 megapixels" in cardref("read", tmp_path / "large.jpg").stderr
