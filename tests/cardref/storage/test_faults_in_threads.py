from datetime import datetime

import pytest

from cardref.storage.archive_writer import ArchiveWriter
from cardref.storage.worker import Worker
from referee.archive import Archive, Batch, Opening
from referee.piles.history import judged
from referee.piles.moves import Answer


@pytest.mark.parametrize(("broken", "saved"), [("piles.game.figures_of", 2), ("archive.games.note_the_winners", 1)])
def test_a_bug_in_saving_one_game_does_not_lose_the_next(tmp_path, monkeypatch, script, broken, saved):
    game = script().flip(1, "7H", "6C")
    won = judged(game.start, [*game.moves, Answer(t=2, player="Bo", out_of_cards=True)]).judge
    opening = Opening(game.start, datetime(2026, 3, 1), 0)
    with ArchiveWriter(tmp_path) as writer:
        with monkeypatch.context() as patch:
            patch.setattr(f"referee.{broken}", lambda *_: 1 / 0)
            writer.write(Batch("first", game.log, won.moves, won.rulings, won.result, opening))
            writer.write(Batch("first", game.log))
            writer.wait(None)
        writer.write(Batch("second", game.log, game.moves, opening=opening))
        assert (writer.wait(None), writer.problem("second")) == (True, None)
        assert ("hit a fault" in (writer.problem("first") or "")) == (saved == 1)
    with Archive(tmp_path) as archive:
        assert len(archive.games()) == saved


def test_a_worker_goes_on_after_a_job_has_failed():
    done = []
    with Worker("test", patient=True) as worker:
        worker.offer(lambda: 1 / 0)
        worker.offer(lambda: done.append(True))
    assert done
