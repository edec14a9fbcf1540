"""Stored games for the tests of backups, privacy and ratings."""

import secrets
from datetime import datetime, timedelta

from referee.archive import Archive, Batch, Opening
from referee.piles.history import judged
from referee.piles.moves import Answer
from tests.conftest import Script

EVENING = datetime(2026, 3, 1, 19).astimezone()
RECORDED = ("video/0001.mp4", "video/0001.jsonl", "video/00002.300000.wav", "stills/00002.000000-south.jpg")


def won(data, winner="Åsa", loser="Bo", *, minute=0, at=EVENING, recorded=True, **options):
    """A game with a race. Its recordings are a kilobyte of noise each, since nothing here plays them."""
    game = Script((winner, loser), **options).flip(1, "7H", "6C").play(2, "north", "south", "7S")
    game.slap(2.3, "north").slap(2.5, "south").flip(11, "2H", "9C").then(Answer(t=20, player=winner, out_of_cards=True))
    judge, key = judged(game.start, game.moves), secrets.token_hex(4)
    opening = Opening(game.start, at + timedelta(minutes=minute), 0)
    with Archive(data) as archive:
        batch = Batch(key, game.log, game.moves, judge.rulings, judge.judge.result, opening)
        stored = archive.game(archive.save([batch], durably=False)[key])
    for name in RECORDED if recorded else ():
        (path := data / "recordings" / key / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(secrets.token_bytes(1000))
    return stored


def files(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def recorded(data):
    return {name.partition("/")[0] for name in files(data / "recordings")}


def pairs(data):
    with Archive(data) as archive:
        return [" ".join(game.game.names) for game in archive.games()]


def everything(data):
    """All that can be read of each game, by key."""
    with Archive(data) as archive:
        return {
            game.key: (
                {**game.as_json(), "id": None, "match": game.match, "starred": game.starred},
                *(read(game.id) for read in (archive.log, archive.transcript, archive.rulings, archive.figures)),
            )
            for game in archive.games()
        }
