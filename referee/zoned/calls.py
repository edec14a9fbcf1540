"""What was announced, beside what stands."""

from collections import defaultdict
from collections.abc import Sequence

from referee.game import Call
from referee.zoned.judge import Ruling


def calls_of(announced: Sequence[Ruling], standing: Sequence[Ruling]) -> list[Call[Ruling]]:
    """In the order announced. A ruling that keeps its time, reason and player is the same, whatever else changes."""
    unpaired: defaultdict[object, list[Ruling]] = defaultdict(list)
    for ruling in standing:
        unpaired[_gist(ruling)].append(ruling)
    pairs: dict[int, Ruling] = {}
    # From the last, since what was withdrawn and then restored has been announced twice.
    backwards = list(enumerate(announced))[::-1]
    for place, ruling in backwards:
        if ruling in (alike := unpaired[_gist(ruling)]):
            pairs[place] = alike.pop(alike.index(ruling))
    for place, ruling in backwards:
        if place not in pairs and (alike := unpaired[_gist(ruling)]):
            pairs[place] = alike.pop()
    calls: list[Call[Ruling]] = [Call(ruling, pairs.get(place)) for place, ruling in enumerate(announced)]
    return calls + [Call(None, ruling) for ruling in standing if ruling in unpaired[_gist(ruling)]]


def _gist(ruling: Ruling) -> tuple[float, str, str | None]:
    return ruling.t, ruling.reason, ruling.player
