"""Chooses how long a Pi camera exposes each picture."""

AUTOMATIC = 0  # As an exposure time, for Picamera2.

# In units of the least that a whole pulse can gather. The gap keeps a passing arm from switching to and fro.
_TOO_BRIGHT_BELOW, _DIM_ENOUGH_ABOVE = 1.05, 1.4


class Exposure:
    """Lamps pulse twice per mains cycle, and exposing for one whole pulse evens that out. Gain stays automatic.

    In daylight even the least gain is too much for so long, and libcamera is left to choose a shorter time.
    """

    def __init__(self, mains_hz: float, least_gain: float) -> None:
        self.wanted_us = self._pulse_us = round(1e6 / (2 * mains_hz))
        self._least_gain = least_gain

    def follow(self, exposure_us: float, gain: float) -> bool:
        """Takes what a picture was exposed with, and says whether `wanted_us` has changed."""
        needed, before = exposure_us * gain / (self._pulse_us * self._least_gain), self.wanted_us
        if needed < _TOO_BRIGHT_BELOW:
            self.wanted_us = AUTOMATIC
        elif needed > _DIM_ENOUGH_ABOVE:
            self.wanted_us = self._pulse_us
        return self.wanted_us != before
