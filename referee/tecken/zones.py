"""Where things lie on the table."""

from referee.game import Button
from referee.phrases import phrase
from referee.tecken.moves import Start
from referee.tecken.words import called
from referee.zoned.zones import Zone, box

BUTTONS = {
    "red_left": Button(phrase("red button at the left pile"), 17, "a"),
    "blue_left": Button(phrase("blue button at the left pile"), 27, "s"),
    "red_right": Button(phrase("red button at the right pile"), 5, "k"),
    "blue_right": Button(phrase("blue button at the right pile"), 6, "l"),
}

# Left and right are as seen from the south. A place takes five cards side by side, and another row for those won.
_PILES = (
    Zone("left", phrase("Left pile"), box((-1.2, 1.2), (0.05, 2.35)), read=False),
    Zone("right", phrase("Right pile"), box((-1.2, 1.2), (-2.35, -0.05)), read=False),
)
_PLACES = {"red": box((-3.8, -1.3), (-2.35, 2.35)), "blue": box((1.3, 3.8), (-2.35, 2.35))}


def zones(start: Start) -> tuple[Zone, ...]:
    """A team's place is named after its colour."""
    return *_PILES, *(Zone(start.colour(team), called(team), _PLACES[start.colour(team)]) for team in start.teams)
