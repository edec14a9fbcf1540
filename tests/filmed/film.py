"""A simulated game's film, with each picture's number drawn in a corner."""

import json
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from cardref.bench.trial import bench_table, play
from cardref.sim.stage import plain_deck
from cardref.storage.archive_writer import ArchiveWriter
from hardware.cameras.frame import Frame
from hardware.video.file import VideoFile
from hardware.video.writer import VideoWriter
from referee.log import SEATS

_BITS, _BIT_PX = 14, 8


def number_of(pixels):
    middle = _BIT_PX // 2
    return sum(int(pixels[middle, bit * _BIT_PX + middle, 1] > 90) << bit for bit in range(_BITS))


def _numbered(pixels, number):
    pixels = pixels.copy()
    for bit in range(_BITS):
        pixels[:_BIT_PX, bit * _BIT_PX : (bit + 1) * _BIT_PX] = 30 + 120 * (number >> bit & 1)
    return pixels


@dataclass(frozen=True)
class GameFilm:
    """`fps` and the times of the `slaps` are as it is played back, slowed or not."""

    path: Path
    fps: float
    length: int
    slaps: list
    winner: str

    def pictures(self):
        with VideoFile(self.path) as video:
            yield from (frame.pixels for frame in video.frames())


def game_film(folder, eyes, seed, fps, slowed):
    """One that is in the folder already is used again."""
    path = folder / f"game-{seed}-{fps}-{slowed}.mp4"
    facts, numbers = path.with_suffix(".json"), []

    def write(frame):
        numbers.append(len(numbers))
        video.write(Frame(_numbered(frame.pixels, numbers[-1]), frame.t * slowed))

    if not facts.exists():
        with (
            TemporaryDirectory() as data,
            ArchiveWriter(Path(data)) as writer,
            bench_table(seed, plain_deck(), fps, "plain") as table,
            VideoWriter(path, *table.world.stage.lens.size, fps / slowed) as video,
        ):
            play(table, eyes, writer, write)
            for n in range(1, fps + 1):  # A camera goes on after the win, and a decoder holds its last picture back.
                table.world.stage.run_to(t := table.clock() + n / fps)
                write(Frame(table.world.picture(), t))
        slaps = sorted((t * slowed, seat) for seat, t in table.pressed if seat in SEATS)
        facts.write_text(json.dumps({"length": len(numbers), "slaps": slaps, "winner": table.world.stage.winner}))
    return GameFilm(path, fps / slowed, **json.loads(facts.read_text()))
