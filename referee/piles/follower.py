"""Follows Stress or Speed through its log: sightings and presses become moves, and the judge rules on each."""

from collections.abc import Iterable
from math import inf
from typing import Literal

from referee import follower
from referee.fields import Json, Record, Seconds
from referee.log import (
    SEATS,
    Doubted,
    Entered,
    Entry,
    Heard,
    Press,
    Progress,
    Resume,
    Seat,
    Sighting,
    Stop,
)
from referee.moves import Move
from referee.piles import moves as m
from referee.piles.corrections import CORRECTION, Correction
from referee.piles.following import odds
from referee.piles.following.piles import Piles
from referee.piles.history import History
from referee.piles.judge import Judge
from referee.piles.tops import Finding

_STEP_S = 1e-6  # Moves get distinct times, so that a transcript is judged in the order that live play was.
_SLAP_DEADLINE_S = 2.0
_CAMERA_DEADLINE_S = 2.0
_SEEMS_OUT_S, _SEEMS_OUT_DESPITE_THE_COUNT_S = 1.5, 5.0
_ASK_AGAIN_S = 10.0
_LONGEST_WAIT_S = _ASK_AGAIN_S + 1  # This long after the last report, progress marks change nothing.
_MARK_EVERY_S = 0.1


class Reply(Record):
    """A player's answer to "out of cards?"."""

    t: Seconds = 0
    event: Literal["reply"] = "reply"
    seat: Seat
    out_of_cards: bool

    def as_entered(self) -> Json:
        return self.model_dump(exclude={"t"})


