"""Text, numbers and dates in the language of the request. Outside a request they are English."""

import re
from collections.abc import Mapping
from datetime import date, datetime

from babel import dates, numbers
from flask_babel import get_locale

from dashboard.language.catalogue import ENGLISH, translations
from referee.card_words import card_label
from referee.cards import Card
from referee.phrases import Phrase, nphrase, phrase
from referee.rulings import Ruling

_PLACEHOLDER = re.compile(r"%%|%\((\w+)\)([-+.\d]*[a-z])")
_CONVENTIONS = {ENGLISH: "en_GB"}  # The day before the month, and a 24-hour clock.


def language() -> str:
    return str(get_locale() or ENGLISH)


def say(text: object) -> str:
    """Translates a phrase. Anything else, such as a name or a line from the operating system, stays as it is."""
    if not isinstance(text, Phrase):
        return str(text)
    catalogue = translations(language())
    if text.plural:
        return _filled(catalogue.ngettext(text.template, text.plural, int(str(text.values["num"]))), text.values)
    template = catalogue.gettext(text.template)
    return _filled(template, text.values) if text.values else template


def _filled(template: str, values: Mapping[str, object]) -> str:
    def fill(placeholder: re.Match[str]) -> str:
        name, form = placeholder.groups()
        if not name:
            return "%"
        value = values[name]
        value = card_label(value) if isinstance(value, Card) else value
        written = f"%{form}" % (say(value) if form == "s" else value,)
        return _with_decimal_sign(written) if form[-1] in "fg" else written

    return _PLACEHOLDER.sub(fill, template)


def _(template: str, /, **values: object) -> str:
    return say(phrase(template, **values))


def ngettext(singular: str, plural: str, num: int, /, **values: object) -> str:
    return say(nphrase(singular, plural, num, **values))


def sentence(ruling: Ruling) -> str:
    return say(ruling.text)


def decimal(number: float, places: int | None = 1) -> str:
    """With `places` None, as many as it takes."""
    return _with_decimal_sign(f"{number:g}" if places is None else f"{number:.{places}f}")


def _with_decimal_sign(number: str) -> str:
    return number.replace(".", numbers.get_decimal_symbol(language()))


def day(when: date, length: str = "medium") -> str:
    """`length` is `short`, `medium`, `long` or `full`, or a pattern such as `d MMM`."""
    return dates.format_date(when, length, _CONVENTIONS.get(language(), language()))


def day_and_time(when: datetime) -> str:
    return f"{day(when)} {when:%H:%M}"
