"""What the lights and the buzzer say. They are told of rulings and never of cards, so they cannot hint at a match."""

from collections import deque
from collections.abc import Collection, Sequence

from referee.log import SEATS
from referee.rulings import Tone

Signals = frozenset[str]
Cue = Sequence[tuple[float, Signals]]
"""Steps, each so many seconds with these outputs on."""

OFF: Signals = frozenset()
BUZZ = frozenset({"buzzer"})
BOTH = frozenset(f"{seat}_light" for seat in SEATS)
BEAT_S = 0.7
_MOST_WAITING_S = 3.0


def lights(*seats: str) -> Signals:
    return frozenset(f"{seat}_light" for seat in seats)


NEW_GAME: Cue = [(0.15, lights(seat) | BUZZ) if beat else (0.1, OFF) for seat in SEATS * 2 for beat in (True, False)]
COUNTDOWN: Cue = [*[(0.15, BOTH | BUZZ), (BEAT_S - 0.15, OFF)] * 2, (0.5, BOTH | BUZZ)]
CHIRP: Cue = [(0.06, BUZZ)]
FAULT: Cue = [(0.4, BUZZ), (0.2, OFF)] * 2
GOODBYE: Cue = [(1.0, BOTH | BUZZ)]


def cue_of(tone: Tone, side: int | None) -> Cue:
    """The first side has north's light."""
    own = BOTH if side is None else lights(SEATS[side % 2])
    race = [(0.15, own | BUZZ), (1.0, own)]
    cues: dict[Tone, Cue] = {"foul": _foul(own), "race": race, "doubt": CHIRP, "result": _win(own)}
    return cues.get(tone, [])


def _foul(own: Signals) -> Cue:
    return [(0.1, own | BUZZ), (0.1, BUZZ)] * 4


def _win(own: Signals) -> Cue:
    return [*[(0.15, own | BUZZ), (0.1, OFF)] * 3, (0.8, own | BUZZ)]


def at_rest(now: float, *, winner: str | None, paused: bool, asked: Collection[str], fault: bool) -> Signals:
    """What the lights show between cues. `winner` and `asked` are seats."""
    if winner:
        return lights(winner)
    if paused:
        return lights(SEATS[int(now) % 2])
    if asked:
        return lights(*asked) if now % 1 < 0.5 else OFF
    return BOTH if fault and now % 2 < 0.15 else OFF


class Cues:
    """Plays cues in turn, on the loop's clock."""

    def __init__(self) -> None:
        self._steps: deque[tuple[float, Signals]] = deque()  # Each with the time at which it ends.

    def play(self, cue: Cue, now: float, *, at_once: bool = False) -> None:
        if not cue:
            return
        # A signal that came long after its ruling would be taken for another's.
        if at_once or (self._steps and self._steps[-1][0] > now + _MOST_WAITING_S):
            self._steps.clear()
        until = max(self._steps[-1][0], now) + 0.2 if self._steps else now
        self._steps.append((until, OFF))
        for seconds, signals in cue:
            until += seconds
            self._steps.append((until, signals))

    def signals(self, now: float) -> Signals | None:
        """None between cues."""
        while self._steps and self._steps[0][0] <= now:
            self._steps.popleft()
        return self._steps[0][1] if self._steps else None