class Follower(follower.Follower):
    """Entries take effect at the next progress mark, in order of their stamps, whatever order they came in."""

    history: History

    def __init__(self, start: m.Start) -> None:
        super().__init__(History(start))
        self._unmarked, self._reported_at = False, -inf
        self.asked: set[Seat] = set()
        self.leader: str | None = None
        self._players = dict[str, str](zip(SEATS, start.players, strict=True))
        self._piles = Piles(self.judge)
        self._arrived: list[Sighting | Press | Reply] = []
        self._slaps: list[Press] = []
        self._asked_at = dict.fromkeys(SEATS, -inf)
        self._judged_to = 0.0
        self._times: set[float] = set()

    @property
    def doubt(self) -> Doubted | None:
        return self._trouble or ("play" if self._piles.lost else None)

    @property
    def judge(self) -> Judge:
        return self.history.judge

    @property
    def closed(self) -> bool:
        return self.judge.result is not None

    def wants_a_mark(self, t: float) -> bool:
        waiting = self._marked_at <= self._reported_at + _LONGEST_WAIT_S
        return self._unmarked or (waiting and t - self._marked_at >= _MARK_EVERY_S)

    def _follow(self, entry: Entry) -> None:
        match entry:
            case Entered() if entry.move.get("event") == "reply":
                self._arrived.append(Reply.model_validate({**entry.move, "t": entry.t}))
            case Entered():
                self._correct(CORRECTION.validate_python(entry.move))
                return
            case Heard(calls=()) if self.judge.rules.call == "heard":
                self._take(m.NoCall(t=self._judged_to, at=entry.race))
            case Resume():
                self._piles.resumed_at = entry.t
            case Stop():
                t = entry.t + _CAMERA_DEADLINE_S + odds.PATIENCE_WITH_A_FOUL_S + _STEP_S
                self._progress(Progress(t=t, seen=entry.t, pressed=entry.t), ask=False)
                self.judge.advance(inf)
            case Progress():
                self._progress(entry, ask=True)
                self._reported_at = entry.t if self._unmarked else self._reported_at
            case Sighting() | Press() if isinstance(entry, Sighting) or self.judge.start.has_races:
                self._arrived.append(entry)
        self._unmarked = not isinstance(entry, Progress)

    def _correct(self, correction: Correction) -> None:
        correction = correction.model_copy(update={"t": round(max(correction.t, self._judged_to + _STEP_S), 6)})
        self.history.take(correction)
        self._judged_to, self.leader = correction.t, None
        self._piles.go_by(self.judge)

    def _progress(self, mark: Progress, *, ask: bool) -> None:
        arrived, self._arrived = sorted(self._arrived, key=lambda entry: (entry.t, entry.model_dump_json())), []
        self._slaps += [entry for entry in arrived if isinstance(entry, Press)]
        self._slaps.sort(key=lambda press: press.t)
        seen, piles = max(mark.seen, mark.t - _CAMERA_DEADLINE_S), self._piles
        piles.slaps = [press.t for press in self._slaps[:1]]
        piles.see([entry for entry in arrived if isinstance(entry, Sighting)], seen)
        hurry_to = max((t for t in piles.slaps if mark.t > t + _SLAP_DEADLINE_S), default=-inf)
        for move in piles.moves(seen, hurry_to, may_call_fouls=not self._trouble):
            if isinstance(move, m.PickUp):
                self._release_slaps(mark, gathered_by=move.t)
            elif isinstance(move, m.Flip | m.Play):
                self._release_slaps(mark, before=m.earliest(move))
            self._take(move)
        self._release_slaps(mark)
        pending = min([seen, piles.unruled_since(), *(slap.t for slap in self._slaps)])
        self._judged_to = max(self._judged_to, round(pending, 6))
        self.judge.advance(self._judged_to)
        self.leader = self.judge.leader(mark.pressed)
        self._converse([entry for entry in arrived if isinstance(entry, Reply)], seen if ask else -inf)

    def _take(self, move: Move) -> None:
        if self.judge.winner:
            return
        if isinstance(move, m.Flip | m.Play | m.PickUp):
            for row in self._piles.rows_before(move):
                self._take(row.model_copy(update={"t": max(move.t - 3 * _STEP_S, 0)}))
        if isinstance(move, m.Flip | m.Play):
            move = move.model_copy(update={"t": self._landing_time(move)})
        t = round(max(m.taken_at(move), self._judged_to + _STEP_S), 6)
        if t != m.taken_at(move):
            move = move.model_copy(update={"held_until" if isinstance(move, m.Slap | m.Flip | m.Play) else "t": t})
        self._judged_to = t
        self._times.add(move.t)
        self.history.take(move)

    def _landing_time(self, move: m.Flip | m.Play) -> float:
        """A correction names a card by its time, so each has its own, later than those of the cards beneath."""
        lying = self.judge.table.piles[move.pile] if move.pile else []
        t = round(max([move.t, *(laid.t + _STEP_S for laid in lying[-1:])]), 6)
        while t in self._times:
            t = round(t + _STEP_S, 6)
        return t

    def _release_slaps(self, mark: Progress, *, before: float = inf, gathered_by: float = -inf) -> None:
        """Hand a slap to the judge once the camera has shown both piles since, or there is no point in waiting."""
        piles, lag_s = self._piles, self.judge.start.camera_lag_s
        while self._slaps and self._slaps[0].t <= min(mark.pressed, before - lag_s):
            t = self._slaps[0].t
            racing = self.judge.race is not None and self.judge.race.includes(t)
            decided = (
                racing
                or self.judge.start.buttons_alone
                or (
                    mark.seen >= t
                    and piles.unruled_since() > t
                    and Finding.MATCH in map(self.judge.tops.at, (t, t + lag_s))
                )
            )
            shown = mark.seen >= t + lag_s and piles.accounted_for_to() > t + lag_s
            overdue = t <= gathered_by or mark.t > t + _SLAP_DEADLINE_S
            certainty = odds.FOUL if overdue else odds.FOUL_AT_ONCE
            sure = decided or (shown and max(map(piles.chance_of_a_match, {t, t + lag_s})) <= 1 - certainty)
            if not (sure or overdue):
                return
            press = self._slaps.pop(0)
            piles.slaps = []
            if not racing:
                piles.slapped(t)
            fields = press.model_dump(include={"t", "exact", "doubtful", "precision"})
            self._take(m.Slap(player=self._players[press.button], sure=sure and not self.doubt, **fields))

    def _converse(self, replies: Iterable[Reply], seen: float) -> None:
        for reply in replies:
            self.asked.discard(reply.seat)
            self._take(m.Answer(t=self._judged_to, player=self._players[reply.seat], out_of_cards=reply.out_of_cards))
        wait_s = _SEEMS_OUT_S if self.judge.table.counts_in_doubt else _SEEMS_OUT_DESPITE_THE_COUNT_S
        for seat, player in zip(SEATS, self.judge.start.players, strict=True):
            since = self._piles.seems_out_since(seat)
            if since is None or self.judge.winner:
                self.asked.discard(seat)
            elif seat in self.asked or not self._piles.at_rest:
                continue
            elif seen > max(since + wait_s, self._asked_at[seat] + _ASK_AGAIN_S):
                self.asked.add(seat)
                self._asked_at[seat] = seen
                self._take(m.Question(t=self._judged_to, player=player))
