"""The one judge of Tecken: moves in, rulings out."""

from collections.abc import Iterable
from dataclasses import replace

from referee.cards import Card
from referee.game import ImpossibleMoveError
from referee.tecken.moves import Guess, Lap, Move, Show, Slap, Start, Take, order
from referee.tecken.piles import Piles
from referee.tecken.race import Outcome, Race
from referee.tecken.rules import SET_SIZE, face_value, holds_a_set, playing_pack, score_cards
from referee.tecken.rulings import Reason, Ruling


def judge(start: Start, moves: Iterable[Move]) -> list[Ruling]:
    """The rulings on a game's moves, given in any order. Raises ImpossibleMoveError."""
    referee = Judge(start)
    for move in sorted(moves, key=order):
        referee.take(move)
    referee.finish()
    return referee.rulings


class Judge:
    """Takes a game's moves one at a time, in order."""

    def __init__(self, start: Start) -> None:
        self.start = start
        self.rulings: list[Ruling] = []
        self.totals = dict.fromkeys(start.teams, 0)
        self._unread = dict.fromkeys(start.teams, 0)  # Cards won, whose values are not yet known.
        self._scored: set[Card] = set()
        self._piles = Piles(len(score_cards(start.joker)))
        self._lap_done = False
        self._race: Race | None = None
        self._now = start.t

    def take(self, move: Move) -> None:
        if not isinstance(move, Lap) and move.team not in self.start.teams:
            teams = " and ".join(self.start.teams)
            raise ImpossibleMoveError(f"unknown team {move.team!r}: this game has {teams}", move)
        self._now = move.t
        self._settle_if_decided()
        match move:
            case Take():
                self._score(move)
            case _ if not self._piles.total:
                pass  # Nothing is left to play for.
            case Lap():
                self._lap(move)
            case Slap():
                self._slap(move)
            case Show():
                self._show(move)
            case Guess():
                self._guess(move)

    def finish(self) -> None:
        """No move is still to come: settle what can be settled, and ask about the rest."""
        if self._race and (silent := self._race.yet_to_answer):
            self.rulings += [Ruling(self._now, Reason.SET_NOT_SHOWN, team) for team in silent]
        elif self._race:
            self._settle(self._race)
        self._ask_for_unread_cards()

    # A round

    def _lap(self, lap: Lap) -> None:
        self._move_on(lap)
        if not self._lap_done:
            self._ask_for_unread_cards()
        self._lap_done = True

    def _slap(self, slap: Slap) -> None:
        if not self._lap_done:
            self.rulings.append(Ruling(slap.t, Reason.FIRST_LAP, slap.team, slap.pile))
        elif not self._race:
            self._race = Race(slap, self.start, last_card=self._piles.total == 1)
        elif self._race.includes(slap.t):
            self._race.join(slap)
        elif not self._race.repeats(slap):
            self.rulings.append(Ruling(slap.t, Reason.TOO_LATE, slap.team, slap.pile))

    def _show(self, show: Show) -> None:
        read = tuple(card for card in show.cards if card)
        self._check_shown(show, read)
        if not (race := self._race):
            self.rulings.append(Ruling(show.t, Reason.NO_SLAP_TO_SETTLE, show.team, cards=read))
            return
        if holds_a_set(read, self.start.joker):
            reason = Reason.SET_SHOWN
        elif len(read) < len(show.cards) or 0 < len(read) < SET_SIZE:
            reason = Reason.SET_NOT_READ
        else:
            reason = Reason.NOT_A_SET if read else Reason.NONE_TO_SHOW
        self.rulings.append(Ruling(show.t, reason, show.team, cards=read))
        race.shown[show.team].update(read)
        if reason is not Reason.SET_NOT_READ:
            race.has_a_set[show.team] = reason is Reason.SET_SHOWN or race.has_a_set.get(show.team, False)
        self._settle_if_decided()

    def _check_shown(self, show: Show, read: tuple[Card, ...]) -> None:
        theirs = self._race.shown[self.start.opponents(show.team)] if self._race else set()
        for card in read:
            if card not in playing_pack(self.start.joker):
                pack = f"the jacks, queens, kings and aces, and {self.start.joker}, the start line's joker"
                raise ImpossibleMoveError(f"{card} is not in the playing pack: {pack}", show)
            if read.count(card) > 1 or card in theirs:
                raise ImpossibleMoveError(f"{card} is in two places", show)

    def _settle_if_decided(self) -> None:
        if self._race and self._race.decided and not self._race.includes(self._now):
            self._settle(self._race)

    def _move_on(self, move: Lap | Guess | Take) -> None:
        """The players have left the slaps behind, so no other set will be shown."""
        if not self._race:
            return
        if silent := self._race.yet_to_answer:
            cause = f'the slaps are not settled: {silent[0]} must first show a set, or "cards": [] for none'
            raise ImpossibleMoveError(cause, move)
        self._settle(self._race)

    def _settle(self, race: Race) -> None:
        self._race, self._lap_done = None, False
        self._pay(race.outcomes())

    def _guess(self, guess: Guess) -> None:
        self._move_on(guess)
        if not self._piles.total:
            return
        if guess.right:
            self._pay([Outcome(Ruling(guess.t, Reason.SIGN_FOUND, guess.team), guess.team)])
        else:
            self._pay([Outcome(Ruling(guess.t, Reason.WRONG_GUESS, guess.team), self.start.opponents(guess.team))])

    # The score

    def _pay(self, outcomes: Iterable[Outcome]) -> None:
        before = self._piles.total
        for outcome in outcomes:
            takes = {}
            if outcome.taker:
                takes[outcome.taker] = self._piles.pay(outcome.ruling.pile)
                self._unread[outcome.taker] += takes[outcome.taker]
            self.rulings.append(replace(outcome.ruling, takes=takes))
        if self._piles.split_if_one_ran_out():
            self.rulings.append(Ruling(self._now, Reason.PILE_SPLIT))
        elif self._piles.total == 1 < before:
            self.rulings.append(Ruling(self._now, Reason.LAST_CARD))

    def _score(self, take: Take) -> None:
        if not self._unread[take.team]:
            self._move_on(take)
        if not self._unread[take.team]:
            raise ImpossibleMoveError(f"{take.team} has won no card to take", take)
        if take.card is None:
            self.rulings.append(Ruling(take.t, Reason.CARD_NOT_READ, take.team))
            return
        if take.card not in score_cards(self.start.joker):
            raise ImpossibleMoveError(f"{take.card} is not in the score piles", take)
        if take.card in self._scored:
            raise ImpossibleMoveError(f"{take.card} has already been taken", take)
        self._scored.add(take.card)
        self._unread[take.team] -= 1
        self.totals[take.team] += face_value(take.card)
        self.rulings.append(Ruling(take.t, Reason.FACE_VALUE, take.team, cards=(take.card,), totals=dict(self.totals)))
        if not self._piles.total and not any(self._unread.values()):
            self._end()

    def _ask_for_unread_cards(self) -> None:
        for team in (team for team, cards in self._unread.items() if cards):
            last = self.rulings[-1]
            if (last.reason, last.player) != (Reason.CARD_NOT_READ, team):
                self.rulings.append(Ruling(self._now, Reason.CARD_NOT_READ, team))

    def _end(self) -> None:
        leaders = [team for team, total in self.totals.items() if total == max(self.totals.values())]
        reason, winner = (Reason.HIGHER_TOTAL, leaders[0]) if len(leaders) == 1 else (Reason.EQUAL_TOTALS, None)
        self.rulings.append(Ruling(self._now, reason, winner, totals=dict(self.totals)))
