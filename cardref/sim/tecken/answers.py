"""How the players answer the referee. Whatever the page says, they tell it only what really happened."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from cardref.sim.clock import Script
from cardref.sim.tecken.handling import Handling
from cardref.sim.world import Phone
from referee.cards import Card
from referee.tecken.moves import Start
from referee.tecken.race import Race
from referee.tecken.rules import COLOURS
from referee.tecken.scene import Scene

NEAREST = {"red": "north", "blue": "east"}  # Who sees to a team's place.

_GLANCE_S, _TO_TAP_S, _PATIENCE_S = 0.2, 0.8, 7


class Answers:
    """`counts` has every answer as `unsure`, and among them the taps on "We have no set"."""

    def __init__(self, phone: Phone, table: Handling, start: Start) -> None:
        self.counts: Counter[str] = Counter()
        self._phone, self._table, self._teams = phone, table, dict(zip(COLOURS, start.teams, strict=True))

    @property
    def _page(self) -> Scene:
        assert isinstance(self._phone.scene, Scene)
        return self._phone.scene

    def _wait_until(self, done: Callable[[Scene], object]) -> Script:
        until = self._table.stage.t + _PATIENCE_S
        while not done(self._page) and self._table.stage.t < until:
            yield _GLANCE_S

    def _tap(self, **move: object) -> Script:
        self.counts["unsure"] += 1
        yield _TO_TAP_S
        self._phone.enter(**move)
        yield _GLANCE_S

    def _waits_for(self, colour: str) -> bool:
        race = self._page.race
        return race is not None and self._teams[colour] in race.unheard

    def about_sets(self, sets: Mapping[str, Sequence[Card]]) -> Script:
        """A set that is not taken is shown again, and then tapped in."""
        for colour, cards in sets.items():
            yield from self._wait_for_a_word_on(colour, None)
            if self._waits_for(colour):
                self.counts["unsure"] += 1
                yield from self._table.clear(NEAREST[colour], colour, hand=True, won=False)
                before = self._page.race
                yield from self._table.show(NEAREST[colour], colour, cards[::-1])
                yield from self._wait_for_a_word_on(colour, before)
            if self._waits_for(colour):
                yield from self._tap(event="show", team=self._teams[colour], cards=list(cards))
        yield from self._wait_until(lambda page: page.phase != "race")
        for colour in COLOURS:
            if colour not in sets and self._waits_for(colour):
                self.counts["no_set_taps"] += 1
                yield from self._tap(event="show", team=self._teams[colour], cards=[])

    def _wait_for_a_word_on(self, colour: str, since: Race | None) -> Script:
        team = self._teams[colour]
        before = since.shown.get(team) if since else None
        yield from self._wait_until(
            lambda page: not (page.race and team in page.race.unheard) or page.race.shown.get(team) != before
        )

    def about_cards(self, colour: str, cards: Sequence[Card]) -> Script:
        """A card that the page does not list is laid again, and then tapped in."""
        team, seat, table = self._teams[colour], NEAREST[colour], self._table

        def missing(page: Scene) -> list[Card]:
            return [card for card in cards if card not in page.score.cards[team]] if page.score.owed[team] else []

        asked_already = team in self._page.score.asked
        yield from self._wait_until(lambda page: not missing(page) or (team in page.score.asked) > asked_already)
        if again := missing(self._page):
            self.counts["unsure"] += len(again)
            yield from table.clear(seat, colour, hand=True, won=True)
            for card in again:
                yield from table.lay_won(seat, colour, card)
            yield table.stage.withdraw(seat)
            yield from self._wait_until(lambda page: not missing(page))
        for card in missing(self._page):
            yield from self._tap(event="take", team=team, card=card)
