"""Whether a play may go on a pile."""

from referee.piles.moves import Play, earliest
from referee.piles.position import Laid
from referee.piles.rules import COLLISION_S, Rules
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


def _collided(play: Play, pile: list[Laid], rules: Rules) -> bool:
    """The other player's card got there a moment earlier, on a top that this one fitted."""
    lower = pile[-1]
    earlier_top = next((laid.card for laid in reversed(pile) if laid.t < lower.t), None)
    rivals = lower.played and (lower.player != play.player or play.player is None)
    if not rivals or round(earliest(play) - lower.t, 6) > COLLISION_S or earlier_top is None:
        return False
    return rules.fits(play.cards[0].rank, earlier_top.rank)
