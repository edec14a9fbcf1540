from collections import Counter

import numpy as np
import pytest

from cardref.bench.calls import ALL, hear_races
from cardref.hearing.recogniser import SHIPPED, Recogniser
from cardref.sim.sound.voices import HELD_OUT, TRAINING, TUNING, Speaker
from hardware.sound.sound import Sound


@pytest.mark.parametrize("gain", [0.02, 1, 8])
def test_the_call_is_found_where_it_was_said_however_loud_and_other_words_are_not(room, gain):
    samples = np.clip(room(3.5, other=0.7, call=2.1).samples * gain, -1, 1)
    assert Recogniser().calls(Sound(samples, 10)) == pytest.approx([12.1], abs=0.15)


def test_a_quiet_room_holds_no_call(room):
    assert Recogniser().calls(room(3.5)) == ()


def test_no_voice_that_measures_the_recogniser_helped_to_make_it():
    groups = [{(each.make, each.name.split("+")[-1]) for each in voices} for voices in (TRAINING, TUNING, HELD_OUT)]
    assert max(Counter(voice for group in groups for voice in group).values()) == 1
    assert SHIPPED.stat().st_size < 4_000_000


def test_the_bench_counts_what_the_recogniser_hears_and_not_what_it_is_told(room):
    call, other = (room(1, **{word: 0.5}).samples * 12 for word in ("call", "other"))
    muddled = Speaker(HELD_OUT[0], calls=[other], talk=[other], sound_alikes=[call])
    shares = hear_races([muddled], 10, 0).shares(ALL)
    assert shares["sound-alike"] >= 0.8 and max(shares["call"], shares["talk"]) <= 0.1
