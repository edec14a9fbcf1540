"""What a backup may hold. Nothing else goes in or comes out, so a new secret in the data folder stays there."""

import re
from typing import Literal

from pydantic import AwareDatetime, BaseModel

from cardref.club.store import FOLDER as TOURNAMENTS
from cardref.privacy import ledger
from referee import archive
from referee.archive.copies import KEY

MANIFEST = "cardref-backup.json"
VERSION = 1
CHUNK_BYTES = 1 << 18

RECORDING = re.compile(
    rf"recordings/(?P<key>{KEY})/(?P<kind>video|stills)/[0-9][0-9a-z.-]{{0,40}}\.(mp4|jsonl|wav|jpg)", re.ASCII
)
DECK = re.compile(r"decks/\w([\w -]{0,38}[\w-])?/(deck\.json|[0-9]{1,9}\.png)")
TOURNAMENT = re.compile(rf"{TOURNAMENTS}/[0-9a-f]{{8,32}}\.json")


class AnyManifest(BaseModel):
    """What every version has."""

    format: Literal["cardref backup"]
    version: int


class Manifest(AnyManifest):
    """`left_out` counts the games that were too damaged to be read."""

    made_at: AwareDatetime
    games: int
    left_out: int
    video: bool


def belongs(name: str) -> bool:
    named = name in (MANIFEST, archive.FILE_NAME, ledger.FILE_NAME)
    return named or any(pattern.fullmatch(name) for pattern in (RECORDING, DECK, TOURNAMENT))
