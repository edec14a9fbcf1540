"""The simulator's own record of a game of Stress or Speed. It shares no judging with the referee that it tests."""

from collections import Counter
from dataclasses import dataclass

from referee.cards import Card
from referee.moves import Move
from referee.piles.moves import Flip, PickUp, Play, Slap, TakeBack
from referee.piles.rules import Rules
from referee.piles.rulings import Reason, Ruling

RACE_S = 1.0
_COLLISION_S = 0.3
_STEP = {rank: step for step, rank in enumerate("A23456789TJQK")}
_OTHER = {"north": "south", "south": "north"}


@dataclass(frozen=True)
class _Laid:
    card: Card
    t: float
    played_by: str | None = None


class Truth:
    """It knows only what the bots do: they never play on a match, and never end on a wrong card.

    `takers` says, by pile, who has to pick it up.
    """

    def __init__(self, rules: Rules, cards_each: int, *, side_piles: bool = False, doubles: bool = False) -> None:
        self._rules, self._side_piles, self._doubles = rules, side_piles, doubles
        self.rulings: list[Ruling] = []
        self.takers: dict[str, str] = {}
        self.winner: str | None = None
        self.awaits_a_flip = False  # The next play comes before its second card.
        self._cards_left = dict.fromkeys(_OTHER, cards_each)
        self._piles: dict[str, list[_Laid]] = {seat: [] for seat in _OTHER}
        self._first_slap: Slap | None = None

    def fits(self, rank: str, on: str) -> bool:
        barred = {"both": "", "low": "AK", "high": "A2"}[self._rules.ace]
        beside = (_STEP[rank] - _STEP[on]) % 13 in (1, 12) and {rank, on} != set(barred)
        return beside or (self._doubles and rank == on)

    def neighbours(self, rank: str) -> tuple[str, ...]:
        return tuple(other for other in _STEP if self.fits(other, rank))

    def take(self, move: Move) -> None:
        if self.winner:
            return
        match move:
            case Flip(card=Card() as card):
                self._piles[move.pile].append(_Laid(card, move.t))
                self._cards_left[move.giver or move.pile] -= not self._side_piles
            case Play(player=str(player), pile=str(pile)):
                self._play(move, player, pile)
            case TakeBack():
                for laid in self._piles.values():
                    self._cards_left[move.player] += sum(each.card in move.cards for each in laid)
                    laid[:] = [each for each in laid if each.card not in move.cards]
            case Slap() if self._first_slap:
                self._decide(self._first_slap, round((move.t - self._first_slap.t) * 1000, 3))
            case Slap():
                self._first_slap = move
            case PickUp():
                self._pick_up(move.leaves, move.player)
        self._check_for_a_winner(move.t)

    def note(self, t: float, reason: Reason, player: str | None) -> None:
        """The bots own up to an offence that is no play."""
        self.rulings.append(Ruling(t, reason, player))

    def end_race(self) -> None:
        """Nobody else is going to slap."""
        if self._first_slap:
            self._decide(self._first_slap, None)

    def _play(self, play: Play, player: str, pile: str) -> None:
        laid, rank = self._piles[pile], play.cards[0].rank
        top = laid[-1]
        before = next((each.card for each in reversed(laid) if each.t < top.t), None)
        just_beaten = top.played_by == _OTHER[player] and play.t - top.t <= _COLLISION_S
        if play.taken_from:
            reason = Reason.FROM_THE_HAND if play.taken_from == "hand" else Reason.FROM_THE_OTHER_ROW
        elif self.awaits_a_flip:
            reason, self.awaits_a_flip = Reason.BEFORE_THE_FLIP, False
        elif self.fits(rank, top.card.rank):
            reason = Reason.FITS
        elif just_beaten and before and self.fits(rank, before.rank):
            reason = Reason.BEATEN_TO_THE_PILE
        else:
            reason = Reason.WRONG_RANK
        laid += [_Laid(card, play.t, player) for card in play.cards]
        self._cards_left[_OTHER[player] if play.taken_from == "other_row" else player] -= len(play.cards)
        wrong = reason is Reason.WRONG_RANK
        if (wrong or play.taken_from) and self._rules.illegal_play == "take_piles" and not self.takers:
            self.takers = dict.fromkeys(_OTHER, player)
        needs = self.neighbours(top.card.rank) if wrong else ()
        picks_up = self._picks_up() if wrong else {}
        self.rulings.append(Ruling(play.t, reason, player, pile, play.cards, top.card, needs, picks_up=picks_up))

    def _decide(self, first: Slap, margin_ms: float | None) -> None:
        north, south = (laid[-1].card.rank for laid in self._piles.values())
        dead_heat = margin_ms is not None and margin_ms <= self._rules.tie_ms
        if north != south:
            reason = Reason.BOTH_FALSE if dead_heat else Reason.NO_MATCH
            penalised = self._rules.false_slap == "take_piles" and not dead_heat
            self.takers = dict.fromkeys(_OTHER, first.player) if penalised else {}
        elif dead_heat:
            reason, self.takers = Reason.TOO_CLOSE, {seat: seat for seat in _OTHER}
        else:
            reason = Reason.LONE_SLAP if margin_ms is None else Reason.FASTER
            self.takers = dict.fromkeys(_OTHER, _OTHER[first.player])
        player, self._first_slap = None if dead_heat else first.player, None
        self.rulings.append(Ruling(first.t, reason, player, margin_ms=margin_ms, picks_up=self._picks_up()))

    def _picks_up(self) -> dict[str, int]:
        return dict(Counter(taker for pile, taker in self.takers.items() for _ in self._piles[pile]))

    def _pick_up(self, leaves: tuple[Card, ...], player: str | None) -> None:
        for pile, laid in self._piles.items():
            if self.takers or not self._side_piles:
                self._cards_left[player or self.takers.get(pile, pile)] += sum(each.card not in leaves for each in laid)
            laid[:] = [each for each in laid if each.card in leaves]
        self.takers = {}

    def _check_for_a_winner(self, t: float) -> None:
        for seat, cards in self._cards_left.items():
            if not cards and not self.winner and seat not in self.takers.values():
                self.winner = seat
                self.rulings.append(Ruling(t, Reason.OUT_OF_CARDS, seat))
