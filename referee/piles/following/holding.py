"""What a hand was seen to hold, as evidence of what it did."""

from collections import defaultdict

from referee.log import SEATS, Reach, Seat
from referee.piles.following import odds

_INDEX = {True: 0, False: 1, None: 2}
_READ = 3


def _seen(reach: Reach) -> tuple[int, int]:
    return _READ if reach.brought else _INDEX[reach.came_with_a_card], _INDEX[reach.left_with_a_card]


class Hands:
    """Some players hide a card under the palm, and a white cuff looks like one. So each player's plays are learnt."""

    def __init__(self) -> None:
        self._plays: dict[Seat, defaultdict[tuple[int, int], float]] = {seat: defaultdict(float) for seat in SEATS}

    def chance(self, reach: Reach, deed: str) -> float:
        """Of a hand looking like this one if it `lays` a card, `takes` one or `idles`."""
        came, left = _seen(reach)
        usual = odds.HANDS[deed][came][left]
        if deed != "lays":
            return usual
        plays = self._plays[reach.seat]
        learnt = (usual * odds.HANDS_TRUSTED_FOR + plays[came, left]) / (odds.HANDS_TRUSTED_FOR + sum(plays.values()))
        return max(learnt, usual * odds.HANDS_AT_LEAST)

    def laid_a_card(self, reach: Reach) -> None:
        plays = self._plays[reach.seat]
        for seen in plays:
            plays[seen] *= odds.HANDS_REMEMBERED
        plays[_seen(reach)] += 1
