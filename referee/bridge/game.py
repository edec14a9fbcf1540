"""Bridge, as the rest of cardref sees it. A board is a game, and a series of them is a score sheet."""

from collections.abc import Sequence
from typing import ClassVar

from referee import rulings
from referee.bridge.alerts import without_alerts
from referee.bridge.follower import Follower
from referee.bridge.judge import Judge
from referee.bridge.moves import LAST_BOARD, MOVES, Start
from referee.bridge.pbn.judge import judge_pbn
from referee.bridge.pbn.writer import write_pbn
from referee.bridge.rulings import Ruling
from referee.bridge.seats import Seat, side_label
from referee.fields import Json
from referee.game import Reader
from referee.moves import Move
from referee.phrases import phrase
from referee.zoned.game import ZonedGame
from referee.zoned.moves import Correction


class Bridge(ZonedGame[Judge]):
    name, title, next_title = "bridge", phrase("Bridge"), phrase("Next board")
    seats, start_line, moves = tuple(seat.name.lower() for seat in Seat), Start, MOVES | Correction
    events = (
        "start, call, alert, undo, play, read, take_back, claim, play_on, transfer, showing, show, fix, drop or add"
    )
    readers: ClassVar = {
        "pbn": Reader(judge_pbn, 'has no boards: PBN is UTF-8 or Latin-1 text with tags such as [Board "1"]')
    }
    writers: ClassVar = {"pbn": write_pbn}
    start: Start

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.start.name_of(seat) or seat.name.lower() for seat in Seat)

    def with_names(self, names: Sequence[str]) -> Start:
        named = zip(self.seats, names, strict=True)
        return self.start.model_copy(update={seat: None if name == seat else name for seat, name in named})

    @property
    def side_names(self) -> tuple[str, ...]:
        return side_label("NS"), side_label("EW")

    def seat_of(self, ruling: rulings.Ruling) -> int | None:
        return list(Seat).index(Seat(ruling.player)) if ruling.player else None

    def winning_side(self, result: rulings.Ruling | None) -> int | None:
        """The side that scores."""
        return int(result.score_ns < 0) if isinstance(result, Ruling) and result.score_ns else None

    @property
    def heading(self) -> str:
        board = phrase("Bridge, board %(number)s", number=self.start.board)
        names = ", ".join(filter(None, map(self.start.name_of, Seat)))
        return phrase("%(game)s: %(names)s", game=board, names=names) if names else board

    def new_judge(self) -> Judge:
        return Judge(self.start)

    def follower(self) -> Follower:
        return Follower(self.history(), self.entered)

    def without_secrets(self, moves: Sequence[Move]) -> Sequence[Move]:
        return without_alerts(moves)

    def ruling_from(self, stored: Json) -> Ruling:
        return Ruling.from_json(stored)

    def next_start(self, *, finished: bool) -> Start:
        return self.start.model_copy(update={"board": self.start.board % LAST_BOARD + 1}) if finished else self.start
