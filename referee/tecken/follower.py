"""Makes Tecken's moves of the buttons, and of the cards in the teams' places."""

from contextlib import suppress
from math import inf
from typing import Any

from pydantic import TypeAdapter

from referee.cards import Card
from referee.game import ImpossibleMoveError
from referee.log import TABLE, Pushed, Shown
from referee.phrases import phrase
from referee.tecken.judge import Judge
from referee.tecken.moves import Close, Guess, Lap, Move, Show, Slap, Take
from referee.tecken.place import Laid, Place
from referee.tecken.rules import MOST_IN_A_HAND, PILES, RACE_S, holds_a_set
from referee.tecken.table import zones
from referee.zoned import follower
from referee.zoned.book import Book
from referee.zoned.zones import Zone

_CLOSES_AFTER_S = RACE_S + 0.001  # A slap at 2 s exactly still counts.


class Follower(follower.Follower[Judge]):
    """After every entry it compares what lies in the places with what the judge is waiting for."""

    def __init__(self, book: Book[Judge], line: TypeAdapter[Any]) -> None:
        super().__init__(book, line)
        self._start = start = book.judge.start
        self._places = {team: Place() for team in start.teams}
        self._buttons = {f"{start.colour(team)}_{pile}": (team, pile) for team in start.teams for pile in PILES}
        self._last_shown: dict[str, tuple[float, list[Laid], tuple[Card | None, ...]]] = {}
        self._now = start.t

    @property
    def zones(self) -> tuple[Zone, ...]:
        return zones(self._start)

    @property
    def waiting(self) -> bool:
        return self._judge.phase == "race" or any(self._now < each.laid_out_at < inf for each in self._places.values())

    def push(self, pushed: Pushed) -> None:
        if not self._judge.piles.total:
            return
        if pushed.button == TABLE:
            self._make(Lap(t=pushed.t))
        elif pushed.button in self._buttons:
            team, pile = self._buttons[pushed.button]
            self._make(Slap(t=pushed.t, team=team, pile=pile, exact=pushed.exact, doubtful=pushed.doubtful))
        self._read_the_places(pushed.t)

    def see(self, shown: Shown) -> None:
        for team, place in self._places.items():
            if shown.zone == self._start.colour(team):
                last_seen = place.seen
                gone = self._maybe_won(team, place.see(shown))
                if not (self._judge.score.owed[team] or self._judge.result):
                    self._report(team, gone, shown.t, last_seen)
        self._read_the_places(shown.t)

    def enter(self, move: Move) -> None:
        judge = self._judge
        if isinstance(move, Slap | Close):
            raise ImpossibleMoveError(phrase("only the buttons count as slaps: add a missed one as a correction"))
        if not judge.piles.total and not isinstance(move, Take):
            raise ImpossibleMoveError(phrase("both piles are empty"))
        if isinstance(move, Show) and not judge.race:
            raise ImpossibleMoveError(phrase("no slaps are waiting to be settled"))
        if isinstance(move, Guess) and judge.race:
            raise ImpossibleMoveError(phrase("settle the slaps first"))
        nothing_was_owed = not judge.score.owed_a_card
        self.book.take(move)
        if isinstance(move, Guess) and nothing_was_owed:
            # Players often take and lay their two cards first, and reach for the phone afterwards.
            for laid in (laid for place in self._places.values() for laid in place.cards):
                laid.reported &= laid.card not in judge.score.strays

    def tick(self, t: float) -> None:
        race = self._judge.race
        if race and self._judge.phase == "race" and t >= race.t + _CLOSES_AFTER_S:
            self._make(Close(t=round(race.t + _CLOSES_AFTER_S, 6)))
        self._read_the_places(t)

    @property
    def _judge(self) -> Judge:
        return self.book.judge

    def _make(self, move: Move) -> None:
        with suppress(ImpossibleMoveError):  # The book is full, which the next move that is entered will be told.
            self.book.take(move)

    def _read_the_places(self, t: float) -> None:
        self._now = max(self._now, self._judge.now, t)
        if self._judge.result:
            return
        for team, place in self._places.items():
            self._read_a_hand(team, place)
        for team, place in self._places.items():
            self._read_cards_won(team, place)

    # Sets

    def _read_a_hand(self, team: str, place: Place) -> None:
        """A set is shown as soon as it is whole. Anything less waits until no more cards are coming."""
        race, joker = self._judge.race, self._start.joker
        if race and team in race.holders:
            return
        fresh = place.laid_for(race) if race else [laid for laid in place.cards if not laid.reported]
        hand = [laid for laid in fresh if laid.card in self._start.playing_pack]
        is_a_set = len(hand) <= MOST_IN_A_HAND and holds_a_set({laid.reading for laid in hand if laid.reading}, joker)
        laid_out = self._now >= place.laid_out_at and self._judge.phase != "race"
        if not race:
            # One stray card is no hand, and in play a set may be laid down a moment before the slap.
            if len(hand) > 1 and (laid_out or (is_a_set and self._judge.phase != "play")):
                self._show(team, hand, place.seen)
            return
        # A score card among cards that make no set may be the missing one, misread.
        others = [laid for laid in fresh if laid not in hand and not (laid.reported and laid.card)]
        for laid in others:
            laid.in_a_broken_set = bool(hand) and not is_a_set
        if is_a_set:
            self._show(team, hand, place.seen)
        elif laid_out and (hand or len([laid for laid in others if not laid.card]) > 1):
            self._show(team, hand + others, place.seen)

    def _show(self, team: str, hand: list[Laid], seen: float) -> None:
        race, cards = self._judge.race, tuple(laid.reading for laid in hand)
        showing = (race.lap_t if race else inf, hand, cards)
        if self._last_shown.get(team) == showing:
            return
        self._last_shown[team] = showing
        for laid in hand:
            laid.reported |= laid.card not in self._start.score_cards
        self._make(Show(t=self._now, team=team, cards=cards if len(cards) <= MOST_IN_A_HAND else (None,), seen=seen))

    # Cards won

    def _maybe_won(self, team: str, cards: list[Laid]) -> list[Laid]:
        """Score cards that have not been reported, and that the team does not have already."""
        return [
            laid
            for laid in cards
            if laid.card in self._start.score_cards - set(self._judge.score.cards[team])
            and not (laid.reported or laid.in_a_broken_set)
        ]

    def _read_cards_won(self, team: str, place: Place) -> None:
        race, score, cards = self._judge.race, self._judge.score, self._maybe_won(team, place.cards)
        laid_out = self._now >= place.laid_out_at
        if not score.owed[team]:
            for laid in place.cards:
                laid.reported |= laid.card in score.cards[team]
            # Opponents often lay the card that they have won before the set is shown.
            early = [laid for laid in cards if race and laid.since > race.t]
            if laid_out or race:
                self._report(team, [laid for laid in cards if laid not in early], self._now, place.seen)
            return
        sure = [laid for laid in cards if laid.reading and not score.holder(laid.reading)]
        if 0 < len(sure) <= score.owed[team]:
            self._report(team, sure, self._now, place.seen)
        elif laid_out and not race and team not in score.asked:
            self._ask_about(team, place, too_many=bool(sure))

    def _ask_about(self, team: str, place: Place, *, too_many: bool) -> None:
        """The team is owed a card, and has laid something that cannot be counted as it."""
        odd = [laid for laid in place.cards if not laid.reported]
        pack = self._start.playing_pack
        if 1 < len([laid for laid in place.cards if laid.card in pack]) <= MOST_IN_A_HAND:
            odd = [laid for laid in odd if laid.card not in pack]  # It is a hand's fifth card.
        if too_many or any(laid.in_a_broken_set or not laid.reading for laid in odd):
            self._make(Take(t=self._now, team=team, card=None, seen=place.seen))
            for laid in odd:
                laid.reported |= not laid.card
        else:
            self._report(team, odd, self._now, place.seen)

    def _report(self, team: str, cards: list[Laid], t: float, seen: float) -> None:
        for laid in cards:
            laid.reported = True
            self._make(Take(t=max(t, self._judge.now), team=team, card=laid.card, seen=seen))
