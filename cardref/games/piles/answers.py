"""Tells a player's answer to "out of cards?" from a slap."""

from collections.abc import Collection, Mapping, Sequence
from math import inf

from cardref.live.gestures import HOLD_S
from hardware.buttons.presses import SETTLE_S, Press
from referee.log import SEATS, Seat
from referee.piles.rules import RACE_S

_LATE_ANSWER_S = 1.5


class Answers:
    """Asked "out of cards?", a player holds their button for yes and taps it for no.

    Play goes on meanwhile, so the press is kept until it is plain that it was no slap. An answer that comes just
    after the question has gone is no false slap either.
    """

    def __init__(self) -> None:
        self._answering: dict[str, tuple[float, float]] = dict.fromkeys(SEATS, (-inf, -inf))  # From and until.
        self._kept: dict[str, Press] = {}
        self._slapped_at: dict[str, float] = dict.fromkeys(SEATS, -inf)

    def sort(
        self, presses: Sequence[Press], held: Mapping[str, float], asked: Collection[Seat], match: bool, now: float
    ) -> tuple[list[Press], list[tuple[Seat, bool]]]:
        """The slaps and the replies. `match` is whether there is anything to slap for."""
        for seat in asked:
            since, until = self._answering[seat]
            self._answering[seat] = (since if now < until else now, now + _LATE_ANSWER_S)
        slaps, replies = [], []
        for press in presses:
            since, until = self._answering[press.button]
            if since < press.t < until:
                self._kept.setdefault(press.button, press)
            else:
                self._slapped_at[press.button] = press.t
                slaps.append(press)
        for seat, rival in zip(SEATS, reversed(SEATS), strict=True):
            if (kept := self._kept.get(seat)) is None:
                continue
            if match or abs(kept.t - self._slapped_at[rival]) <= RACE_S:
                slaps.append(kept)
            elif now - kept.t < HOLD_S:
                continue
            elif seat in asked:
                replies.append((seat, held.get(seat, 0) > HOLD_S - SETTLE_S))
            del self._kept[seat]
        return sorted(slaps, key=lambda press: press.t), replies
