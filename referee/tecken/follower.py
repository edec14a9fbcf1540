"""Makes Tecken's moves of the buttons, and of the cards in the teams' places."""

from collections.abc import Callable
from contextlib import suppress
from math import inf

from referee.fields import Json
from referee.log import TABLE, Press, Sighting
from referee.moves import ImpossibleMoveError, Move
from referee.phrases import phrase
from referee.tecken.judge import Judge
from referee.tecken.moves import Close, Guess, Lap, Show, Slap, Take
from referee.tecken.reading import PlaceReader
from referee.tecken.rules import PILES, RACE_S
from referee.tecken.zones import zones
from referee.zoned import follower
from referee.zoned.history import History
from referee.zoned.zones import Zone

_CLOSES_AFTER_S = RACE_S + 0.001  # A slap at 2 s exactly still counts.


class Follower(follower.Follower[Judge]):
    """After every entry it compares what lies in the places with what the judge is waiting for."""

    def __init__(self, history: History[Judge], entered: Callable[[Json, float], Move]) -> None:
        super().__init__(history, entered)
        self._start = start = history.judge.start
        self._readers = {start.colour(team): PlaceReader(start, team) for team in start.teams}
        self._buttons = {f"{start.colour(team)}_{pile}": (team, pile) for team in start.teams for pile in PILES}
        self._now = start.t

    @property
    def zones(self) -> tuple[Zone, ...]:
        return zones(self._start)

    @property
    def veiled(self) -> tuple[str, ...]:
        """Cards are passed over the teams' places."""
        return tuple(self._readers) if self._judge.phase in ("lap", "play", "race") else ()

    @property
    def waiting(self) -> bool:
        being_laid = any(self._now < reader.place.laid_out_at < inf for reader in self._readers.values())
        return being_laid or self._judge.phase == "race"

    def press(self, press: Press) -> None:
        if not self._judge.piles.total:
            return
        if press.button == TABLE:
            self._make(Lap(t=press.t))
        elif press.button in self._buttons:
            team, pile = self._buttons[press.button]
            timing = press.model_dump(include={"t", "exact", "doubtful", "precision"})
            self._make(Slap(team=team, pile=pile, **timing))
        self._read_the_places(press.t)

    def see(self, shown: Sighting) -> None:
        if reader := self._readers.get(shown.zone):
            strays = reader.see(shown, self._judge, max(self._now, self._judge.now, shown.t))
            if not self._judge.result:
                self._make(*strays)
            self._read_the_places(shown.t)

    def enter(self, move: Move) -> None:
        judge = self._judge
        if isinstance(move, Slap | Close):
            raise ImpossibleMoveError(phrase("only the buttons count as slaps: add a missed one as a correction"))
        if not judge.piles.total and not isinstance(move, Take):
            raise ImpossibleMoveError(phrase("both piles are empty"))
        if isinstance(move, Show) and not judge.race:
            raise ImpossibleMoveError(phrase("no slaps are waiting to be settled"))
        if isinstance(move, Guess) and judge.race:
            raise ImpossibleMoveError(phrase("settle the slaps first"))
        nothing_was_owed = not judge.score.owed_a_card
        self.history.take(move)
        if isinstance(move, Guess) and nothing_was_owed:
            # Players often take and lay their two cards first, and reach for the phone afterwards.
            for laid in (laid for reader in self._readers.values() for laid in reader.place.cards):
                laid.reported &= laid.card not in judge.score.strays

    def tick(self, t: float) -> None:
        race = self._judge.race
        if race and self._judge.phase == "race" and t >= race.t + _CLOSES_AFTER_S:
            self._make(Close(t=round(race.t + _CLOSES_AFTER_S, 6)))
        self._read_the_places(t)

    @property
    def _judge(self) -> Judge:
        return self.history.judge

    def _make(self, *moves: Move) -> None:
        for move in moves:
            with suppress(
                ImpossibleMoveError
            ):  # The history is full, which the next move that is entered will be told.
                self.history.take(move)

    def _read_the_places(self, t: float) -> None:
        self._now = max(self._now, self._judge.now, t)
        if self._judge.result:
            return
        for reader in self._readers.values():
            self._make(*reader.hand(self._judge, self._now))
        for reader in self._readers.values():
            self._make(*reader.cards_won(self._judge, self._now))
