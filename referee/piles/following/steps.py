"""How likely each thing that a hand may do is in a given state of the game, and each thing that the camera may see."""

from collections.abc import Iterator
from dataclasses import dataclass

from referee.cards import DECK, RANKS, SUITS, Card
from referee.log import Seat
from referee.piles.following import odds
from referee.piles.following.looks import Look
from referee.piles.following.readings import Reading
from referee.piles.following.state import OTHER, Act, State, Verdict
from referee.piles.following.visits import Hand, Option, Visit
from referee.piles.rules import FLIP_S, Rules

Weighed = tuple[float, State]


@dataclass(frozen=True)
class Scene:
    """What was known at the time of a look, apart from the piles."""

    rules: Rules
    gathering: bool  # The piles are due to be picked up.
    one_card_to_flip: bool
    ranks_in_rows: frozenset[str]
    rows_changed_at: float
    in_hand: float  # The weight of a hand having had the card that was read.
    hidden_since: dict[Seat, float]
    unwatched: bool  # Anything may have been played since the last look.

    @property
    def lone_flip(self) -> float:
        return 1 if self.one_card_to_flip else odds.LONE_FLIP


# What a hand does


def options(state: State, visit: Visit, scene: Scene) -> Iterator[Option]:
    """Those of a visit's options that depend on what lies on the pile."""
    for hand in visit.hands:
        top, back = state.top(hand.act.pile), state.taken_back
        if top and top.rank:
            for rank in scene.rules.neighbours(top.rank):
                yield hand.laying("play", None, rank, hand.unknown_card * len(SUITS))
        if top and top.kind == "play" and hand.takes:
            weight = odds.TAKES_BACK_A_MISFIT if top.verdict in ("wrong", "beaten") else odds.TAKES_BACK_A_GOOD_CARD
            weight *= 1 if top.seat in (hand.act.seat, None) else odds.TAKES_THE_OTHERS_CARD
            weight *= hand.took.chance(top.card, top.rank) * len(DECK) if hand.took else 1
            yield hand.takes * weight, hand.act._replace(kind="take_back", cards=top.cards)
        if back and back.card and back.seat == hand.act.seat and _still_held(back):
            weight, act = hand.laying("play", back.card, back.rank, odds.PLAYS_AGAIN)
            yield weight, act._replace(cards=back.cards)


def _still_held(back: Act) -> bool:
    return all(absence.back_at > back.t + odds.LOST_AFTER_S for absence in back.absences)


def likelihood(state: State, act: Act, scene: Scene) -> tuple[float, Verdict]:
    top = state.top(act.pile)
    weight = 1.0
    if top and top.look is act.look and not scene.unwatched:
        together = top.reach and act.reach and act.kind == "play" and top.seat != act.seat and act.after <= top.t
        weight = odds.COVERED_AT_ONCE if together else odds.COVERED_UNSEEN
    if act.kind == "take_back":
        return weight, "fits"
    if (
        top
        and act.absences
        and top.absences
        and not act.reach
        and top.reach
        and top.look is act.look
        and top.seat == act.seat
        and act.t == top.t
    ):
        weight *= max(odds.at(odds.TWO_FROM_THE_ROW, top.reach.until - top.reach.since) / act.missed, 1)
    if not state.explained.isdisjoint(act.absences):
        return 0, "fits"
    if act.card in state.on_piles:
        weight *= odds.SEEN_ELSEWHERE
    if act.kind == "flip":
        return weight * _flip(state, act, scene), "fits"
    if top is None or top.kind == "pick_up":
        return 0, "fits"
    if half := state.half_flip:
        weight *= odds.PLAY_DURING_A_FLIP if half.pile == act.pile else scene.lone_flip
    fit, verdict = _fit(state, act, top, scene)
    if verdict == "beaten" and top.look is act.look and act.reach and top.unnoticed:
        weight *= odds.MISSED_IN_A_COLLISION
    return weight * fit, verdict


