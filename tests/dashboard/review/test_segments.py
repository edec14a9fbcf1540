from io import BytesIO

import av
import numpy as np

from cardref.storage.recording.paths import RecordingPaths
from cardref.storage.recording.segments import SegmentWriter
from hardware.cameras.frame import Frame


def test_a_segment_has_an_index_and_keeps_its_bytes_while_the_game_goes_on(client, store, race, tmp_path):
    game, frames = store(race), [Frame(np.full((48, 64, 3), n, np.uint8), n / 10) for n in range(55)]
    segment = SegmentWriter(RecordingPaths(tmp_path).folder(game.key, "video"), frames[0])

    def address_after(frames):
        for frame in frames:
            segment.write(frame)
        return client.get(f"/games/{game.id}/film").json["segments"][0]["path"]

    def frames_in_the_index(content):
        with av.open(BytesIO(content)) as video:
            return video.streams.video[0].frames

    before = client.get(early := address_after(frames[:25])).data
    after = client.get(address_after(frames[25:])).data
    assert (frames_in_the_index(before), frames_in_the_index(after)) == (20, 50)
    parts = [client.get(early, headers={"Range": f"bytes={span}"}).data for span in ("0-99", "100-1499", "1500-")]
    assert b"".join(parts) == before
    assert client.get(early, headers={"Range": f"bytes={len(before)}-"}).status_code == 416
