"""When two names are one person, and how a move reads under other names."""

import unicodedata
from collections.abc import Collection, Mapping

from referee.fields import Json
from referee.moves import Move


def folded(name: str) -> str:
    """The same for every way of typing one name."""
    return unicodedata.normalize("NFC", " ".join(name.split())).casefold()


def renamed_fields(fields: Json, names: Mapping[str, str], keys: Collection[str]) -> dict[str, object]:
    """With each of `names` replaced under those keys, also in a move that a correction holds."""

    def replaced(key: str, value: object) -> object:
        if isinstance(value, Mapping):
            return renamed_fields(value, names, keys)
        return names.get(value, value) if key in keys and isinstance(value, str) else value

    return {key: replaced(key, value) for key, value in fields.items()}


def renamed(move: Move, names: Mapping[str, str], keys: Collection[str]) -> Move:
    return move.model_copy(update=renamed_fields(dict(move), names, keys))