def _fit(state: State, act: Act, top: Act, scene: Scene) -> tuple[float, Verdict]:
    if top.rank is None or scene.unwatched:
        return 2 / len(RANKS), "unwatched" if scene.unwatched else "unknown"
    if act.rank in scene.rules.neighbours(top.rank):
        return 1, "fits"
    pile = state.piles[act.pile]
    rivals = top.kind == "play" and top.seat != act.seat and len(pile) > 1
    if rivals and (earlier := pile[-2].rank) and act.rank in scene.rules.neighbours(earlier):
        beaten = odds.BEATEN_CARD * odds.at(odds.BEATEN_FOR, act.after - top.t)
        if beaten > odds.WRONG_CARD:
            return beaten, "beaten"
    return odds.WRONG_CARD, "wrong"


def _flip(state: State, act: Act, scene: Scene) -> float:
    half = state.half_flip
    if half and half.pile != act.pile and act.after - half.t <= FLIP_S:
        return odds.at(odds.HALF_FLIP_LATE, act.after - half.t) * (odds.SECOND_HALF if act.reach else 1)
    weight = scene.lone_flip if half else 1
    if state.bare(act.pile):
        return 1
    fitting = (
        rank for pile in state.piles.values() if pile and (top := pile[-1].rank) for rank in scene.rules.neighbours(top)
    )
    weight *= 1 if scene.ranks_in_rows.isdisjoint(fitting) else odds.FLIP_TOO_SOON
    weight *= odds.at(odds.FLIP_WHILE_REFILLING, act.t - scene.rows_changed_at)
    weight *= odds.PICK_UP_WAIVED if scene.gathering else 1
    return weight * odds.at(odds.FLIP_AFTER, act.t - state.landed_at)


def done(state: State, act: Act, verdict: Verdict) -> State:
    if act.kind == "play" and len(act.cards) > 1:  # Cards that lie on the piles were not in the stack after all.
        act = act._replace(cards=(*(card for card in act.cards[:-1] if card not in state.on_piles), act.cards[-1]))
    if act.kind == "flip":
        act = act._replace(seat=act.pile)
    if verdict != "fits":
        act = act._replace(verdict=verdict, on=state.piles[act.pile][-1].rank)
    return state.after(act)


def reported_late(state: State, hand: Hand) -> Iterator[Weighed]:
    """This is the hand that laid a card which was already thought to be there."""
    if not (reach := hand.act.reach):
        return
    for laid in state.piles[hand.act.pile][-3:]:
        unclaimed = laid.reach is None and laid.look is not hand.act.look and laid.seat == hand.act.seat
        if unclaimed and laid.look and reach.since < laid.look.t and laid.after < reach.until:
            weight, claimed = hand.lays / laid.missed, laid._replace(reach=reach)
            yield weight * hand.holding(laid.card, laid.rank), state.amended(laid, claimed)
            if hand.brought and (named := _named(claimed, hand.brought)):
                yield weight * hand.holding(named.card, named.rank) * _share(laid), state.amended(laid, named)


def _named(laid: Act, reading: Reading) -> Act | None:
    card = reading.best
    if laid.cards or not card or laid.rank not in (card.rank, None):
        return None
    return laid._replace(cards=(card,), rank=card.rank)


def _share(unnamed: Act) -> float:
    """The chance that a card which has no name is any one of those that it may be."""
    return 1 / len(SUITS) / (1 if unnamed.rank else len(RANKS))


# What becomes of the piles as a whole


def _pick_up(state: State, look: Look, pile: Seat, scene: Scene, leaves: Card | None = None) -> Weighed:
    due = scene.gathering or state.matching or state.bare(pile) or state.bare(OTHER[pile])
    top = state.top(pile)
    unread = odds.COVERED_UNSEEN**2 if top and top.look is look else 1
    act = Act("pick_up", pile, look, look.after, look.t, None, (leaves,) if leaves else (), leaves and leaves.rank)
    return (1 if due else odds.PICK_UP_UNCALLED_FOR) * unread, state.after(act)


