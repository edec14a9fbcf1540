"""English text that keeps its template and values, so that a page can translate it.

The dashboard takes it for one of `referee.phrases`, which hardware may not import.
"""

from collections.abc import Mapping
from typing import Self


class Phrase(str):
    template: str
    values: Mapping[str, object]

    def __str__(self) -> Self:
        # So that `str(error)` is still the phrase that the error was raised with.
        return self


def phrase(template: str, /, **values: object) -> Phrase:
    # An error would keep its traceback alive, and with it the device that failed.
    values = {
        name: one_line(str(value)) if isinstance(value, str | Exception) else value for name, value in values.items()
    }
    made = Phrase(template % values if values else template)
    made.template, made.values = template, values
    return made


def one_line(text: str) -> str:
    """File names and the libraries' own messages may hold line breaks."""
    return text if isinstance(text, Phrase) else " ".join(text.splitlines())
