"""The rows of the live page's list. Late in a game, rendering them all anew would take longer than a frame."""

from flask import get_template_attribute
from markupsafe import Markup

from dashboard.language.words import language
from referee.rulings import Call

_MOST_KEPT = 2000


class RulingRows:
    def __init__(self) -> None:
        # A call cannot be hashed, so it is kept beside its row and compared.
        self._rows: dict[tuple[object, ...], tuple[Call, Markup]] = {}

    def newest_first(self, game: int | None, calls: list[Call]) -> Markup:
        if len(self._rows) > _MOST_KEPT:
            self._rows = {}
        draw, spoken, rows = get_template_attribute("live/_parts.html", "row"), language(), []
        for call in reversed(calls):
            key = spoken, game, call.t, call.ruling.reason
            kept = self._rows.get(key)
            if kept is None or kept[0] != call:
                kept = self._rows[key] = call, draw(game, call)
            rows.append(kept[1])
        return Markup("").join(rows)
