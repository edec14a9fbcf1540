"""Bridge, as the rest of cardref sees it. A board is a game, and a series of them is a score sheet."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from referee.bridge.follower import Follower
from referee.bridge.judge import Judge
from referee.bridge.moves import LAST_BOARD, Move, Start
from referee.bridge.pbn.writer import write_pbn
from referee.bridge.rulings import Ruling
from referee.bridge.seats import Seat
from referee.phrases import phrase
from referee.zoned.game import ZonedGame


class Bridge(ZonedGame[Start]):
    title = phrase("Bridge")
    next_title = phrase("Next board")
    start = Start
    moves = Move
    events = "call, undo, play, read, take_back, claim, play_on, transfer, showing, show"
    writers: ClassVar = {"pbn": write_pbn}

    def names(self, start: Start) -> Sequence[str]:
        return [start.name_of(seat) or seat.name.lower() for seat in Seat]

    def heading(self, start: Start) -> str:
        board = phrase("Bridge, board %(number)s", number=start.board)
        names = ", ".join(filter(None, map(start.name_of, Seat)))
        return phrase("%(game)s: %(names)s", game=board, names=names) if names else board

    def new_judge(self, start: Start) -> Judge:
        return Judge(start)

    def follower(self, start: Start) -> Follower:
        return Follower(self.book(start), self.notation.line)

    def ruling_from(self, stored: Mapping[str, Any]) -> Ruling:
        return Ruling.from_json(stored)

    def next_start(self, start: Start, *, finished: bool) -> Start:
        return start.model_copy(update={"board": start.board % LAST_BOARD + 1}) if finished else start


BRIDGE = Bridge()
