"""`python -m tests.filmed.timed_run LOG run ...` is `cardref run ...`, and writes to LOG what each turn took.

It asks for pairing as on a network, without listening on one.
"""

import json
import sys
import time
from collections import deque
from pathlib import Path

from cardref.cli import main
from cardref.live.loop import Loop
from dashboard.access.guard import Access
from tests.filmed.film import number_of


def timed(step, log):
    unannounced = deque()  # For each ruling, when the picture that brought it was taken.

    def timed_step(loop, frame):
        game, before = loop.game, len(loop.game.history.rulings)
        announced, now = step(loop, frame), time.monotonic()
        unannounced.extend([frame and frame.t] * (len(game.history.rulings) - before))
        taken = [unannounced.popleft() for _ in announced if unannounced]
        turn = {"done": now, "rulings_s": [now - t for t in taken if t]}
        if frame:
            turn |= {"t": frame.t, "number": number_of(frame.pixels), "size": frame.pixels.shape[1::-1]}
        print(json.dumps(turn), file=log, flush=True)
        return announced

    return timed_step


if __name__ == "__main__":
    with Path(sys.argv[1]).open("w") as log:
        Loop.step, Access.needs_pairing = timed(Loop.step, log), True
        main(sys.argv[2:])
