"""`python -m dashboard.language.update` brings the catalogues up to date, and lists what is untranslated."""

import ast
from collections.abc import Iterator
from io import BytesIO
from itertools import product
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.pofile import read_po, write_po
from jinja2 import Environment, nodes

from dashboard.language.catalogue import ENGLISH, LANGUAGES, path_of, with_files_of_their_own

_ROOT = Path(__file__).parents[2]
_FOLDERS = ("cardref", "dashboard", "hardware", "referee", "vision")
_TEXT_ARGUMENTS = {"_": 1, "gettext": 1, "phrase": 1, "message": 1, "ngettext": 2, "nphrase": 2, "pgettext": 2}

_Call = tuple[str, list[object]]  # A function, and its arguments where they are constants.


def _calls_in_python(source: str) -> Iterator[_Call]:
    if not any(sign in source for sign in ("phrase(", "message(", "language.words")):
        return
    for call in ast.walk(ast.parse(source)):
        if isinstance(call, ast.Call) and isinstance(call.func, ast.Name):
            yield call.func.id, [each.value if isinstance(each, ast.Constant) else None for each in call.args]


def _calls_in_a_template(source: str) -> Iterator[_Call]:
    environment = Environment(extensions=["jinja2.ext.i18n"], trim_blocks=True, lstrip_blocks=True)
    environment.policies["ext.i18n.trimmed"] = True
    environment.newstyle_gettext = True  # type: ignore[attr-defined]
    for call in environment.parse(source).find_all(nodes.Call):
        if isinstance(call.node, nodes.Name):
            yield call.node.name, [each.value if isinstance(each, nodes.Const) else None for each in call.args]


def marked_messages() -> dict[str | None, Catalog]:
    """By the game in whose folders they are, or None if they are anywhere else too."""
    owners = with_files_of_their_own()
    marked = {game: Catalog() for game in (None, *owners)}
    for suffix, calls_in in (("py", _calls_in_python), ("html", _calls_in_a_template)):
        for path in sorted(path for folder in _FOLDERS for path in (_ROOT / folder).rglob(f"*.{suffix}")):
            file = path.relative_to(_ROOT)
            catalogue = marked[next((game for game in owners if game in file.parts), None)]
            for function, arguments in calls_in(path.read_text("utf-8")):
                texts = [each for each in arguments[: _TEXT_ARGUMENTS.get(function, 0)] if isinstance(each, str)]
                if texts:
                    context = texts.pop(0) if function == "pgettext" else None
                    text = tuple(texts) if texts[1:] else texts[0]
                    catalogue.add(text, locations=[(file.as_posix(), 0)], context=context)
    for game in owners:
        for message in marked[None]:
            marked[game].delete(message.id, message.context)
    return marked


def _update(language: str, game: str | None, marked: Catalog) -> None:
    # Babel's own header has dates that change, and blanks for people's names.
    header = path_of(language).read_bytes().partition(b"\n\n")[0]
    path, body = path_of(language, game), BytesIO()
    source = path.read_bytes() if path.exists() else header
    catalogue = read_po(BytesIO(source))
    catalogue.update(marked, no_fuzzy_matching=True)
    write_po(
        body, catalogue, width=120, omit_header=True, sort_by_file=True, ignore_obsolete=True, include_lineno=False
    )
    path.write_bytes(header + b"\n\n" + body.getvalue().rstrip() + b"\n")
    for message in catalogue:
        if message.id and not (message.string and all(message.string)):
            print(f"{path.name} lacks {message.id!r}")


if __name__ == "__main__":
    for spoken, (owner, messages) in product(LANGUAGES.keys() - {ENGLISH}, marked_messages().items()):
        _update(spoken, owner, messages)
