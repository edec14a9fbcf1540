"""The live loop, as any thread may use it."""

from collections.abc import Mapping
from concurrent.futures import Future

from pydantic import ValidationError

from cardref.live.loop import Loop
from dashboard.live.sources import Posted
from dashboard.live.table import Table
from dashboard.live.view import Control, View
from dashboard.setup.view import Request
from referee.fields import Json
from referee.moves import ImpossibleMoveError, Start
from referee.piles.rules import HouseRules


class Remote(Table):
    """It reads what the loop has published, and queues all else for the loop's next turn."""

    def __init__(self, loop: Loop) -> None:
        self._ask, self._publisher, self._preview, self._clock = (
            loop.requests.put,
            loop.publisher,
            loop.preview,
            loop.clock,
        )
        self.score, self.button_pairing = loop.score, loop.button_pairing

    def view(self, unlike: View | None = None, timeout: float = 0) -> View:
        return self._publisher.view(unlike, timeout)

    def picture(self, ranks: Mapping[str, str] | None = None) -> bytes | None:
        return self._preview.jpeg(ranks)

    def await_a_picture(self) -> None:
        self._preview.await_the_next()

    def card_in_doubt(self) -> bytes | None:
        return self._preview.card

    def new_game(self, start: Start, keep_score: bool | None = None) -> None:
        self._ask(lambda loop: loop.new_game(start, keep_score))

    def enter(self, key: str, move: Json) -> Future[bool]:
        outcome: Future[bool] = Future()

        def take(loop: Loop) -> None:
            try:
                if outcome.set_running_or_notify_cancel():
                    outcome.set_result(loop.enter(key, move))
            except (ImpossibleMoveError, ValidationError) as error:
                outcome.set_exception(error)

        if key == self.view().key:
            self._ask(take)
        else:
            outcome.set_result(False)
        return outcome

    def control(self, control: Control) -> None:
        self._ask(lambda loop: loop.control(control))

    def choose_rules(self, rules: HouseRules) -> None:
        self._ask(lambda loop: loop.choose_rules(rules))

    def listen(self, on: bool) -> None:
        self._ask(lambda loop: loop.listen(on))

    def press(self, button: str | None, posted: Posted) -> None:
        heard = self._clock()
        self._ask(lambda loop: loop.posted.add(button, posted, heard))

    def note_club(self, revision: int) -> None:
        """Has the pages draw what they show of the club again."""
        self._ask(lambda loop: setattr(loop, "club_revision", revision))

    def set_up(self, request: Request) -> None:
        self._ask(lambda loop: loop.set_up(request))
