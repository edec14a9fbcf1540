"""Everything that can happen on a board: the lines of a transcript. See docs/reference/bridge.md."""

from collections.abc import Mapping, Sequence
from typing import Annotated, ClassVar, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field

from referee.bridge.alerts import Explanation
from referee.bridge.calls import read_call
from referee.bridge.hands import CARDS_EACH
from referee.bridge.play import TRICKS
from referee.bridge.seats import Seat, Side
from referee.cards import Card
from referee.fields import CardField, Name, Number
from referee.moves import Move
from referee.phrases import phrase
from referee.zoned import moves

LAST_BOARD = 999


def _seat(typed: object) -> Seat:
    for seat in Seat:
        if str(typed).strip().upper() in (seat, seat.name):
            return seat
    raise ValueError(phrase("should be N, E, S or W"))


_Seat = Annotated[Seat, BeforeValidator(_seat)]
_Call = Annotated[str, AfterValidator(lambda typed: str(read_call(typed)))]
_OptionalName = Annotated[
    Name | None, BeforeValidator(lambda name: name.strip() or None if isinstance(name, str) else name)
]


class Start(moves.Start):
    game: Literal["bridge"] = "bridge"
    board: Annotated[int, Field(ge=1, le=LAST_BOARD), Number] = 1
    north: _OptionalName = None
    east: _OptionalName = None
    south: _OptionalName = None
    west: _OptionalName = None

    def name_of(self, seat: Seat) -> str | None:
        return dict(zip(Seat, (self.north, self.east, self.south, self.west), strict=True))[seat]


class MakeCall(moves.Move):
    event: Literal["call"] = "call"
    player: _Seat
    call: _Call


class AlertCall(moves.Move):
    """On the player's last call or, with `call`, the last time that they made it. It replaces any earlier one."""

    event: Literal["alert"] = "alert"
    player: _Seat
    call: _Call | None = None
    explanation: Explanation = ""
    withdrawn: bool = False

    secret: ClassVar[bool] = True


class UndoCall(moves.Move):
    """Takes back the last call. Naming its player keeps two taps from taking back two calls."""

    event: Literal["undo"] = "undo"
    player: _Seat


class PlayCard(moves.Move):
    """A card goes to the open trick. `card` is None if it was not read, or never seen at all.

    Cards that may have come in another order than their moves are each given with `in_order` false. If a trick's
    first card is, the rightful leader is taken to have led. Dummy's cards are dummy's, though declarer plays them.
    """

    event: Literal["play"] = "play"
    player: _Seat
    card: CardField | None = None
    in_order: bool = True

    @property
    def own_cards(self) -> tuple[Card, ...]:
        return (self.card,) if self.card else ()

    def with_cards(self, instead: Mapping[Card, Card | None]) -> Self:
        return self.model_copy(update={"card": self.card and instead.get(self.card, self.card)})


class ReadCard(moves.Move):
    """Says which card an unread one was, however long ago it was played."""

    event: Literal["read"] = "read"
    trick: Annotated[int, Field(ge=1, le=TRICKS), Number]
    player: _Seat
    card: CardField

    @property
    def own_cards(self) -> tuple[Card, ...]:
        return (self.card,)

    def with_cards(self, instead: Mapping[Card, Card | None]) -> Self | None:
        return self.model_copy(update={"card": card}) if (card := instead.get(self.card, self.card)) else None


class TakeBack(moves.Move):
    """The player's card leaves the last trick that has a card, even if it was complete."""

    event: Literal["take_back"] = "take_back"
    player: _Seat

    def withdraws(self, earlier: Sequence[Move]) -> Sequence[Move]:
        return [move for move in earlier if isinstance(move, PlayCard) and move.player is self.player][-1:]


class Claim(moves.Move):
    """The players agree on declarer's tricks in all, transfers aside. It replaces an earlier claim."""

    event: Literal["claim"] = "claim"
    tricks: Annotated[int, Field(ge=0, le=TRICKS), Number]


class PlayOn(moves.Move):
    """The claim is withdrawn."""

    event: Literal["play_on"] = "play_on"

    def withdraws(self, earlier: Sequence[Move]) -> Sequence[Move]:
        return [move for move in earlier if isinstance(move, Show)]


class Transfer(moves.Move):
    event: Literal["transfer"] = "transfer"
    to: Annotated[Side, BeforeValidator(lambda side: str(side).strip().upper())]
    tricks: Annotated[int, Field(ge=1, le=TRICKS), Number] = 1


class Showing(moves.Move):
    """After a claim, this player is about to lay their cards face up. With None, nobody is."""

    event: Literal["showing"] = "showing"
    player: _Seat | None = None


class Show(moves.Move):
    """After a claim, the player still holds these cards. None is one that was not read.

    They add to those shown before, unless they come `instead`. Once all are known, the player is no longer showing.
    """

    event: Literal["show"] = "show"
    player: _Seat
    cards: tuple[CardField | None, ...] = Field((), max_length=CARDS_EACH)
    instead: bool = False

    @property
    def own_cards(self) -> tuple[Card, ...]:
        return tuple(filter(None, self.cards))

    def with_cards(self, instead: Mapping[Card, Card | None]) -> Self:
        return self.model_copy(update={"cards": tuple(card and instead.get(card, card) for card in self.cards)})

    def withdraws(self, earlier: Sequence[Move]) -> Sequence[Move]:
        return [move for move in earlier if self.instead and isinstance(move, Show) and move.player is self.player]


MOVES = MakeCall | AlertCall | UndoCall | PlayCard | ReadCard | TakeBack | Claim | PlayOn | Transfer | Showing | Show
