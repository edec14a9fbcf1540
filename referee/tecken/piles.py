"""How many cards the two score piles hold."""

from referee.tecken.moves import Pile

PILES: tuple[Pile, Pile] = ("left", "right")


class Piles:
    def __init__(self, cards: int) -> None:
        self._split(cards)

    @property
    def total(self) -> int:
        return sum(self._depth.values())

    def pay(self, pile: Pile | None) -> int:
        """Give the pile's top card, or without a pile that of each. Returns how many cards that was."""
        paying = [each for each in PILES if pile in (each, None) and self._depth[each]]
        for each in paying:
            self._depth[each] -= 1
        return len(paying)

    def split_if_one_ran_out(self) -> bool:
        due = self.total > 1 and not all(self._depth.values())
        if due:
            self._split(self.total)
        return due

    def _split(self, cards: int) -> None:
        self._depth: dict[Pile, int] = {"left": cards - cards // 2, "right": cards // 2}
