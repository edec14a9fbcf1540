from io import BytesIO

import av
import cv2
import numpy as np

from hardware.cameras.frame import Frame
from hardware.video.fragments import FragmentEncoder


def test_a_noisy_spell_is_made_coarser_until_it_fits_and_all_of_it_plays():
    grey = np.full((360, 640, 3), 100, np.uint8)
    noise = np.random.default_rng(0).normal(0, 14, (7, 360, 640, 1)).repeat(3, axis=3).astype(np.int16)
    noisy = [cv2.add(grey, each, dtype=cv2.CV_8U) for each in noise]
    frames = [Frame(noisy[n % 7] if n < 180 else grey + n % 3 * 50, n / 30) for n in range(300)]
    encoder = FragmentEncoder(frames[0])
    fragments = [each.content for each in (*map(encoder.add, frames), encoder.finish()) if each]
    mbits = [len(each) * 8 / 1e6 for each in fragments]
    assert mbits[0] > 6 and max(mbits[3:6]) < 3
    with av.open(BytesIO(encoder.header + b"".join(fragments))) as video:
        levels = [picture.to_ndarray(format="bgr24").mean() for picture in video.decode(video=0)]
    assert np.abs(np.array(levels) - [frame.pixels.mean() for frame in frames]).max() < 12
