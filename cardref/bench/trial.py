"""Plays one game on a simulated table through the whole pipeline."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from cardref.games.families import ADAPTERS
from cardref.live.adapter import Viewpoint
from cardref.live.game import LiveGame
from cardref.live.game_log import Writer
from cardref.setup.settings import Settings
from cardref.sim.rig import FPS, SimulatedTable, with_a_table_button
from cardref.sim.variety import conditions_for
from hardware.buttons.presses import Buttons
from hardware.cameras.frame import Frame
from referee.games import DEFAULT, GAMES
from referee.log import TABLE
from vision.eyes import Eyes
from vision.synth.decks import Deck

SETTINGS = with_a_table_button(Settings())
_OFFENCES = 0.4


@dataclass
class Trial:
    """The game as it was refereed, when each ruling was announced, and the work on each frame."""

    game: LiveGame
    announced_at: list[float] = field(default_factory=list)
    frame_s: list[float] = field(default_factory=list)


def bench_table(
    seed: int,
    deck: Deck,
    fps: float = FPS,
    tables: str = "hard",
    game: str = DEFAULT,
    records: Sequence[Path] = (),
    *,
    offences: bool = False,
) -> SimulatedTable:
    """With the game dealt."""
    conditions, kind = replace(conditions_for(tables, seed, game), offences=_OFFENCES * offences), GAMES[game]
    table = SimulatedTable(
        seed, headless=True, conditions=lambda _: conditions, deck=deck, fps=fps, records=records, marked=True
    )
    table.deal(ADAPTERS[kind.family].under(SETTINGS.rules, kind().start), SETTINGS, chosen=False)
    return table


def play(
    table: SimulatedTable,
    eyes: Eyes,
    writer: Writer,
    each_frame: Callable[[Frame], None] = lambda _: None,
    *,
    slower: float | None = None,
) -> Trial:
    """Work is timed on the thread's processor clock, and a frame waits for the one before it to be finished.

    With `slower`, the work counts as taking so many times as long, and only the newest frame waits.
    """
    world, done = table.world, 0.0
    trial = Trial(game := LiveGame(world.start, writer, Viewpoint(eyes, world.stage.conditions.north), 0))
    table.use_their_phone(game)
    with (
        Buttons(SETTINGS.buttons_for(world.start.game), table.pins) as buttons,
        Buttons({TABLE: SETTINGS.extras.table_button or 0}, table.pins) as table_button,
    ):
        for frame in table.frames():
            each_frame(frame)
            if slower and done > frame.t + 1 / FPS:
                continue
            began = time.thread_time()
            rulings = game.step(frame, [*buttons.presses(frame.t), *table_button.presses(frame.t)], frame.t)
            trial.frame_s.append(time.thread_time() - began)
            done = max(done, frame.t) + trial.frame_s[-1] * (slower or 1)
            trial.announced_at += [done] * len([*rulings, *table.use_their_phone(game)])
    trial.announced_at += [done] * len(game.stop(table.clock()))
    return trial
