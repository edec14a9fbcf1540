"""The next move that follows from what lies in the middle. What was not seen is asked for, never guessed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import inf

from referee.bridge.middle import Middle, could_be_held
from referee.bridge.moves import PlayCard, ReadCard, TakeBack
from referee.bridge.places import Seen
from referee.bridge.play import TRICKS, Play
from referee.bridge.seats import Seat
from referee.bridge.trick import Trick
from referee.cards import Card

PATIENCE_S = 2.0  # For a card to be read, a hand to leave, or a card to be put back.
_LONG_ENOUGH_TO_SHOW_S, _FOLLOWED_WITHIN_S = 0.3, 4.0

Step = tuple[PlayCard | ReadCard | TakeBack, Seen | None]
"""A move, stamped with the earliest time that it can have, and the card that it counts."""


@dataclass(frozen=True)
class Inference:
    """`plays` are the moves that stand."""

    middle: Middle
    play: Play
    plays: Sequence[PlayCard]
    now: float

    def next_step(self) -> Step | None:
        if self.play.tricks and (step := self._answer(self.play.tricks[-1]) or self._withdrawal(self.play.tricks[-1])):
            return step
        if self.play.over:
            return None
        return self._follow(self.play.trick) if self.play.trick.cards else self._lead(self.play.trick)

    def order_is_plain(self, seen: Seen) -> bool:
        """If the card came before its right-hand neighbour's or after its left-hand one's, whether that is certain."""
        trick, right, left = self.play.trick, seen.seat.clockwise(3), seen.seat.clockwise()
        if not trick.cards or next(iter(trick.cards)) in trick.unordered:
            return True  # It is the lead that is in doubt, if anything is.
        if right not in trick.cards and (seen.seat is self._dummy or not self._clear(right)):
            return False
        early = self.middle.counted_in(trick).get(left) if left is not trick.leader else None
        return not early or (early.by <= seen.after and not seen.uncovered)

    @property
    def _dummy(self) -> Seat:
        return self.play.declarer.clockwise(2)

    def _name(self, seen: Seen) -> Card | None:
        """A reading that cannot be is no better than none."""
        return seen.card if could_be_held(self.play, seen.seat, seen.card) else None

    def _stale(self, seen: Seen) -> bool:
        """Dummy's card is if it lay there before this trick, and an unread one if its player has played since."""
        if seen.seat is self._dummy:
            return self._lay_there_before(seen) or (seen.uncovered and not self.middle.where_dummy_plays(seen))
        return not self._name(seen) and any(seen.by <= move.t for move in self.plays if move.player is seen.seat)

    def _lay_there_before(self, seen: Seen) -> bool:
        return any(seen.by <= move.t for move in self.plays[: len(self.plays) - len(self.play.trick.cards)])

    def _fresh(self, seat: Seat) -> list[Seen]:
        return [seen for seen in self.middle.waiting if seen.seat is seat and not self._stale(seen)]

    def _new_card(self, seat: Seat) -> Seen | None:
        """The one card that has come to a place, still lies there and is read. Dummy's must lie where dummy plays."""
        cards = [seen for seen in self._fresh(seat) if not seen.gone and self._name(seen)]
        cards = [seen for seen in cards if seat is not self._dummy or self.middle.where_dummy_plays(seen)]
        return cards[0] if len(cards) == 1 else None

    def _come_and_gone(self, seats: Iterable[Seat]) -> list[Seen]:
        return [seen for seat in seats for seen in self._fresh(seat) if seen.gone and self._name(seen)]

    def _clear(self, seat: Seat) -> bool:
        """The place is in view, and has nothing that could be a card played to this trick."""
        place = self.middle.places[seat]
        return not place.hidden and all((seen.counted and seen.legible) or self._strayed(seen) for seen in place.cards)

    def _strayed(self, seen: Seen) -> bool:
        """Surely enough to call a foul by. One that showed only as the last trick left may have been led beside it."""
        may_be_played = seen.card and not seen.counted and self.middle.where_dummy_plays(seen)
        return seen.seat is self._dummy and self._lay_there_before(seen) and not may_be_played

    def _played(self, seen: Seen) -> Step:
        card = self._name(seen)
        return PlayCard(t=seen.by, seen=seen.t, player=seen.seat, card=card, in_order=seen.in_order), seen

    def _missed(self, seat: Seat) -> Step:
        return PlayCard(t=0, player=seat), None

    def _answer(self, trick: Trick) -> Step | None:
        """A card that was asked for is read while its trick still lies."""
        counted = self.middle.counted_in(trick)
        for seat, card in trick.cards.items():
            others = [seen for seen in counted.values() if seen.seat is not seat]
            if self.middle.gathered_at(trick) < inf or (others and not any(map(self.middle.shows, others))):
                continue
            for seen in [seen for seen in self.middle.waiting if seen.seat is seat and self._name(seen)]:
                unread = counted.get(seat)
                in_its_stead = (not unread or unread.gone) and not trick.complete and seen is self._new_card(seat)
                if card and seen.was and seen.was is unread:
                    self.middle.count(seen, trick.number)  # The players have answered, and their word stands.
                elif not card and seen.card and ((unread and seen.was is unread) or in_its_stead):
                    return ReadCard(t=seen.t, seen=seen.t, trick=trick.number, player=seat, card=seen.card), seen
        return None

    def _withdrawal(self, trick: Trick) -> Step | None:
        counted = self.middle.counted_in(trick)
        left_at = max((seen.left_at for seen in counted.values()), default=inf)
        if left_at < inf and len(counted) == len(trick.cards) and self._may_be_withdrawn(trick, left_at):
            if self.now - left_at >= PATIENCE_S or any(map(self._new_card, Seat)):
                return TakeBack(t=left_at, player=[*trick.cards][-1]), None
            return None
        for seat, old in counted.items():
            if old.gone and (new := self._new_card(seat)) and self._replaces(new, trick):
                return TakeBack(t=max(new.after, 0), player=seat), None
        return self._stray_put_right(trick)

    def _stray_put_right(self, trick: Trick) -> Step | None:
        """In the first trick, a stray of dummy's passes for its card if the next player does not wait for that."""
        old = self.middle.counted_in(trick).get(self._dummy)
        if trick.number > 1 or trick.complete or not old or not self.middle.shows(old):
            return None
        come = [seen for seen in self._fresh(self._dummy) if self._name(seen) and seen.after >= old.by]
        new = self.middle.innermost([old, *filter(self.middle.shows, come)])
        if new is old or not self._replaces(new, trick):
            return None
        return TakeBack(t=new.after, player=self._dummy), None

    def _may_be_withdrawn(self, trick: Trick, at: float) -> bool:
        """A lead out of turn, with at most one card on it. If it has more, its cards leave by being gathered."""
        come = {seat for seat in Seat for seen in self._fresh(seat) if seen.t < at and self._name(seen)}
        return trick.out_of_turn and len(come.union(trick.cards)) <= 2

    def _replaces(self, new: Seen, trick: Trick) -> bool:
        """Whether a card was laid instead of its player's last, rather than to the next trick."""
        others = [seen for seat, seen in self.middle.counted_in(trick).items() if seat is not new.seat]
        if any(seen.gone for seen in others) or not all(map(self.middle.shows, others)):
            return False
        if not trick.complete:
            return len(trick.cards) < 3 or all(self._clear(seat) for seat in Seat if seat not in trick.cards)
        old, suit = trick.cards[new.seat], trick.lead and trick.lead.suit
        mends_a_revoke = bool(old and new.card and old.suit != suit == new.card.suit)
        alone = len(self.middle.places[new.seat].cards) == 1
        return alone and len(others) == 3 and (mends_a_revoke or trick.winner not in (None, new.seat))

    def _offer(self, seat: Seat, *, in_turn: bool, followed: bool) -> Seen | None:
        """The card that a player has laid, once there is no more to wait for."""
        if seat is self._dummy:
            return self._dummys(in_turn=in_turn, followed=followed)
        fresh = self._fresh(seat)
        if seen := self._new_card(seat):
            return seen
        unread = [seen for seen in fresh if self.middle.shows(seen) and not self._name(seen)]
        return next((seen for seen in unread if followed or (in_turn and self.now - seen.t >= PATIENCE_S)), None)

    def _dummys(self, *, in_turn: bool, followed: bool) -> Seen | None:
        """A card that lies elsewhere than dummy's usually do may have strayed, until the next player follows it."""
        if not (fresh := [seen for seen in self._fresh(self._dummy) if self.middle.shows(seen)]):
            return None
        named = [seen for seen in fresh if self._name(seen)]
        # What cannot be read round a card that came no earlier is the column that it was laid on.
        fresh = [seen for seen in fresh if seen in named or not any(map(seen.may_lie_under, named))]
        seen = self.middle.innermost([*filter(self.middle.where_dummy_plays, named)] or fresh)
        if any(self._name(other) and other.after >= seen.by for other in fresh if other is not seen):
            return None
        no_other = self.play.trick.number == TRICKS
        plain = (no_other or self.middle.where_dummy_plays(seen)) and (
            self._name(seen) or self.now - seen.t >= PATIENCE_S
        )
        return seen if followed or (in_turn and plain) else None

    def _follow(self, trick: Trick) -> Step | None:
        leader = trick.leader or next(iter(trick.cards))
        rotation = [leader.clockwise(places) for places in range(len(Seat))]
        missing = [seat for seat in rotation if seat not in trick.cards]
        gone = self._come_and_gone(missing)
        at = self.middle.gathered_at(trick, gone)
        if self.middle.gathered(trick, gone) and not self._may_be_withdrawn(trick, at):
            return self._gathered_with(trick, missing[0], at)
        for seat in missing:
            later = rotation[rotation.index(seat) + 1 :]
            come = [seen for other in later if other in missing and (seen := self._new_card(other))]
            followed = bool(come) or any(other in trick.cards for other in later)
            if seen := self._offer(seat, in_turn=seat is missing[0], followed=followed):
                return self._played(seen)
            if self.middle.places[seat].hidden and come and all(self.now - seen.t < PATIENCE_S for seen in come):
                return None
        counted = self.middle.counted_in(trick).values()
        led_again = any(
            self.middle.shows(old) and self._new_card(old.seat) for old in counted if old.seat is not self._dummy
        )
        return (
            self._missed(missing[0]) if led_again and len(missing) == 1 and self._new_card(missing[0]) is None else None
        )

    def _gathered_with(self, trick: Trick, seat: Seat, at: float) -> Step | None:
        """A card that was first seen after that may be the lead to the next trick."""
        in_time = [seen for seen in self._fresh(seat) if seen.t < at and self._name(seen)]
        if seat is self._dummy:
            gone = [seen for seen in in_time if seen.gone]
            if in_time and not gone and not any(self._new_card(other) for other in trick.cards):
                return None
            in_time = gone
        return self._played(in_time[0]) if len(in_time) == 1 else self._missed(seat)

    def _lead(self, trick: Trick) -> Step | None:
        come = sorted(filter(None, map(self._new_card, Seat)), key=lambda seen: seen.by)
        if not trick.due:
            return self._lead_after_an_unread_trick(come)
        others = [seen for seen in come if seen.seat is not trick.due]
        followed = any(seen.seat is not self._dummy for seen in others)
        if lead := self._offer(trick.due, in_turn=True, followed=followed):
            for seen in (seen for seen in others if seen.by <= lead.by):
                lead.in_order = seen.in_order = False
            return self._played(lead)
        if len({seen.seat for seen in self._come_and_gone(Seat)}) > 1:
            return self._missed(trick.due)  # A whole trick has come and gone while the leader's place was hidden.
        if not others or self.middle.places[trick.due].hidden or self._may_replace(others[0]):
            return None
        first = others[0]
        if len(others) > 1 or not self._clear(trick.due) or self._may_have_led(trick.due, first):
            return self._missed(trick.due) if followed else None
        if not self.middle.shows(first) or self.middle.places[first.seat.clockwise(3)].hidden:
            return None  # It may be following a lead that is still under a hand.
        if before := self._dummys(in_turn=False, followed=first.seat is self._dummy.clockwise()):
            first = min(first, before, key=lambda seen: seen.by)
        return self._played(first)

    def _may_replace(self, new: Seen) -> bool:
        """Its player's last card has gone, and it cannot be seen yet whether the rest of that trick has."""
        counted = self.middle.counted_in(self.play.tricks[-1]) if self.play.tricks else {}
        return [seat for seat, seen in counted.items() if seen.gone] == [new.seat] and any(
            self.middle.places[seat].hidden for seat in counted
        )

    def _may_have_led(self, due: Seat, first: Seen) -> bool:
        """The leader's hand was in its place just before the next player laid a card, and may have shown one."""
        since, until = self.middle.places[due].visit
        last = self.middle.counted_in(self.play.tricks[-1]).values() if self.play.tricks else ()
        return (
            first.seat is due.clockwise()
            and until - since >= _LONG_ENOUGH_TO_SHOW_S
            and 0 <= first.after - until < _FOLLOWED_WITHIN_S
            and all(seen.left_at <= since for seen in last)
        )

    def _lead_after_an_unread_trick(self, come: list[Seen]) -> Step | None:
        """A lone card may be the one that is asked for. It is a lead only once it has been followed."""
        if len(come) < 2:
            return None
        first, second = come[:2]
        rest = (seat for seat in Seat if seat not in (first.seat, second.seat))
        if first.by > second.after or not all(map(self._clear, rest)):
            first.in_order = second.in_order = False
        return self._played(first)
