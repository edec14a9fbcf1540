"""Options of the commands that read cards."""

from pathlib import Path

import click

from cardref.setup.settings import Settings
from cardref.storage.folders import data_folder
from vision.eyes import Eyes
from vision.recognition.naming import LETTERS
from vision.teaching.lesson import Lesson
from vision.teaching.store import DeckStore

letters_option = click.option(
    "--letters",
    type=click.Choice(LETTERS, case_sensitive=False),
    help="The deck's lettering, which settles whether V is a jack or a queen.  [default: auto]",
)
deck_option = click.option("--deck", metavar="NAME", help="A deck that `cardref teach` has learnt.")


def eyes_for(settings: Settings, letters: str | None, deck: str | None, data: Path | None) -> Eyes:
    eyes = Eyes(letters=letters or settings.cards.letters)
    if name := deck or settings.cards.deck:
        eyes.reader.taught = Lesson(DeckStore(data_folder(data), name), eyes).learnt()
    return eyes
