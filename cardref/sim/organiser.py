"""Runs the demo's tournament: makes the draw, and taps Start at the simulated table once people have had a look."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from threading import Event, Thread

from dashboard.club.club import Club
from dashboard.live.table import Table
from referee.club.entries import Entries
from referee.club.tournament import TournamentError

_BOTS = ["Alva", "Bo", "Cleo", "Dan", "Elin", "Folke"]
_LOOKS_EVERY_S = 4.0


@contextmanager
def organising(club: Club, table: Table, game: str) -> Iterator[None]:
    club.begin(
        Entries.model_validate({"title": "Demo", "names": _BOTS, "game": game, "form": "groups", "group_size": 3})
    )
    closing = Event()

    def tap_start() -> None:
        evening = club.view()
        if evening.now and evening.here and evening.here.match:
            between_games = table.view().rig.state in ("won", "abandoned")
            if between_games or not evening.here.begun:
                with suppress(TournamentError):  # A visitor has just changed something.
                    club.start(evening.now.tournament.key, evening.here.match)

    def work() -> None:
        while not closing.wait(_LOOKS_EVERY_S):
            tap_start()

    tap_start()
    thread = Thread(target=work, name="organiser", daemon=True)
    thread.start()
    try:
        yield
    finally:
        closing.set()
        thread.join()
