"""A reviewed game under its players' present names."""

from collections.abc import Mapping
from copy import copy
from dataclasses import replace

from referee.names import renamed
from referee.stress.review import Call, Review
from referee.stress.rulings import Ruling


def renamed_review(review: Review, names: Mapping[str, str]) -> Review:
    """The game is judged first and renamed after, so that no name can change a ruling."""
    if all(old == new for old, new in names.items()):
        return review
    shown = copy(review)
    shown.calls = [Call(_ruling(call.announced, names), _ruling(call.standing, names)) for call in review.calls]
    shown.moves = [renamed(move, names) for move in review.moves]
    shown.corrections = [replace(made, correction=renamed(made.correction, names)) for made in review.corrections]
    return shown


def _ruling(ruling: Ruling | None, names: Mapping[str, str]) -> Ruling | None:
    if ruling is None:
        return None
    picks_up = {names[player]: cards for player, cards in ruling.picks_up.items()}
    return replace(ruling, player=names.get(ruling.player or ""), pile=names.get(ruling.pile or ""), picks_up=picks_up)
