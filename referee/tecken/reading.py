"""What the cards in a team's place mean, given what the judge is waiting for."""

from collections.abc import Iterable

from referee.log import Sighting
from referee.tecken.judge import Judge
from referee.tecken.moves import Show, Start, Take
from referee.tecken.place import Laid, Place
from referee.tecken.race import Race
from referee.tecken.rules import MOST_IN_A_HAND, holds_a_set


class PlaceReader:
    """It gives each move once."""

    def __init__(self, start: Start, team: str) -> None:
        self.place, self._start, self._team = Place(), start, team
        self._last_shown: object = None

    def see(self, shown: Sighting, judge: Judge, now: float) -> list[Take]:
        """A card that is taken away before the team is owed one is not passed over in silence."""
        last_seen = self.place.seen
        gone = self._maybe_won(self.place.see(shown), judge)
        return [] if judge.score.owed[self._team] else self._takes(gone, now, last_seen)

    # Sets

    def hand(self, judge: Judge, now: float) -> list[Show]:
        """A set is shown as soon as it is whole. Anything less waits until no more cards are coming."""
        laid_out = now >= self.place.laid_out_at and judge.phase != "race"
        if judge.race:
            cards = self._for_the_race(judge.race, laid_out=laid_out)
        else:
            # One stray card is no hand, and in play a set may be laid down a moment before the slap.
            hand = self._playing(laid for laid in self.place.cards if not laid.reported)
            cards = hand if len(hand) > 1 and (laid_out or (self._is_a_set(hand) and judge.phase != "play")) else []
        readings = tuple(laid.reading for laid in cards)
        showing = judge.race and judge.race.lap_t, cards, readings
        if not cards or showing == self._last_shown:
            return []
        self._last_shown = showing
        for laid in cards:
            laid.reported |= laid.card not in self._start.score_cards
        readings = readings if len(readings) <= MOST_IN_A_HAND else (None,)
        return [Show(t=now, team=self._team, cards=readings, seen=self.place.seen)]

    def _for_the_race(self, race: Race, *, laid_out: bool) -> list[Laid]:
        if self._team in race.holders:
            return []
        fresh = self.place.laid_for(race)
        hand = self._playing(fresh)
        others = [laid for laid in fresh if laid not in hand and not (laid.reported and laid.card)]
        for laid in hand:
            laid.reported = True  # Even if the players settle the race first.
        for laid in others:
            laid.in_a_broken_set = bool(hand) and not self._is_a_set(hand)
        if self._is_a_set(hand):
            return hand
        return hand + others if laid_out and (hand or sum(not laid.card for laid in others) > 1) else []

    def _playing(self, cards: Iterable[Laid]) -> list[Laid]:
        return [laid for laid in cards if laid.card in self._start.playing_pack]

    def _is_a_set(self, hand: list[Laid]) -> bool:
        read = {laid.reading for laid in hand if laid.reading}
        return len(hand) <= MOST_IN_A_HAND and holds_a_set(read, self._start.joker)

    # Cards won

    def cards_won(self, judge: Judge, now: float) -> list[Take]:
        """Only as many as are owed can be counted. Of more than that, any choice would be a guess."""
        cards, laid_out = self._maybe_won(self.place.cards, judge), now >= self.place.laid_out_at
        if not (owed := judge.score.owed[self._team]):
            return self._takes(self._strays(cards, judge, laid_out=laid_out), now, self.place.seen)
        sure = [laid for laid in cards if laid.reading and not judge.score.holder(laid.reading)]
        if 0 < len(sure) <= owed:
            return self._takes(sure, now, self.place.seen)
        if laid_out and not judge.race and self._team not in judge.score.asked:
            return self._question(now, too_many=bool(sure))
        return []

    def _maybe_won(self, cards: list[Laid], judge: Judge) -> list[Laid]:
        unscored = self._start.score_cards.difference(judge.score.cards[self._team])
        return [laid for laid in cards if laid.card in unscored and not (laid.reported or laid.in_a_broken_set)]

    def _strays(self, cards: list[Laid], judge: Judge, *, laid_out: bool) -> list[Laid]:
        for laid in self.place.cards:
            laid.reported |= laid.card in judge.score.cards[self._team]
        if judge.race:  # Opponents often lay the card that they have won before the set is shown.
            return [laid for laid in cards if laid.since <= judge.race.t]
        return cards if laid_out else []

    def _question(self, now: float, *, too_many: bool) -> list[Take]:
        """About whatever has been laid that cannot be counted as the card that is owed."""
        odd, hand = [laid for laid in self.place.cards if not laid.reported], self._playing(self.place.cards)
        if 1 < len(hand) <= MOST_IN_A_HAND:
            odd = [laid for laid in odd if laid not in hand]  # Its fifth card may come after the ruling.
        if not too_many and all(laid.reading and not laid.in_a_broken_set for laid in odd):
            return self._takes(odd, now, self.place.seen)
        for laid in odd:
            laid.reported |= not laid.card
        return [Take(t=now, team=self._team, card=None, seen=self.place.seen)]

    def _takes(self, cards: list[Laid], now: float, seen: float) -> list[Take]:
        for laid in cards:
            laid.reported = True
        return [Take(t=now, team=self._team, card=laid.card, seen=seen) for laid in cards]
