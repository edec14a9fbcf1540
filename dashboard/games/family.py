"""What a family of games adds to the pages, besides its templates."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import ClassVar

from dashboard.review.stored import Stored, Subject

Track = list[tuple[float, str]]
"""From each time on, a part of the page holds this."""

Shown = dict[str, object]
"""What a template is given."""


class Family(ABC):
    parts: ClassVar[Mapping[str, tuple[str, ...]]]
    """What each page that follows the table has, besides the parts of every game."""

    @abstractmethod
    def span(self, stored: Stored) -> tuple[float, float]:
        """From the first to the last thing that happened."""

    @abstractmethod
    def summary(self, stored: Stored) -> Shown:
        """For the result and the corrections on a game's page."""

    @abstractmethod
    def sides(self, stored: Stored) -> list[Track]:
        """How the game stood at each moment."""

    @abstractmethod
    def exhibit(self, stored: Stored, subject: Subject) -> Shown:
        """The rulings on the subject as `calls`, and what they rest on."""
