"""What a hand's trip to a pile says about the cards there, and how far to believe it."""

from collections.abc import Sequence

from referee.log import SEATS, Reach, Seat

_TO_REGAIN_TRUST = 6  # Plays.
_TIME_TO_LAY_TWO_S = 0.36


def middle(reach: Reach) -> float:
    return (reach.since + reach.until) / 2


def laid_a_card(reach: Reach) -> bool:
    return reach.came_with_a_card is True and reach.left_with_a_card is False


def laid_nothing(reach: Reach) -> bool:
    """To come with no card in sight proves nothing, since a palm can hide one."""
    return reach.left_with_a_card is True


def took_a_card(reach: Reach) -> bool:
    return reach.came_with_a_card is not True and reach.left_with_a_card is True


def brought_nothing_back(reach: Reach) -> bool:
    """A card that could be seen on the way in is seldom missed on the way back, unless a second arm is over it."""
    return reach.left_with_a_card is False or (one_hand(reach) and not laid_nothing(reach))


def may_have_taken_a_card(reach: Reach) -> bool:
    return (reach.two_hands or reach.came_with_a_card is not True) and reach.left_with_a_card is not False


def one_hand(reach: Reach) -> bool:
    return not reach.two_hands and (reach.came_with_a_card, reach.left_with_a_card) != (None, None)


def lingered(reach: Reach) -> bool:
    """For long enough to lay two cards."""
    return reach.until - reach.since > _TIME_TO_LAY_TWO_S


class Trust:
    """Some players hide a card under the palm, and a white cuff looks like one. Each play from a row is a test."""

    def __init__(self) -> None:
        self._plays_to_go = dict.fromkeys(SEATS, 0)

    def test(self, layer: Seat, reaches: Sequence[Reach]) -> None:
        own = [reach for reach in reaches if reach.seat == layer and not took_a_card(reach)]
        if any(map(laid_a_card, own)):
            self._plays_to_go[layer] = max(self._plays_to_go[layer] - 1, 0)
        elif own and all(laid_nothing(reach) or reach.came_with_a_card is False for reach in own):
            self._plays_to_go[layer] = _TO_REGAIN_TRUST

    def believed(self, reaches: Sequence[Reach]) -> tuple[Reach, ...]:
        return tuple(
            Reach(seat=reach.seat, since=reach.since, until=reach.until) if self._plays_to_go[reach.seat] else reach
            for reach in reaches
        )
