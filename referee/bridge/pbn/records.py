"""Splits a file into records of tags, without reading their values."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain

_TOKEN = re.compile(
    r"""
      (?P<gap>\n(?=[^\S\n]*+\n))
    | ^[^\S\n]*+%.* | ;.*
    | \{[^{}]*+\}
    | (?P<comment>\{(?:(?!\n\[)[^}])*+\}?)  # It holds another brace, or was left open: then it ends at the next tag.
    | \[\s*+(?P<name>\w++)\s*+["“”](?P<value>.*?)["“”]\s*+\]
    | (?P<broken>\[.*)
    | (?P<word>[^\s\[{;]+)
    """,
    re.MULTILINE | re.VERBOSE,
)
_ONCE_A_RECORD = ("Event", "Board", "Deal", "Auction", "Play")
_INHERITED = ("Board", "Room", "Dealer", "Vulnerable", "Deal", "Declarer", "Contract")
_UNKNOWN = ("", "?")
_LEFTOVERS = str.maketrans("\r", "\n", "\ufeff\x1a")  # Files that were joined keep their marks of start and end.


class PbnError(ValueError):
    def __init__(self, line: int, cause: str) -> None:
        super().__init__(f"line {line}: {cause}")


@dataclass
class Tag:
    line: int
    name: str
    value: str
    section: list[tuple[int, str]] = field(default_factory=list)  # The words that follow it, each with its line.
    notes: list[str] = field(default_factory=list)


@dataclass
class Record:
    """One board as it was played at one table."""

    line: int
    tags: dict[str, Tag] = field(default_factory=dict)
    repeats: list[Tag] = field(default_factory=list)
    error: PbnError | None = None

    def value(self, name: str) -> str | None:
        tag = self.tags.get(name)
        return tag.value if tag and tag.value not in _UNKNOWN else None

    def add(self, tag: Tag) -> None:
        if self.tags.setdefault(tag.name, tag) is not tag:
            self.repeats.append(tag)


def records(text: str) -> Iterator[Record]:
    latest: dict[str, str] = {}
    for_all: dict[str, Tag] = {}
    for record in _joined(_paragraphs(text.replace("\r\n", "\n").translate(_LEFTOVERS))):
        for tag in chain(record.tags.values(), record.repeats):
            if tag.value.startswith("##"):  # This value holds for every later record without the tag.
                tag.value, for_all[tag.name] = tag.value[2:], tag
            elif tag.value == "#":  # As before.
                tag.value = latest.get(tag.name, "")
            latest[tag.name] = tag.value
        record.tags |= {name: for_all[name] for name in _INHERITED if name in for_all and name not in record.tags}
        yield record


def _paragraphs(text: str) -> Iterator[Record]:
    """The tags between empty lines. Files that were pasted together may lack the empty line."""
    paragraph: Record | None = None
    tag: Tag | None = None
    for line, token in _tokens(text):
        name = (token["name"] or "").capitalize()
        if paragraph and (token["gap"] or (name in _ONCE_A_RECORD and name in paragraph.tags)):
            yield paragraph
            paragraph = None
        if token["word"] and tag:
            tag.section.append((line, token["word"]))
        elif name == "Note":  # It may stand in the middle of the auction that it explains.
            if tag:
                tag.notes.append(token["value"].strip())
        elif name:
            paragraph = paragraph or Record(line)
            paragraph.add(tag := Tag(line, name, token["value"].strip()))
        elif cause := _damage(token):
            paragraph, tag = paragraph or Record(line), None
            paragraph.error = paragraph.error or PbnError(line, cause)
    if paragraph:
        yield paragraph


def _tokens(text: str) -> Iterator[tuple[int, re.Match[str]]]:
    line, counted_to = 1, 0
    for token in _TOKEN.finditer(text):
        line, counted_to = line + text.count("\n", counted_to, token.start()), token.start()
        yield line, token


def _damage(token: re.Match[str]) -> str | None:
    if token["broken"]:
        return f'{token["broken"][:40]!r} is not a whole tag, such as [Board "1"]'
    if token["comment"] and not token["comment"].endswith("}"):
        return "a comment opens with { and is never closed"
    return None


def _joined(paragraphs: Iterator[Record]) -> Iterator[Record]:
    """An empty line should end a record, but a paragraph that repeats none of its tags is only the rest of it."""
    record = next(paragraphs, None)
    if record is None:
        return
    for paragraph in paragraphs:
        if not record.tags or not record.tags.keys().isdisjoint(paragraph.tags):
            yield record
            record = paragraph
        else:
            record.tags |= paragraph.tags
            record.repeats += paragraph.repeats
            record.error = record.error or paragraph.error
    yield record
