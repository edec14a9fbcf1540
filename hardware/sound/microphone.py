"""A microphone through PortAudio, on the buttons' clock. Its last seconds are held in memory, and nothing else."""

import logging
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import takewhile
from math import inf
from threading import Event, Lock, Thread
from typing import Protocol

import numpy as np

from hardware.errors import HardwareError, message
from hardware.sound.sound import Samples, Sound, resampled

HELD_S = 10.0

_BLOCK_S = 0.05
_BUFFER_S = 0.3  # PortAudio drops nothing while Python is busy for less than this.
_GONE_AFTER_S, _RETRY_S, _LOOK_EVERY_S = 2.0, 5.0, 0.25

_ONE_AT_A_TIME = Lock()  # Starting PortAudio afresh would pull it from under a stream that is still closing.
_log = logging.getLogger(__name__)


class _Status(Protocol):
    input_overflow: bool


@dataclass(frozen=True)
class _Block:
    samples: Samples
    rate: int
    arrived: float
    after_a_gap: bool


class Microphone:
    """It opens on a thread of its own, and again whenever it has been unplugged.

    `wanted` is "auto" or a part of its name. `name` is None until sound has come, and while there is a `problem`.
    """

    def __init__(self, wanted: str = "auto", clock: Callable[[], float] = time.monotonic) -> None:
        self.name: str | None = None
        self.problem: HardwareError | None = None
        self._wanted, self._clock, self._closing = wanted, clock, Event()
        self._blocks: deque[_Block] = deque(maxlen=round(HELD_S / _BLOCK_S))
        self._thread = Thread(target=self._keep_open, name="microphone", daemon=True)
        self._thread.start()

    def between(self, since: float, until: float) -> Sound | None:
        later = [block for block in self._blocks.copy() if block.arrived > since]
        if not later:
            return None
        blocks, rate = [later[0], *takewhile(lambda block: not block.after_a_gap, later[1:])], later[0].rate
        # A block can arrive late but never early, so the promptest says when they all began.
        # PortAudio's own stamps are on a different clock for each system, and are zero on some.
        ends_s = np.cumsum([len(block.samples) for block in blocks]) / rate
        t = float(np.min([block.arrived for block in blocks] - ends_s))
        if t > since + _BLOCK_S or t + ends_s[-1] < until:
            return None
        return Sound(resampled(np.concatenate([block.samples for block in blocks]), rate), t).between(since, until)

    def close(self, within_s: float = 0) -> None:
        self._closing.set()
        self._thread.join(within_s)

    def _keep_open(self) -> None:
        while not self._closing.is_set():
            try:
                self._listen()
            except HardwareError as error:
                self.name, self.problem = None, error.with_traceback(None)
                self._closing.wait(_RETRY_S)
        self._blocks.clear()

    def _listen(self) -> None:
        arrived, opened_at = -inf, self._clock()

        def take(samples: Samples, rate: int, overflowed: bool) -> None:
            nonlocal arrived
            first, arrived = arrived == -inf, self._clock()
            self._blocks.append(_Block(samples, rate, arrived, first or overflowed))

        with _stream(self._wanted, take) as name:
            _log.info("Listening through %s", name)
            while not self._closing.wait(_LOOK_EVERY_S):
                if self._clock() > max(arrived, opened_at) + _GONE_AFTER_S:
                    raise HardwareError(message("%(name)s gives no sound. Check that it is plugged in.", name=name))
                if arrived > -inf:
                    self.name, self.problem = name, None


@contextmanager
def _stream(wanted: str, take: Callable[[Samples, int, bool], None]) -> Iterator[str]:
    try:
        import sounddevice
    except OSError:  # Its wheels for Windows and macOS have PortAudio in them.
        raise HardwareError(message("PortAudio is missing. Run `sudo apt install libportaudio2`.")) from None

    def callback(block: Samples, _frames: int, _times: object, status: _Status) -> None:
        take(block[:, 0].copy(), rate, status.input_overflow)

    with _ONE_AT_A_TIME:
        try:
            # PortAudio lists the devices only as it starts.
            sounddevice._terminate()
            sounddevice._initialize()
            inputs = {each["index"]: each for each in sounddevice.query_devices() if each["max_input_channels"]}
            index = _chosen({n: each["name"] for n, each in inputs.items()}, wanted, sounddevice.default.device[0])
            rate = round(inputs[index]["default_samplerate"])  # Most USB microphones take no other.
            stream = sounddevice.InputStream(
                rate, round(rate * _BLOCK_S), index, 1, "float32", latency=_BUFFER_S, callback=callback
            )
            with closing(stream):
                stream.start()
                yield inputs[index]["name"]
        except sounddevice.PortAudioError as error:
            raise HardwareError(
                message("It cannot be opened (%(error)s). Another program may be using it.", error=error.args[0])
            ) from None


def _chosen(names: dict[int, str], wanted: str, default: int) -> int:
    """Windows lists each microphone several times, so the first that fits will do."""
    if not names:
        raise HardwareError(message("None is connected. Plug in a USB microphone, or a webcam that has one."))
    if wanted.casefold() == "auto":
        return default if default in names else min(names)
    if fitting := [index for index, name in names.items() if wanted.casefold() in name.casefold()]:
        return fitting[0]
    there = ", ".join(dict.fromkeys(names.values()))
    raise HardwareError(message("None is called “%(name)s”. There are: %(names)s.", name=wanted, names=there))
