"""What the referee makes of one record."""

from dataclasses import dataclass, field

from referee.bridge.alerts import Alert
from referee.bridge.irregularities import Irregularity
from referee.bridge.seats import Seat, Vulnerability


@dataclass(frozen=True)
class Disagreement:
    tag: str
    text: str


@dataclass
class Verdict:
    """`contract` and `declarer` are the tags' where `from_auction` is false."""

    line: int
    board: str | None
    room: str | None
    error: str | None = None
    from_auction: bool = False
    contract: str | None = None
    declarer: Seat | None = None
    vulnerability: Vulnerability | None = None
    tricks: int | None = None
    score_ns: int | None = None
    trick_winners: list[Seat] = field(default_factory=list)
    points: dict[Seat, int] = field(default_factory=dict)
    alerts: list[Alert] = field(default_factory=list)
    irregularities: list[Irregularity] = field(default_factory=list)
    disagreements: list[Disagreement] = field(default_factory=list)

    @property
    def text(self) -> str:
        name = f"Board {self.board or '?'}" + (f" ({self.room})" if self.room else "")
        remarks = [each.text for each in self.irregularities] + [each.text for each in self.disagreements]
        remarks += [f"{each.player.label}'s {each.call.label}: {each.explanation or 'alerted'}" for each in self.alerts]
        # Files from elsewhere must not steer the terminal.
        return "\n    ".join("".join(filter(str.isprintable, line)) for line in (f"{name}: {self._outcome}", *remarks))

    @property
    def _outcome(self) -> str:
        if self.error:
            return "not judged"
        if self.contract is None:
            return "no contract"
        parts = ["passed out" if self.contract == "Pass" else self.contract]
        if self.declarer:
            parts[0] += f" by {self.declarer.label}"
        if self.tricks is not None:
            parts.append(f"{self.tricks} trick{'s' * (self.tricks != 1)}")
        parts.append("no score" if self.score_ns is None else f"NS {self.score_ns:+}" if self.score_ns else "NS 0")
        return ", ".join(parts) + ("" if self.from_auction else " (going by the tags: no complete auction)")

    def as_json(self) -> dict[str, object]:
        return {
            "board": self.board,
            "contract": self.contract if self.from_auction else None,
            "declarer": self.declarer if self.from_auction else None,
            "score_ns": self.score_ns,
            "irregularities": [each.as_json() for each in self.irregularities],
            "disagreements": [{"tag": each.tag, "text": each.text} for each in self.disagreements],
            "tricks": self.tricks,
            "trick_winners": self.trick_winners,
            "vulnerable": self.vulnerability,
            "points": self.points,
            "room": self.room,
            "line": self.line,
            "text": self.text,
            **({"alerts": [each.as_json() for each in self.alerts]} if self.alerts else {}),
            **({"error": self.error} if self.error else {}),
        }
