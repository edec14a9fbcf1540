from dataclasses import replace

import numpy as np
import pytest

from vision.geometry import rectangle
from vision.recognition.letters import INDICES
from vision.recognition.naming import SURE, Namer
from vision.recognition.reader import Look


def look(index, figures=(0.5, 0.5, 0), face=1.0):
    kinds, indices = np.array([face, 1 - face, 0, 0, 0]), np.eye(len(INDICES))[INDICES.index(index)]
    return Look(kinds, indices, np.eye(4)[2], np.array(figures), np.zeros(1), rectangle(63, 88), 0)


@pytest.mark.parametrize(
    ("index", "card"), [("Kn", "JH"), ("K", "KH"), ("E", "AH"), ("1", "AH"), ("D", "QH"), ("H", "KH")]
)
def test_a_letter_that_means_one_rank_everywhere_needs_no_setting(index, card):
    reading = Namer().name(look(index))
    assert (reading.card, reading.confidence) == (card, 1)


@pytest.mark.parametrize(("beside", "card"), [("R", "JH"), ("D", "JH"), ("H", "QH"), ("B", "QH")])
def test_the_other_cards_in_view_settle_a_v(beside, card):
    namer = Namer()
    namer.note(look(beside))
    assert namer.name(look("V")).card == card


def test_one_doubtful_letter_does_not_outweigh_a_clear_one():
    namer, misread = Namer(), look("R")
    namer.note(look("B"))
    namer.note(replace(misread, indices=0.8 * misread.indices + 0.2 * look("H").indices))
    assert namer.name(look("V")).card == "QH"


def test_a_v_alone_is_named_only_if_its_figure_is_plain():
    assert Namer().name(look("V", (0.3, 0.7, 0))).confidence < SURE
    assert Namer().name(look("V", (0.001, 0.999, 0))).card == "QH"


def test_doubt_that_a_card_is_uncovered_lowers_its_confidence():
    assert Namer().name(look("7", face=0.5)).confidence == 0.5
