from random import Random

import av
import cv2
import numpy as np
import pytest
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter

from hardware.cameras.frame import Frame
from hardware.cameras.planes import Planes, picture_of

COLOURS = [(30, 40, 200), (200, 60, 20), (40, 180, 50), (250, 250, 250), (5, 5, 5)]


def test_any_window_is_that_part_of_the_whole():
    dice, packed = Random(0), np.random.default_rng(0).integers(0, 256, (33, 30), np.uint8)
    planes, whole = Planes.unpacked(packed), cv2.cvtColor(packed, cv2.COLOR_YUV2BGR_I420)
    assert planes.shape == whole.shape
    for _ in range(500):
        window = tuple(slice(*(dice.choice([None, *range(-3, 35)]) for _ in range(2))) for _ in range(2))
        assert np.array_equal(planes[window], whole[window]), window


@pytest.mark.parametrize(
    ("form", "space", "levels", "width", "planar"),
    [
        ("yuv420p", Colorspace.ITU601, ColorRange.MPEG, 100, True),
        ("yuvj420p", Colorspace.ITU601, ColorRange.JPEG, 100, True),
        ("yuvj422p", Colorspace.ITU601, ColorRange.JPEG, 200, True),
        ("yuv420p", Colorspace.ITU709, ColorRange.MPEG, 100, False),
        ("yuv420p", Colorspace.ITU709, ColorRange.MPEG, 200, False),
        ("yuv420p10le", Colorspace.ITU709, ColorRange.JPEG, 200, False),
        ("yuv444p", Colorspace.ITU601, ColorRange.MPEG, 75, False),
    ],
)
def test_a_decoded_picture_keeps_its_colours(form, space, levels, width, planar):
    stripes = np.array([COLOURS], np.uint8).repeat(40, axis=0).repeat(width // len(COLOURS), axis=1)
    decoded = av.VideoFrame.from_ndarray(stripes, "bgr24")
    decoded = decoded.reformat(format=form, dst_colorspace=space, dst_color_range=levels)
    picture = picture_of(decoded, VideoReformatter(), 100)
    assert (isinstance(picture, Planes), picture.shape[1]) == (planar, min(width, 100))
    step = picture.shape[1] // len(COLOURS)
    assert np.abs(Frame(picture, 0).pixels[10, step // 2 :: step] - np.array(COLOURS)).max() <= 4
