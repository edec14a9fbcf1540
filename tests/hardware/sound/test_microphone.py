import sys
import time
from types import SimpleNamespace
from unittest.mock import Mock

import numpy as np
import pytest

from hardware.sound import microphone as driver
from hardware.sound.microphone import Microphone
from hardware.sound.sound import RATE

BLOCK = 2400


class PortAudio:
    """As sounddevice shows it: the list of devices changes only when it is started afresh."""

    class PortAudioError(Exception):
        pass

    def __init__(self):
        self.plugged_in, self.streams, self.busy, self.now = ["Webcam C920", "USB Mic", "USB Mic"], [], False, 100.0
        self.default, self._terminate = SimpleNamespace(device=(-1, 0)), Mock()

    def _initialize(self):
        self.names = ["Loudspeaker", *self.plugged_in]

    def query_devices(self):
        each = enumerate(self.names)
        return [{"index": n, "name": name, "max_input_channels": n, "default_samplerate": 48000.0} for n, name in each]

    def InputStream(self, rate, block, device, channels, dtype, *, latency, callback):  # noqa: N802
        if self.busy:
            raise self.PortAudioError("Device unavailable", -9985)
        assert (rate, block, channels, dtype) == (48000, BLOCK, 1, "float32")
        self.streams.append(Mock(device=device, callback=callback))
        return self.streams[-1]

    def play(self, samples, late_s=(0,), overflowed=False):
        began = self.now
        for number, block in enumerate(samples.reshape(-1, BLOCK, 1)):
            self.now = max(self.now, began + (number + 1) * BLOCK / 48000 + late_s[number % len(late_s)])
            self.streams[-1].callback(block, BLOCK, None, SimpleNamespace(input_overflow=overflowed and not number))


def until(condition):
    while not condition():
        time.sleep(0.002)


def hiss(seconds):
    return np.random.default_rng(0).normal(0, 0.01, round(48000 * seconds)).astype(np.float32)


@pytest.fixture
def port(monkeypatch):
    monkeypatch.setitem(sys.modules, "sounddevice", port := PortAudio())
    monkeypatch.setattr(driver, "_RETRY_S", 0.005)
    monkeypatch.setattr(driver, "_LOOK_EVERY_S", 0.005)
    return port


@pytest.fixture
def opened(port):
    microphones = []

    def opened(wanted="auto"):
        microphones.append(microphone := Microphone(wanted, lambda: port.now))
        until(lambda: port.streams or microphone.problem)
        return microphone

    yield opened
    for microphone in microphones:
        microphone.close(10)
    assert all(stream.close.called for stream in port.streams)


def test_a_click_is_on_the_buttons_clock_however_late_most_blocks_arrive(port, opened):
    microphone, samples = opened(), hiss(3)
    samples[round(1.234 * 48000)] = 1
    port.play(samples, late_s=(0.2, 0.16, 0.12, 0.08, 0.04, 0, 0.03))
    sound = microphone.between(100.5, 102.5)
    assert sound.t + sound.samples.argmax() / RATE == pytest.approx(101.234, abs=0.001)
    assert (sound.t, sound.until) == pytest.approx((100.5, 102.5), abs=0.001)


def test_sound_that_is_too_old_not_yet_in_or_broken_by_a_gap_is_not_given(port, opened):
    microphone = opened()
    port.play(hiss(12))
    port.play(hiss(2), overflowed=True)
    spans = (101, 105), (108, 111), (111, 113), (112.5, 113.5), (113, 115)
    assert [microphone.between(*span) is not None for span in spans] == [False, True, False, True, False]


def test_a_microphone_that_is_unplugged_is_missed_and_then_found_again(port, opened):
    microphone = opened("usb mic")
    port.play(hiss(1))
    until(lambda: microphone.name)
    assert (microphone.name, port.streams[0].device) == ("USB Mic", 2)
    port.plugged_in, port.now = [], port.now + 3
    until(lambda: "None is connected" in str(microphone.problem))
    port.plugged_in = ["USB Mic"]
    until(lambda: len(port.streams) == 2)
    port.play(hiss(1))
    until(lambda: not microphone.problem)
    assert microphone.between(104.1, 104.9) and not microphone.between(100.5, 104.5)


def test_a_wrong_name_lists_those_that_there_are(opened):
    assert str(opened("Yeti").problem) == "None is called “Yeti”. There are: Webcam C920, USB Mic."


def test_a_microphone_that_another_program_holds_is_said_to_be_so(port, opened):
    port.busy = True
    assert "(Device unavailable). Another program" in str(opened().problem)
