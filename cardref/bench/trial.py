"""Plays one game of Stress or Speed on a simulated table through the whole pipeline."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field

from cardref.live_game import LiveGame
from cardref.scribe import Scribe
from cardref.settings import ButtonSettings
from cardref.sim.rig import SimulatedTable
from cardref.sim.variety import conditions_for
from cardref.sim.witness import Exposure, Witness
from hardware.buttons import Buttons
from hardware.camera import Frame
from referee.games import PILE_GAMES
from referee.log import SEATS, Seat
from referee.stress.moves import Move
from referee.stress.rules import Rules
from referee.stress.rulings import Reason, Ruling
from vision.eyes import Eyes
from vision.synth.decks import Deck

PINS = ButtonSettings().model_dump(include={"north", "south"})


@dataclass
class Trial:
    """What really happened, and what the referee announced and when."""

    moves: list[Move] = field(default_factory=list)
    truth: list[Ruling] = field(default_factory=list)
    exposures: list[Exposure] = field(default_factory=list)
    frames_of_matches: list[int] = field(default_factory=list)
    has_rows: bool = True
    bumped: bool = False
    frames_dropped: int = 0
    announced: list[tuple[Ruling, float]] = field(default_factory=list)
    frame_s: list[float] = field(default_factory=list)


def bench_table(seed: int, deck: Deck, fps: float = 30, table: str = "hard", game: str = "stress") -> SimulatedTable:
    conditions = conditions_for(table, seed, game)
    return SimulatedTable(seed, Rules(), PINS, headless=True, conditions=conditions, first=game, deck=deck, fps=fps)


def play(
    table: SimulatedTable,
    eyes: Eyes,
    scribe: Scribe,
    each_frame: Callable[[Frame], None] = lambda _: None,
) -> Trial:
    """Work is timed on the thread's processor clock, and a frame waits for the one before it to be finished."""
    trial, witness, done = Trial(), Witness(table.game), 0.0
    game = LiveGame(PILE_GAMES[table.game.name].start(watched=True), scribe, eyes, table.north, 0)
    trial.has_rows = game.start.has_rows
    replies: list[tuple[Seat, bool]] = []
    with Buttons(PINS, table.pins) as buttons:
        for frame in table.frames():
            witness.note_a_frame()
            each_frame(frame)
            began = time.thread_time()
            rulings = game.step(frame, buttons.presses(frame.t), replies, frame.t)
            trial.frame_s.append(time.thread_time() - began)
            replies.clear()
            done = max(done, frame.t) + trial.frame_s[-1]
            trial.announced += [(ruling, done) for ruling in rulings]
            for seat in (seat for ruling in rulings for seat in SEATS if _asks(ruling, seat)):
                table.ask(seat, lambda *reply: replies.append(reply))
            if game.follower.judge.winner and table.game.winner:
                break
    trial.announced += [(ruling, done) for ruling in game.stop(table.clock())]
    trial.moves, trial.truth = table.game.moves, table.game.truth.rulings
    trial.exposures, trial.frames_of_matches = witness.exposures(), witness.frames_of_matches()
    trial.bumped, trial.frames_dropped = table.lens.bumped_at < table.game.t, table.lens.frames_dropped
    return trial


def _asks(ruling: Ruling, seat: Seat) -> bool:
    return ruling.reason is Reason.COUNT_IN_DOUBT and ruling.player == seat
