"""Random games whose every choice is Hypothesis's, so that one that fails is shrunk to a short and plain one."""

from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st


class Dice(Random):
    """Shrinks towards the first of any choices, and away from whatever happens when `random()` is below some chance.

    Hypothesis's own `random()` favours 0 and its neighbours, which would make every rare mistake a common one.
    """

    def __init__(self, drawn):
        self._drawn = drawn

    def random(self):
        return 0.995 - self._drawn.randrange(100) / 100

    def _randbelow(self, n):
        return self._drawn.randrange(n)


def rolled(times):
    """Runs a test so many times, with dice as its `rng`. A profile's `max_examples` scales that, as a percentage."""
    often = settings(max_examples=times * settings.default.max_examples // 100)
    return lambda test: often(given(rng=st.randoms().map(Dice))(test))
