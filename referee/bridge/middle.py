"""What lies in the four places, and which of it has been counted in a trick."""

from collections.abc import Sequence
from math import inf
from statistics import fmean, median

from referee.bridge.places import Place, Seen, Spot
from referee.bridge.play import Play
from referee.bridge.seats import Seat
from referee.bridge.trick import Trick
from referee.cards import JOKER, Card
from referee.log import Sighting

_REMEMBERED_S = 3.0  # After it has left, a card may yet turn out to have been gathered with its trick.
_ASIDE, _FARTHER_OUT = 0.75, 0.3  # Card lengths, from the last few that dummy played.
_SPOTS_KEPT = 3


class Middle:
    """`waiting` are the cards that have come and not been counted. Unless `trusted`, those there already never are."""

    def __init__(self, *, trusted: bool) -> None:
        self.places = {seat: Place(seat) for seat in Seat}
        self.waiting: list[Seen] = []
        self._trusted = trusted
        self._counted: dict[tuple[int, Seat], Seen] = {}

    def see(self, seat: Seat, shown: Sighting) -> None:
        believed = self._trusted or self.places[seat].ever_seen
        new = self.places[seat].see(shown) * believed
        back = {seen.card for seen in new if seen.card}
        self.waiting = [seen for seen in self.waiting if not (seen.gone and seen.card in back)] + new

    def count(self, seen: Seen, trick: int) -> None:
        seen.counted, self._counted[trick, seen.seat] = True, seen
        self.waiting.remove(seen)

    def forget(self, trick: int, seat: Seat) -> None:
        self._counted.pop((trick, seat), None)

    def sort_out(self, play: Play, t: float) -> None:
        """A card of the last trick that turns up again has been put back or pushed about, and is no new one."""
        last = play.tricks[-1] if play.tricks else None
        for seen in list(self.waiting):
            number = play.gone.get(seen.card, 0) if seen.card else 0
            if last and seen.card and last.cards.get(seen.seat) == seen.card and not self.gathered(last):
                self.count(seen, last.number)
            elif (number and number >= play.trick.number - 1) or t - seen.left_at > _REMEMBERED_S:
                self.waiting.remove(seen)

    def counted_in(self, trick: Trick) -> dict[Seat, Seen]:
        return {seat: seen for seat in trick.cards if (seen := self._counted.get((trick.number, seat)))}

    def shows(self, seen: Seen) -> bool:
        return self.places[seen.seat].shows(seen)

    def gathered(self, trick: Trick, uncounted: Sequence[Seen] = ()) -> bool:
        lying = (self.shows(seen) and seen.legible for seen in self.counted_in(trick).values())
        return self.gathered_at(trick, uncounted) < inf and not any(lying)

    def gathered_at(self, trick: Trick, uncounted: Sequence[Seen] = ()) -> float:
        """One player's card may be picked up for a moment, but not two players'."""
        left_at = {seen.seat: seen.left_at for seen in (*uncounted, *self.counted_in(trick).values())}
        return sorted([*left_at.values(), inf, inf])[1]

    def where_dummy_plays(self, seen: Seen) -> bool:
        spots = [each.spot for (_, seat), each in self._counted.items() if seat is seen.seat][-_SPOTS_KEPT:]
        if not spots or median(map(seen.spot.lengths_to, spots)) > _ASIDE:
            return False
        usual = median(self._out(seen.seat, spot) for spot in spots)
        return self._out(seen.seat, seen.spot) - usual < _FARTHER_OUT

    def innermost(self, cards: list[Seen]) -> Seen:
        return min(cards, key=lambda seen: self._out(seen.seat, seen.spot))

    def _out(self, player: Seat, spot: Spot) -> float:
        """How far a spot is from where the other players lay their cards."""
        others = {seat: each.spot for (_, seat), each in self._counted.items() if seat is not player}
        return fmean(map(spot.lengths_to, others.values())) if others else 0


def could_be_held(play: Play, player: Seat, card: Card | None) -> bool:
    others = (hand for seat, hand in play.hands.dealt.items() if seat is not player)
    return card not in (None, JOKER, *play.gone) and not any(card in hand for hand in others)