def held_no_more(state: State, look: Look) -> Iterator[Weighed]:
    """A card that only seemed to lie on the pile has gone, once the pile shows anything else."""
    held = state.held_over
    if not held or held.pile != look.pile:
        yield 1, state
    elif look.reading and look.earlier:
        now, before = (odds.at(odds.HELD_YET_CLEAR, each.as_reported) for each in (look.reading, look.earlier))
        yield min(now / before, 1), state
    else:
        yield odds.at(odds.STILL_HELD, look.after - held.t), state._replace(held_over=None)


def picked_up_unseen(state: State, look: Look, scene: Scene) -> Iterator[Weighed]:
    """Whatever was left on the piles went while they were hidden."""
    weight, piles = 1.0, [pile for pile in state.piles if not state.bare(pile)]
    if not piles or not look.reading or (state.half_flip and state.bare(look.pile)):
        return
    for pile in [look.pile] if state.half_flip else piles:
        since = look.after if pile == look.pile else scene.hidden_since[pile]
        due, state = _pick_up(state, look, pile, scene)
        weight = min(weight, due * odds.at(odds.PICK_UP_UNSEEN, look.t - since))
    unsure = (act._replace(verdict="unknown") if act.look is look else act for act in state.story)
    yield weight, state._replace(story=tuple(unsure))


# What the camera sees


def shown(top: Act | None, look: Look, *, untouched: bool) -> float:
    """How well this top card explains the reading."""
    if not look.reading:
        return 1
    if top is None:
        return odds.SEEMS_A_CARD * look.reading.chance(None, None)
    chance = look.reading.chance(top.card, top.rank)
    if look.earlier and untouched:
        again = max(chance / look.reading.confidence, odds.MISREAD_AGAIN) if look.after < look.t else 1
        return (
            min(chance / look.earlier.chance(top.card, top.rank) * look.earlier.confidence, again)
            if look.reading.confidence > look.earlier.confidence
            else again
        )
    return chance


def may_yet_show(state: State, look: Look, scene: Scene) -> float:
    """At best, how well the pile as it lies explains the reading."""
    top, card = state.top(look.pile), look.reading and look.reading.best
    excused = card in state.on_piles or (top is not None and not top.cards and top.look is not look)
    held = scene.in_hand * odds.ONLY_HELD if any(map(look.followed, look.reaches)) else 0
    return max(shown(top, look, untouched=state.untouched(look)), odds.LEAVES_THE_BOTTOM_CARD * excused, held)


def seen(state: State, look: Look, scene: Scene) -> Iterator[Weighed]:
    top, reading = state.top(look.pile), look.reading
    if look.empty and top:
        yield odds.SEEMS_EMPTY_AT_FIRST if scene.unwatched else odds.SEEMS_EMPTY, state
        yield _pick_up(state, look, look.pile, scene)
        return
    held = look.earlier and state.held_over and state.held_over.pile == look.pile and state.untouched(look)
    yield 1 if held else shown(top, look, untouched=state.untouched(look)), state
    holder = next(filter(look.followed, look.reaches), None)
    if top and reading and reading.best != top.card and holder and all(act.reach is not holder for act in state.story):
        yield odds.ONLY_HELD * scene.in_hand, state._replace(held_over=look)
    if not top or not reading or not (card := reading.best) or card == top.card:
        return
    if card in state.on_piles:
        beneath = [laid.cards for laid in state.piles[look.pile][-4:]]
        usually = odds.SHOWS_A_BURIED_CARD if any(card in cards for cards in beneath) else odds.SHOWS_A_DEEPER_CARD
        usually = (
            odds.at(odds.SHOWS_THE_LAST_CARD, reading.as_reported) if look.earlier and top.look is look else usually
        )
        yield odds.SHOWS_A_BURIED_CARD_IN_A_PICK_UP if scene.gathering else usually, state
        if depth := next((n + 1 for n, laid in enumerate(state.piles[look.pile]) if card in laid.cards), 0):
            weight, gathered = _pick_up(state, look, look.pile, scene, card)
            yield weight * (odds.LEAVES_THE_BOTTOM_CARD if depth == 1 else odds.LEAVES_ANOTHER_CARD), gathered
    elif top.look is not look and not look.earlier and (named := _named(top, reading)):
        yield reading.confidence * _share(top), state.amended(top, named)
