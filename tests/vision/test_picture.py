import cv2
import numpy as np
import pytest

from hardware.cameras.planes import Planes
from vision.geometry import turned_rectangle
from vision.picture import green_and_half, resized
from vision.recognition.crops import OUTSIDE, straighten


@pytest.fixture
def planes(photo):
    pixels = photo(("QH", 300, 300), ("7S", 1240, 400), size=(1280, 720))
    return Planes.unpacked(cv2.cvtColor(pixels, cv2.COLOR_BGR2YUV_I420))


@pytest.mark.parametrize("size", [(1280, 720), (640, 360), (304, 172)])
def test_planes_shrink_to_what_their_colours_do(planes, size):
    shrunk = [(resized(each, *size), *green_and_half(each, *size)) for each in (planes, planes[:, :])]
    for one, other in zip(*shrunk, strict=True):
        assert one.shape == other.shape and cv2.absdiff(one, other).mean() < 2


@pytest.mark.parametrize(("x", "length"), [(300, 120), (1240, 120), (300, 500)])
def test_a_card_is_cut_from_planes_as_from_colours(planes, x, length):
    corners = turned_rectangle(x, 300, length * 0.7, length, 0.4)
    assert np.array_equal(straighten(planes, corners), straighten(planes[:, :], corners))


def test_an_outline_beyond_the_picture_shows_nothing(planes):
    assert (straighten(planes, turned_rectangle(-500, 300, 70, 100, 0)) == OUTSIDE).all()
