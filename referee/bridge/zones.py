"""Where bridge's cards are laid."""

from referee.bridge.seats import Seat
from referee.phrases import phrase
from referee.zoned.zones import Zone, box

_TOWARDS = {Seat.NORTH: (-1, 0), Seat.EAST: (0, -1), Seat.SOUTH: (1, 0), Seat.WEST: (0, 1)}
_WEDGE = ((0, 0), (0.9, -0.9), (1.65, -0.9), (1.65, 0.9), (0.9, 0.9))  # They meet, so that no card falls between them.
_SHORT_OF_DUMMY = 1.3

PLACES = {
    seat: Zone(seat.name.lower(), seat.label, tuple((x * out + y * side, y * out - x * side) for out, side in _WEDGE))
    for seat, (x, y) in _TOWARDS.items()
}
MIDDLE = Zone("middle", "", box((-1.9, 1.9), (-1.9, 1.9)), read=False)
"""So that pictures show the whole of a card that sticks out of its place."""


def showing_area(player: Seat, dummy: Seat) -> Zone:
    """Room for 13 cards side by side, clear of dummy's columns."""
    north, south, east, west = (
        _SHORT_OF_DUMMY if seat is dummy else 2.9 if seat.side == "NS" else 1.9
        for seat in (Seat.NORTH, Seat.SOUTH, Seat.EAST, Seat.WEST)
    )
    label = phrase("%(player)s's remaining cards", player=player.label)
    return Zone(f"shown_by_{player.name.lower()}", label, box((-north, south), (-east, west)))
