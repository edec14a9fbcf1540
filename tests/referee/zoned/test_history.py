"""Corrections, on the smallest game that there can be: docs/developing/adding-a-game.md adds the same one."""

from dataclasses import asdict, dataclass
from typing import Literal

import pytest

from referee import rulings
from referee.fields import CardField
from referee.history import MOST_CORRECTIONS
from referee.log import Entered, Lying, Sighting
from referee.moves import ImpossibleMoveError
from referee.review import Review
from referee.zoned import follower, moves
from referee.zoned.game import ZonedGame
from referee.zoned.zones import Zone, box
from tests.referee.dice import rolled


class Start(moves.Start):
    game: Literal["aces"] = "aces"


class Turn(moves.Move):
    event: Literal["turn"] = "turn"
    card: CardField


@dataclass(frozen=True)
class Ruling(rulings.Ruling):
    card: str = ""
    ruling = title = "turned"
    tone = "plain"

    @property
    def text(self):
        return self.card

    def renamed(self, names):
        return self

    def as_json(self):
        return asdict(self)


class Judge:
    """Cards are turned until an ace comes."""

    def __init__(self):
        self.rulings, self.result = [], None

    def take(self, turn):
        if self.result or turn.card in (ruling.text for ruling in self.rulings):
            raise ImpossibleMoveError(f"{turn.card} cannot be turned")
        self.rulings.append(Ruling(turn.t, "ace" if turn.card.rank == "A" else "turned", card=turn.card))
        self.result = self.rulings[-1] if turn.card.rank == "A" else None


class Follower(follower.Follower):
    zones = (Zone("middle", "Middle", box((-1, 1), (-1, 1))),)

    def see(self, shown):
        for lying in shown.cards:
            self.history.take(Turn(t=shown.t, card=lying.card, seen=shown.t))


class Aces(ZonedGame):
    name, title, seats = "aces", "Aces", ("north", "south")
    start_line, moves, events = Start, Turn | moves.Correction, "start, turn, fix, drop or add"
    names = seats

    def with_names(self, names):
        return self.start

    def new_judge(self):
        return Judge()

    def follower(self):
        return Follower(self.history(), self.entered)

    def ruling_from(self, stored):
        return Ruling(**stored)


ACES = Aces()


@pytest.fixture
def game():
    game = ACES.follower()
    for t, card in enumerate(("2C", "3C", "4C"), 1):
        game.add(Sighting(t=t, since=t, zone="middle", cards=[Lying(card=card, confidence=1, corners_px=[])]))
    return game


def enter(game, **move):
    game.add(Entered(t=10 + len(game.history.moves), move=move))
    return texts(game.history.judge.rulings)


def texts(rulings):
    return " ".join(ruling.text if ruling else "-" for ruling in rulings)


def calls(game):
    found = Review(ACES, game.history.moves, game.history.rulings).calls
    return texts(call.announced for call in found), texts(call.standing for call in found)


def test_a_fix_changes_what_stands_and_leaves_what_was_announced(game):
    assert enter(game, event="fix", number=2, to={"card": "3d"}) == "2C 3D 4C"
    assert calls(game) == ("2C 3C 4C", "2C 3D 4C")


def test_a_missed_move_is_judged_in_its_place_and_can_be_fixed_in_turn(game):
    assert enter(game, event="add", move={"t": 1.5, "event": "turn", "card": "9H"}) == "2C 9H 3C 4C"
    assert enter(game, event="fix", number=4, to={"card": "9D"}) == "2C 9D 3C 4C"
    assert calls(game) == ("2C 9H 3C 4C", "2C 9D 3C 4C")


def test_dropping_a_correction_undoes_it_and_dropping_that_makes_it_again(game):
    assert enter(game, event="drop", number=1) == "3C 4C"
    assert enter(game, event="drop", number=4) == "2C 3C 4C"
    assert enter(game, event="drop", number=5) == "3C 4C"


def test_a_correction_that_ends_the_game_sets_later_moves_aside_and_announces_the_result(game):
    assert enter(game, event="fix", number=2, to={"card": "AS"}) == "2C AS"
    assert game.history.set_aside == {3: "4C cannot be turned"}
    assert calls(game) == ("2C 3C AS 4C", "2C - AS -")
    assert ACES.judge(game.history.moves) == game.history.judge.rulings


def test_a_move_heard_late_takes_its_place_unless_it_would_overturn_another(game):
    game.history.take(Turn(t=0.5, card="KH"))
    with pytest.raises(ImpossibleMoveError, match="4C cannot"):
        game.history.take(Turn(t=0.7, card="4C"))
    assert calls(game) == ("KH 2C 3C 4C", "KH 2C 3C 4C")


@pytest.mark.parametrize(
    ("move", "cause"),
    [
        ({"event": "turn", "card": "2C"}, "2C cannot be turned"),
        ({"event": "turn", "card": "9C", "seen": 1}, "not a move that can be entered"),
        ({"event": "start"}, "not a move that can be entered"),
        ({"event": "fix", "number": 3, "to": {"card": "2C"}}, "2C cannot be turned"),
        ({"event": "fix", "number": 3, "to": {"card": "1X"}}, "unknown card"),
        ({"event": "fix", "number": 3, "to": {"colour": "red"}}, "not a known key"),
        ({"event": "drop", "number": 4}, "no move 4"),
        ({"event": "add", "move": {"t": 1, "event": "drop", "number": 1}}, "a move of the game"),
    ],
)
def test_what_cannot_be_is_refused_and_changes_nothing(game, move, cause):
    with pytest.raises(ImpossibleMoveError, match=cause):
        enter(game, **move)
    assert (len(game.history.moves), calls(game)) == (3, ("2C 3C 4C", "2C 3C 4C"))


def test_corrections_have_a_limit(game):
    for number in range(3, 3 + MOST_CORRECTIONS):
        enter(game, event="drop", number=number)
    with pytest.raises(ImpossibleMoveError, match="at most 200 corrections"):
        enter(game, event="drop", number=1)


@rolled(60)
def test_however_it_is_corrected_a_stored_game_stands_as_it_did_live(rng):
    game = ACES.follower()
    for _ in range(15):
        card, number = rng.choice("A23456") + rng.choice("CD"), rng.randint(1, len(game.history.moves) + 1)
        move = rng.choice(
            [
                {"event": "turn", "card": card},
                {"event": "fix", "number": number, "to": {"card": card}},
                {"event": "drop", "number": number},
                {"event": "add", "move": {"t": rng.uniform(0, 10), "event": "turn", "card": card}},
            ]
        )
        announced = list(game.history.rulings)
        try:
            enter(game, **move)
        except ImpossibleMoveError:
            assert game.history.rulings == announced
        assert game.history.rulings[: len(announced)] == announced
    standing = game.history.judge.rulings
    assert ACES.judge(game.history.moves) == standing
    assert sorted(calls(game)[1].replace("-", "").split()) == sorted(texts(standing).split())
