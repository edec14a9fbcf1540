import json
from collections import Counter
from random import Random

import cv2
import numpy as np
import pytest

from referee.cards import DECK
from vision.eyes import Eyes
from vision.geometry import overlap, turned_rectangle
from vision.onnx_model import SHIPPED
from vision.recognition.pictures import load_picture
from vision.synth.clutter import any_clutter
from vision.synth.decks import Style, drawn_deck
from vision.synth.paint import lay


def cards(eyes, pixels):
    return [reading.card for reading in eyes.read(pixels)]


@pytest.mark.parametrize("letters", ["english", "swedish", "french", "german", "dutch"])
def test_a_suit_is_read_in_each_countrys_letters(eyes, photo, letters):
    suit = DECK[26:39]
    spots = [(card, 110 + n % 5 * 170, 120 + n // 5 * 210, n * 0.05) for n, card in enumerate(suit)]
    assert Counter(cards(eyes, photo(*spots, style=Style(letters=letters), size=(900, 660)))) == Counter(suit)


@pytest.mark.parametrize(("letters", "card"), [("french", "JS"), ("dutch", "QS")])
def test_the_letters_setting_says_what_a_v_is(photo, letters, card):
    assert cards(Eyes(letters=letters), photo(("JS", 320, 240), style=Style(letters="french"))) == [card]


@pytest.mark.parametrize("length", [64, 150, 440])
def test_a_card_is_found_at_any_size_with_its_corners(eyes, photo, length):
    (reading,) = eyes.read(photo(("9D", 320, 240, 0.1), length=length))
    assert reading.card == "9D"
    assert overlap(reading.corners_px, turned_rectangle(320, 240, length / 1.4, length, 0.1)) > 0.9


def test_a_picture_of_nothing_but_a_card_is_read(eyes):
    assert cards(eyes, drawn_deck(Style()).picture(DECK[5])) == [DECK[5]]


def test_only_the_top_of_a_pile_is_reported(eyes, photo):
    assert cards(eyes, photo(("KS", 300, 230, 0.5), ("2D", 335, 250, -0.3), ("6C", 320, 240))) == ["6C"]


def test_a_card_cut_off_by_the_edge_is_not_reported(eyes, photo):
    assert cards(eyes, photo(("6C", 25, 240))) == []


def test_backs_phones_coasters_and_paper_are_not_cards(eyes, photo):
    rng, canvas = Random(1), cv2.cvtColor(photo((None, 110, 120), size=(900, 660)), cv2.COLOR_BGR2BGRA)
    for n in range(1, 15):
        lay(canvas, any_clutter(rng), turned_rectangle(110 + n % 5 * 170, 120 + n // 5 * 210, 108, 150, 0.1))
    assert cards(eyes, cv2.cvtColor(canvas, cv2.COLOR_BGRA2BGR)) == []


@pytest.mark.parametrize("shape", [(1, 1), (3, 5000), (5000, 2)])
def test_a_sliver_of_a_picture_holds_no_card(eyes, shape):
    assert cards(eyes, np.zeros((*shape, 3), np.uint8)) == []


@pytest.mark.long
def test_real_photographs_are_read(eyes, shared):
    counts = Counter()
    for label in map(json.loads, (shared / "photos/labels.jsonl").read_text().splitlines()[::10]):
        whole, read = Counter(label["whole"]), Counter(cards(eyes, load_picture(shared / "photos" / label["file"])))
        counts.update(cards=whole.total(), right=(read & whole).total(), wrong=(read - whole).total())
    assert counts["right"] >= 0.96 * counts["cards"]
    assert counts["wrong"] <= 0.015 * counts["cards"]


def test_the_models_are_small():
    assert [path.stat().st_size < 4e6 for path in SHIPPED.glob("*.onnx")] == [True] * 3
