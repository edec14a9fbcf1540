"""The part of lgpio 0.2.2 that gpiozero's real backend uses, with the same doings on import."""

import os
from pathlib import Path
from types import SimpleNamespace

SET_PULL_UP, SET_PULL_DOWN, SET_PULL_NONE = 32, 64, 128
RISING_EDGE, FALLING_EDGE, BOTH_EDGES = 1, 2, 3

if "LG_WD" in os.environ:
    os.chdir(os.environ["LG_WD"])
os.mkfifo(".lgd-nfy0")
fifo = Path(".lgd-nfy0").absolute()

LABELS = {0: "gpio-brcmstb@107d508500", 12: "pinctrl-rp1"}
board = SimpleNamespace(open=set(), modes={}, debounce={}, callbacks={})


class error(Exception):  # noqa: N801, N818
    pass


def gpiochip_open(chip):
    if "forbidden" in os.environ["FAKE_LGPIO"]:
        raise error("can not open gpiochip")
    board.open.add(chip)
    return chip


def gpiochip_close(handle):
    board.open.remove(handle)


def gpio_get_chip_info(handle):
    return [0, 54, f"gpiochip{handle}", LABELS[handle]]


def gpio_claim_input(handle, gpio, flags=0):
    if f"busy {gpio}" in os.environ["FAKE_LGPIO"]:
        raise error("GPIO busy")
    board.modes[gpio] = flags


def gpio_claim_output(handle, gpio):
    raise AssertionError("a button's pin must never be driven")


def gpio_claim_alert(handle, gpio, edges, flags=0):
    board.modes[gpio] = flags


def gpio_free(handle, gpio):
    del board.modes[gpio]


def gpio_get_mode(handle, gpio):
    return board.modes[gpio]


def gpio_read(handle, gpio):
    return int(board.modes[gpio] == SET_PULL_UP)


def gpio_set_debounce_micros(handle, gpio, micros):
    board.debounce[gpio] = micros


def callback(handle, gpio, edges, function):
    board.callbacks[gpio] = lambda level, nanoseconds: function(handle, gpio, level, nanoseconds)
    return SimpleNamespace(cancel=lambda: board.callbacks.pop(gpio))
