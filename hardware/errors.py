"""What goes wrong with the rig, in words for the people at the table."""


class HardwareError(Exception):
    """One line for a non-technical person: what is missing or wrong, and what to try."""

    def __init__(self, message: str) -> None:
        # File names and the libraries' own messages may hold line breaks.
        super().__init__(" ".join(message.splitlines()))


class NoCameraError(HardwareError):
    """No camera of the kind asked for is connected, so another kind is worth trying."""
