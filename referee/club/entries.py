"""What an organiser asks for, and the tournament that is drawn from it."""

import re
from collections.abc import Sequence
from datetime import datetime
from random import Random
from typing import Annotated

from pydantic import Field, ValidationError, field_validator

from referee.club.draw import groups_for, starting_places
from referee.club.tournament import (
    MOST_IN_A_GROUP,
    MOST_PLAYERS,
    Form,
    GameName,
    Player,
    Tournament,
    TournamentError,
)
from referee.fields import MatchLength, NewName, Number, Record, check_new_names, first_problem
from referee.games import DEFAULT
from referee.names import folded
from referee.phrases import phrase

_UNSEEN = re.compile("[\ufeff\u200b\u200e\u200f\u2060\u202a-\u202e]")  # Chats and documents paste these with a list.
_LIST_MARK = re.compile(r"^\s*(\d+\s*[.):\t]|[-*\u2022\u2013])\s*")


class Entries(Record):
    """`names` may be pasted text. Unless `by_lot`, they are seeded as listed."""

    title: NewName
    names: list[str]
    game: GameName = DEFAULT
    form: Form = "round_robin"
    best_of: MatchLength = 1
    group_size: Annotated[int, Field(ge=3, le=16), Number] = 4
    by_lot: bool = True

    @field_validator("names", mode="before")
    @classmethod
    def _from_text(cls, names: object) -> object:
        return pasted_names(names) if isinstance(names, str) else names


def pasted_names(text: str) -> list[str]:
    """One on each line, or all on one line between commas, semicolons or tabs. Bullets and numbers are dropped."""
    lines = [line for line in _UNSEEN.sub("", text).splitlines() if line.strip()]
    cells = re.split("[,;\t]", lines[0]) if len(lines) == 1 else lines
    names = (" ".join(_LIST_MARK.sub("", cell).split()).strip(' ,;"') for cell in cells)
    return [name for name in names if name]


def check_names(names: Sequence[str], taken: Sequence[str] = ()) -> None:
    known = set(map(folded, taken))
    for name in names:
        try:
            check_new_names([name])
        except ValidationError as error:
            raise TournamentError(phrase("%(key)s: %(cause)s", key=name[:40], cause=first_problem(error))) from None
        if folded(name) in known:
            raise TournamentError(phrase("Two players are called %(name)s. Add an initial to one.", name=name))
        known.add(folded(name))


def check_room(form: Form, players: int) -> None:
    if players < 2:
        raise TournamentError(phrase("A tournament needs at least two names, one on each line."))
    if players > MOST_PLAYERS:
        raise TournamentError(phrase("A tournament takes at most %(most)d players.", most=MOST_PLAYERS))
    if form == "round_robin" and players > MOST_IN_A_GROUP:
        raise TournamentError(phrase("At most %(most)d players can all meet each other.", most=MOST_IN_A_GROUP))


def drawn(entries: Entries, key: str, started_at: datetime) -> Tournament:
    """The key, which should be random, is also the lot."""
    check_room(entries.form, count := len(entries.names))
    check_names(entries.names)
    names = Random(key).sample(entries.names, count) if entries.by_lot else entries.names
    groups = groups_for(count, entries.group_size) if entries.form == "groups" else [0] * count
    places = starting_places(count) if entries.form == "knockout" else []
    return Tournament(
        key=key,
        started_at=started_at,
        players=tuple(Player(name=name, group=group) for name, group in zip(names, groups, strict=True)),
        bracket={place: player for player, place in enumerate(places)},
        **entries.model_dump(include={"title", "game", "form", "best_of"}),
    )
