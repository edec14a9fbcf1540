"""Whether the cards that a team shows are a set."""

from collections.abc import Collection

from referee.cards import Card
from referee.moves import ImpossibleMoveError
from referee.phrases import phrase
from referee.tecken.moves import Show
from referee.tecken.rules import SET_SIZE, holds_a_set, playing_pack, short_of_a_set
from referee.tecken.rulings import Reason, Ruling


def ruling_on(show: Show, joker: Card, opponents_cards: Collection[Card]) -> Ruling:
    """A card that cannot be there is unread if the camera gave it. Typed, it raises ImpossibleMoveError."""
    named = [card for card in show.cards if card]
    faults = {card: fault for card in named if (fault := _fault(card, joker, [*named, *opponents_cards]))}
    if faults and show.seen is None:
        raise ImpossibleMoveError(next(iter(faults.values())), show)
    read = tuple(card for card in named if card not in faults)
    if holds_a_set(read, joker):
        reason = Reason.SET_SHOWN
    elif len(read) < len(show.cards) or 0 < len(read) < SET_SIZE:
        reason = Reason.SET_NOT_READ
    elif show.seen is not None and short_of_a_set(read, joker) == 1:
        reason = Reason.NEARLY_A_SET  # One misreading, or one card still in the hand, would explain it.
    else:
        reason = Reason.NOT_A_SET if read else Reason.NONE_TO_SHOW
    return Ruling(show.t, reason, show.team, cards=read)


def _fault(card: Card, joker: Card, on_the_table: list[Card]) -> str | None:
    if card not in playing_pack(joker):
        return phrase(
            "%(card)s is not in the playing pack: the jacks, queens, kings and aces, and %(joker)s, the game's joker",
            card=card,
            joker=joker,
        )
    return phrase("%(card)s is in two places", card=card) if on_the_table.count(card) > 1 else None
