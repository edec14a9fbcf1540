from io import BytesIO
from itertools import accumulate
from random import Random

import av
import numpy as np
import pytest

from hardware.cameras.frame import Frame
from hardware.video.fragments import FragmentEncoder
from hardware.video.indexed import Span, open_indexed


def record(path, times):
    noise = np.random.default_rng(0)
    frames = [Frame(noise.integers(0, 255, (96, 128, 3), np.uint8), t) for t in times]
    encoder = FragmentEncoder(frames[0])
    fragments = list(filter(None, [*map(encoder.add, frames), encoder.finish()]))
    path.write_bytes(encoder.header + b"".join(fragment.content for fragment in fragments))
    ends = list(accumulate((len(fragment.content) for fragment in fragments), initial=len(encoder.header)))
    return [Span(ends[n], ends[n + 1], fragment.frames_s) for n, fragment in enumerate(fragments)]


def shown(file):
    with av.open(file) as video:
        return [(frame.time, frame.key_frame, frame.to_ndarray().tobytes()) for frame in video.decode(video=0)]


@pytest.mark.parametrize("gaps", [[1 / 30], [0.008, 0.033, 0.3], [1.5], [0.033, 2]])
def test_it_shows_the_same_frames_at_the_same_times(tmp_path, gaps):
    spans = record(path := tmp_path / "video.mp4", list(accumulate(Random(0).choices(gaps, k=70), initial=0)))
    with open_indexed(path, spans) as file:
        assert shown(BytesIO(file.read())) == shown(path)


def test_a_player_reads_only_a_little_to_show_the_last_second(tmp_path):
    spans = record(path := tmp_path / "video.mp4", [n / 10 for n in range(600)])

    class Counted(BytesIO):
        taken = 0

        def read(self, size):
            self.taken += size
            return super().read(size)

    with open_indexed(path, spans) as file, av.open(counted := Counted(file.read())) as video:
        video.seek(59_500_000)
        assert (next(video.decode(video=0)).time, video.streams.video[0].frames) == (59, 600)
    assert counted.taken < path.stat().st_size / 10
