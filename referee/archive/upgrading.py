"""Reads a log entry of any format. Before format 4, each family of games had entries of its own."""

import json

from referee.log import ENTRY, Entry, Sighting


def read_entry(line: str) -> Entry:
    """Raises ValueError."""
    stored = json.loads(line)
    match stored:
        case {"kind": "sighting", "shows": _}:
            return Sighting.of_a_spot(**{key: value for key, value in stored.items() if key != "kind"})
        case {"kind": "shown", **rest}:
            entry = {"kind": "sighting", **rest}
        case {"kind": "press", "seat": seat, **rest}:
            entry = {"kind": "press", "button": seat, **rest}
        case {"kind": "pushed", **rest}:
            entry = {"kind": "press", **rest}
        case {"kind": "reply", "t": t, **rest}:
            entry = {"kind": "entered", "t": t, "move": {"event": "reply", **rest}}
        case {"kind": "correction", "t": t, "correction": correction}:
            entry = {"kind": "entered", "t": t, "move": correction}
        case _:
            entry = stored
    return ENTRY.validate_python(entry)
