"""Where the cards are."""

from collections.abc import Sequence
from dataclasses import dataclass

from referee.cards import Card
from referee.moves import ImpossibleMoveError
from referee.phrases import phrase
from referee.piles.moves import Start
from referee.piles.rules import MOST_IN_A_ROW
from referee.player_words import possessive

Stack = tuple[Card, ...]


@dataclass(frozen=True)
class Laid:
    """A card on a centre pile. `card` is None if it was never seen, and `player` if nobody saw who laid it.

    It has a `lender` if it was taken from that player's row by the other.
    """

    card: Card | None
    player: str | None
    t: float
    played: bool = False
    misfit: bool = False
    lender: str | None = None


class Position:
    """Each centre pile is named after a player. On a watched table, a count that fails is in doubt, not impossible."""

    def __init__(self, start: Start) -> None:
        self._start, self._watched, self._players = start, start.watched, start.players
        self.piles: dict[str, list[Laid]] = {player: [] for player in self._players}
        self.left_behind: dict[str, list[Laid]] = {player: [] for player in self._players}  # Until the next flip.
        self.cards_left = {player: start.dealt_to(player) for player in self._players}
        self.side_cards = self._start.side_cards  # Those still to be flipped.
        self.rows: dict[str, list[Stack] | None] = dict.fromkeys(self._players)
        self.partly_seen: set[str] = set()  # Whose rows may have more than was reported.
        self.counts_in_doubt = False
        self._holders: dict[Card, str] = {}
        self._reshuffled: set[Card] = set()

    def top(self, pile: str) -> Card | None:
        return self.piles[pile][-1].card if self.piles[pile] else None

    def pile_holding(self, card: Card) -> str | None:
        return next((name for name, pile in self.piles.items() if any(laid.card == card for laid in pile)), None)

    def _left_by(self, card: Card) -> str | None:
        return next((name for name, left in self.left_behind.items() if any(laid.card == card for laid in left)), None)

    def played_under(self, card: Card | None) -> Stack:
        """The rest of the stack that took `card` to a pile."""
        for pile in self.piles.values():
            for depth, top in enumerate(pile):
                if card and top.card == card:
                    return tuple(laid.card for laid in pile[:depth] if laid.card and laid.t == top.t)
        return ()

    def in_hand(self, player: str) -> int:
        """The face-down cards, and any row cards that have not been reported."""
        return self.cards_left[player] - sum(map(len, self.rows[player] or ()))

    def has_a_hand(self, player: str) -> bool:
        """For certain. Of a row that has not been reported, only its greatest size is known."""
        row_known = self.rows[player] is not None and player not in self.partly_seen
        return not self.counts_in_doubt and (
            self.in_hand(player) > 0 if row_known else self.cards_left[player] > MOST_IN_A_ROW
        )

    def is_out(self, player: str) -> bool:
        """By the count, and by every card known to have been theirs."""
        return not self.cards_left[player] and not (self._watched and player in self._holders.values())

    def check_held(self, player: str | None, cards: Sequence[Card]) -> None:
        for card in cards:
            if pile := self.pile_holding(card):
                raise ImpossibleMoveError(
                    phrase(
                        "%(card)s is in two places: it already lies on %(whose)s pile",
                        card=card,
                        whose=possessive(pile),
                    )
                )
            if pile := self._left_by(card):
                self._contradiction(
                    phrase(
                        "%(card)s is in two places: it was left behind on %(whose)s pile",
                        card=card,
                        whose=possessive(pile),
                    )
                )
                self.left_behind[pile] = [laid for laid in self.left_behind[pile] if laid.card != card]
            if player and card in self._reshuffled and not self._watched:
                raise ImpossibleMoveError(
                    phrase("%(card)s is in two places: it was shuffled into the side piles", card=card)
                )
            if cards.count(card) > 1:
                raise ImpossibleMoveError(phrase("%(card)s is in two places: it is listed twice", card=card))
            if player and self._holders.get(card, player) != player:
                self._contradiction(
                    phrase(
                        "%(card)s is in two places: %(holder)s holds it, not %(player)s",
                        card=card,
                        holder=self._holders[card],
                        player=player,
                    )
                )
        if player and len(cards) > self.cards_left[player]:
            self._contradiction(
                phrase("%(player)s has only %(left)s cards left", player=player, left=self.cards_left[player])
            )

    def _contradiction(self, cause: str) -> None:
        if not self._watched:
            raise ImpossibleMoveError(cause)
        self.counts_in_doubt = True

    def set_row(self, player: str, stacks: Sequence[Stack]) -> None:
        cards = [card for stack in stacks for card in stack]
        self.check_held(player, cards)
        self.rows[player] = [stack for stack in stacks if stack]
        self._holders.update(dict.fromkeys(cards, player))

    def lay(self, laid: Laid, pile: str, *, underneath: bool = False) -> None:
        self.piles[pile][:0] = [Laid(left.card, None, laid.t) for left in self.left_behind[pile]]
        self.left_behind[pile] = []
        self.piles[pile].insert(0 if underneath else len(self.piles[pile]), laid)
        if laid.card:
            self._holders.pop(laid.card, None)
            self._reshuffled.discard(laid.card)
        if self._start.side_cards and not laid.played:
            self.side_cards = max(self.side_cards - 1, 0)
            return
        if (owner := laid.lender or laid.player) is None or self.cards_left[owner] == 0:
            self.counts_in_doubt = True
            return
        self.cards_left[owner] -= 1
        if row := self.rows[owner]:
            rest = (tuple(card for card in stack if card != laid.card) for stack in row)
            self.rows[owner] = [stack for stack in rest if stack]

    def take_back(self, player: str, card: Card) -> None:
        if pile := self.pile_holding(card):
            self._return(player, next(laid for laid in self.piles[pile] if laid.card == card))
            self.piles[pile] = [laid for laid in self.piles[pile] if laid.card != card]
        elif self._holders.get(card) != player:
            raise ImpossibleMoveError(phrase("%(card)s cannot be taken back: it is on neither pile", card=card))

    def take_back_unseen(self, player: str, pile: str) -> None:
        if not self.piles[pile] or self.top(pile):
            raise ImpossibleMoveError(phrase("no unseen card lies on top of %(whose)s pile", whose=possessive(pile)))
        self._return(player, self.piles[pile].pop())

    def _return(self, player: str, laid: Laid) -> None:
        """A card that was flipped from a side pile goes back there."""
        self._give(None if self._start.side_cards and not laid.played else laid.lender or player, [laid])

    def pick_up(self, player: str | None, pile: str, leaves: Sequence[Card] = ()) -> None:
        """With no `player`, the cards are shuffled into the side piles."""
        cards = self.left_behind[pile] + self.piles[pile]
        self.left_behind[pile] = [laid for laid in cards if laid.card in leaves]
        self._give(player, [laid for laid in cards if laid.card not in leaves])
        self.piles[pile] = []

    def _give(self, player: str | None, cards: Sequence[Laid]) -> None:
        if player is None:
            self.side_cards += len(cards)
            self._reshuffled.update(laid.card for laid in cards if laid.card)
            return
        self.cards_left[player] += len(cards)
        self._holders.update({laid.card: player for laid in cards if laid.card})
