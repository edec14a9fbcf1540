"""When two names are one person, and how a move reads under other names."""

import unicodedata
from collections.abc import Mapping
from typing import TypeVar

from referee.fields import Record
from referee.log import SEATS

R = TypeVar("R", bound=Record)


def folded(name: str) -> str:
    """The same for every way of typing one name."""
    return unicodedata.normalize("NFC", " ".join(name.split())).casefold()


def is_nobody(name: str) -> bool:
    """Players who give no names are called after the seats."""
    return folded(name) in SEATS


def renamed(move: R, names: Mapping[str, str]) -> R:
    """A move or a correction with each of `names` replaced. A pile is named after its player."""
    named = {key: getattr(move, key, "") for key in ("player", "pile", "giver")}
    return move.model_copy(update={key: names[name] for key, name in named.items() if name in names})
