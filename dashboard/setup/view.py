"""What the set-up page shows, and what it can ask for."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field, RootModel

from dashboard.live.sources import Source
from referee.cards import DECK, Card
from referee.fields import CardField, Record
from referee.log import Seat
from vision.recognition.quality import Flaw

Step = Literal["camera", "picture", "zones", "buttons", "lights", "deck"]
Lit = Literal["north", "south", "buzzer", "nothing"]


@dataclass(frozen=True)
class ZoneView:
    seat: Seat
    place: int | None
    corners_px: tuple[tuple[float, float], ...]


@dataclass(frozen=True)
class LessonView:
    """`question` is the number of the picture to confirm next, and the reader's guess at it."""

    name: str
    missing: tuple[Card, ...] = tuple(DECK)
    in_doubt: int = 0
    question: tuple[int, Card] | None = None
    percent_learnt: int | None = None
    problem: str | None = None


@dataclass(frozen=True)
class SetupView:
    """`cards` is None until the picture has been looked at. `awaited` is the button to press next.

    `game` is the one whose own buttons are being assigned. Each that is `found` is a pin or another source.
    """

    step: Step
    cards: tuple[Card, ...] | None
    flaws: tuple[Flaw, ...]
    size: tuple[int, int] | None
    zones: tuple[ZoneView, ...]
    has_saved_zones: bool
    north: str
    has_pins: bool
    game: str | None
    awaited: str | None
    found: tuple[tuple[str, int | Source], ...]
    finest_ms: float
    devices_forbidden: bool
    testing_lights: bool
    decks: tuple[str, ...]
    deck: str | None
    lesson: LessonView | None
    problem: str | None


class Act(Record):
    do: Literal[
        "begin",
        "begin_at_the_deck",
        "finish",
        "refocus",
        "keep_zones",
        "no_zones",
        "simulate_press",
        "test_lights",
        "learn",
    ]


class Go(Record):
    """With `game`, the buttons are that game's own."""

    do: Literal["go"]
    step: Step
    game: str | None = None


class MoveZone(Record):
    do: Literal["move_zone"]
    zone: int = Field(ge=0)
    x: float = Field(allow_inf_nan=False)
    y: float = Field(allow_inf_nan=False)


class SayLit(Record):
    do: Literal["say_lit"]
    lit: Lit


class Deck(Record):
    """Using the deck "" means reading untaught."""

    do: Literal["teach", "use_deck"]
    name: str


class NameCard(Record):
    """Without `card`, the picture is of no card."""

    do: Literal["name_card"]
    number: int
    card: CardField | None = None


BEGINNINGS = Act(do="begin"), Act(do="begin_at_the_deck")

Request = Act | Go | MoveZone | SayLit | Deck | NameCard
AnyRequest = RootModel[Annotated[Request, Field(discriminator="do")]]
