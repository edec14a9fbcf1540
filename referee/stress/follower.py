"""Follows a game through its log: sightings and presses become moves, and the judge rules on each."""

from collections.abc import Iterable
from math import inf
from typing import Literal

from referee.cards import Card
from referee.log import SEATS, Corrected, Doubt, Entry, Press, Progress, Reply, Resume, Seat, Sighting, Stop, Trouble
from referee.stress import moves as m
from referee.stress.changes import Change
from referee.stress.corrections import Correction
from referee.stress.judge import Judge
from referee.stress.landings import PATIENCE_S, Landings
from referee.stress.plays import weigh
from referee.stress.reaches import Trust
from referee.stress.rows import Rows
from referee.stress.rules import COVERED_MATCH_S, ROW_PILES
from referee.stress.rulings import Reason
from referee.stress.tops import Finding

_STEP_S = 1e-6  # Moves get distinct times, so that a transcript is judged in the order that live play was.
_SLAP_DEADLINE_S = 2.0
_CAMERA_DEADLINE_S = 2.0
_GIVE_UP_ON_A_CARD_S = 4.0
_EMPTY_ROW_S, _EMPTY_ROW_DESPITE_THE_COUNT_S = 1.5, 5.0
_ASK_AGAIN_S = 10.0
LONGEST_WAIT_S = _ASK_AGAIN_S + 1
"""This long after the last report, progress marks change nothing."""


