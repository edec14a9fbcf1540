"""What each hand may have done at a pile, going by the rows and by what it held, whatever the state of the game."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise, permutations

from referee.cards import DECK, RANKS, SUITS, Card
from referee.log import SEATS, Reach, Seat
from referee.stress.following import odds
from referee.stress.following.hands import Hands
from referee.stress.following.looks import Look
from referee.stress.following.readings import Reading
from referee.stress.following.rows import Absence, Rows
from referee.stress.following.state import OTHER, Act, Kind, State

Option = tuple[float, Act]
_MOST_UNNOTICED = 3
_MOST_REACHES = 8  # In a longer muddle, only the last of them can still be told from the pile.


@dataclass
class Hand:
    """One player's hand at a pile: the weight of its laying any card, and of its taking one back."""

    act: Act
    lays: float
    takes: float
    unknown_card: float
    brought: Reading | None = None
    took: Reading | None = None

    def holding(self, card: Card | None, rank: str | None) -> float:
        """How much likelier its reading in flight makes this card."""
        return self.brought.chance(card, rank) * len(DECK) if self.brought else 1

    def laying(self, kind: Kind, card: Card | None, rank: str | None, weight: float) -> Option:
        act = self.act._replace(kind=kind, cards=(card,) if card else (), rank=rank)
        return self.lays * weight * self.holding(card, rank), act


@dataclass
class Visit:
    """A step of the search, in which at most one thing is done. A visit that nobody noticed may be either player's.

    It can only follow so many `earlier` acts in the same look, or a card from the reach that it is `beside`.
    """

    hands: list[Hand]
    idle: float = 1
    earlier: int = 0
    beside: Reach | None = None
    options: list[Option] = field(default_factory=list)

    def can_follow(self, state: State, look: Look) -> bool:
        if self.beside:
            return bool(state.story) and state.story[-1].reach is self.beside
        return not self.earlier or self.earlier == sum(
            act.look is look and act.kind != "pick_up" for act in state.story
        )


def _second_card(reach: Reach) -> float:
    if reach.two_hands:
        return odds.SECOND_HAND
    counted = (reach.came_with_a_card, reach.left_with_a_card) != (None, None)
    return odds.at(odds.SECOND_CARD, reach.until - reach.since) if counted else odds.HANDS_NOT_COUNTED


