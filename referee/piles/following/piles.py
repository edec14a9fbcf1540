"""Follows the centre piles: sightings go into the search, and moves come out once its states agree."""

from collections.abc import Iterator, Sequence
from math import inf

from referee.log import SEATS, Seat, Sighting
from referee.moves import Move
from referee.piles import moves as m
from referee.piles.following import odds
from referee.piles.following.holding import Hands
from referee.piles.following.looks import Look, Looks
from referee.piles.following.loose_ends import chance_of_a_match, kept_in_hand, loose_ends, slapped
from referee.piles.following.rows import Absence, Rows
from referee.piles.following.search import Search
from referee.piles.following.steps import Scene, Weighed
from referee.piles.following.telling import Teller
from referee.piles.following.visits import Visits
from referee.piles.following.votes import Vote
from referee.piles.judge import Judge
from referee.piles.rules import ROW_PILES


class Piles:
    """`slaps` are the times of those that the judge has yet to hear of. While `lost`, the cards make no sense."""

    def __init__(self, judge: Judge) -> None:
        self.slaps: list[float] = []
        self.resumed_at = -inf
        self.lost = False
        self._judge, self._start = judge, judge.start
        self._players: dict[Seat, str] = dict(zip(SEATS, judge.start.players, strict=True))
        self._rows, self._looks, self._hands, self._search = Rows(), Looks(), Hands(), Search()
        self._visits = Visits(self._rows if judge.start.has_rows else None, self._hands)
        self._teller = Teller(judge, self._rows)
        self._seen, self._changed_at, self._surprises = 0.0, -inf, 0.0

    def see(self, sightings: Sequence[Sighting], seen: float) -> None:
        """The rows come first, since a card that has landed is explained by what they show by then."""
        self._seen = seen
        for sighting in sightings:
            if sighting.place is not None and self._start.has_rows:
                self._rows.see(sighting)
        for sighting in sightings:
            if sighting.place is None and (look := self._looks.see(sighting)):
                self._take(look)
        for look in self._looks.overdue(seen):
            self._take(look)

    def _take(self, look: Look) -> None:
        to_flip = self._cards_to_flip()
        scene = Scene(
            rules=self._judge.rules,
            gathering=bool(self._judge.gathering or self._judge.race or self.slaps or to_flip <= 0),
            one_card_to_flip=to_flip <= 1,
            ranks_in_rows=frozenset(stack[-1].rank for seat in SEATS for stack in self._rows.stacks(seat, look.after)),
            rows_changed_at=self._rows.changed_at(),
            in_hand=self._visits.in_hand(look),
            hidden_since={seat: self._looks.hidden_since(seat) for seat in SEATS},
            unwatched=look.after <= self.resumed_at + odds.SETTLING_S,
        )
        self._search.forget_all_but(self._rows.absences)
        self._search.take(look, self._visits.orders(look, gathering=scene.gathering, unwatched=scene.unwatched), scene)

    def _cards_to_flip(self) -> int:
        if self._start.side_cards:
            return self._judge.table.side_cards
        return sum(max(self._teller.in_hand(player), 0) for player in self._start.players)

    def _tally(self, *, surprised: bool) -> None:
        self._surprises = min(max(self._surprises + (1 if surprised else -odds.REASSURED), 0), odds.LOST_AT)
        self.lost = self._surprises > 0 if self.lost else self._surprises >= odds.LOST_AT

    def _weighed(self) -> list[Weighed]:
        weigh = loose_ends(self._rows, self._looks, self._seen, self.slaps, self._cards_to_flip() <= 1)
        beam = [(weight * weigh(state), state) for weight, state in self._search.beam]
        total = sum(weight for weight, _ in beam)
        return sorted(((weight / total, state) for weight, state in beam), key=lambda each: -each[0])

    def moves(self, seen: float, hurry_to: float, *, may_call_fouls: bool) -> Iterator[Move]:
        """To be run one move at a time, with the judge taking each before the next is asked for.

        Whatever may have landed by `hurry_to` is ruled on now, for a slap that can wait no longer.
        """
        while self._search.waiting and (settled := self._settled(seen, hurry_to)):
            look, vote = settled
            if vote.makes_sense is not None and not self._judge.gathering:
                self._tally(surprised=not vote.makes_sense)
            yield from self._teller.moves(vote, look.t, may_call_fouls=may_call_fouls and self._understood)
            self._search.ruled_on(look)
            for act in vote.acts:
                self._changed_at = max(self._changed_at, look.t)
                own = [reach for reach in look.reaches if reach.seat == act.seat]
                if (
                    len(own) == 1
                    and act.card
                    and act.kind in ("play", "flip")
                    and look.reading
                    and act is vote.acts[-1]
                ):
                    self._hands.laid_a_card(own[0])
            if look.reading and all(later.pile != look.pile for later in self._search.waiting):
                yield from self._teller.catch_up(look, self._search.beam)
        if not self._search.waiting:
            for absence in self._rows.forget(seen):
                self._give_up_on(absence)
                yield from self._teller.lost(absence, seen)

    @property
    def _understood(self) -> bool:
        """Until both rows have been found, what are taken for the piles may be a row."""
        return not (self.lost or self._rows.arms_confused(self._seen)) and (
            self._rows.found or not self._start.has_rows
        )

    def _settled(self, seen: float, hurry_to: float) -> tuple[Look, Vote] | None:
        """The first look that can be ruled on. A play on one pile need not wait for a doubt on the other."""
        beam, (first, *later) = self._weighed(), self._search.waiting
        vote = Vote(first, beam, self._search.waiting, self._looks.plainly_seen(first.pile))
        covers = sum(look.pile == first.pile and look.new_card is not None for look in later)
        waited_s = seen - first.t + covers * odds.COVERED_S
        settled = vote.settled(waited_s) and (waited_s >= odds.PATIENCE_S or not self._awaits_a_row(vote))
        if settled or any(look.after <= hurry_to for look in self._search.waiting):
            return first, vote
        if covers:
            return None  # Their times would be run together, and with them a wrong card and a collision.
        if other := next((look for look in later if look.pile != first.pile), None):
            vote = Vote(other, beam, later, self._looks.plainly_seen(other.pile))
            plain = all(act.kind == "play" and act.verdict == "fits" for act in vote.acts)
            if vote.settled(0) and plain and not self._awaits_a_row(vote):
                return other, vote
        return None

    def _awaits_a_row(self, vote: Vote) -> bool:
        if any(map(self._teller.may_lie_on_another, vote.acts)):
            return True
        return self._start.minds_every_rule and any(self._teller.from_the_hand(act) is None for act in vote.acts)

    def _give_up_on(self, absence: Absence) -> None:
        kept = kept_in_hand(absence, self._rows, inf)
        self._search.weigh(lambda state: 1 if absence in state.explained else kept)

    def chance_of_a_match(self, t: float) -> float:
        return sum(weight * chance_of_a_match(state, t) for weight, state in self._weighed())

    def slapped(self, t: float) -> None:
        self._search.weigh(lambda state: slapped(state, t))

    def go_by(self, judge: Judge) -> None:
        """The players have corrected the game, and their word outweighs the camera's."""
        self._judge = self._teller.judge = judge
        self._looks.settle({seat: self._judge.table.top(player) for seat, player in self._players.items()})
        self._search.start_from(self._teller.as_the_judge_has_it())

    def unruled_since(self) -> float:
        """The time of the first thing seen at a pile that is still to be ruled on."""
        return min([self._looks.unexplained_since(), *(look.t for look in self._search.waiting)])

    def accounted_for_to(self) -> float:
        """Up to when both piles have been in view, or have been seen since and ruled on."""
        return min([*map(self._looks.hidden_since, SEATS), *(look.after for look in self._search.waiting)])

    @property
    def at_rest(self) -> bool:
        return self._changed_at > -inf and not self._search.waiting

    def rows_before(self, move: m.Flip | m.Play | m.PickUp) -> Iterator[m.Row]:
        """The judge hears of a row just before it matters: before its player's play, a flip or a pick-up."""
        for seat, player in self._players.items():
            if self._start.has_rows and (not isinstance(move, m.Play) or player == move.player):
                piles = self._teller.row(seat, move.t)
                if list(piles) != self._judge.table.rows[player]:
                    full = len(piles) >= ROW_PILES
                    whole = full or not self._start.minds_every_rule or self._rows.seen_whole(seat, move.t)
                    yield m.Row(t=move.t, player=player, piles=piles, sure=self._rows.depths_known, whole=whole)

    def seems_out_since(self, seat: Seat) -> float | None:
        """When a player's row emptied or, where there are no rows, when play stopped with their count nearly out."""
        if self._start.has_rows:
            since = self._rows.empty_since(seat)
            return self._changed_at if since == -inf else since
        table = self._judge.table
        nearly = table.cards_left[self._players[seat]] <= odds.COUNT_OUT_BY
        return self._changed_at + odds.PLAY_HAS_STOPPED_S if nearly else None
