"""The live loop, which wires camera, buttons, referee and dashboard together. `run` and `demo` both use it."""

from collections.abc import Callable, Iterator
from queue import SimpleQueue
from threading import Condition

from cardref.live_game import LiveGame
from cardref.preview import Preview
from cardref.settings import Settings
from dashboard.table import View, view_of
from hardware.buttons import Buttons
from hardware.camera import Camera
from referee.archive import Archive
from referee.log import Seat
from referee.stress.match import Match
from referee.stress.moves import Start
from referee.stress.rulings import Ruling
from vision.eyes import Eyes


class LiveTable:
    """`rulings` runs the loop. The methods from `view` on are the dashboard's, and may be called from any thread."""

    def __init__(
        self,
        camera: Camera,
        buttons: Buttons,
        clock: Callable[[], float],
        archive: Archive,
        eyes: Eyes,
        settings: Settings,
        deal: Callable[[], None] | None = None,
    ) -> None:
        """A simulated table passes `deal`, which is called as each game begins."""
        self._camera, self._buttons, self._clock = camera, buttons, clock
        self._archive, self._eyes, self._settings, self._deal = archive, eyes, settings, deal
        self._new_games: SimpleQueue[Start] = SimpleQueue()
        self._replies: SimpleQueue[tuple[Seat, bool]] = SimpleQueue()
        self._preview, self._changed = Preview(), Condition()
        self._halted = False
        self._match = Match(Start().players, settings.rules.best_of)
        self._begin(Start(rules=settings.rules, watched=True))
        self._view = self._look()

    def rulings(self) -> Iterator[Ruling]:
        for frame in self._camera.frames():
            now, game = self._clock(), self.game
            replies = [self._replies.get() for _ in range(self._replies.qsize())]
            rulings = game.step(frame, self._buttons.presses(now), replies, now)
            self._match.games_won.update(
                ruling.player for ruling in rulings if ruling.ruling == "win" and ruling.player
            )
            self._preview.show(frame.pixels, game.watcher.marks if game.watcher else [])
            while not self._new_games.empty():
                rulings += self.stop()
                self._begin(self._new_games.get())
            if (view := self._look()) != self._view:
                with self._changed:
                    self._view = view
                    self._changed.notify_all()
            yield from rulings
            if self._halted:
                return

    def halt(self) -> None:
        """End the loop after the frame in hand."""
        self._halted = True

    def stop(self) -> list[Ruling]:
        """End the game in hand, ruling on whatever was still waiting."""
        return self.game.stop(self._clock())

    def _begin(self, start: Start) -> None:
        if self._deal:
            self._deal()
        self._match = self._match.continued_by(start.players)
        self.game = LiveGame(start, self._archive, self._eyes, self._settings.camera.north, self._clock())

    def _look(self) -> View:
        return view_of(self.game.follower, self._match, simulated=self._deal is not None)

    def view(self, unlike: View | None = None, timeout: float = 0) -> View:
        with self._changed:
            self._changed.wait_for(lambda: self._view != unlike, timeout)
            return self._view

    def picture(self) -> bytes | None:
        return self._preview.jpeg()

    def new_game(self, players: tuple[str, str]) -> None:
        self._new_games.put(Start(players=players, rules=self._settings.rules, watched=True))

    def reply(self, seat: Seat, out_of_cards: bool) -> None:
        self._replies.put((seat, out_of_cards))
