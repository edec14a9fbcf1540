"""The translations. They are compiled in memory when first needed, so no compiled file can go stale."""

from functools import cache
from io import BytesIO
from pathlib import Path

from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.support import NullTranslations, Translations

from referee.games import GAMES

ENGLISH = "en"
LANGUAGES = {ENGLISH: "English", "sv": "Svenska"}


def path_of(language: str, game: str | None = None) -> Path:
    """What only one game's folders say may be in a file of that game's."""
    return Path(__file__).with_name(f"{language}-{game}.po" if game else f"{language}.po")


def with_files_of_their_own() -> list[str]:
    return [game for game in GAMES if all(path_of(each, game).exists() for each in LANGUAGES if each != ENGLISH)]


@cache
def translations(language: str) -> NullTranslations:
    if language == ENGLISH:
        return NullTranslations()
    together = _compiled(path_of(language))
    for game in with_files_of_their_own():
        together.merge(_compiled(path_of(language, game)))
    return together


def _compiled(path: Path) -> Translations:
    compiled = BytesIO()
    with path.open("rb") as source:
        write_mo(compiled, read_po(source))
    compiled.seek(0)
    return Translations(compiled)
