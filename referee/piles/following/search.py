"""A beam search over states of the game. It moves on with each look at a pile, and keeps the likeliest states."""

from collections.abc import Callable, Iterable
from operator import itemgetter

from referee.log import SEATS
from referee.piles.following import odds, steps
from referee.piles.following.looks import Look
from referee.piles.following.rows import Absence
from referee.piles.following.state import Act, State, Verdict
from referee.piles.following.steps import Scene, Weighed
from referee.piles.following.visits import Option, Visit

Orders = list[tuple[float, list[Visit]]]


class Search:
    """`waiting` has the looks that are still to be ruled on, each with all that is needed to take it again."""

    def __init__(self) -> None:
        self.beam: list[Weighed] = [(1, State(dict.fromkeys(SEATS, ())))]
        self.waiting: dict[Look, tuple[Orders, Scene]] = {}

    def take(self, look: Look, orders: Orders, scene: Scene) -> None:
        self.waiting[look] = orders, scene
        self.beam = _each(self.beam, lambda state: steps.held_no_more(state, look))
        gathered = _each(self.beam, lambda state: steps.picked_up_unseen(state, look, scene))
        ends: list[Weighed] = []
        for chance, visits in orders:
            beam = [(weight * chance, state) for weight, state in (*self.beam, *gathered)]
            for n, visit in enumerate(visits):
                beam = _visit(beam, visit, look, scene, _still_to_come(visits[n + 1 :], look))
            ends += _each(beam, lambda state: steps.seen(state, look, scene))
        self._keep(ends)

    def weigh(self, evidence: Callable[[State], float]) -> None:
        self._keep([(weight * evidence(state), state) for weight, state in self.beam])

    def ruled_on(self, look: Look) -> None:
        del self.waiting[look]
        self.beam = [
            (weight, state._replace(story=tuple(act for act in state.story if act.look is not look)))
            for weight, state in self.beam
        ]

    def forget_all_but(self, absences: Iterable[Absence]) -> None:
        current = frozenset(absences)
        self.beam = [
            (weight, state if state.explained <= current else state._replace(explained=state.explained & current))
            for weight, state in self.beam
        ]

    def start_from(self, state: State) -> None:
        self.beam = [(1, state)]
        for look, (orders, scene) in list(self.waiting.items()):
            self.take(look, orders, scene)

    def _keep(self, states: list[Weighed]) -> None:
        """Join states that are alike, keep the likeliest, and scale their weights to one."""
        states.sort(key=itemgetter(0), reverse=True)
        alike: dict[object, Weighed] = {}
        for weight, state in states:
            if weight > states[0][0] * odds.FAINTEST:
                so_far, likeliest = alike.get(key := state.essence(), (0, state))
                alike[key] = so_far + weight, likeliest
        kept = sorted(alike.values(), key=itemgetter(0), reverse=True)[: odds.BEAM]
        total = sum(weight for weight, _ in kept)
        self.beam = [(weight / total, state) for weight, state in kept] or self.beam


def _each(beam: list[Weighed], step: Callable[[State], Iterable[Weighed]]) -> list[Weighed]:
    return [(weight * chance, after) for weight, state in beam for chance, after in step(state)]


def _still_to_come(visits: list[Visit], look: Look) -> float:
    """At best, the weight of one of these visits bringing the card that was read to the top."""
    if not look.reading:
        return 1
    laying = (
        weight * look.reading.chance(act.card, act.rank) / visit.idle
        for visit in visits
        for weight, act in visit.options
    )
    uncovering = (hand.takes * odds.COVERED_UNSEEN / visit.idle for visit in visits for hand in visit.hands)
    return min(max([*laying, *uncovering], default=0), 1)


def _visit(beam: list[Weighed], visit: Visit, look: Look, scene: Scene, to_come: float) -> list[Weighed]:
    """The likeliest states after a visit. They are chosen with an eye to the reading that they must end up showing."""

    stale = odds.at(odds.SHOWS_THE_LAST_CARD, look.reading.as_reported) if look.reading and look.earlier else 0

    def promising(options: Iterable[Option], under: Act | None = None) -> list[tuple[float, float, Act]]:
        hopes = (
            (
                weight
                * max(steps.shown(under if act.kind == "take_back" else act, look, untouched=False), to_come, stale),
                weight,
                act,
            )
            for weight, act in options
        )
        return sorted(hopes, key=itemgetter(0), reverse=True)

    choices: list[tuple[float, float, State, Act | None, Verdict]] = []
    for weight, state in beam:
        hope = max(steps.may_yet_show(state, look, scene), to_come)
        late = steps.reported_late(state, visit.hands[0]) if visit.hands[0].act.reach else ()
        choices += [(weight * w * hope, weight * w, same, None, "fits") for w, same in ((visit.idle, state), *late)]
    floor = max(choices, key=itemgetter(0))[0] * odds.FAINTEST
    anywhere = promising(visit.options)
    on_top: dict[object, list[tuple[float, float, Act]]] = {}  # Most states differ only further down.
    for weight, state in (each for each in beam if visit.can_follow(each[1], look)):
        *_, under, top = None, None, *state.piles[look.pile][-2:]
        if (key := (id(top), id(under), id(state.taken_back))) not in on_top:
            on_top[key] = promising(steps.options(state, visit, scene), under)
        for options in (anywhere, on_top[key]):
            for hope, chance, act in options:
                if weight * hope <= floor:
                    break
                likely, verdict = steps.likelihood(state, act, scene)
                if (hoped := weight * hope * likely) > floor:
                    choices.append((hoped, weight * chance * likely, state, act, verdict))
                    floor = max(floor, hoped * odds.FAINTEST)
    choices.sort(key=itemgetter(0), reverse=True)
    kept = (choice for choice in choices[: odds.BEAM] if choice[0] >= floor)
    return [(weight, steps.done(state, act, verdict) if act else state) for _, weight, state, act, verdict in kept]
