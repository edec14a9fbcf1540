"""The game log: what the camera, the buttons and the players reported. Moves and rulings follow from it alone."""

from typing import Annotated, Literal

from pydantic import Field, JsonValue, TypeAdapter

from referee.fields import CardField, Record, Seconds
from referee.stress.corrections import Correction

Seat = Literal["north", "south"]
SEATS: tuple[Seat, Seat] = ("north", "south")
TABLE = "table"  # The button that is nobody's.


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


class Sighting(Record):
    """From the frame at `t`, a zone shows a card that has been let go, is seen to be empty, or is hidden.

    A zone is a seat's centre pile or, with `place`, a place in its row. `others` are the next likeliest readings.
    A pile's `reaches` are those that have ended since its last sighting, and the one that has just let go of this card.
    """

    kind: Literal["sighting"] = "sighting"
    t: Seconds
    seat: Seat
    place: int | None = None
    shows: Literal["card", "empty", "hidden"]
    card: CardField | None = None
    confidence: float = 1
    others: tuple[Guess, ...] = ()
    reaches: tuple[Reach, ...] = ()
    corners_px: tuple[tuple[int, int], ...] | None = None


Trouble = Literal["piles", "sides", "deck", "mirrored"]
Doubted = Trouble | Literal["play", "unread"]
"""What the camera doubts, or what a follower does: cards that keep not fitting, or too many that were not read."""


class Doubt(Record):
    """From `t`, what the camera sees contradicts itself in this way, so that no foul can rest on it. None ends that."""

    kind: Literal["doubt"] = "doubt"
    t: Seconds
    about: Trouble | None = None


class Lying(Record):
    """A face-up card. `card` is None if it could not be read for sure."""

    card: CardField | None = None
    confidence: float
    corners_px: tuple[tuple[int, int], ...]


class Shown(Record):
    """At `t`, one of a game's own zones has these face-up cards lying still in it, and has had since `since`.

    If `hidden`, something has been moving in it or covering it since then, and nothing is known of its cards.
    """

    kind: Literal["shown"] = "shown"
    t: Seconds
    since: Seconds
    zone: str
    cards: tuple[Lying, ...] = ()
    hidden: bool = False


class _ButtonDown(Record):
    """`edges` are the raw (t, pressed) changes that made up the press."""

    t: Seconds
    edges: tuple[tuple[float, bool], ...] = ()
    exact: bool = True
    doubtful: bool = False  # Edges may have been lost, on this button or another.


class Press(_ButtonDown):
    kind: Literal["press"] = "press"
    seat: Seat


class Pushed(_ButtonDown):
    """One of a game's own buttons, or the table button."""

    kind: Literal["pushed"] = "pushed"
    button: str


class Entered(Record):
    """A line of the game's transcript, without its `t`, was entered on the dashboard."""

    kind: Literal["entered"] = "entered"
    t: Seconds
    move: dict[str, JsonValue]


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


class Corrected(Record):
    kind: Literal["correction"] = "correction"
    t: Seconds
    correction: Annotated[Correction, Field(discriminator="event")]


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


StressEntry = Sighting | Doubt | Press | Reply | Progress | Corrected | Resume | Stop
ZonedEntry = Shown | Doubt | Pushed | Entered | Progress | Resume | Stop
Entry = StressEntry | ZonedEntry
ENTRY: TypeAdapter[Entry] = TypeAdapter(Annotated[Entry, Field(discriminator="kind")])
