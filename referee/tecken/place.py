"""What lies in a team's place, and since when."""

from dataclasses import dataclass
from math import dist, inf

from referee.cards import Card
from referee.log import Lying, Sighting
from referee.tecken.race import Race

PATIENCE_S = 4.0  # Cards are laid one by one. After so long without another, no more are coming.

_NUDGED, _UNMOVED = 0.25, 0.02  # Of a card's diagonal.


@dataclass(eq=False)
class Laid:
    """One laying of a card, which lasts until the place is seen without it."""

    card: Card | None
    since: float
    corners_px: tuple[tuple[int, int], ...]
    doubted: bool = False  # It cannot be read any more, or was read as another card without having moved.
    reported: bool = False  # To the judge, or in no need of it.
    in_a_broken_set: bool = False  # So it may be the set's missing card, misread.

    @property
    def reading(self) -> Card | None:
        return None if self.doubted else self.card

    def within(self, share: float, lying: Lying) -> bool:
        diagonal = max((dist(self.corners_px[0], corner) for corner in self.corners_px), default=0)
        return diagonal > 0 and dist(_middle(self.corners_px), _middle(lying.corners_px)) < share * diagonal


def _middle(corners: tuple[tuple[int, int], ...]) -> tuple[float, float]:
    return sum(x for x, _ in corners) / 4, sum(y for _, y in corners) / 4


class Place:
    """`cards` are those of the last time that it was seen at rest, which was at `seen`."""

    def __init__(self) -> None:
        self.cards: list[Laid] = []
        self.seen = 0.0
        self._hidden = False

    @property
    def laid_out_at(self) -> float:
        """When the cards can be taken to be all that are coming."""
        return inf if self._hidden or not self.cards else self.seen + PATIENCE_S

    def laid_for(self, race: Race) -> list[Laid]:
        """What lay here when the lap ended, or well before the slaps, is from an earlier round."""
        return [laid for laid in self.cards if laid.since > max(race.lap_t, race.t - PATIENCE_S)]

    def see(self, shown: Sighting) -> list[Laid]:
        """Returns the cards that have gone."""
        self._hidden = shown.hidden
        if shown.hidden:
            return []
        before, self.cards, self.seen = self.cards, [], shown.t
        known = {laid.card for laid in before if laid.card}
        for lying in sorted(shown.cards, key=lambda lying: lying.card not in known):
            self.cards.append(self._follow(lying, before))
        return before

    def _follow(self, lying: Lying, before: list[Laid]) -> Laid:
        """Takes out of `before` the card that this one is."""
        if lying.card:
            laid = next((laid for laid in before if laid.card == lying.card), None)
        else:
            laid = next((laid for laid in before if laid.within(_NUDGED, lying)), None)
        if not laid:
            # Nobody lays a card exactly where another lay.
            reread = any(other.card and other.within(_UNMOVED, lying) for other in before)
            return Laid(lying.card, self.seen, lying.corners_px, doubted=reread)
        before.remove(laid)
        laid.corners_px, laid.doubted = lying.corners_px, not lying.card
        return laid
