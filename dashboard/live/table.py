"""What the dashboard needs of a table."""

from collections.abc import Mapping
from concurrent.futures import Future
from typing import Protocol

from dashboard.live.sources import Posted
from dashboard.live.view import Control, View
from dashboard.setup.view import Request
from referee.fields import Json
from referee.moves import Start
from referee.piles.rules import HouseRules

_WITHIN_S = 10.0


class Table(Protocol):
    def view(self, unlike: View | None = None, timeout: float = 0) -> View:
        """The table now, after waiting up to `timeout` seconds for it to differ from `unlike`."""

    def picture(self, ranks: Mapping[str, str] | None = None) -> bytes | None:
        """The newest frame as a JPEG, marked with what the referee sees. `ranks` are their labels."""

    def await_a_picture(self) -> None:
        """Returns when a new one is due, or after a while."""

    def new_game(self, start: Start, keep_score: bool | None = None) -> None:
        """A game that goes by the table's house rules takes those in force, and not its start line's.

        Unless `keep_score` says otherwise, a match goes on between the same players, and a score sheet starts afresh.
        """

    def enter(self, key: str, move: Json) -> Future[bool]:
        """A move, a correction or an answer, without its `t`. The outcome is False if that game is not the current one.

        It may be an ImpossibleMoveError or a ValidationError.
        """

    def control(self, control: Control) -> None: ...

    def choose_rules(self, rules: HouseRules) -> None:
        """For the next game, or for this one if no card has shown yet."""

    def listen(self, on: bool) -> None:
        """Turns the microphone on or off, until someone says otherwise."""

    def press(self, button: str | None, posted: Posted) -> None:
        """During the set-up it is no button's yet."""

    def set_up(self, request: Request) -> None: ...

    def card_in_doubt(self) -> bytes | None:
        """A JPEG of the card that the set-up page's lesson is asking about."""


def awaited(outcome: Future[bool]) -> bool:
    """Raises TimeoutError if the table does not answer, and then it will not act either."""
    try:
        return outcome.result(_WITHIN_S)
    finally:
        outcome.cancel()
