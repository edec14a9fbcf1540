"""The play, one card at a time."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from referee.bridge.calls import Contract
from referee.bridge.hands import CARDS_EACH, Hands
from referee.bridge.irregularities import Irregularity, Kind
from referee.bridge.seats import Seat, Side
from referee.bridge.trick import Trick
from referee.card_words import card_label
from referee.cards import Card
from referee.moves import ImpossibleMoveError
from referee.phrases import nphrase, phrase

TRICKS = CARDS_EACH
_LOSE_THE_COUNT = 3  # Unread cards.
_DOUBTFUL = {
    Kind.REVOKE: Kind.DOUBTFUL_REVOKE,
    Kind.POSSIBLE_REVOKE: Kind.DOUBTFUL_REVOKE,
    Kind.LEAD_OUT_OF_TURN: Kind.DOUBTFUL_LEAD_OUT_OF_TURN,
    Kind.POSSIBLE_LEAD_OUT_OF_TURN: Kind.DOUBTFUL_LEAD_OUT_OF_TURN,
}


def within_13(tricks: int) -> int:
    """A transfer cannot move tricks that a side does not have."""
    return min(max(tricks, 0), TRICKS)


class Play:
    """Needs no deal: it learns the hands from the cards that are played or shown. An irregular card stands.

    Each change returns the irregularities that it proves, or raises ImpossibleMoveError and changes nothing.
    """

    def __init__(self, contract: Contract, declarer: Seat, hands: Hands) -> None:
        self.contract, self.declarer, self.hands = contract, declarer, hands
        self.tricks: list[Trick] = []  # Those that have a card.
        self.gone: dict[Card, int] = {}  # The cards known to have been played, each with its trick.
        self.shown: dict[Seat, frozenset[Card]] = dict.fromkeys(Seat, frozenset())
        self.irregularities: list[Irregularity] = []

    @property
    def trick(self) -> Trick:
        """The open trick, which the next card goes to. It may have no card yet."""
        if not self.tricks:
            return Trick(1, self.contract.trumps, self.declarer.clockwise(), {})
        last = self.tricks[-1]
        return Trick(last.number + 1, last.trumps, last.winner, {}) if last.complete else last

    @property
    def winners(self) -> list[Seat | None]:
        return [trick.winner for trick in self.tricks if trick.complete]

    @property
    def over(self) -> bool:
        return len(self.winners) == TRICKS

    @property
    def unread(self) -> list[tuple[int, Seat]]:
        """Each card that was played but not read, by its trick and its player."""
        return [(trick.number, seat) for trick in self.tricks for seat, card in trick.cards.items() if not card]

    @property
    def lost(self) -> bool:
        """Whether so many cards are unread that nothing more is called a foul, until the players have named some."""
        return len(self.unread) >= _LOSE_THE_COUNT

    def tricks_won(self, side: Side) -> int:
        return sum(winner.side == side for winner in self.winners if winner)

    def cards_left(self, player: Seat) -> int:
        return CARDS_EACH - sum(player in trick.cards for trick in self.tricks)

    def play(self, player: Seat, card: Card | None, *, in_order: bool = True) -> list[Irregularity]:
        trick = self.trick
        if self.over:
            raise ImpossibleMoveError(phrase("all 13 tricks have been played"))
        if player in trick.cards:
            cause = phrase("%(player)s has already played to trick %(trick)s", player=player.label, trick=trick.number)
            raise ImpossibleMoveError(cause)
        return self._put(trick if in_order else replace(trick, unordered=trick.unordered | {player}), player, card)

    def read(self, number: int, player: Seat, card: Card) -> list[Irregularity]:
        """Says which card an unread one was."""
        if (number, player) not in self.unread:
            cause = phrase("%(player)s has no unread card in trick %(trick)s", player=player.label, trick=number)
            raise ImpossibleMoveError(cause)
        if card in self.shown[player]:
            raise ImpossibleMoveError(phrase("%(card)s was shown, so it was not played", card=card_label(card)))
        return self._put(self.tricks[number - 1], player, card)

    def take_back(self, player: Seat) -> list[Irregularity]:
        """From the last trick that has a card. The card is forgotten, since it may have been misread."""
        if not self.tricks or player not in (trick := self.tricks[-1]).cards:
            raise ImpossibleMoveError(phrase("%(player)s has no card to take back", player=player.label))
        cards = dict(trick.cards)
        if card := cards.pop(player):
            self.hands.see(player, (), instead_of=[card])
            del self.gone[card]
        # Whoever followed a lead that is taken back has not led.
        unordered = frozenset(cards) if player is next(iter(trick.cards)) else trick.unordered - {player}
        self.tricks[-1:] = [replace(trick, cards=cards, unordered=unordered)] if cards else []
        return self._news()

    def show(self, player: Seat, cards: Collection[Card], *, instead: bool = False) -> list[Irregularity]:
        """The player still holds these cards, as well as those shown before or `instead` of them."""
        self._refuse_if_gone(cards)
        shown = frozenset(cards) if instead else self.shown[player].union(cards)
        if len(shown) > (left := self.cards_left(player)):
            cause = nphrase(
                "%(player)s has %(num)s card left", "%(player)s has %(num)s cards left", left, player=player.label
            )
            raise ImpossibleMoveError(cause)
        self.hands.see(player, shown, instead_of=self.shown[player])
        self.shown[player] = shown
        return self._news()

    def _refuse_if_gone(self, cards: Collection[Card]) -> None:
        for card in cards:
            if trick := self.gone.get(card):
                cause = phrase("%(card)s was already played in trick %(trick)s", card=card_label(card), trick=trick)
                raise ImpossibleMoveError(cause)

    def _put(self, trick: Trick, player: Seat, card: Card | None) -> list[Irregularity]:
        if card:
            self._refuse_if_gone([card])
            self.hands.see(player, [card])
            self.gone[card] = trick.number
        self.tricks[trick.number - 1 : trick.number] = [replace(trick, cards=trick.cards | {player: card})]
        # A card that is read late may tell who won, and so who was to lead next.
        for later in range(trick.number, len(self.tricks)):
            self.tricks[later] = replace(self.tricks[later], due=self.tricks[later - 1].winner)
        return self._news()

    def _news(self) -> list[Irregularity]:
        known = {each.gist for each in self.irregularities}
        self.irregularities = [
            replace(each, kind=_DOUBTFUL[each.kind]) if self.lost and each.gist not in known else each
            for trick in self.tricks
            for each in self._irregularities_in(trick)
        ]
        return [each for each in self.irregularities if each.gist not in known]

    def _irregularities_in(self, trick: Trick) -> Iterator[Irregularity]:
        lead = trick.lead
        if trick.leader and trick.out_of_turn:
            in_doubt = trick.number > 1 and self.tricks[trick.number - 2].may_have_been_won_by(trick.leader)
            kind = Kind.POSSIBLE_LEAD_OUT_OF_TURN if in_doubt else Kind.LEAD_OUT_OF_TURN
            yield Irregularity(kind, trick.leader, trick=trick.number, card=lead)
        for player, card in trick.cards.items():
            if lead and card and card.suit != lead.suit and (held := self._held(player, lead.suit, trick.number)):
                kind = Kind.REVOKE if trick.suit_is_certain else Kind.POSSIBLE_REVOKE
                yield Irregularity(kind, player, trick=trick.number, card=card, lead=lead, held=min(held))

    def _held(self, player: Seat, suit: str, number: int) -> list[Card]:
        """The cards of that suit which the player is known to have held after that trick."""
        dealt = [card for card in self.hands.dealt[player] if card.suit == suit]
        held = [card for card in dealt if self.gone.get(card, TRICKS + 1) > number]
        if held and any(earlier < number and seat is player for earlier, seat in self.unread):
            # A card that was never seen again may be the unread one.
            return [card for card in held if card in self.gone or card in self.shown[player]]
        return held
