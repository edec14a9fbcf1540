"""The game log: what the camera, the buttons and the players reported. Moves and rulings follow from it alone."""

from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from referee.fields import CardField, Record, Seconds

Seat = Literal["north", "south"]
SEATS: tuple[Seat, Seat] = ("north", "south")


class Reach(Record):
    """A hand from one side of the table was on a centre pile."""

    seat: Seat
    since: Seconds
    until: Seconds


class Sighting(Record):
    """From the frame at `t`, a zone shows a card, is seen to be empty, or is hidden.

    A zone is a seat's centre pile or, with `place`, a place in its row. `reaches` came while a pile was hidden.
    """

    kind: Literal["sighting"] = "sighting"
    t: Seconds
    seat: Seat
    place: int | None = None
    shows: Literal["card", "empty", "hidden"]
    card: CardField | None = None
    confidence: float = 1
    reaches: tuple[Reach, ...] = ()


class Press(Record):
    """A button went down. `edges` are the raw (t, pressed) changes that made up the press."""

    kind: Literal["press"] = "press"
    t: Seconds
    seat: Seat
    edges: tuple[tuple[float, bool], ...] = ()
    exact: bool = True
    doubtful: bool = False  # Edges may have been lost, on this button or the other.


class Reply(Record):
    """A player's answer to "out of cards?"."""

    kind: Literal["reply"] = "reply"
    t: Seconds
    seat: Seat
    out_of_cards: bool


class Progress(Record):
    """The clock reads `t`. Sightings have been reported up to `seen`, and presses up to `pressed`."""

    kind: Literal["progress"] = "progress"
    t: Seconds
    seen: Seconds
    pressed: Seconds


class Stop(Record):
    """Nothing more will be reported."""

    kind: Literal["stop"] = "stop"
    t: Seconds


Entry = Sighting | Press | Reply | Progress | Stop
ENTRY: TypeAdapter[Entry] = TypeAdapter(Annotated[Entry, Field(discriminator="kind")])
