from datetime import UTC, datetime

import pytest

from referee.club.changes import SetResult, changed
from referee.club.entries import Entries, drawn
from referee.club.schedule import Schedule


def draw(players, form="round_robin", **options):
    """Players are called A, B, C and so on, in the order of the draw, unless their names are given."""
    names = [chr(65 + n % 26) * (1 + n // 26) for n in range(players)] if isinstance(players, int) else players
    entries = Entries(title="Evening", names=names, form=form, **{"by_lot": False} | options)
    return Schedule(drawn(entries, "0123abcd", datetime(2026, 3, 1, 18, tzinfo=UTC)))


def beat(now, results, **options):
    """`AB CD1` is A beating B, and then C beating D, who wins one game."""
    for word in results.split():
        winner, loser = (now.names.index(name) for name in word[:2])
        fixture = [each for each in now.by_id.values() if set(each.pair) == {winner, loser}][-1]
        games = now.tournament.games_to_win, int(word[2:] or 0)
        now = changed(now, SetResult(match=fixture.id, games=games if winner < loser else games[::-1], **options))
    return now


@pytest.fixture(scope="session", name="draw")
def draw_fixture():
    return draw


@pytest.fixture(scope="session", name="beat")
def beat_fixture():
    return beat
