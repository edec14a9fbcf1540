"""Each player's half of the table in Stress and Speed. North sits towards negative x."""

from dataclasses import dataclass, field
from math import cos, pi, sin
from random import Random

from cardref.sim.arms import Arm, PersonsArm
from cardref.sim.conditions import Conditions
from cardref.sim.scene import CARD_MM, Person, Point, Scene
from cardref.sim.things import Heap
from referee.log import Seat

_SHOULDER_BEHIND_MM = 430
_FAN_RADIUS_MM = 46


def outwards(seat: str) -> int:
    """The sign of x towards a player. Their right hand is then towards the opposite sign of y."""
    return -1 if seat == "north" else 1


@dataclass(eq=False)
class Side:
    """`main` is the arm that plays. `hand` has the face-down cards, and `stock`, in Speed, those that are flipped."""

    seat: Seat
    pile: Heap
    row: list[Heap]
    hand: Heap
    main: Arm
    other: Arm
    button: Point | None
    person: Person | None = None
    stock: list[Heap] = field(default_factory=list)

    @property
    def arms(self) -> tuple[Arm, Arm]:
        """Lowest first."""
        return (self.other, self.main) if self.person else (self.main, self.other)

    @property
    def cards_left(self) -> int:
        held = len(self.main.holding) + len(self.other.holding)
        return sum(len(heap.cards) for heap in (*self.row, self.hand)) + held


def stress_side(seat: Seat, conditions: Conditions, rng: Random) -> Side:
    if not (scene := conditions.scene):
        return _plain_side(seat, conditions, rng)
    out, row, crooked = outwards(seat), scene.layout.rows[seat], conditions.crooked_mm
    radians = _angle(row.askew, sideways=row.sideways)
    places = [
        Heap(
            row.spot(out, (place - 1.5) * row.pitch_mm, rng.uniform(-crooked, crooked)),
            mess=1.5 + crooked / 10,
            radians=radians + rng.uniform(-crooked, crooked) / 90,
        )
        for place in range(4)
    ]
    towards_main = 1 if scene.people[seat].left_handed else -1
    depth = CARD_MM[not row.sideways]
    if in_hand := seat in conditions.habits.holds_packet:
        at = row.spot(out, -towards_main * rng.uniform(20, 120), depth + rng.uniform(0, 40))
    elif row.packet_behind:
        at = row.spot(out, towards_main * rng.uniform(-120, 150), depth + rng.uniform(8, 40))
    else:
        at = row.spot(out, towards_main * (2.5 * row.pitch_mm + rng.uniform(12, 40)), rng.uniform(0, 40))
    rests = row.spot(out, towards_main * rng.uniform(60, 160), depth + rng.uniform(10, 90))
    other_rests = at if in_hand else row.spot(out, -towards_main * rng.uniform(90, 220), depth + rng.uniform(20, 130))
    main, other = _arms(seat, scene, rests, other_rests, rng)
    hand = Heap(at, mess=1.2, radians=other.radians(0) if in_hand else radians, face_up=False)
    if in_hand:
        other.heaps, hand.face_up = [hand], conditions.habits.holds_packet[seat]
    button = scene.layout.pile(out, rng.uniform(95, 125))
    return Side(seat, _pile(out, scene, conditions), places, hand, main, other, button, scene.people[seat])


def speed_side(seat: Seat, conditions: Conditions, rng: Random) -> Side:
    """The row is the fan in the other hand, and `hand` the draw pile."""
    scene = conditions.scene
    if scene is None:
        raise ValueError("Speed is played only on a varied table")
    out, row, pile = outwards(seat), scene.layout.rows[seat], _pile(outwards(seat), scene, conditions)
    towards_main = 1 if scene.people[seat].left_handed else -1
    x, y = row.spot(out, -towards_main * rng.uniform(0, 40))
    rests = row.spot(out, towards_main * rng.uniform(90, 150), rng.uniform(10, 80))
    main, other = _arms(seat, scene, rests, (x, y), rng)
    upright, spread = other.radians(0), rng.uniform(0.17, 0.32)
    pivot = x - _FAN_RADIUS_MM * sin(upright), y + _FAN_RADIUS_MM * cos(upright)
    other.heaps = [
        Heap((pivot[0] + _FAN_RADIUS_MM * sin(angle), pivot[1] - _FAN_RADIUS_MM * cos(angle)), 1, radians=angle)
        for angle in (upright + (place - 2) * spread for place in range(5))
    ]
    at = row.spot(out, towards_main * rng.uniform(115, 150), rng.uniform(-15, 25))
    hand = Heap(at, 1.5, radians=pi / 2 + rng.gauss(0, 0.15), face_up=False)
    beside = scene.layout.pile(out, CARD_MM[scene.layout.piles_sideways] + rng.uniform(22, 45))
    stock = [Heap(home, 1.5, radians=pile.radians, face_up=False) for home in (pile.home, beside)]
    return Side(seat, pile, other.heaps, hand, main, other, None, scene.people[seat], stock)


def _angle(askew: float, *, sideways: bool) -> float:
    return (0 if sideways else pi / 2) - askew


def _pile(out: int, scene: Scene, conditions: Conditions) -> Heap:
    layout = scene.layout
    radians = _angle(layout.piles_askew, sideways=layout.piles_sideways)
    return Heap(layout.pile(out), conditions.pile_mess_mm, conditions.drift_mm, radians)


def _arms(seat: Seat, scene: Scene, rests: Point, other_rests: Point, rng: Random) -> tuple[Arm, Arm]:
    person, row = scene.people[seat], scene.layout.rows[seat]

    def arm(rest: Point, *, right: bool) -> Arm:
        shoulder = row.spot(outwards(seat), person.shoulder_mm * (-1 if right else 1), _SHOULDER_BEHIND_MM)
        return PersonsArm(seat, shoulder, rest, person, scene.light.lift, Random(rng.random()), right=right)

    return arm(rests, right=not person.left_handed), arm(other_rests, right=person.left_handed)


def _plain_side(seat: Seat, conditions: Conditions, rng: Random) -> Side:
    """The left hand plays, and the right one slaps and sometimes helps."""
    out, crooked = outwards(seat), conditions.crooked_mm
    row = [
        Heap(
            (out * 244 + rng.uniform(-crooked, crooked), y + rng.uniform(-crooked, crooked) / 4),
            mess=2.2 + crooked / 16,
            radians=pi / 2 + rng.uniform(-crooked, crooked) / 80,
        )
        for y in (-126, -42, 42, 126)
    ]
    return Side(
        seat,
        pile=Heap((0, -out * 70), conditions.pile_mess_mm, conditions.drift_mm),
        row=row,
        hand=Heap((out * 345, out * 184), mess=1.2, face_up=False),
        main=Arm(seat, (out * 760, out * 70), rest=(out * 352, out * 50), right=False),
        other=Arm(seat, (out * 700, -out * 260), rest=(out * 420, -out * 195), right=True),
        button=(0.0, -out * 182.0),
    )
