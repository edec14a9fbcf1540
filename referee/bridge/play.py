"""The play, one card at a time."""

from collections.abc import Sequence

from referee.bridge.calls import Contract
from referee.bridge.hands import CARDS_EACH, RANKS_ASCENDING, Hands
from referee.bridge.irregularities import ImpossibleCardError, Irregularity, Kind
from referee.bridge.seats import Seat, Side
from referee.cards import Card

TRICKS = CARDS_EACH


class Play:
    """Needs no deal: it learns the hands from the cards that are played or shown.

    Each method returns the irregularities that its cards prove. An irregular card stands.
    """

    def __init__(self, contract: Contract, declarer: Seat, hands: Hands) -> None:
        self.trumps, self.hands = contract.trumps, hands
        self.leader = declarer.clockwise()
        self.winners: list[Seat] = []
        self._trick: dict[Seat, Card] = {}
        self._played_in: dict[Card, int] = {}
        self._not_followed: list[tuple[int, Seat, Card, str]] = []  # The trick, who played what, and the suit led.

    @property
    def over(self) -> bool:
        return len(self.winners) == TRICKS

    def tricks_won(self, side: Side) -> int:
        return sum(winner.side == side for winner in self.winners)

    def play(self, player: Seat, card: Card) -> list[Irregularity]:
        """Raises ImpossibleCardError, and then changes nothing."""
        number = len(self.winners) + 1
        if player in self._trick:
            raise ImpossibleCardError(f"{player.label} has already played to trick {number}")
        self._see(player, [card])
        found = []
        if not self._trick and player is not self.leader:
            found.append(Irregularity(Kind.LEAD_OUT_OF_TURN, player, trick=number, card=card))
        self._trick[player], self._played_in[card] = card, number
        led = next(iter(self._trick.values())).suit
        if card.suit != led:
            self._not_followed.append((number, player, card, led))
        if len(self._trick) == len(Seat):
            self._close_trick(led)
        return found + self._proven_revokes()

    def show(self, player: Seat, cards: Sequence[Card]) -> list[Irregularity]:
        """The player still holds these cards: dummy's, or those laid down after a claim. Raises as `play` does."""
        self._see(player, cards)
        return self._proven_revokes()

    def _see(self, player: Seat, cards: Sequence[Card]) -> None:
        for card in cards:
            if card in self._played_in:
                raise ImpossibleCardError(f"{card.label} was already played in trick {self._played_in[card]}")
        self.hands.see(player, cards)

    def _close_trick(self, led: str) -> None:
        def strength(player: Seat) -> tuple[bool, bool, int]:
            card = self._trick[player]
            return card.suit == self.trumps, card.suit == led, RANKS_ASCENDING.index(card.rank)

        self.leader = max(self._trick, key=strength)
        self.winners.append(self.leader)
        self._trick = {}

    def _proven_revokes(self) -> list[Irregularity]:
        """Not following suit was a revoke if the player had a card of that suit which had not been played by then."""
        revokes = []
        for failure in list(self._not_followed):
            trick, player, card, led = failure
            suit = [each for each in self.hands.dealt[player] if each.suit == led]
            if held := [each for each in suit if self._played_in.get(each, TRICKS + 1) > trick]:
                self._not_followed.remove(failure)
                revokes.append(Irregularity(Kind.REVOKE, player, trick=trick, card=card, held=min(held)))
        return revokes
