"""What one check found."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Finding:
    """`ok` is None when the check could not be made. The `text` of a failure says what to do."""

    check: str
    ok: bool | None
    text: str
    figures: dict[str, float] = field(default_factory=dict)

    def as_json(self) -> dict[str, object]:
        return {"check": self.check, "ok": self.ok, "text": self.text, **self.figures}


def judged(check: str, ok: bool, fact: str, advice: str, **figures: float) -> Finding:
    """A measurement, with `advice` added if it is not good enough."""
    return Finding(check, ok, fact if ok else f"{fact} {advice}", figures)
