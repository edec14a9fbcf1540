import json

import av
import cv2
import pytest

from referee.cards import DECK
from vision.errors import VisionError
from vision.eyes import Eyes
from vision.recognition.pictures import load_picture, save_picture
from vision.synth.decks import Style
from vision.teaching.lesson import Lesson
from vision.teaching.store import DeckStore

ODD = Style(odd_indices=tuple("Z&#%?$@XNMWYU"), souvenir=True, seed=7)
FOUR = ["2H", "9S", "QD", "KC"]


@pytest.fixture(autouse=True)
def short_practice(monkeypatch):
    monkeypatch.setattr("vision.teaching.learning.SCENES_PER_CARD", 10)
    monkeypatch.setattr("cardref.cli.teach._EXAM_SCENES", 6)


def spread(photo, cards, style=None, angle=0.05):
    spots = [(card, 110 + n % 5 * 170, 120 + n // 5 * 210, angle) for n, card in enumerate(cards)]
    return photo(*spots, style=style, size=(900, 660), length=170)


def read(cardref, picture, *options):
    return [card["card"] for card in json.loads(cardref("read", picture, "--json", *options).stdout)["cards"]]


def test_an_ordinary_deck_needs_few_answers_and_a_card_shown_twice_is_kept_once(tmp_path, eyes, photo):
    lesson = Lesson(DeckStore(tmp_path, "Mormor"), eyes)
    for first in range(0, 52, 13):
        lesson.show(spread(photo, DECK[first : first + 13]))
    lesson.show(spread(photo, DECK[5:15], angle=3.3))
    assert len(lesson.store.pictures) == 52
    assert len(lesson.doubtful) <= 2
    assert len(Lesson(DeckStore(tmp_path, " mormor"), eyes).named) >= 50


def test_an_interrupted_lesson_goes_on_and_the_odd_deck_is_then_read(tmp_path, cardref, photo):
    shown, later = tmp_path / "shown.png", tmp_path / "later.png"
    save_picture(spread(photo, FOUR, ODD), shown)
    save_picture(spread(photo, [*FOUR[::-1], "5C"], ODD, angle=3.4), later)
    assert read(cardref, later) != FOUR[::-1]

    stopped = cardref("teach", "odd", shown, typed="2h\nnine\nkc\n")  # Two wrong, so it asks about the rest.
    assert (stopped.exit_code, "unknown card 'nine'" in stopped.stderr, "saved" in stopped.stderr) == (1, True, True)
    finished = cardref("teach", "odd", "--json", typed="9♠\nqd\n")
    assert len(json.loads(finished.stdout)["missing"]) == 48
    assert read(cardref, later, "--deck", "Odd") == FOUR[::-1]  # The 5, never taught, is not taken for another.


def test_a_review_that_accepts_every_answer_changes_nothing(tmp_path, cardref, eyes, photo):
    lesson = Lesson(DeckStore(tmp_path, "odd"), eyes)
    lesson.show(spread(photo, FOUR))
    *corrected, discarded = lesson.store.pictures.values()
    for shown, card in zip(corrected, DECK, strict=False):
        lesson.store.update(shown, card=card)
    lesson.store.update(discarded, discarded=True)
    assert cardref("teach", "odd", "--review", "--data", tmp_path, typed="\n" * 4).exit_code == 0
    assert DeckStore(tmp_path, "odd").pictures == lesson.store.pictures


@pytest.mark.long
def test_a_deck_is_taught_from_the_camera(tmp_path, cardref, photo):
    pictures = [spread(photo, DECK[:10]), spread(photo, DECK[10:15])]
    with av.open(tmp_path / "showing.mp4", "w") as film:
        stream = film.add_stream("libx264", 4, {"preset": "ultrafast", "crf": "12"}, width=900, height=660)
        for pixels in (pixels for pixels in pictures for _ in range(8)):
            film.mux(stream.encode(av.VideoFrame.from_ndarray(pixels, "bgr24")))
        film.mux(stream.encode())
    (tmp_path / "settings.toml").write_text(f'[camera]\nsource = "{tmp_path / "showing.mp4"}"')
    cardref("teach", "home", "--settings", tmp_path / "settings.toml", "--data", tmp_path, typed="\n" * 15)
    assert {shown.guess for shown in DeckStore(tmp_path, "home").pictures.values()} >= set(DECK[:10])


@pytest.mark.long
def test_a_real_deck_with_a_missing_card_is_learnt_from_named_files(shared, tmp_path, cardref, photo):
    files = sorted((shared / "decks/dutch").glob("*.jpg"))
    report = json.loads(cardref("teach", "dutch", *files, "--json", "--data", tmp_path).stdout)
    assert report["missing"] == ["7S"]
    eyes = Eyes()
    eyes.reader.taught = Lesson(DeckStore(tmp_path, "dutch"), eyes).learnt()
    for name in ("QH", "JC", "AD"):
        framed = cv2.copyMakeBorder(load_picture(shared / f"decks/dutch/{name}.jpg"), *[90] * 4, cv2.BORDER_CONSTANT)
        assert [reading.card for reading in eyes.read(framed)] == [name]
    assert [reading.card for reading in eyes.read(photo(("7S", 320, 240)))] == ["7S"]


@pytest.mark.parametrize("name", ["", "../games", "a/b", ".hidden", "x" * 41])
def test_a_deck_name_is_never_a_path(tmp_path, name):
    with pytest.raises(VisionError, match="cannot name a deck"):
        DeckStore(tmp_path, name)


def test_a_deck_that_was_never_taught_is_named(cardref, tmp_path):
    result = cardref("read", tmp_path / "any.jpg", "--deck", "lost")
    assert (result.exit_code, "no deck has been taught as 'lost'" in result.stderr) == (1, True)
