import json

from referee.bridge.game import Bridge
from referee.bridge.seats import Seat
from referee.transcript import format_line, judge_transcript
from tests.referee.dice import rolled


def fouls(rulings):
    return {(ruling.ruling, ruling.player, ruling.trick) for ruling in rulings if ruling.tone == "foul"}


@rolled(50)
def test_no_foul_is_called_on_what_is_unread_and_none_stays_hidden_once_every_card_is_known(random_board, rng):
    board = random_board(rng)
    tricks = board.claim()
    board.show(Seat)
    assert fouls(board.follower.history.rulings) <= board.fouls
    assert all(named in (None, true) for named, true in zip(board.judge.board.play.winners, board.winners, strict=True))
    board.answer()
    assert fouls(board.judge.rulings) == fouls(board.follower.history.rulings) == board.fouls
    assert (board.judge.board.play.winners, board.judge.result.tricks) == (board.winners, tricks)
    assert not board.scene.asks


@rolled(25)
def test_an_exported_transcript_and_the_stored_rulings_say_what_was_ruled_live(random_board, rng):
    board = random_board(rng)
    board.claim()
    board.show(rng.sample(list(Seat), 2))
    assert judge_transcript(map(format_line, [board.start, *board.follower.history.moves])) == board.judge.rulings
    stored = json.loads(json.dumps([ruling.as_json() for ruling in board.judge.rulings]))
    assert list(map(Bridge().ruling_from, stored)) == board.judge.rulings
    times = {move.t for move in board.follower.history.moves}
    assert all(times.issuperset(ruling.evidence) for ruling in board.judge.rulings)


@rolled(10)
def test_what_anyone_may_read_during_play_names_no_card_of_a_quitted_trick(random_board, rng):
    board = random_board(rng)
    said = json.dumps(board.scene.as_json() | {"calls": [], "offered": []}).replace(
        str(board.scene.play.contract), ""
    ) + " ".join(r.text for r in board.judge.rulings if r.ruling in ("trick", "unsure"))
    assert not [card for card in board.judge.board.play.gone if f'"{card}"' in said or card.label in said]
