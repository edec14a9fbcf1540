"""What is to happen on a simulated board."""

from dataclasses import dataclass

from referee.bridge.calls import Call
from referee.bridge.seats import Seat
from referee.cards import Card


@dataclass(frozen=True)
class Plot:
    """`tricks` have their cards in order, and stop short where there is a claim. `agreed` is declarer's tricks in all.

    `withdrawn` has the leads out of turn that are taken back, by the number of their trick.
    """

    board: int
    hands: dict[Seat, frozenset[Card]]
    calls: list[tuple[Seat, Call]]
    declarer: Seat
    tricks: list[dict[Seat, Card]]
    agreed: int | None
    withdrawn: dict[int, tuple[Seat, Card]]

    @property
    def dummy(self) -> Seat:
        return self.declarer.clockwise(2)

    def left(self, player: Seat) -> list[Card]:
        """When the play stops."""
        return sorted(self.hands[player] - {trick.get(player) for trick in self.tricks})
