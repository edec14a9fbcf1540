"""English text that remembers how it was put together, so that a page can say it in its reader's language."""

from collections.abc import Iterable, Mapping
from functools import reduce
from typing import Protocol, Self, runtime_checkable


class Phrase(str):
    """An ordinary string to all but the dashboard. Values may be phrases too."""

    template: str
    values: Mapping[str, object]
    plural: str | None = None  # The template for when the value `num` is not one.

    def __str__(self) -> Self:
        # So that `str(error)` is still the phrase that the error was raised with.
        return self

    def filled(self, **values: object) -> "Phrase":
        return _made(self.template, self.template, values)


@runtime_checkable
class _Unfilled(Protocol):
    template: str
    values: Mapping[str, object]


def _made(english: str, template: str, values: Mapping[str, object]) -> Phrase:
    # An error would keep its whole traceback alive.
    values = {name: worded(value) if _has_words(value) else value for name, value in values.items()}
    made = Phrase(english % values if values else english)
    made.template, made.values = template, values
    return made


def _has_words(value: object) -> bool:
    return isinstance(value, Exception | _Unfilled) and not isinstance(value, Phrase)


def worded(cause: object) -> str:
    """What an error or a message says, as a phrase if it has a template. Hardware's do, but are no phrases."""
    said = cause.args[0] if isinstance(cause, Exception) and len(cause.args) == 1 else cause
    return phrase(said.template, **said.values) if _has_words(said) and isinstance(said, _Unfilled) else str(cause)


def phrase(template: str, /, **values: object) -> Phrase:
    """Placeholders are named, as in `%(player)s` and `%(margin).1f`."""
    return _made(template, template, values)


def nphrase(singular: str, plural: str, num: int, /, **values: object) -> Phrase:
    made = _made(singular if num == 1 else plural, singular, {**values, "num": num})
    made.plural = plural
    return made


def joined(pair: Phrase, parts: Iterable[str]) -> str:
    """`pair` joins its `first` to its `second`. Unlike `str.join`, this keeps the parts translatable."""
    return reduce(lambda first, second: pair.filled(first=first, second=second), list(parts) or [""])
