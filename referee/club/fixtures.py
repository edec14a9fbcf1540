"""One match of a tournament."""

from dataclasses import dataclass
from string import ascii_uppercase

from referee.club.draw import depth
from referee.club.tournament import Score, match_id
from referee.phrases import phrase

_LAST_ROUNDS = (phrase("Final"), phrase("Semi-final"), phrase("Quarter-final"))


@dataclass(frozen=True)
class Fixture:
    """`place` is in the bracket, or 0 in a group. A player is None until known, and for good in a `bye`.

    `games` are in the order of `players`, which is as in the id once both are known. If `crossed`, the second
    player comes from higher up in the bracket.
    """

    place: int
    round: int
    players: tuple[int | None, int | None]
    group: int | None = None
    games: Score | None = None
    walkover: bool = False
    bye: bool = False
    crossed: bool = False

    @property
    def pair(self) -> tuple[int, ...]:
        return tuple(player for player in self.players if player is not None)

    @property
    def id(self) -> str | None:
        return match_id(self.place, *self.pair) if len(self.pair) == 2 else None

    @property
    def over(self) -> bool:
        return self.games is not None or self.bye

    @property
    def played(self) -> bool:
        return self.games is not None and not self.walkover

    @property
    def ready(self) -> bool:
        return len(self.pair) == 2 and not self.over

    @property
    def winner(self) -> int | None:
        if self.games:
            return self.players[self.games[1] > self.games[0]]
        return self.pair[0] if self.bye and self.pair else None

    @property
    def stage(self) -> str:
        if self.place:
            return round_name(depth(self.place))
        return phrase("Round %(number)d", number=self.round) if self.group is None else group_name(self.group)


def round_name(matches_beyond: int) -> str:
    if matches_beyond < len(_LAST_ROUNDS):
        return _LAST_ROUNDS[matches_beyond]
    return phrase("Last %(players)d", players=2 ** (matches_beyond + 1))


def group_name(group: int) -> str:
    lap, letter = divmod(group, len(ascii_uppercase))
    return phrase("Group %(letter)s", letter=f"{ascii_uppercase[letter]}{lap + 1 if lap else ''}")
