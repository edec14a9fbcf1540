from concurrent.futures import ProcessPoolExecutor
from importlib.util import find_spec
from multiprocessing import get_context
from random import Random

import numpy as np
import pytest
from click.testing import CliRunner

from cardref.cli import main
from vision.eyes import Eyes
from vision.geometry import rectangle
from vision.recognition.crops import Kind
from vision.training.art import Art
from vision.training.props import Props
from vision.training.samples import reader_sample, reader_scene


def samples(seed, count):
    props, rng = Props(Art([], [None], [])), Random(seed)
    return [reader_sample(reader_scene(props, rng), rng) for _ in range(count)]


def test_a_seed_gives_the_same_pictures_every_time():
    assert all(np.array_equal(one.crop, other.crop) for one, other in zip(samples(1, 10), samples(1, 10), strict=True))


def test_the_pictures_show_every_kind_of_thing():
    assert {sample.kind for sample in samples(2, 200)} >= set(Kind)


def train_on_tiny_batches(*options):
    from vision.training.lessons import LESSONS

    for lesson in LESSONS.values():
        lesson.batch = 4
    result = CliRunner().invoke(main, ["train", "--drawn-only", *map(str, options)], catch_exceptions=False)
    return result.stderr


@pytest.fixture
def train(tmp_path, monkeypatch):
    """In a process of its own, since importing Ultralytics patches Pillow and OpenCV."""
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        yield lambda *options: process.submit(train_on_tiny_batches, "--out", tmp_path, *options).result()


@pytest.mark.long
@pytest.mark.skipif(not find_spec("ultralytics"), reason="needs the train extra")
def test_a_few_steps_of_training_resume_and_export_models_that_run(train, tmp_path, photo):
    assert "The models are in" in train("--steps", 2)
    two_steps = (tmp_path / "reader.onnx").read_bytes()
    assert "from step 2" in train("--steps", 4, "--only", "reader")
    assert (tmp_path / "reader.onnx").read_bytes() != two_steps
    assert "from seed 0" in train("--seed", 1)

    fresh, pixels = Eyes(tmp_path), photo(("7H", 320, 240))
    assert fresh.finder.find(pixels, 0.5, least_score=0)
    assert fresh.reader.look(pixels, [rectangle(100, 140)])[0].kinds.sum() == pytest.approx(1)
