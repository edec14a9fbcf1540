"""What the rulings of every game have, and what was announced beside what stands."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, Self

from referee.fields import Json

Tone = Literal["plain", "note", "race", "foul", "doubt", "result"]
"""How a ruling looks and sounds. A plain one is not spoken, and is skipped in a quick review."""


@dataclass(frozen=True)
class Ruling(ABC):
    """`evidence` has the times of the moves that it rests on, other than those at its own time."""

    t: float
    reason: str
    player: str | None = None
    evidence: tuple[float, ...] = field(default=(), kw_only=True)

    @property
    @abstractmethod
    def ruling(self) -> str: ...

    @property
    @abstractmethod
    def title(self) -> str:
        """A word or two, as a phrase."""

    @property
    @abstractmethod
    def tone(self) -> Tone: ...

    @property
    @abstractmethod
    def text(self) -> str:
        """In English, as a phrase that the dashboard can translate."""

    @property
    def subject(self) -> str | None:
        """The player whose name goes with the title."""
        return None

    @property
    def at_a_slap(self) -> bool:
        """Whether its time is that of a press, and not of a frame."""
        return False

    @property
    def has_a_call(self) -> bool:
        """Whether it is of a race in which something is to be said, so that its sound is worth keeping."""
        return False

    def is_about_the_same(self, other: "Ruling") -> bool:
        """Whether a correction that brings `other` has changed this ruling, rather than withdrawn it."""
        return (self.t, self.reason, self.player) == (other.t, other.reason, other.player)

    @abstractmethod
    def renamed(self, names: Mapping[str, str]) -> Self: ...

    @abstractmethod
    def as_json(self) -> Json: ...


@dataclass(frozen=True)
class Call:
    """`announced` is None for a ruling that a correction brought, and `standing` for one that it withdrew."""

    announced: Ruling | None
    standing: Ruling | None

    @property
    def ruling(self) -> Ruling:
        """What stands, or else what was withdrawn."""
        return next(filter(None, (self.standing, self.announced)))

    @property
    def t(self) -> float:
        return self.ruling.t

    @property
    def changed(self) -> bool:
        return self.announced != self.standing


def calls_of(announced: Sequence[Ruling], standing: Sequence[Ruling]) -> list[Call]:
    """In order of time, except that a result which nothing has followed comes last."""
    calls = _paired(announced, standing)
    last = standing[-1] if standing and standing[-1].tone == "result" else None
    return sorted(calls, key=lambda call: (last is not None and call.standing == last, call.t))


def _paired(announced: Sequence[Ruling], standing: Sequence[Ruling]) -> list[Call]:
    unpaired: defaultdict[float, list[Ruling]] = defaultdict(list)
    for ruling in standing:
        unpaired[ruling.t].append(ruling)
    pairs: list[Ruling | None] = []
    for ruling in announced:
        alike = unpaired[ruling.t]
        pairs.append(alike.pop(alike.index(ruling)) if ruling in alike else None)
    new, calls = [ruling for alike in unpaired.values() for ruling in alike], []
    for place, (ruling, now) in enumerate(zip(announced, pairs, strict=True)):
        if not now and ruling in announced[:place]:
            continue  # It was withdrawn and restored, and so announced again.
        if not now and (now := next(filter(ruling.is_about_the_same, new), None)):
            new.remove(now)
        calls.append(Call(ruling, now))
    return calls + [Call(None, ruling) for ruling in new]
