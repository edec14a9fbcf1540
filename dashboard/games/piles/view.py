"""What the dashboard shows of a game of two centre piles at the table."""

from dataclasses import dataclass

from dashboard.live.view import Common, View
from referee.fields import Json
from referee.log import SEATS, Seat
from referee.piles.follower import Follower
from referee.piles.moves import Start
from referee.piles.position import Laid
from referee.piles.rulings import Reason
from referee.rulings import Ruling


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
class PileView(View):
    start: Start
    players: tuple[PlayerView, ...]
    counts_in_doubt: bool
    leader: str | None
    hint: bool

    @property
    def asked(self) -> list[str]:
        return [player.seat for player in self.players if player.asked]

    @property
    def asks(self) -> bool:
        doubting = bool(self.standing) and self.standing[-1].ruling == "unsure"
        return doubting or self.doubt is not None or bool(self.asked)

    @property
    def uncalled(self) -> Ruling | None:
        """The question about a race with no call, until play has gone on."""
        last = next((ruling for ruling in reversed(self.standing) if ruling.tone != "note"), None)
        return last if last and last.reason == Reason.NO_CALL_HEARD and self.judging else None

    def as_json(self) -> Json:
        return {
            "rules": self.start.rules.model_dump(),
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
        }


def view_of(follower: Follower, common: Common) -> PileView:
    judge, table = follower.judge, follower.judge.table
    players = tuple(
        PlayerView(
            seat=seat,
            name=name,
            top=table.piles[name][-1] if table.piles[name] else None,
            cards_left=table.cards_left[name],
            games_won=common.match.games_won[SEATS.index(seat)],
            asked=seat in follower.asked and common.rig.state == "playing",
            picks_up=sum(len(table.piles[pile]) for pile, taker in judge.takers.items() if taker == name),
            won=name == judge.winner,
        )
        for seat, name in zip(SEATS, judge.start.players, strict=True)
    )
    counts_in_doubt, leader = table.counts_in_doubt, follower.leader
    return PileView(**vars(common), players=players, counts_in_doubt=counts_in_doubt, leader=leader, hint=judge.hint)
