import cv2
import numpy as np
import pytest

from vision.geometry import turned_rectangle
from vision.recognition.quality import Flaw, flaws

SPOTS = [("2H", 120, 130), ("KS", 320, 130), ("AD", 520, 130), ("9C", 200, 350), ("5S", 440, 350)]


def outlines(length=150):
    return [turned_rectangle(x, y, length / 1.4, length, 0.1) for _, x, y in SPOTS]


def with_lamp(pixels):
    lamp = cv2.circle(np.zeros_like(pixels), (320, 250), 80, (255, 255, 255), -1)
    return cv2.add(pixels, cv2.GaussianBlur(lamp, (0, 0), 12))


@pytest.mark.parametrize("found", [outlines(), []], ids=["cards found", "no card found"])
@pytest.mark.parametrize(
    ("spoil", "expected"),
    [
        (lambda pixels: pixels, []),
        (lambda pixels: pixels // 2, []),
        (lambda pixels: pixels // 4, [Flaw.DARK]),
        (lambda pixels: cv2.GaussianBlur(pixels, (0, 0), 1), []),
        (lambda pixels: cv2.GaussianBlur(pixels, (0, 0), 4), [Flaw.BLURRED]),
        (with_lamp, [Flaw.GLARE]),
    ],
)
def test_a_spoilt_picture_gets_its_own_warning_and_no_other(photo, spoil, expected, found):
    assert flaws(spoil(photo(*SPOTS)), found) == expected


def test_cards_far_below_the_camera_are_too_small(photo):
    assert flaws(photo(*SPOTS, length=55), outlines(55)) == [Flaw.SMALL]


def test_pure_white_cards_are_no_glare(photo):
    assert flaws(cv2.convertScaleAbs(photo(*SPOTS), alpha=1.3), outlines()) == []


def test_a_bare_table_is_neither_blurred_nor_dark(photo):
    assert flaws(photo(), []) == []
