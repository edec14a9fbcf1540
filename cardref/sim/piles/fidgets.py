"""What people do at the table that is no move of the game."""

from math import cos, sin
from random import Random

from cardref.sim.arms import PersonsArm
from cardref.sim.clock import Script
from cardref.sim.piles.handling import Handling
from cardref.sim.piles.sides import Side
from cardref.sim.piles.stage import PileStage
from cardref.sim.scene import Scene
from cardref.sim.things import Heap, Path

_SQUARING_S = 0.25
_ONLOOKER_MM = 900  # From the middle to the hand at rest, which is out of any picture.


class Fidgets:
    def __init__(self, game: PileStage, side: Side, hand: Handling) -> None:
        self._game, self._side, self._hand, self._rng = game, side, hand, game.rng
        self._stays_until = 0.0

    def choose(self) -> Script | None:
        """For a player with nothing to play."""
        game, habits = self._game, self._game.conditions.habits
        places = [place for place in self._side.row if place.cards]
        piles = [side.pile for side in game.sides.values() if side.pile.top]
        if places and piles and game.happens(habits.hesitates):
            return self._hesitate(self._rng.choice(places), self._rng.choice(piles))
        if piles and game.happens(habits.squares_piles):
            return self._square(self._rng.choice(piles))
        if places and game.happens(habits.fiddles):
            return self._fiddle(self._rng.choice(places))
        return None

    def wander(self) -> None:
        """An idle hand hangs over the row or near the piles, or lies on the row. It is not busy."""
        game, rng, habits = self._game, self._rng, self._game.conditions.habits
        if not (habits.hovers or habits.rests_on_row) or game.t < self._stays_until:
            return
        if game.happens(habits.hovers):
            (x, y), share = rng.choice(self._side.row).home, rng.uniform(0.35, 1.1)
            self._hand.move((x * share, y * share), self._hand.grip(), rng.uniform(0.5, 1), rng.uniform(0.3, 0.6))
        elif game.happens(habits.rests_on_row):
            self._hand.move(rng.choice(self._side.row).home, rng.choice(["palm", "fingers"]), 0, 0.4)
        else:
            self._hand.withdraw()
        self._stays_until = game.t + rng.uniform(0.6, 2.5)

    def _hesitate(self, place: Heap, pile: Heap) -> Script:
        yield from self._hand.fetch(place, len(place.cards))
        if pile.cards:
            yield from self._hand.hold_over(pile)
        yield from self._hand.put_down(place)

    def _square(self, pile: Heap) -> Script:
        game, rng = self._game, self._rng
        yield self._hand.move(pile.cards[-1].path.end, rng.choice(["fingers", "palm"]))
        for lying in pile.cards:
            to = pile.home[0] + rng.gauss(0, 1.5), pile.home[1] + rng.gauss(0, 1.5)
            lying.push(Path(lying.path.at(game.t), to, game.t, game.t + _SQUARING_S), pile.radians + rng.gauss(0, 0.03))
        self._hand.arm.reach(pile.home, game.t, seconds=_SQUARING_S, arc=0)
        yield _SQUARING_S + rng.uniform(0.05, 0.35)

    def _fiddle(self, place: Heap) -> Script:
        """Lift a card, wave it about, and put it back."""
        rng, (x, y) = self._rng, place.home
        yield from self._hand.fetch(place, len(place.cards))
        for _ in range(rng.randint(1, 3)):
            to = x * rng.uniform(0.55, 1.1), y + rng.uniform(-50, 50)
            yield self._hand.arm.reach(to, self._game.t, seconds=rng.uniform(0.25, 0.5), height=rng.uniform(0, 0.8))
        yield from self._hand.put_down(place)


def look_on(game: PileStage, scene: Scene) -> Script:
    """Somebody between the players now and then points at the cards, or reaches across the table."""
    rng = Random(game.rng.random())
    bearing = rng.choice([-1, 1]) * rng.uniform(1.25, 1.9)
    x, y = cos(bearing), sin(bearing)
    shoulder, rest = ((x * far, y * far) for far in (_ONLOOKER_MM + 300, _ONLOOKER_MM))
    arm = PersonsArm("bystander", shoulder, rest, scene.people["bystander"], scene.light.lift, rng, right=True)
    game.onlookers.append(arm)
    while True:
        yield rng.expovariate(game.conditions.habits.bystander_per_s)
        arm.pose(rng.choice(["open", "fist", "fingers"]), game.t)
        to = x * rng.uniform(20, 200) + rng.uniform(-120, 120), y * rng.uniform(20, 200)
        yield arm.reach(to, game.t, seconds=rng.uniform(0.6, 1.1), height=rng.uniform(0.4, 1.2)) + rng.uniform(0.1, 1.5)
        yield arm.reach(rest, game.t, seconds=rng.uniform(0.6, 1.1), height=1)