class Follower:
    """Entries take effect at the next progress mark, in order of their stamps, whatever order they came in."""

    def __init__(self, start: m.Start) -> None:
        self.judge = Judge(start)
        self.moves: list[m.Move] = []
        self.asked: set[Seat] = set()
        self.leader: str | None = None
        self.doubt: Trouble | Literal["play"] | None = None  # While it is set, no foul is called.
        self._players = dict(zip(SEATS, start.players, strict=True))
        self._rows, self._trust = Rows(), Trust()
        self._landings = Landings(self.judge, self._rows)
        self._changes = self._landings.waiting
        self._showing: dict[str, Card | None] = dict.fromkeys(start.players)
        self._arrived: list[Sighting | Press | Reply] = []
        self._slaps: list[Press] = []
        self._asked_at = dict.fromkeys(SEATS, -inf)
        self._judged_to = self._resumed_at = 0.0

    def add(self, entry: Entry) -> None:
        """Raises ImpossibleMoveError for a correction that cannot be, which changes nothing."""
        if isinstance(entry, Corrected):
            self._correct(entry.correction)
        elif isinstance(entry, Doubt):
            self.doubt = entry.about
        elif isinstance(entry, Resume):
            self._resumed_at = entry.t
        elif isinstance(entry, Stop):
            self._progress(
                Progress(t=entry.t + _SLAP_DEADLINE_S + PATIENCE_S, seen=entry.t, pressed=entry.t), ask=False
            )
            self.judge.advance(inf)
        elif isinstance(entry, Progress):
            self._progress(entry, ask=True)
        elif isinstance(entry, Sighting | Press | Reply):
            self._arrived.append(entry)

    def _correct(self, correction: Correction) -> None:
        correction = correction.model_copy(update={"t": round(max(correction.t, self._judged_to + _STEP_S), 6)})
        self.judge.take(correction)
        self.moves.append(correction)
        self._judged_to, self.leader = correction.t, None

    def _progress(self, mark: Progress, *, ask: bool) -> None:
        arrived, self._arrived = sorted(self._arrived, key=lambda entry: (entry.t, entry.model_dump_json())), []
        for entry in arrived:
            if isinstance(entry, Sighting):
                self._see(entry)
            elif isinstance(entry, Press):
                self._slaps = sorted([*self._slaps, entry], key=lambda press: press.t)
        seen = max(mark.seen, mark.t - _CAMERA_DEADLINE_S)
        for move in self._landings.explain(seen):
            if isinstance(move, m.PickUp):
                self._release_slaps(mark, gathered_by=move.t)
            elif isinstance(move, m.Flip | m.Play):
                self._release_slaps(mark, before=move.after)
            self._take(move)
        self._release_slaps(mark)
        if not self._changes:
            for move in self._landings.off_the_piles(seen - _GIVE_UP_ON_A_CARD_S, self._judged_to):
                self._take(move)
        pending = [change.t for change in self._changes] + [slap.t for slap in self._slaps]
        self._judged_to = max(self._judged_to, round(min(seen, *pending, inf), 6))
        self.judge.advance(self._judged_to)
        self.leader = self.judge.leader(mark.pressed)
        self._converse([entry for entry in arrived if isinstance(entry, Reply)], seen if ask else -inf)

    def _see(self, sighting: Sighting) -> None:
        if sighting.place is not None:
            self._rows.see(self._unless_on_a_pile(sighting), self.judge.table.played_under(sighting.card))
            return
        pile = self._players[sighting.seat]
        since = self._changes.hidden_since[pile]
        after = sighting.t if since is None else since
        self._changes.hidden_since[pile] = after if sighting.shows == "hidden" else None
        if sighting.shows != "hidden" and sighting.card != self._showing[pile]:
            self._showing[pile] = sighting.card
            if sighting.card and (layer := self._rows.seat_of(sighting.card)):
                self._trust.test(layer, sighting.reaches)
            reaches = self._trust.believed(sighting.reaches)
            self._changes.append(Change(pile, sighting.card, after, sighting.t, sighting.confidence, reaches))
            if sighting.card:
                self._rows.turned_up(sighting.card, sighting.t)
        elif sighting.card:
            self._changes.read_again(pile, sighting.confidence)

    def _unless_on_a_pile(self, in_a_row: Sighting) -> Sighting:
        """A card in plain view on a pile has not been taken back. One of the two is misread, so neither is trusted."""
        for pile, card in self._showing.items():
            in_view = self._changes.hidden_since[pile] is None
            if card and in_view and card == in_a_row.card == self.judge.table.top(pile):
                self._changes.shaky.add(pile)
                return in_a_row.model_copy(update={"shows": "hidden", "card": None})
        return in_a_row

    def _take(self, move: m.Move) -> None:
        if self.judge.winner:
            return
        if isinstance(move, m.Flip | m.Play | m.PickUp) and self.judge.start.has_rows:
            self._report_rows(move)
        if isinstance(move, m.Play) and move.after is not None and move.after < self._resumed_at:
            move = move.model_copy(update={"sure": False})  # Anything may have been played meanwhile.
        if self.doubt and self._could_be_a_foul(move):
            move = move.model_copy(update={"sure": False})
        t = round(max(m.taken_at(move), self._judged_to + _STEP_S), 6)
        if t != m.taken_at(move):
            move = move.model_copy(update={"held_until" if isinstance(move, m.Slap) else "t": t})
        self._judged_to = t
        self.moves.append(move)
        self.judge.take(move)

    def _could_be_a_foul(self, move: m.Move) -> bool:
        if isinstance(move, m.Play) and move.pile:
            reason = weigh(move, self.judge.table.piles[move.pile], self.judge.rules)
            return reason in (Reason.WRONG_RANK, Reason.MIXED_PLAY)
        return isinstance(move, m.Slap)

    def _report_rows(self, move: m.Flip | m.Play | m.PickUp) -> None:
        """The judge hears of a row just before it matters: before its player's play, a flip or a pick-up."""
        table, later = self.judge.table, self._changes.cards
        for seat, player in self._players.items():
            if not isinstance(move, m.Play) or player == move.player:
                own = [gone.stack for gone in self._rows.departures if gone.seat == seat and later & set(gone.stack)]
                stacks = [*self._rows.stacks(seat), *own[: max(ROW_PILES - len(self._rows.stacks(seat)), 0)]]
                in_row = (tuple(card for card in stack if not table.pile_holding(card)) for stack in stacks)
                piles = tuple(stack for stack in in_row if stack)
                if list(piles) != table.rows[player]:
                    t = max(move.t - 3 * _STEP_S, 0)
                    self._take(m.Row(t=t, player=player, piles=piles, sure=self._rows.depths_known))

    def _release_slaps(self, mark: Progress, *, before: float | None = None, gathered_by: float = -inf) -> None:
        """Hand a slap to the judge once the camera has shown both piles since, or there is no point in waiting."""
        while self._slaps and self._slaps[0].t <= min(mark.pressed, inf if before is None else before):
            t = self._slaps[0].t
            unexplained = [change for change in self._changes if change.after <= t]
            hidden = any(since is not None and since <= t for since in self._changes.hidden_since.values())
            shown = mark.seen >= t and not hidden and not unexplained
            racing = self.judge.race is not None and self.judge.race.includes(t)
            caught_up = mark.seen >= t and all(change.t > t for change in self._changes)
            decided = racing or (caught_up and self.judge.tops.at(t) is Finding.MATCH)
            if not (shown or decided or t <= gathered_by or mark.t > t + _SLAP_DEADLINE_S):
                return
            ranks = {top.rank for pile in self._showing if (top := self.judge.table.top(pile))}
            missed = self._changes.last_t > t - COVERED_MATCH_S and any(
                gone.stack[-1].rank in ranks for gone in self._rows.left_during(t - COVERED_MATCH_S, t)
            )
            sure = decided or (shown and not missed and not self._changes.shaky)
            press = self._slaps.pop(0)
            player = self._players[press.seat]
            self._take(m.Slap(t=t, player=player, sure=sure, exact=press.exact, doubtful=press.doubtful))

    def _converse(self, replies: Iterable[Reply], seen: float) -> None:
        for reply in replies:
            self.asked.discard(reply.seat)
            self._take(m.Answer(t=self._judged_to, player=self._players[reply.seat], out_of_cards=reply.out_of_cards))
        begun = self._changes.last_t > 0 and not self._changes
        for seat, player in self._players.items():
            since = self._rows.empty_since(seat)
            wait_s = _EMPTY_ROW_S if self.judge.table.counts_in_doubt else _EMPTY_ROW_DESPITE_THE_COUNT_S
            if since is None or self.judge.winner:
                self.asked.discard(seat)
            elif begun and seat not in self.asked and seen > max(since + wait_s, self._asked_at[seat] + _ASK_AGAIN_S):
                self.asked.add(seat)
                self._asked_at[seat] = seen
                self._take(m.Question(t=self._judged_to, player=player))
