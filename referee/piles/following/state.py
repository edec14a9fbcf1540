"""One way that the game may stand, and the acts that lead from one state to the next."""

from math import inf
from typing import Literal, NamedTuple

from referee.cards import Card
from referee.log import Reach, Seat
from referee.piles.following.looks import Look
from referee.piles.following.rows import Absence
from referee.piles.position import Stack
from referee.piles.rules import COVERED_MATCH_S

Kind = Literal["play", "flip", "take_back", "pick_up"]
Verdict = Literal["fits", "beaten", "wrong", "unknown", "unwatched"]
OTHER: dict[Seat, Seat] = {"north": "south", "south": "north"}


class Act(NamedTuple):
    """Something done to a pile between `after` and `t`. A pick-up's `cards` are those that it left behind.

    A card that was never read has no `cards`, but may have a `rank`. `missed` is the weight of the hand having gone
    unreported, if there is no `reach`.
    """

    kind: Kind
    pile: Seat
    look: Look | None
    after: float
    t: float
    seat: Seat | None = None
    cards: Stack = ()
    rank: str | None = None
    absences: tuple[Absence, ...] = ()
    reach: Reach | None = None
    missed: float = 1
    verdict: Verdict = "fits"
    on: str | None = None  # The rank that it did not fit.

    @property
    def card(self) -> Card | None:
        return self.cards[-1] if self.cards else None

    @property
    def unnoticed(self) -> bool:
        """Whether no hand of its player's was reported at all."""
        return not self.reach and not (self.look and any(reach.seat == self.seat for reach in self.look.reaches))

    @property
    def stolen(self) -> bool:
        return self.kind == "play" and any(absence.seat != self.seat for absence in self.absences)

    @property
    def gist(self) -> tuple[object, ...]:
        """What a ruling would say of it."""
        return self.kind, self.pile, self.kind == "play" and self.seat, self.cards, self.verdict


class State(NamedTuple):
    """`story` has the acts that are still to be ruled on. A pile holds plays, flips, and a pick-up that left a card."""

    piles: dict[Seat, tuple[Act, ...]]
    on_piles: frozenset[Card] = frozenset()
    explained: frozenset[Absence] = frozenset()
    story: tuple[Act, ...] = ()
    half_flip: Act | None = None
    taken_back: Act | None = None
    landed_at: float = -inf
    match: tuple[float, float] = (inf, inf)  # When the top cards last had the same rank.
    held_over: Look | None = None  # What it showed was only held over the pile.

    def top(self, pile: Seat) -> Act | None:
        return self.piles[pile][-1] if self.piles[pile] else None

    def bare(self, pile: Seat) -> bool:
        return not self.piles[pile] or self.piles[pile][-1].kind == "pick_up"

    @property
    def matching(self) -> bool:
        return self.match[0] < self.match[1] == inf

    def untouched(self, look: Look) -> bool:
        return not self.story or self.story[-1].look is not look

    def matched_at(self, t: float) -> bool:
        return self.match[0] <= t <= self.match[1] + COVERED_MATCH_S

    def after(self, act: Act) -> "State":
        pile, half, taken_back = self.piles[act.pile], self.half_flip, self.taken_back
        if act.kind == "take_back":
            taken_back, pile, on_piles = pile[-1]._replace(seat=act.seat, t=act.t), pile[:-1], self.on_piles
            on_piles -= frozenset(taken_back.cards)
        elif act.kind == "pick_up":
            on_piles = self.on_piles.difference(*(laid.cards for laid in pile)).union(act.cards)
            pile, half, taken_back = (act,) if act.cards else (), None, None
        else:
            pile, on_piles = (*pile, act), self.on_piles.union(act.cards)
            answers = half is not None and half.pile != act.pile
            half = None if answers else act if act.kind == "flip" else half
        piles = self.piles | {act.pile: pile}
        landed_at = self.landed_at if act.kind == "pick_up" else max(self.landed_at, act.t)
        explained = self.explained.union(act.absences) if act.absences else self.explained
        story = (*self.story, act)
        return State(
            piles, on_piles, explained, story, half, taken_back, landed_at, self._match(piles, act), self.held_over
        )

    def amended(self, old: Act, new: Act) -> "State":
        """With more known of a card that has been laid."""
        piles = self.piles | {old.pile: tuple(new if act is old else act for act in self.piles[old.pile])}
        story = tuple(new if act is old else act for act in self.story)
        match = self._match(piles, new) if new.rank != old.rank else self.match
        return self._replace(piles=piles, on_piles=self.on_piles.union(new.cards), story=story, match=match)

    def _match(self, piles: dict[Seat, tuple[Act, ...]], act: Act) -> tuple[float, float]:
        ranks = [pile[-1].rank for pile in piles.values() if pile and pile[-1].kind != "pick_up"]
        if len(ranks) == 2 and ranks[0] and ranks[0] == ranks[1]:
            return self.match if self.matching else (act.after, inf)
        return (self.match[0], act.t) if self.matching else self.match

    def essence(self) -> tuple[object, ...]:
        """States that are alike in this will be told apart by nothing that is still to be seen."""
        tops = (
            tuple((act.kind, act.card, act.rank, act.seat, act.reach is None) for act in pile[-2:])
            for pile in self.piles.values()
        )
        return (
            *tops,
            self.explained,
            self.half_flip is None,
            self.held_over,
            tuple((act.look, act.gist) for act in self.story),
        )
