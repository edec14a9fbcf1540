"""How many cards the two score piles hold."""

from dataclasses import dataclass
from typing import Self

from referee.tecken.rules import Pile


@dataclass(frozen=True)
class Piles:
    left: int
    right: int

    @classmethod
    def split(cls, cards: int) -> Self:
        """Any odd card goes on the left."""
        return cls(cards - cards // 2, cards // 2)

    @property
    def total(self) -> int:
        return self.left + self.right

    @property
    def due_a_split(self) -> bool:
        return self.total > 1 and not (self.left and self.right)

    def paying(self, pile: Pile | None) -> "Piles":
        """Less the pile's top card or, without a pile, that of each."""
        return Piles(max(0, self.left - (pile != "right")), max(0, self.right - (pile != "left")))
