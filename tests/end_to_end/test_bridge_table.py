"""Boards of bridge on the hard table, with pixels in."""

from random import Random

import pytest

from cardref.bench.decks import bench_deck
from cardref.bench.trial import bench_table, play
from cardref.sim.bridge.dealt import dealt
from cardref.sim.bridge.marking import marked
from cardref.sim.bridge.recorded import recorded
from cardref.storage.archive_writer import ArchiveWriter
from cardref.storage.text_files import InputError
from referee.archive import Archive
from referee.bridge.game import Bridge
from referee.bridge.moves import MakeCall, PlayCard, Show


@pytest.fixture
def referee(tmp_path, eyes):
    """Gives the marks and the history of a board as it was stored."""

    def referee(seed, *records):
        with (
            bench_table(seed, bench_deck(None), 5, "hard", "bridge", records) as table,
            ArchiveWriter(tmp_path) as writer,
        ):
            play(table, eyes, writer)
        with Archive(tmp_path) as archive:
            history = archive.review(1).history
        marks = table.world.marks(history)
        return (marks.counts, marks.mistakes), history

    return referee


def proof(history):
    """The only foul, and the move that it was called on."""
    (foul,) = [ruling for ruling in history.rulings if ruling.tone == "foul"]
    (move,) = [move for move in history.moves if move.t == foul.t]
    return (foul.ruling, foul.player, foul.trick), move


@pytest.mark.long
def test_the_real_revoke_on_board_5_is_called_when_a_later_card_proves_it(referee, shared):
    (counts, mistakes), history = referee(0, shared / "bridge/Swogro20.pbn")
    foul, move = proof(history)
    assert (foul, move.event, move.card) == (("revoke", "S", 8), "play", "4H")
    assert move.seen is not None
    assert (counts["games_right"], history.judge.result.score_ns) == (1, -200), mistakes


@pytest.mark.long
def test_the_real_revoke_on_board_21_is_called_when_the_remaining_cards_are_shown(referee, shared):
    (counts, mistakes), history = referee(1, shared / "bridge/Swogro20.pbn")
    foul, move = proof(history)
    assert (foul, move.player) == (("revoke", "N", 5), "N")
    assert isinstance(move, Show)
    assert move.seen is not None
    assert (counts["games_right"], history.judge.result.score_ns) == (1, -200), mistakes


@pytest.mark.long
def test_a_random_board_is_followed_by_the_camera_to_the_right_score(referee):
    (counts, mistakes), _ = referee(103)
    assert (counts["games_right"], counts["fouls"]) == (1, 1), mistakes
    assert counts["plays_right"] >= counts["plays"] - 2


def test_a_seed_beyond_the_fully_played_boards_is_refused(tmp_path):
    (tmp_path / "bid.pbn").write_text('[Board "1"]\n[Auction "N"]\n1C AP\n')
    with pytest.raises(InputError, match="seed 0 is beyond the 0 fully played boards"):
        recorded([tmp_path / "bid.pbn"], 0)


def test_a_board_is_marked_wrong_for_a_lead_out_of_turn_that_never_was():
    plot = dealt(1, Random(0))
    calls = [MakeCall(t=0, player=player, call=str(call)) for player, call in plot.calls]
    lead, second = (PlayCard(t=1, seen=1, player=player, card=card) for player, card in [*plot.tricks[0].items()][:2])
    truth, muddled = (Bridge().history([*calls, *plays]) for plays in ((lead, second), (second, lead)))
    assert marked(truth, truth)[0]["games_right"] == 1
    counts, _ = marked(truth, muddled)
    assert (counts["games_right"], counts["false_fouls"], counts["plays_right"]) == (0, 1, 2)
