"""What the pages show of a board."""

from dataclasses import dataclass
from typing import Self

from referee.bridge.alerts import Alert
from referee.bridge.bidding_box import offered
from referee.bridge.board import Board, Outcome, Phase
from referee.bridge.calls import Call, Contract
from referee.bridge.irregularities import Irregularity
from referee.bridge.seats import Seat, Side, Vulnerability
from referee.bridge.trick import Trick
from referee.cards import Card
from referee.fields import Json

_SIDES: tuple[Side, Side] = ("NS", "EW")


@dataclass(frozen=True)
class Cardplay:
    contract: Contract
    declarer: Seat
    tricks: tuple[Trick, ...]  # Those that have a card. Until the board is over, only the last may be shown.
    trick: Trick  # The open one, which may have no card yet.
    led_at: float | None  # When its first card came.
    won: dict[Side, int]
    unread: tuple[tuple[int, Seat], ...]  # The referee asks for these, by trick and player.
    possible: range  # What may be claimed.
    claimed: int | None
    transferred: int  # To declarer, or if negative to the defenders.
    showing: Seat | None
    shown: dict[Seat, frozenset[Card]]
    left: dict[Seat, int]  # How many cards each still holds.
    hands: dict[Seat, frozenset[Card]]
    irregularities: tuple[Irregularity, ...]

    @classmethod
    def of(cls, board: Board, led_at: float | None) -> Self:
        play = board.contracted()
        return cls(
            contract=play.contract,
            declarer=play.declarer,
            tricks=tuple(play.tricks),
            trick=play.trick,
            led_at=led_at,
            won={side: play.tricks_won(side) for side in _SIDES},
            unread=tuple(play.unread),
            possible=board.possible,
            claimed=board.claimed,
            transferred=board.transferred,
            showing=board.showing,
            shown=dict(play.shown),
            left={seat: play.cards_left(seat) for seat in Seat},
            hands=dict(play.hands.dealt),
            irregularities=tuple(play.irregularities),
        )

    @property
    def partly_shown(self) -> list[Seat]:
        return [seat for seat in Seat if 0 < len(self.shown[seat]) < self.left[seat]]

    def as_json(self) -> Json:
        return {
            "contract": str(self.contract),
            "declarer": self.declarer,
            "tricks_needed": self.contract.tricks_needed,
            "won": self.won,
            "trick": self.trick.cards,
            "unread": [{"trick": trick, "player": player} for trick, player in self.unread],
            "claimed": self.claimed,
            "transferred": self.transferred,
            "showing": self.showing,
        }


@dataclass(frozen=True)
class Scene:
    board: int
    dealer: Seat
    vulnerability: Vulnerability
    phase: Phase
    turn: Seat | None  # To call or to play. None if that is nobody, or not known.
    calls: tuple[tuple[Seat, Call], ...]
    alerts: dict[int, Alert]  # By their place in `calls`. Until the board is over, no shared page may show them.
    offered: tuple[Call, ...]
    can_undo: bool
    play: Cardplay | None
    outcome: Outcome | None

    @classmethod
    def of(cls, board: Board, led_at: float | None) -> Self:
        turns = {"auction": board.auction.turn, "play": board.play.trick.turn if board.play else None}
        return cls(
            board=board.number,
            dealer=board.auction.dealer,
            vulnerability=board.vulnerability,
            phase=board.phase,
            turn=turns.get(board.phase),
            calls=tuple(board.auction.calls),
            alerts=dict(sorted(board.auction.alerts.items())),
            offered=offered(board.auction),
            can_undo=board.can_undo,
            play=Cardplay.of(board, led_at) if board.play else None,
            outcome=board.outcome,
        )

    @property
    def news_since(self) -> float:
        return 0

    @property
    def asks(self) -> bool:
        return bool(self.play and (self.play.unread or self.play.partly_shown))

    def alerts_for(self, seat: Seat) -> dict[int, Alert]:
        """The opponents', and the player's own."""
        return {place: each for place, each in self.alerts.items() if each.player is not seat.clockwise(2)}

    def as_json(self) -> Json:
        """Anyone may read it during play, so it has no card of a quitted trick, and no alert until the end."""
        return {
            "board": self.board,
            "dealer": self.dealer,
            "vulnerable": self.vulnerability,
            "phase": self.phase,
            "turn": self.turn,
            "calls": [{"player": player, "call": str(call)} for player, call in self.calls],
            "alerts": [each.as_json() for each in self.alerts.values()] if self.outcome else None,
            "offered": list(map(str, self.offered)),
            "play": self.play and self.play.as_json(),
            "tricks": self.outcome and self.outcome.tricks,
            "score_ns": self.outcome and self.outcome.score_ns,
        }
