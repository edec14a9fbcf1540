"""What happens at the table, for lights and scripts. docs/reference/events.md is the contract."""

from collections.abc import Iterator

from dashboard.live.cursor import Announced, Cursor, announced_since
from dashboard.live.view import State, View
from dashboard.review.library import Library
from referee.fields import Json
from referee.games import game_of

_ON_ENTERING: dict[State, str] = {
    "playing": "resumed",
    "paused": "paused",
    "abandoned": "abandoned",
    "set-up": "set_up",
    "shutting down": "shutting_down",
}
_TONES = ("foul", "race", "doubt")
EVENT_TYPES = (
    *("new_game", "countdown", *_ON_ENTERING.values(), "game_over", "match_over", "camera_lost", "camera_back"),
    *(*_TONES, "ruling"),
)


def state_of(view: View) -> Json:
    """It names nobody, since a broker keeps it."""
    return {"state": view.rig.state, "referee": view.sight, "playing": view.start.game}


def happenings(before: View, view: View, library: Library) -> Iterator[Json]:
    """In the order that they came."""
    announced = announced_since(Cursor.of(before), view, library)
    yield from (_ruling(each) for each in announced if each.cursor.key != view.key)
    is_new, game = view.key != before.key, game_of(view.start)
    if is_new:
        yield _event("new_game", view, players=dict(zip(game.seats, game.names, strict=True)))
    if view.rig.has_picture != before.rig.has_picture:
        yield _event("camera_back" if view.rig.has_picture else "camera_lost", view)
    if view.rig.countdown not in (None, before.rig.countdown):
        yield _event("countdown", view, beat=view.rig.countdown)
    yield from (_ruling(each) for each in announced if each.cursor.key == view.key)
    if view.rig.state != ("playing" if is_new else before.rig.state) and view.rig.state in _ON_ENTERING:
        yield _event(_ON_ENTERING[view.rig.state], view)
    # A correction may give the game, and the match, to the other side.
    side = game.winning_side(view.result)
    if view.result and (is_new or not before.result or side != game.winning_side(before.result)):
        yield _event("game_over", view, **_side(view, side))
    if view.wins_a_match and (view.match.key, view.match.winner) != (before.match.key, before.match.winner):
        yield _event("match_over", view, **_side(view, view.match.winner), games_won=view.match.games_won)


def _event(event_type: str, view: View, **details: object) -> Json:
    return {"event_type": event_type, "game": view.game, "playing": view.start.game, **details}


def _side(view: View, side: int | None) -> Json:
    return (
        {"winner": None, "seat": None} if side is None else {"winner": view.sides[side], "seat": view.kind.seats[side]}
    )


def _ruling(announced: Announced) -> Json:
    ruling = announced.ruling
    told = {"game": announced.game, "playing": announced.start.game, "seat": announced.seat, "ruling": ruling.as_json()}
    return {"event_type": ruling.tone if ruling.tone in _TONES else "ruling", **told}
