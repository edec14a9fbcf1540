"""What the dashboard shows of Stress or Speed at the table."""

from dataclasses import dataclass, replace
from typing import Any

from dashboard.doubts import DOUBTS
from dashboard.table import Notice, RigView, View
from referee.log import SEATS, Doubted, Seat
from referee.stress.follower import Follower
from referee.stress.match import Match
from referee.stress.review import Call, calls_of
from referee.stress.rules import Rules
from referee.stress.rulings import Ruling
from referee.stress.table import Laid


@dataclass(frozen=True)
class PlayerView:
    """`picks_up` is the number of cards that they have been ruled to take, until they do."""

    seat: Seat
    name: str
    top: Laid | None
    cards_left: int
    games_won: int
    asked: bool
    picks_up: int
    won: bool


@dataclass(frozen=True)
class StressView(View):
    rulings: tuple[Ruling, ...]
    standing: tuple[Ruling, ...]
    rules: Rules
    players: tuple[PlayerView, ...]
    counts_in_doubt: bool
    leader: str | None
    hint: bool
    best_of: int
    winner: str | None
    match_winner: str | None
    doubt: Doubted | None

    @property
    def doubt_notice(self) -> Notice | None:
        return DOUBTS[self.doubt] if self.doubt else None

    @property
    def calls(self) -> list[Call]:
        return calls_of(self.rulings, self.standing)

    @property
    def keys(self) -> dict[str, str]:
        return {"a": "north", "l": "south"} if self.start.has_races else {}

    @property
    def asks(self) -> bool:
        doubting = bool(self.standing) and self.standing[-1].ruling == "unsure"
        return doubting or self.doubt is not None or any(player.asked for player in self.players)

    def as_json(self) -> dict[str, Any]:
        return {
            "rules": self.rules.model_dump(),
            "players": [
                {
                    "seat": player.seat,
                    "name": player.name,
                    "top": player.top.card if player.top else None,
                    "cards_left": player.cards_left,
                    "games_won": player.games_won,
                    "asked": player.asked,
                }
                for player in self.players
            ],
            "counts_in_doubt": self.counts_in_doubt,
            "doubt": self.doubt,
            "winner": self.winner,
            "match_winner": self.match_winner,
        }


def view_of(follower: Follower, match: Match, rig: RigView, key: str, game: int | None = None) -> StressView:
    judge, table = follower.judge, follower.judge.table
    players = tuple(
        PlayerView(
            seat=seat,
            name=name,
            top=table.piles[name][-1] if table.piles[name] else None,
            cards_left=table.cards_left[name],
            games_won=match.games_won[name],
            asked=seat in follower.asked and rig.state == "playing",
            picks_up=sum(len(table.piles[pile]) for pile, taker in judge.takers.items() if taker == name),
            won=name == judge.winner,
        )
        for seat, name in zip(SEATS, judge.start.players, strict=True)
    )
    doubt = follower.doubt if rig.state == "playing" and rig.has_picture else None
    return StressView(
        rig=replace(rig, notices=(DOUBTS[doubt], *rig.notices)) if doubt else rig,
        key=key,
        game=game,
        start=judge.start,
        rules=judge.rules,
        players=players,
        counts_in_doubt=table.counts_in_doubt,
        rulings=tuple(judge.rulings),
        standing=tuple(judge.standing),
        leader=follower.leader,
        hint=judge.hint,
        best_of=match.best_of,
        winner=judge.winner,
        match_winner=match.winner,
        doubt=doubt,
    )
