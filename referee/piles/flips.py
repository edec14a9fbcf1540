"""Whether the two cards of a flip came together, and whether anyone played before both were down."""

from dataclasses import replace
from math import inf

from referee.piles.moves import Flip, Play, earliest
from referee.piles.rules import FLIP_S, FLIPS_APART_S
from referee.piles.rulings import Reason, Ruling

_AWAITED_S = 3.0  # After the first card that was played on half a flip. Then the flip was alone.
_CAMERA_MAY_ERR_S = 0.2


class Flips:
    """A play that fits is ruled on only once it is known whether the other card of the flip came after it."""

    def __init__(self) -> None:
        self.half: Flip | None = None  # The first card, while the second is still to come.
        self._may_be_alone = False
        self._held: list[tuple[Play, Ruling]] = []

    @property
    def holding(self) -> bool:
        return bool(self._held)

    def begin(self, flip: Flip, *, may_be_alone: bool) -> None:
        self.half, self._may_be_alone = flip, may_be_alone

    def answers(self, flip: Flip) -> bool:
        return self.half is not None and flip.pile != self.half.pile

    def hold(self, play: Play, ruling: Ruling) -> None:
        self._held.append((play, ruling))

    def overdue(self, t: float) -> bool:
        return t == inf or any(t > play.t + _AWAITED_S for play, _ in self._held)

    def end(self, second: Flip | None = None) -> list[Ruling]:
        """With the second card, or with whatever else shows that it is not coming."""
        first, held, self.half, self._held = self.half, self._held, None, []
        if not first:
            return []

        def too_soon(play: Play) -> bool:
            if second:
                return play.t < earliest(second)
            # A camera may have missed the other card.
            return play.after is None and not self._may_be_alone and play.t - first.t <= FLIP_S

        rulings = [replace(said, reason=Reason.BEFORE_THE_FLIP) if too_soon(play) else said for play, said in held]
        if any(ruling.reason is Reason.BEFORE_THE_FLIP for ruling in rulings):
            return rulings
        if not second:
            return rulings if self._may_be_alone else [Ruling(first.t, Reason.FLIPPED_ALONE, first.pile), *rulings]
        apart_s = round(earliest(second) - first.t, 6)
        late = Ruling(second.t, Reason.FLIPPED_LATE, second.pile, late_s=apart_s, evidence=(first.t,))
        return [*rulings, late] if apart_s > FLIPS_APART_S + _CAMERA_MAY_ERR_S * (second.after is not None) else rulings
