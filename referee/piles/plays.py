"""Whether a play may go on a pile."""

from referee.piles.moves import Play, Source, earliest
from referee.piles.position import Laid, Position
from referee.piles.rules import COLLISION_S, ROW_PILES, Rules
from referee.piles.rulings import Reason


def weigh(play: Play, pile: list[Laid], rules: Rules) -> Reason:
    if not play.cards:
        return Reason.CARD_NOT_SEEN
    if not play.sure or play.pile is None:
        return Reason.LANDING_NOT_SEEN
    if len({card.rank for card in play.cards}) > 1:
        return Reason.MIXED_PLAY
    if not pile or pile[-1].card is None:
        return Reason.TOP_NOT_SEEN
    if rules.fits(play.cards[0].rank, pile[-1].card.rank):
        return Reason.FITS
    return Reason.BEATEN_TO_THE_PILE if _collided(play, pile, rules) else Reason.WRONG_RANK


def source_of(play: Play, table: Position) -> Source:
    """A camera says so itself, since the rows that it has reported may be out of date. Typed rows speak for it."""
    if play.taken_from or play.after is not None or not (play.player and play.pile and play.cards and play.sure):
        return play.taken_from or "row"
    rows = {player: row or [] for player, row in table.rows.items()}
    if holder := next((name for name, row in rows.items() if any(play.cards[-1] in stack for stack in row)), None):
        return "row" if holder == play.player else "other_row"
    # With a free place, or two piles that could be stacked, the card may have been in the row and not typed.
    own = rows[play.player]
    full = len({stack[-1].rank for stack in own}) >= ROW_PILES
    return "hand" if full and not any(card in stack for card in play.cards for stack in own) else "row"


def _collided(play: Play, pile: list[Laid], rules: Rules) -> bool:
    """The other player's card got there a moment earlier, on a top that this one fitted."""
    lower = pile[-1]
    earlier_top = next((laid.card for laid in reversed(pile) if laid.t < lower.t), None)
    rivals = lower.played and (lower.player != play.player or play.player is None)
    if not rivals or round(earliest(play) - lower.t, 6) > COLLISION_S or earlier_top is None:
        return False
    return rules.fits(play.cards[0].rank, earlier_top.rank)
