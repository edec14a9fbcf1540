"""Turns the acts that the states agree on into moves that the judge can take, whatever it was told before."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from referee.cards import Card
from referee.log import SEATS, Seat
from referee.moves import Move
from referee.piles import moves as m
from referee.piles.following import odds
from referee.piles.following.looks import Look
from referee.piles.following.rows import Absence, Rows
from referee.piles.following.state import Act, Kind, State
from referee.piles.following.steps import Weighed
from referee.piles.following.votes import Vote
from referee.piles.judge import Judge
from referee.piles.plays import weigh
from referee.piles.rules import FLIP_S
from referee.piles.rulings import Reason


class Teller:
    """Its generators must be run one move at a time, with the judge taking each before the next is asked for."""

    def __init__(self, judge: Judge, rows: Rows) -> None:
        self.judge, self._rows = judge, rows
        self._players: dict[Seat, str] = dict(zip(SEATS, judge.start.players, strict=True))
        self._gatherers: dict[str, str] = {}
        self._arms_agreed = odds.ARMS_PROVEN_BY

    def moves(self, vote: Vote, t: float, *, may_call_fouls: bool) -> Iterator[Move]:
        for act in vote.acts:
            landed_at = act.t if act.reach else t  # Its hand may have left well before the pile showed.
            if act.kind == "play":
                yield from self._play(act, landed_at, vote, may_call_fouls=may_call_fouls)
            elif act.kind == "flip":
                yield from self._flip(act, landed_at)
            elif act.kind == "take_back":
                yield from self._take_back(act, t)
            else:
                yield from self._pick_up(act, t)

    def _play(self, act: Act, t: float, vote: Vote, *, may_call_fouls: bool) -> Iterator[Move]:
        player = self._players[act.seat] if act.seat and vote.knows_the_player(act) else None
        cards = (*(card for card in act.cards[:-1] if not self.judge.table.pile_holding(card)), *act.cards[-1:])
        yield from self._recall(cards, t)
        pile = self._players[act.pile]
        play = m.Play(t=t, player=player, pile=pile, cards=cards, after=act.after)
        reason = weigh(play, self.judge.table.piles[pile], self.judge.rules)
        if reason in (Reason.FITS, Reason.BEATEN_TO_THE_PILE):
            sure = vote.is_no_foul(act, "fits" if reason is Reason.FITS else "beaten")
        elif reason in (Reason.WRONG_RANK, Reason.MIXED_PLAY):
            sure = may_call_fouls and vote.is_foul(act) and not self.may_lie_on_another(act)
        else:
            sure = True  # The judge says what was not seen.
        source = self._source(act) if self.judge.start.minds_every_rule else None
        contested = act.reach and act.reach.seat != act.seat and any(each.raided for each in act.absences)
        if source or contested:
            sure = bool(source) and may_call_fouls and vote.is_plainly_theirs(act)
            sure &= self._arms_agreed >= odds.ARMS_PROVEN_BY
        elif act.reach and act.absences:
            self._arms_agreed = (self._arms_agreed + 1) * (act.reach.seat == act.seat)
        if cards:
            self._rows.played(cards, act.t, act.absences)
        yield play.model_copy(update={"sure": sure, "taken_from": source if sure else None})

    def may_lie_on_another(self, act: Act) -> bool:
        """Whether a wrong card would fit another wrong one, which has left a row and may have been laid just before."""
        if act.verdict != "wrong" or not (act.rank and act.on):
            return False
        neighbours, left_by = self.judge.rules.neighbours, act.t - odds.TO_A_PILE_S
        missing = (each for each in self._rows.missing() if not each.told and each not in act.absences)
        ranks = {each.stack[-1].rank for each in missing if each.since < left_by}
        return any(act.rank in neighbours(rank) for rank in ranks.difference(neighbours(act.on)))

    def _source(self, act: Act) -> m.Source | None:
        return "other_row" if act.stolen else "hand" if self.from_the_hand(act) else None

    def from_the_hand(self, act: Act) -> bool | None:
        """None until the whole of its player's row has been seen again."""
        if act.kind != "play" or not (act.seat and act.card and act.reach) or self._rows.holds(act.card):
            return False
        tops = (pile[-1] for pile in self.judge.table.piles.values() if pile)
        if any(not top.played and top.t > act.after - FLIP_S for top in tops):
            return False  # It may be the other half of that flip.
        if any(stack[-1].rank == act.rank for stack in self._rows.stacks(act.seat)):
            return False  # It may have lain under that one, or be that one misread.
        return self._rows.stood_full(act.seat, act.after - odds.FULL_BEFORE_S, act.t)

    def _flip(self, act: Act, t: float) -> Iterator[Move]:
        yield from self._recall(act.cards, t)
        pile = self._players[act.pile]
        other = self.judge.start.other(pile)
        given = not self.judge.start.side_cards and self.in_hand(pile) <= 0 < self.in_hand(other)
        fields = {"t": t, "pile": pile, "card": act.card, "after": act.after, "from": other if given else None}
        yield m.Flip.model_validate(fields)

    def _take_back(self, act: Act, t: float) -> Iterator[Move]:
        pile = self._players[act.pile]
        if act.cards:
            yield from self._recall(act.cards, t)
        elif (lying := self.judge.table.piles[pile]) and lying[-1].played and not lying[-1].card:
            yield m.TakeBack(t=t, player=lying[-1].player or pile, cards=(), pile=pile)

    def _recall(self, cards: Sequence[Card], t: float) -> Iterator[Move]:
        """Take those of these cards that the judge has on a pile off it."""
        lying = [(laid, pile) for pile, each in self.judge.table.piles.items() for laid in each if laid.card in cards]
        for player, taken in groupby(lying, key=lambda each: each[0].player or each[1]):
            yield m.TakeBack(t=t, player=player, cards=tuple(laid.card for laid, _ in taken if laid.card))

    def _pick_up(self, act: Act, t: float) -> Iterator[Move]:
        pile = self._players[act.pile]
        self._rows.gathered({laid.card for laid in self.judge.table.piles[pile] if laid.card})
        if self.judge.table.piles[pile]:
            due, seen = self.judge.takers.get(pile, pile), self._gatherer(act)
            self._gatherers[pile], instead = seen or due, None if seen == due else seen
            yield m.PickUp(t=t, pile=pile, player=instead, leaves=act.cards, sure=act.verdict != "unknown")
        elif self.judge.table.left_behind[pile] and not act.cards:
            yield m.PickUp(t=t, pile=pile, player=self._gatherers.get(pile))

    def _gatherer(self, act: Act) -> str | None:
        """Only if a single player's hands came to the pile between its last card and its lying bare."""
        look = act.look
        if not (self.judge.start.minds_every_rule and self.judge.takers and look) or act.verdict == "unknown":
            return None
        seats = {reach.seat for reach in look.reaches}
        return self._players[seats.pop()] if len(seats) == 1 else None

    def catch_up(self, look: Look, beam: Sequence[Weighed]) -> Iterator[Move]:
        """If the states have come round to a top card that the judge was not told of, it is told now, as `unsure`."""
        pile, card = self._players[look.pile], look.reading and look.reading.best
        told = self.judge.table.top(pile)
        tops = [(weight, top) for weight, state in beam if (top := state.top(look.pile)) and top.card == card]
        if not card or (told and told.rank == card.rank) or sum(weight for weight, _ in tops) < odds.HEARSAY:
            return
        act, lying = tops[0][1], [laid.card for laid in self.judge.table.piles[pile]]
        if card in lying:  # What the judge has on top of it has gone, or was never there.
            yield from self._recall([each for each in lying[lying.index(card) + 1 :] if each], look.t)
        elif act.kind == "flip":
            yield from self._flip(act, look.t)
        elif act.kind == "play":
            misread = told and act.look and self.judge.table.piles[pile][-1].t >= act.look.t
            yield from self._recall([card, told] if told and misread else [card], look.t)
            self._rows.played((card,), act.t, act.absences)
            player = self._players[act.seat] if act.seat else None
            yield m.Play(t=look.t, player=player, pile=pile, cards=(card,), after=act.after, sure=False)

    def lost(self, absence: Absence, t: float) -> Iterator[Move]:
        """A stack that left a row and has turned up nowhere was played unseen."""
        cards = tuple(
            card for card in absence.stack if not (self.judge.table.pile_holding(card) or self._rows.holds(card))
        )
        if absence.told or not cards or self._rows.stack_away(cards, absence.seat):
            return
        plainly = absence.reading.confidence >= odds.CLEAR_IN_A_ROW and not self._rows.may_be_back(absence)
        if plainly and any(self.judge.table.piles.values()):
            yield m.Play(t=t, player=self._players[absence.seat], pile=None, cards=cards)
        else:
            self._rows.depths_known = False

    def row(self, seat: Seat, t: float) -> tuple[tuple[Card, ...], ...]:
        stacks = (
            tuple(card for card in stack if not self.judge.table.pile_holding(card))
            for stack in self._rows.stacks(seat, t)
        )
        return tuple(stack for stack in stacks if stack)

    def in_hand(self, player: str) -> int:
        seat = SEATS[self.judge.start.players.index(player)]
        return self.judge.table.cards_left[player] - sum(map(len, self.row(seat, float("inf"))))

    def as_the_judge_has_it(self) -> State:
        seats: dict[str | None, Seat] = {player: seat for seat, player in self._players.items()}
        state = State(dict.fromkeys(SEATS, ()), explained=frozenset(each for each in self._rows.absences if each.told))
        for seat, pile in self._players.items():
            for t, group in groupby(
                [*self.judge.table.left_behind[pile], *self.judge.table.piles[pile]], lambda laid: laid.t
            ):
                *_, top = lying = list(group)
                kind: Kind = "pick_up" if not self.judge.table.piles[pile] else "play" if top.played else "flip"
                cards = tuple(laid.card for laid in lying if laid.card)
                act = Act(kind, seat, None, t, t, seats.get(top.player), cards, top.card.rank if top.card else None)
                state = state.after(act._replace(verdict="wrong" if top.misfit else "fits"))
        return state._replace(story=(), half_flip=None)
