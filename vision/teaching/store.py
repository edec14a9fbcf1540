"""A taught deck on disk. It is kept as pictures, so that any later reader can learn it afresh."""

import hashlib
import re
import unicodedata
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Literal
from zipfile import BadZipFile

from pydantic import Field, ValidationError

from referee.cards import Card
from referee.fields import CardField, Record, first_problem
from referee.phrases import phrase
from vision.errors import VisionError
from vision.geometry import Pixels
from vision.recognition.pictures import load_picture, save_picture
from vision.recognition.reader import Reader
from vision.teaching.learning import RECIPE, learn
from vision.teaching.taught import TaughtDeck

MAX_PICTURES = 400


class Shown(Record):
    """One picture of a card. `guess` and `confidence` are the shipped reader's; `card` is the player's word."""

    number: int = Field(ge=1)
    guess: CardField
    confidence: float
    card: CardField | None = None
    discarded: bool = False


class _Contents(Record):
    version: Literal[1] = 1
    pictures: tuple[Shown, ...] = Field(default=(), max_length=MAX_PICTURES)


class DeckStore:
    """Every change is on disk before it returns, so an interrupted lesson loses nothing."""

    def __init__(self, data: Path, name: str) -> None:
        self.name = unicodedata.normalize("NFC", name).strip().casefold()
        if not re.fullmatch(r"\w[\w -]{0,39}", self.name):
            raise VisionError(
                phrase("%(name)r cannot name a deck: use up to 40 letters, digits, spaces and hyphens", name=name[:50])
            )
        self.folder = data / "decks" / self.name
        self._index = self.folder / "deck.json"
        self._faces: dict[int, Pixels] = {}
        try:
            contents = _Contents.model_validate_json(self._index.read_bytes()) if self._index.exists() else _Contents()
        except ValidationError as error:
            raise VisionError(f"{self._index}: {first_problem(error)}") from None
        except OSError as error:
            raise VisionError(f"{self._index}: {error.strerror}") from None
        self.pictures = {shown.number: shown for shown in contents.pictures}

    def path_of(self, shown: Shown) -> Path:
        return self.folder / f"{shown.number}.png"

    def face(self, shown: Shown) -> Pixels:
        if shown.number not in self._faces:
            self._faces[shown.number] = load_picture(self.path_of(shown))
        return self._faces[shown.number]

    def add(self, face: Pixels, guess: Card, confidence: float) -> Shown:
        if len(self.pictures) >= MAX_PICTURES:
            raise VisionError(
                phrase("%(folder)s: a deck holds at most %(limit)s pictures", folder=self.folder, limit=MAX_PICTURES)
            )
        shown = Shown(number=max(self.pictures, default=0) + 1, guess=guess, confidence=round(confidence, 3))
        save_picture(face, self.path_of(shown))
        return self.update(shown)

    def update(self, shown: Shown, **changes: object) -> Shown:
        self.pictures[shown.number] = shown = shown.model_copy(update=changes)
        unfinished = self._index.with_suffix(".part")
        try:
            unfinished.write_bytes(_Contents(pictures=tuple(self.pictures.values())).model_dump_json(indent=1).encode())
            unfinished.replace(self._index)
        except OSError as error:
            raise VisionError(f"{self._index}: {error.strerror}") from None
        return shown

    def learnt(
        self, named: dict[Card, list[Shown]], reader: Reader, track: Callable[[range], Iterable[int]] = iter
    ) -> TaughtDeck:
        """What `reader` makes of these pictures. It is worked out once and cached beside them."""
        if not named:
            raise VisionError(
                phrase(
                    "no deck has been taught as %(name)r in %(folder)s; see `cardref teach`",
                    name=self.name,
                    folder=self.folder.parent,
                )
            )
        numbers = sorted((card, [shown.number for shown in pictures]) for card, pictures in named.items())
        key = hashlib.sha256(f"{RECIPE} {reader.fingerprint} {numbers}".encode()).hexdigest()[:16]
        cache = self.folder / f"learnt-{key}.npz"
        with suppress(OSError, BadZipFile, EOFError):
            return TaughtDeck.load(cache)
        deck = learn(
            {card: [self.face(shown) for shown in pictures] for card, pictures in named.items()}, reader, track
        )
        with suppress(OSError):
            for stale in self.folder.glob("learnt-*.npz"):
                stale.unlink()
            deck.save(cache)
        return deck
