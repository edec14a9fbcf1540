"""The one judge of Tecken: moves in, rulings out."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise

from referee.cards import Card
from referee.moves import ImpossibleMoveError, Move
from referee.phrases import phrase
from referee.tecken.moves import Agree, Award, Close, Guess, Lap, Show, Slap, Start, Take, Waive
from referee.tecken.piles import Piles
from referee.tecken.race import Outcome, Race
from referee.tecken.rules import RACE_S
from referee.tecken.rulings import Reason, Ruling
from referee.tecken.scene import Phase, Scene
from referee.tecken.score import Score
from referee.tecken.showing import ruling_on
from referee.tecken.words import called

_STRAGGLING_S = 2 * RACE_S  # Until then a slap is late for the last race, and not early for the next.


class Judge:
    """Takes a game's moves one at a time, in order.

    In a typed game, a team that shows nothing before play moves on has no set. At a watched table its set may have gone
    unread, so the race stays open until it answers.
    """

    def __init__(self, start: Start) -> None:
        # None of these is ever changed in place, which is what lets `take` put them all back.
        self.start = start
        self.rulings: tuple[Ruling, ...] = ()
        self.result: Ruling | None = None
        self.score = Score.opening(start.teams)
        self.piles = Piles.split(len(start.score_cards))
        self.race: Race | None = None
        self.now = start.t
        self._lap_t: float | None = None  # The end of a first lap that no slap has followed yet.
        self._void_since: float | None = None
        self._last_race: Race | None = None
        self._left_open: tuple[Race, ...] = ()
        self._rounds: tuple[int, ...] = (0,)  # How many rulings came before each.

    def take(self, move: Move) -> None:
        before = dict(vars(self))
        try:
            self._take(move)
        except ImpossibleMoveError:
            vars(self).update(before)
            raise

    def finish(self) -> None:
        """A typed game has no more lines: settle what can be settled, and ask about the rest."""
        if self.race and self.race.unheard_offenders:
            self._ask_for_sets(self.race.unheard_offenders)
        elif self.race:
            self._settle(self.race)
        self._ask_for_cards()

    @property
    def phase(self) -> Phase:
        if self.race:
            return "race" if self.race.includes(self.now) else "sets" if self.race.unheard else "timing"
        if self._lap_t is not None and self.piles.total:
            return "play"
        return "over" if self.result else "cards" if self.score.owed_a_card else "lap"

    def scene(self) -> Scene:
        return Scene(
            start=self.start,
            phase=self.phase,
            round=len(self._rounds) + (self.phase in ("lap", "play") and self._round_is_over),
            lap_t=self._lap_t,
            piles=self.piles,
            score=self.score,
            race=self.race,
            left_open=self._left_open,
            void_since=self._void_since,
            rounds=tuple(self.rulings[first:end] for first, end in pairwise((*self._rounds, len(self.rulings)))),
            result=self.result,
        )

    def _take(self, move: Move) -> None:
        self._check_team(getattr(move, "team", None), move)
        self.now = move.t
        self._settle_if_decided()
        match move:
            case Take():
                self._score(self._as_awarded(move))
            case _ if isinstance(move, Close) or not self.piles.total:
                pass  # Time has passed, or nothing is left to play for.
            case Lap():
                self._lap(move)
            case Slap():
                self._slap(move)
            case Show():
                self._show(move)
            case Agree() | Award() | Waive():
                self._agree(move)
            case Guess():
                self._guess(move)
        self._settle_if_decided()

    def _check_team(self, team: str | None, move: Move) -> None:
        if team not in (None, *self.start.teams):
            first, second = map(called, self.start.teams)
            cause = phrase("unknown team %(team)r: this game has %(first)s and %(second)s")
            raise ImpossibleMoveError(cause.filled(team=team, first=first, second=second), move)

    def _rule(self, *rulings: Ruling) -> None:
        self.rulings += rulings

    # A round

    def _lap(self, lap: Lap) -> None:
        if not self.start.watched:
            self._move_on(lap)
        if self._lap_t is not None or self.phase == "race":
            return
        self._ask_for_sets(self.race.unheard if self.race else ())
        self._ask_for_cards()
        if not self.race:
            self._begin_a_round()
        self._lap_t, self._void_since = lap.t, None

    @property
    def _round_is_over(self) -> bool:
        return self._last_race is not None and self._last_race.round == len(self._rounds)

    def _begin_a_round(self) -> None:
        if self._round_is_over:
            self._rounds += (len(self.rulings),)

    def _slap(self, slap: Slap) -> None:
        if self.race and self.race.includes(slap.t):
            self._join(self.race, slap)
        elif self._lap_t is not None:
            self._move_on(slap)
            self._begin_a_round()
            self.race = Race(self.start, len(self._rounds), self._lap_t, self.piles.total == 1, (slap,))
            self._lap_t = None
        elif missed := self._race_missed_by(slap):
            if not missed.repeats(slap):
                self._void(slap, Reason.TOO_LATE)
        else:
            if not self.race:
                self._begin_a_round()
            if self._void_since is None or slap.t - self._void_since > _STRAGGLING_S:
                self._void_since = slap.t
            self._void(slap, Reason.FIRST_LAP)

    def _join(self, race: Race, slap: Slap) -> None:
        if not race.repeats(slap):
            self.race = race.joined_by(slap)
            if self.start.minds_every_rule and (note := self.race.slapped_apart(slap.team)):
                self._rule(note)

    def _race_missed_by(self, slap: Slap) -> Race | None:
        if not self.start.watched:
            return self.race
        race = self.race or self._last_race
        return race if race and slap.t - race.t <= _STRAGGLING_S else None

    def _void(self, slap: Slap, reason: Reason) -> None:
        self._rule(Ruling(slap.t, reason, slap.team, slap.pile, exact=slap.exact, doubtful=slap.doubtful))

    def _show(self, show: Show) -> None:
        race = self.race
        ruling = ruling_on(show, self.start.joker, race.shown.get(self.start.opponents(show.team), ()) if race else ())
        self._rule(ruling if race else replace(ruling, reason=Reason.NO_SLAP_TO_SETTLE))
        if race:
            self.race = race.showing(show.t, show.team, ruling.cards)
            if ruling.ruling != "unsure":
                self.race = self.race.hearing(show.t, show.team, has_a_set=ruling.ruling == "set")

    def _agree(self, move: Agree | Award | Waive) -> None:
        if not (race := self.race):
            raise ImpossibleMoveError(phrase("no slaps are waiting to be settled"), move)
        if isinstance(move, Award):
            self.race = race.awarding(move)
        elif isinstance(move, Waive):
            self._rule(race.ruling(Reason.SLAPS_WAIVED))
            self.race, self._lap_t = None, race.lap_t if self._lap_t is None else self._lap_t
        else:
            for team in [move.team] if move.team else race.unheard:
                self._rule(Ruling(move.t, Reason.SET_AGREED if move.team else Reason.NONE_TO_SHOW, team))
                self.race = race = race.hearing(move.t, team, has_a_set=bool(move.team))

    def _ask_for_sets(self, teams: Iterable[str]) -> None:
        self._rule(*(Ruling(self.now, Reason.SET_NOT_SHOWN, team) for team in teams))

    def _settle_if_decided(self) -> None:
        if self.race and not self.race.unheard and not self.race.includes(self.now):
            self._settle(self.race)

    def _settle(self, race: Race) -> None:
        if race.in_doubt:
            asked = {(ruling.t, ruling.pile) for ruling in self.rulings if ruling.reason is Reason.TIMING_LOST}
            questions = (race.ruling(Reason.TIMING_LOST, pile=pile) for pile in race.in_doubt)
            self._rule(*(question for question in questions if (question.t, question.pile) not in asked))
        else:
            self.race, self._last_race = None, race
            self._pay(race.outcomes())

    def _move_on(self, move: Move) -> None:
        """The players have left the slaps behind, so no other set will be shown."""
        if self.race and not (self.start.watched and self.race.unheard):
            if silent := self.race.unheard_offenders:
                cause = phrase('the slaps are not settled: %(team)s must first show a set, or "cards": [] for none')
                raise ImpossibleMoveError(cause.filled(team=called(silent[0])), move)
            self._settle(self.race)
        if race := self.race:
            self._rule(race.ruling(Reason.LEFT_OPEN))
            self._left_open += (replace(race, left_at=move.t),)
            self.race, self._last_race = None, race

    def _guess(self, guess: Guess) -> None:
        self._move_on(guess)
        if not self.piles.total:
            return
        if guess.right:
            self._pay([Outcome(Ruling(guess.t, Reason.SIGN_FOUND, guess.team), guess.team)])
        else:
            self._pay([Outcome(Ruling(guess.t, Reason.WRONG_GUESS, guess.team), self.start.opponents(guess.team))])

    # The score

    def _pay(self, outcomes: Iterable[Outcome]) -> None:
        before = self.piles.total
        for outcome in outcomes:
            takes = {}
            if outcome.taker:
                piles = self.piles.paying(outcome.ruling.pile)
                takes[outcome.taker] = self.piles.total - piles.total
                self.piles, self.score = piles, self.score.owing(outcome.taker, takes[outcome.taker])
            self._rule(replace(outcome.ruling, takes=takes))
        if self.piles.due_a_split:
            self.piles = Piles.split(self.piles.total)
            self._rule(Ruling(self.now, Reason.PILE_SPLIT))
        elif self.piles.total == 1 < before:
            self._rule(Ruling(self.now, Reason.LAST_CARD))

    def _as_awarded(self, take: Take) -> Take:
        """If the players have since given a team's only pile to the other team, the card that it took goes too."""
        race, others = self._last_race, self.start.opponents(take.team)
        if self.race or not race or self.score.owed_a_card != [others] or others not in race.awards.values():
            return take
        won_a_pile = any(outcome.taker == take.team for outcome in race.outcomes())
        return take if won_a_pile else take.model_copy(update={"team": others})

    def _score(self, take: Take) -> None:
        if not self.score.owed[take.team] and not self.start.watched:
            self._move_on(take)
        if not self.score.owed[take.team]:
            self._note_a_stray(take)
        elif take.card is None:
            self._ask_for_a_card(take.team)
        elif take.card not in self.start.score_cards:
            _refuse_if_typed(take, phrase("%(card)s is not in the score piles", card=take.card))
            self._ask_for_a_card(take.team, Reason.WRONG_PACK, take.card)
        elif self.score.holder(take.card):
            _refuse_if_typed(take, phrase("%(card)s has already been taken", card=take.card))
            self._ask_for_a_card(take.team, Reason.ALREADY_SCORED, take.card)
        else:
            self.score = self.score.scoring(take.team, take.card)
            self._rule(Ruling(take.t, Reason.FACE_VALUE, take.team, cards=(take.card,), totals=self.score.totals))
            self._end_if_all_is_scored()

    def _note_a_stray(self, take: Take) -> None:
        _refuse_if_typed(take, phrase("%(team)s has won no card to take", team=called(take.team)))
        if take.card:
            self._rule(Ruling(take.t, Reason.NONE_OWED, take.team, cards=(take.card,)))
            if take.card in self.start.score_cards:
                self.score = self.score.with_stray(take.card)

    def _ask_for_a_card(self, team: str, reason: Reason = Reason.CARD_NOT_READ, *read: Card) -> None:
        self.score = self.score.asking(team)
        self._rule(Ruling(self.now, reason, team, cards=read))

    def _ask_for_cards(self) -> None:
        for team in self.score.owed_a_card:
            if (self.rulings[-1].reason, self.rulings[-1].player) != (Reason.CARD_NOT_READ, team):
                self._ask_for_a_card(team)

    def _end_if_all_is_scored(self) -> None:
        if not self.piles.total and not self.score.owed_a_card:
            winner = self.score.leader
            reason = Reason.HIGHER_TOTAL if winner else Reason.EQUAL_TOTALS
            self.result = Ruling(self.now, reason, winner, totals=self.score.totals)
            self._rule(self.result)


def _refuse_if_typed(take: Take, cause: str) -> None:
    """What the camera saw is kept even if it cannot be, since a correction may yet make it count."""
    if take.seen is None:
        raise ImpossibleMoveError(cause, take)
