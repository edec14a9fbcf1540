"""How hard the simulated table is to follow."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from cardref.sim.scene import PictureEdge, Scene

WIDTH, HEIGHT = 1280, 720


@dataclass(frozen=True)
class Habits:
    """Chances, each time that a player has nothing to play or, for `tosses` and `pushes`, plays."""

    hesitates: float = 0  # Holds a card over a pile, and puts it back or only then lays it.
    hovers: float = 0
    rests_on_row: float = 0
    squares_piles: float = 0
    holds_packet: Mapping[str, bool] = field(default_factory=dict)  # By seat, whether it is held face up.
    tosses: float = 0
    bystander_per_s: float = 0
    # Only the unseen tables have these, so that nothing is tuned on them.
    pushes: float = 0  # Slides a card to the pile without lifting it.
    fiddles: float = 0  # Waves one of their own cards about.


@dataclass(frozen=True)
class Conditions:
    """Chances run from 0 to 1. The defaults are a family game on green baize, under a steady camera."""

    plays: range | None = None  # Deals are tried until one gives so many plays, two wrong cards and two races.
    pace: float = 1
    bursts: float = 0  # That a play is followed at once by the next.
    burst_pace: float = 2.4  # Row to pile and back in a third of a second.
    two_handed: float = 0  # That two cards in sequence go down together, one from each hand.
    laid_at_once: float = 0  # That a refill which fits goes on to the pile without being let go.
    slow_to_stop: float = 0.3  # That a card is laid although the other player's has just got there.
    wrong_cards: float = 0.035  # Of the moments when a bot looks for a play and finds only a near miss.
    false_slaps_per_s: float = 1 / 200
    early_slaps: float = 0  # That a slap comes while the hand is still on the matching card.
    leaders_edge: float = 1  # In a race, for the bot with fewer cards. Less of it makes games longer.
    seeks_matches: bool = False
    flips_apart_s: float = 0
    offences: float = 0  # That a chance to break a rule other than the cards' ranks is taken.
    slides: float = 0
    left_behind: float = 0  # That a pile's bottom card is missed in a pick-up.
    pile_mess_mm: float = 7
    drift_mm: float = 0
    crooked_mm: float = 0
    exposure_s: float = 0
    tilt_degrees: float = 0
    changing_light: bool = False
    dropped_frames: float = 0
    bumped_every: int = 0  # One game in so many.
    tempo: str = "family"
    habits: Habits = field(default_factory=Habits)
    scene: Scene | None = None  # Without one, the table is the green baize with its two pairs of plain arms.

    @property
    def north(self) -> PictureEdge:
        """The side of the picture at which north sits."""
        return self.scene.framing.north if self.scene else "left"

    @property
    def size(self) -> tuple[int, int]:
        return self.scene.framing.size if self.scene else (WIDTH, HEIGHT)


RELAXED = Conditions()
HARD = Conditions(
    plays=range(75, 111),
    pace=1.45,
    bursts=0.8,
    two_handed=0.22,
    laid_at_once=0.15,
    slow_to_stop=0.3,
    wrong_cards=0.035,
    false_slaps_per_s=1 / 110,
    early_slaps=0.3,
    leaders_edge=-0.5,
    seeks_matches=True,
    flips_apart_s=0.9,
    slides=0.3,
    left_behind=0.15,
    pile_mess_mm=8,
    drift_mm=18,
    crooked_mm=12,
    exposure_s=0.01,
    tilt_degrees=14,
    changing_light=True,
    dropped_frames=0.025,
    bumped_every=3,
    tempo="quick",
)
