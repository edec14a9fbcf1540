"""What each hand may have done at a pile, going by the rows and by what it held, whatever the state of the game."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise, permutations

from referee.cards import DECK, RANKS, SUITS, Card
from referee.log import SEATS, Guess, Reach
from referee.piles.following import odds
from referee.piles.following.holding import Hands
from referee.piles.following.looks import Look
from referee.piles.following.readings import Reading
from referee.piles.following.rows import Absence, Rows
from referee.piles.following.state import OTHER, Act, Kind, State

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
    followed: Reading | None = None

    def holding(self, card: Card | None, rank: str | None) -> float:
        """How much likelier its reading in flight makes this card."""
        if self.followed:
            return odds.FOLLOWED if card in self.followed.cards else 1
        return self.brought.chance(card, rank) * len(DECK) if self.brought else 1

    def chance(self, card: Card | None, rank: str | None) -> float:
        """Of all that was seen of this hand, if it laid this card."""
        look, reach = self.act.look, self.act.reach
        shows = card and reach and reach.seat == self.act.seat and look and look.new_card == card
        return max(self.lays * self.holding(card, rank), odds.FLAGS_WRONG if shows else 0)

    def laying(self, kind: Kind, card: Card | None, rank: str | None, weight: float) -> Option:
        act = self.act._replace(kind=kind, cards=(card,) if card else (), rank=rank)
        return weight * self.chance(card, rank), act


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


def _read(guesses: tuple[Guess, ...]) -> Reading | None:
    return Reading(guesses, odds.at(odds.MISREAD_IN_FLIGHT, guesses[0].chance)) if guesses else None


def _overlap(one: Reach, other: Reach) -> bool:
    return one.seat == other.seat and other.since < one.until and one.since < other.until


class Visits:
    def __init__(self, rows: Rows | None, hands: Hands) -> None:
        self._rows, self._hands = rows, hands

    def orders(self, look: Look, *, gathering: bool, unwatched: bool) -> list[tuple[float, list[Visit]]]:
        """The visits behind a look, in each order that they may have come in."""
        if not look.reaches:
            hidden_s = look.t - look.after
            first = odds.UNWATCHED if unwatched else odds.at(odds.NO_HAND_NOTICED, hidden_s)
            weights = [first] + [odds.at(odds.AND_ANOTHER, hidden_s)] * (_MOST_UNNOTICED - 1)
            return [(1, [self._unnoticed(look, weight, look.t, n) for n, weight in enumerate(weights)])]
        reaches = look.reaches[-_MOST_REACHES:]
        busy_s = sum(reach.until - max(reach.since, look.after) for reach in reaches)
        missed = odds.at(odds.HAND_MISSED, look.t - look.after - min(busy_s, odds.ONE_VISIT_S * len(reaches)))
        steps = []
        for n, reach in enumerate(reaches):
            late = len(reaches) - n <= _MOST_UNNOTICED
            before = [self._unnoticed(look, missed, min(reach.until, look.t))] if late else []
            steps.append([*before, *self._noticed(look, reach, muddled=gathering or look.empty)])
        orders = [(1.0, steps)]
        for n, (one, other) in enumerate(pairwise(reaches)):
            if one.seat != other.seat and other.since <= one.until and len(reaches) - n <= _MOST_UNNOTICED:
                apart_s = (other.since + other.until - one.since - one.until) / 2
                swapped = [*steps[:n], steps[n + 1], steps[n], *steps[n + 2 :]]
                orders.append((odds.at(odds.OUT_OF_TURN, apart_s), swapped))
        last = self._unnoticed(look, missed if any(map(look.followed, reaches)) else odds.LAST_HAND_MISSED, look.t)
        return [(weight, [*(visit for step in order for visit in step), last]) for weight, order in orders]

    def _unnoticed(self, look: Look, weight: float, t: float, earlier: int = 0) -> Visit:
        acts = (Act("play", look.pile, look, look.after, max(t, look.after), seat, missed=weight) for seat in SEATS)
        return self._visit(
            look, Visit([Hand(act, weight, weight, self._unknown_card(act)) for act in acts], 1, earlier)
        )

    def _noticed(self, look: Look, reach: Reach, *, muddled: bool) -> list[Visit]:
        """The visit, and a second card that it may have laid as well."""
        t = max(min(reach.until, look.t), look.after)
        act = Act("play", look.pile, look, min(max(reach.since, look.after), t), t, reach.seat, reach=reach)
        followed = look.reading if look.followed(reach) else None
        brought = (
            None if followed or any(guess.card == look.covered for guess in reach.brought[:1]) else _read(reach.brought)
        )
        lays = self._hands.chance(reach, "lays") * odds.at(odds.BRIEF_VISIT, reach.until - reach.since)
        if not followed and any(_overlap(each, reach) for each in look.already):
            lays *= odds.SAME_VISIT
        if brought and reach.took:
            lays *= odds.CARRIED_OFF
        elif brought and not reach.left_with_a_card and reach is not look.reaches[-1]:
            lays = max(lays, odds.LOST_FROM_SIGHT)
        takes = odds.UNCOVERED if followed else self._hands.chance(reach, "takes")
        own = Hand(act, lays, takes, self._unknown_card(act), brought, _read(reach.took), followed)
        mistaken = act._replace(seat=OTHER[reach.seat])
        other = Hand(
            mistaken,
            lays * odds.WRONG_SEAT,
            takes * odds.WRONG_SEAT,
            self._unknown_card(mistaken),
            brought,
            None,
            followed,
        )
        lifted = [absence.stack[-1] for absence in self._absences(act)] if brought else []
        kept = max((own.holding(card, card.rank) for card in lifted), default=0) * odds.KEEPS_A_ROW_CARD
        idle = max(self._hands.chance(reach, "idles"), odds.PICK_UP_MUDDLE * muddled) * max(kept, 1)
        second = Hand(act._replace(reach=None), _second_card(reach), 0, own.unknown_card, followed=followed)
        second.act = second.act._replace(missed=second.lays)
        return [
            self._visit(look, Visit([own, other], odds.IDLE * idle)),
            self._visit(look, Visit([second], beside=reach)),
        ]

    def in_hand(self, look: Look) -> float:
        """The weight of an idle hand holding the very card that was read."""
        if not look.reading or not (card := look.reading.best):
            return 0
        weight = 1 / len(DECK)
        if self._rows:
            weight = odds.KEEPS_A_ROW_CARD * (1 if self._rows.holds(card) else odds.DRAWN_UNSEEN)
        return weight * odds.at(odds.HELD_YET_CLEAR, look.reading.as_reported)

    def _unknown_card(self, act: Act) -> float:
        if not self._rows or not act.seat:
            return odds.HELD_OUT_OF_SIGHT
        return self._rows.unknown_card(act.seat, act.after, act.t)

    def _absences(self, act: Act) -> list[Absence]:
        absences = self._rows.absences if self._rows else []
        return [
            each
            for each in absences
            if (each.seat == act.seat or each.raided)
            and each.since < act.t
            and act.after < min(each.back_at, each.covered_at)
        ]

    def _visit(self, look: Look, visit: Visit) -> Visit:
        for hand in visit.hands:
            read = [*(look.reading.cards if look.reading else ()), *(hand.brought.cards if hand.brought else ())]
            cards = list(dict.fromkeys(read))
            visit.options += [*self._from_the_row(hand, cards), *self._from_the_hand(hand, cards)]
        return visit

    def _from_the_hand(self, hand: Hand, read: list[Card]) -> Iterator[Option]:
        reach, look = hand.act.reach, hand.act.look
        shown = look and look.reading and look.reading.best
        side = None if self._rows or not reach else reach.from_the_side
        plays, flips = (1, 1) if side is None else (odds.FROM_THE_SIDE[kind][side] for kind in ("play", "flip"))
        flips *= odds.FLIPPED * (1 if hand.act.seat == hand.act.pile else odds.FLIP_BY_THE_OTHER)
        for card in read:
            elsewhere = odds.SEEN_ELSEWHERE if self._rows and self._rows.holds(card) else 1
            unknown = max(hand.unknown_card, odds.READ_ON_THE_PILE * (card == shown))
            yield hand.laying("play", card, card.rank, plays * unknown * elsewhere)
            yield hand.laying("flip", card, card.rank, flips * elsewhere)
        yield hand.laying("flip", None, None, flips * len(DECK))
        yield hand.laying("play", None, None, plays * hand.unknown_card * (len(RANKS) - 2) * len(SUITS))

    def _from_the_row(self, hand: Hand, read: list[Card]) -> Iterator[Option]:
        def option(stack: tuple[Card, ...], weight: float, *absences: Absence) -> Option:
            top = stack[-1]
            act = hand.act._replace(cards=tuple(dict.fromkeys(stack[::-1]))[::-1], rank=top.rank, absences=absences)
            left = min(odds.at(odds.LEFT_ITS_ROW, act.t - absence.since) for absence in absences)
            weight *= odds.THE_OTHERS_CARD if act.stolen else 1
            return weight * left * hand.chance(top, top.rank), act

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
