"""Makes printing work alike on every system."""

import sys
from io import TextIOWrapper


def print_in_utf_8() -> None:
    """Into a file or a pipe, Windows would write an old code page, which has no suits and lacks many names."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=stream.errors)
