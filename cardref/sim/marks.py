"""How the referee did on a simulated game."""

from collections import Counter
from dataclasses import dataclass, field

DELAYS = ("delays_s", "delays_apart_s", "from_letting_go_s")


@dataclass
class Marks:
    counts: Counter[str] = field(default_factory=Counter)
    delays_s: list[float] = field(default_factory=list)
    delays_apart_s: list[float] = field(default_factory=list)  # Inferred plays, and cards that might be half a flip.
    from_letting_go_s: list[float] = field(default_factory=list)
    mistakes: list[str] = field(default_factory=list)

    def as_json(self) -> dict[str, object]:
        return {"counts": self.counts, **{name: [round(s, 5) for s in getattr(self, name)] for name in DELAYS}}

    def add(self, other: "Marks") -> None:
        self.counts.update(other.counts)
        self.delays_s += other.delays_s
        self.delays_apart_s += other.delays_apart_s
        self.from_letting_go_s += other.from_letting_go_s
