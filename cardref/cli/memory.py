"""Keeps the process's memory near to what it is really using."""

import ctypes
import sys

_M_ARENA_MAX = -8


def share_one_heap() -> None:
    """glibc gives threads heaps of their own, and each keeps room for the pictures that once passed through it.

    Call it before any thread starts.
    """
    if sys.platform == "linux":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
