"""The game log: what the camera, the buttons and the players reported. Moves and rulings follow from it alone."""

from collections.abc import Sequence
from operator import not_
from typing import Annotated, Literal, Self

from pydantic import Field, TypeAdapter

from referee.cards import Card
from referee.fields import CardField, Record, Seconds
from referee.precision import Precision

Seat = Literal["north", "south"]
SEATS: tuple[Seat, Seat] = ("north", "south")
TABLE = "table"  # The button that is nobody's.
Shows = Literal["card", "empty", "hidden"]
Corners = tuple[tuple[int, int], ...]


class Guess(Record):
    """One of the likeliest readings of a card."""

    card: CardField
    chance: float


class Reach(Record):
    """A hand from one side of the table was on a centre pile.

    Whether it held a card on the way there and back is None if that was not seen. With `two_hands`, whether either did.
    `brought` and `took` are the readings of that card, the likeliest first, and are empty if its face was not made out.
    A hand `from_the_side` came by way of the table beside the two piles, where Speed has its side piles.
    """

    seat: Seat
    since: Seconds
    until: Seconds
    two_hands: bool = False
    came_with_a_card: bool | None = None
    left_with_a_card: bool | None = None
    brought: tuple[Guess, ...] = ()
    took: tuple[Guess, ...] = ()
    from_the_side: bool | None = None


class Lying(Record):
    """A face-up card. `card` is None if it could not be read for sure, and `others` are the next likeliest readings."""

    card: CardField | None = None
    confidence: float = 1
    others: tuple[Guess, ...] = ()
    corners_px: Corners = ()


class Sighting(Record):
    """From the frame at `t`, a zone shows these face-up cards, which have been let go. If `hidden`, nothing is known.

    A zone that is marked out on the table has been so since `since`. A *spot* holds one card or pile, and moves with
    it to `outline_px`: it is named after a seat, and is that seat's centre pile or, with `place`, a place in its row.
    A pile's `reaches` are those that have ended since its last sighting, and the one that has just let go of its card.
    A place in a row has one only when the other player's hand has come down on it.
    """

    kind: Literal["sighting"] = "sighting"
    t: Seconds
    zone: str
    place: int | None = None
    since: Seconds = 0
    hidden: bool = False
    cards: tuple[Lying, ...] = ()
    reaches: tuple[Reach, ...] = ()
    outline_px: Corners | None = None

    @classmethod
    def of_a_spot(
        cls,
        t: float,
        seat: Seat,
        shows: Shows,
        place: int | None = None,
        card: str | None = None,
        confidence: float = 1,
        others: Sequence[Guess] = (),
        reaches: Sequence[Reach] = (),
        corners_px: Corners | None = None,
    ) -> Self:
        cards = [{"card": card, "confidence": confidence, "others": others}] * (shows == "card")
        fields = {"t": t, "zone": seat, "place": place, "hidden": shows == "hidden", "cards": cards}
        return cls.model_validate(fields | {"reaches": reaches, "outline_px": corners_px})

    @property
    def shows(self) -> Shows:
        return "hidden" if self.hidden else "card" if self.cards else "empty"

    @property
    def seat(self) -> Seat:
        """Of a spot, as are the next two."""
        return SEATS[SEATS.index(self.zone)]

    @property
    def card(self) -> Card | None:
        return self.cards[0].card if self.cards else None

    @property
    def confidence(self) -> float:
        return self.cards[0].confidence if self.cards else 1


Trouble = Literal["piles", "sides", "deck", "mirrored"]
Doubted = Trouble | Literal["play", "unread"]
"""What the camera doubts, or what a follower does: cards that keep not fitting, or too many that were not read."""


class Doubt(Record):
    """From `t`, what the camera sees contradicts itself in this way, so that no foul can rest on it. None ends that."""

    kind: Literal["doubt"] = "doubt"
    t: Seconds
    about: Trouble | None = None


class Press(Record):
    """`edges` are the raw (t, pressed) changes that made it up."""

    kind: Literal["press"] = "press"
    t: Seconds
    button: str
    edges: tuple[tuple[float, bool], ...] = ()
    exact: bool = True
    doubtful: bool = False  # Edges may have been lost, on this button or another.
    precision: Precision | None = Field(default=None, exclude_if=not_)


class Heard(Record):
    """The sound from `since` to `until`, around the race at `race`, was kept. `calls` are their middles."""

    kind: Literal["heard"] = "heard"
    t: Seconds
    race: Seconds
    since: Seconds
    until: Seconds
    calls: tuple[Seconds, ...] = ()


class Entered(Record):
    """The players gave a move, a correction or an answer. It has a `t` of its own only if it was given afterwards."""

    kind: Literal["entered"] = "entered"
    t: Seconds
    move: dict[str, object]


class Progress(Record):
    """The clock reads `t`. Sightings have been reported up to `seen`, and presses up to `pressed`."""

    kind: Literal["progress"] = "progress"
    t: Seconds
    seen: Seconds
    pressed: Seconds


class Resume(Record):
    """The table is watched again after a pause, a lost camera or a restart.

    From here, the monotonic clock reads `clock_offset` + `t`.
    """

    kind: Literal["resume"] = "resume"
    t: Seconds
    clock_offset: float


class Stop(Record):
    """Nothing more will be seen or pressed."""

    kind: Literal["stop"] = "stop"
    t: Seconds


Entry = Sighting | Doubt | Press | Heard | Entered | Progress | Resume | Stop
ENTRY: TypeAdapter[Entry] = TypeAdapter(Annotated[Entry, Field(discriminator="kind")])
