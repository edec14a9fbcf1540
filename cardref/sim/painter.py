"""Draws a game of Stress or Speed."""

from functools import cache

from cardref.sim.easel import easel_for
from cardref.sim.game import Game
from cardref.sim.lens import Lens
from vision.geometry import Pixels
from vision.synth.decks import Deck, Style, drawn_deck

_BUTTONS = {"north": (215, 130, 40), "south": (50, 70, 225)}


@cache
def plain_deck() -> Deck:
    return drawn_deck(Style(paper=(236, 242, 246)))


class Painter:
    def __init__(self, game: Game, lens: Lens, deck: Deck) -> None:
        self._game, self._lens = game, lens
        heaps = [heap for side in game.sides.values() for heap in (side.pile, side.hand, *side.row, *side.stock)]
        self._heaps = [heap for heap in heaps if not game.in_a_hand(heap)]
        buttons = [(side.button, _BUTTONS[seat]) for seat, side in game.sides.items() if side.button]
        homes = [heap.home for heap in heaps]
        in_use = [*homes, *((x / 2, y) for x, y in homes), *(arm.rest for arm in game.arms)]
        self._easel = easel_for(game.conditions, lens, deck, buttons, in_use)

    def paint(self) -> Pixels:
        t, heaps = self._game.t, self._heaps
        cards = [(lying, heap.face_up) for heap in heaps for lying in heap.cards[0 if heap.face_up else -4 :]]
        cards.sort(key=lambda each: each[0].laid_at)
        sliding = [
            (lying, heap.face_up)
            for heap in heaps
            for lying in heap.cards
            if t < lying.path.until <= heap.cards[-1].path.until
        ]
        still = [each for each in cards if each not in sliding]
        return self._lens.develop(self._easel.paint(t, still, sliding, self._game.arms), t)