class Visits:
    def __init__(self, rows: Rows | None, hands: Hands) -> None:
        self._rows, self._hands = rows, hands

    def orders(self, look: Look, *, gathering: bool, unwatched: bool) -> list[tuple[float, list[Visit]]]:
        """The visits behind a look, in each order that they may have come in."""
        if not look.reaches:
            hidden_s = look.t - look.after
            weights = [odds.UNWATCHED if unwatched else odds.at(odds.NO_HAND_NOTICED, hidden_s)] + [
                odds.at(odds.AND_ANOTHER, hidden_s)
            ] * 2
            return [(1, [self._unnoticed(look, dict.fromkeys(SEATS, w), look.t, n) for n, w in enumerate(weights)])]
        reaches = look.reaches[-_MOST_REACHES:]
        busy_s = sum(reach.until - max(reach.since, look.after) for reach in reaches)
        missed = dict.fromkeys(SEATS, odds.at(odds.HAND_MISSED, look.t - look.after - busy_s))
        steps = []
        for n, reach in enumerate(reaches):
            t = min(reach.until, look.t)
            before = [self._unnoticed(look, missed, t, 0)] if len(reaches) - n <= _MOST_UNNOTICED else []
            second = self._unnoticed(look, {reach.seat: _second_card(reach)}, t, 0, reach)
            steps.append([*before, self._noticed(look, reach, muddled=gathering or look.empty), second])
        orders = [(1.0, steps)]
        for n, (one, other) in enumerate(pairwise(reaches)):
            if one.seat != other.seat and other.since <= one.until and len(reaches) - n <= _MOST_UNNOTICED:
                apart_s = (other.since + other.until - one.since - one.until) / 2
                swapped = [*steps[:n], steps[n + 1], steps[n], *steps[n + 2 :]]
                orders.append((odds.at(odds.OUT_OF_TURN, apart_s), swapped))
        last = self._unnoticed(look, missed, look.t, 0)
        return [(weight, [*(visit for step in order for visit in step), last]) for weight, order in orders]

    def _unnoticed(
        self, look: Look, weights: dict[Seat, float], t: float, earlier: int, beside: Reach | None = None
    ) -> Visit:
        hands = []
        for seat, weight in weights.items():
            after = max(look.after, min(beside.since, t)) if beside else look.after
            act = Act("play", look.pile, look, after, max(t, after), seat, missed=weight)
            hands.append(Hand(act, weight, 0 if beside else weight, self._unknown_card(act)))
        return self._visit(look, Visit(hands, earlier=earlier, beside=beside))

    def _noticed(self, look: Look, reach: Reach, *, muddled: bool) -> Visit:
        t = max(min(reach.until, look.t), look.after)
        act = Act("play", look.pile, look, min(max(reach.since, look.after), t), t, reach.seat, reach=reach)
        slip = odds.MISREAD_IN_TWO_HANDS if reach.two_hands else odds.MISREAD_IN_FLIGHT
        brought = Reading(reach.brought, slip) if reach.brought else None
        lays = self._hands.chance(reach, "lays") * odds.at(odds.BRIEF_VISIT, reach.until - reach.since)
        took = Reading(reach.took, slip) if reach.took else None
        own = Hand(act, lays, self._hands.chance(reach, "takes"), self._unknown_card(act), brought, took)
        mistaken = act._replace(seat=OTHER[reach.seat])
        other = Hand(mistaken, lays * odds.WRONG_SEAT, 0, self._unknown_card(mistaken), brought)
        lifted = [absence.stack[-1] for absence in self._absences(act)]
        kept = max((own.holding(card, card.rank) for card in lifted), default=0) * odds.KEEPS_A_ROW_CARD
        idle = max(self._hands.chance(reach, "idles"), odds.PICK_UP_MUDDLE * muddled) * max(kept, 1)
        return self._visit(look, Visit([own, other], odds.IDLE * idle))

    def _unknown_card(self, act: Act) -> float:
        if not self._rows or not act.seat:
            return odds.HELD_OUT_OF_SIGHT
        return self._rows.unknown_card(act.seat, act.after, act.t)

    def _absences(self, act: Act) -> list[Absence]:
        absences = self._rows.absences if self._rows else []
        return [
            each
            for each in absences
            if each.seat == act.seat and each.since < act.t and act.after < min(each.back_at, each.covered_at)
        ]

    def _visit(self, look: Look, visit: Visit) -> Visit:
        for hand in visit.hands:
            read = [*(look.reading.cards if look.reading else ()), *(hand.brought.cards if hand.brought else ())]
            cards = list(dict.fromkeys(read))
            visit.options += [*self._from_the_row(hand, cards), *self._from_the_hand(hand, cards)]
        return visit

    def _from_the_hand(self, hand: Hand, read: list[Card]) -> Iterator[Option]:
        reach = hand.act.reach
        side = None if self._rows or not reach else reach.from_the_side
        plays, flips = (1, 1) if side is None else (odds.FROM_THE_SIDE[kind][side] for kind in ("play", "flip"))
        flips *= odds.FLIPPED * (1 if hand.act.seat == hand.act.pile else odds.FLIP_BY_THE_OTHER)
        for card in read:
            elsewhere = odds.SEEN_ELSEWHERE if self._rows and self._rows.holds(card) else 1
            yield hand.laying("play", card, card.rank, plays * hand.unknown_card * elsewhere)
            yield hand.laying("flip", card, card.rank, flips * elsewhere)
        yield hand.laying("flip", None, None, flips * len(DECK))
        yield hand.laying("play", None, None, plays * hand.unknown_card * (len(RANKS) - 2) * len(SUITS))

    def _from_the_row(self, hand: Hand, read: list[Card]) -> Iterator[Option]:
        def option(stack: tuple[Card, ...], weight: float, *absences: Absence) -> Option:
            top = stack[-1]
            act = hand.act._replace(cards=tuple(dict.fromkeys(stack[::-1]))[::-1], rank=top.rank, absences=absences)
            left = min(odds.at(odds.LEFT_ITS_ROW, act.t - absence.since) for absence in absences)
            return hand.lays * weight * left * hand.holding(top, top.rank), act

        absences = self._absences(hand.act)
        for absence in absences:
            stack, reading = absence.stack, absence.reading
            joined = odds.at(odds.TIME_TO_STACK, hand.act.t - absence.since)
            yield option(stack, reading.confidence, absence)
            for card in (card for card in read if card != stack[-1]):
                yield option((*stack[:-1], card), reading.chance(card, card.rank), absence)
                if card.rank == stack[-1].rank:
                    yield option(
                        (*stack, card), odds.REORDERED if card in stack else joined * hand.unknown_card, absence
                    )
        for lower, upper in permutations(absences, 2):
            if lower.stack[-1].rank == upper.stack[-1].rank and set(lower.stack).isdisjoint(upper.stack):
                weight = odds.RESTACKED * odds.at(odds.TIME_TO_STACK, hand.act.after - upper.since)
                yield option(lower.stack + upper.stack, weight * (lower.since < hand.act.after), lower, upper)
