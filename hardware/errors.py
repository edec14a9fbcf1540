"""What goes wrong with the rig, in words for the people at the table."""

from hardware.phrases import one_line


class HardwareError(Exception):
    """One line for a non-technical person: what is missing or wrong, and what to try."""

    def __init__(self, message: str) -> None:
        super().__init__(one_line(message))


class NoCameraError(HardwareError):
    """No camera of the kind asked for is connected, so another kind is worth trying."""
