"""A game's recordings and downloads. A name in an address only ever picks from the files that the library lists."""

from collections.abc import Iterable
from contextlib import ExitStack
from io import SEEK_END, BytesIO
from math import inf
from tempfile import TemporaryFile
from threading import BoundedSemaphore
from typing import IO, TypeVar

from flask import Blueprint, Response, abort, request, send_file
from pydantic import PositiveInt
from werkzeug.wsgi import ClosingIterator

from dashboard.review.library import Library, Segment, Still
from dashboard.review.stored import Moment, stored_game
from dashboard.web.arguments import query
from referee.archive import StoredGame
from referee.fields import Record
from referee.phrases import phrase
from referee.spreadsheet import rulings_csv

CLIP_BEFORE_S, CLIP_AFTER_S = 4, 2
VIDEOS_AT_ONCE = 2
_GONE = phrase("That recording is not here. It may have made room for newer games.")

_Recording = TypeVar("_Recording", Segment, Still)


class _Length(Record):
    frames: PositiveInt | None = None


def recordings_blueprint(library: Library) -> Blueprint:
    files = Blueprint("files", __name__, url_prefix="/games/<int:game>")

    @files.get("/segments/<name>")
    def segment(game: int, name: str) -> Response:
        found = _named(library.segments(stored_game(library, game)), name)
        try:
            video = library.playable(found, query(_Length).frames or len(found.frames_s))
        except FileNotFoundError:
            abort(404, _GONE)
        size = _size(video)
        response = send_file(video, "video/mp4", conditional=False, etag=f"{found.t}-{size}")
        response.content_length = size
        response.make_conditional(request, accept_ranges=True, complete_length=size)
        return response

    @files.get("/stills/<name>")
    def still(game: int, name: str) -> Response:
        return send_file(_named(library.stills(stored_game(library, game)), name).path.absolute(), "image/jpeg")

    return files


def texts_blueprint(library: Library) -> Blueprint:
    texts = Blueprint("texts", __name__, url_prefix="/games/<int:game>")

    @texts.get("/transcript.jsonl")
    def transcript(game: int) -> Response:
        with library.archive() as archive:
            found, lines = archive.game(game), archive.transcript(game)
        return _download(BytesIO("\n".join([*lines, ""]).encode()), found, ".jsonl", "application/jsonl")

    @texts.get("/rulings.csv")
    def rulings(game: int) -> Response:
        with library.archive() as archive:
            found, calls = archive.game(game), archive.review(game).calls
        return _download(BytesIO(rulings_csv(calls)), found, ".csv", "text/csv")

    @texts.get("/record.<ending>", defaults={"extent": "record"})
    @texts.get("/series.<ending>", defaults={"extent": "series"})
    def record(game: int, extent: str, ending: str) -> Response:
        with library.archive() as archive:
            found = archive.game(game)
            write = found.game.writers.get(ending) or abort(404)
            content = write(archive.played(found, whole_series=extent == "series"))
        suffix = f"-series.{ending}" if extent == "series" else f".{ending}"
        response = _download(BytesIO(content), found, suffix, "text/plain")
        response.content_type = "text/plain"  # Each format has its own encoding, and Flask would claim UTF-8.
        return response

    return texts


def videos_blueprint(library: Library) -> Blueprint:
    """What costs a pass through the video and room on the disk, and so has a lower limit."""
    videos = Blueprint("videos", __name__)
    in_hand = BoundedSemaphore(VIDEOS_AT_ONCE)

    @videos.get("/games/<int:game>/video.mp4")
    def video(game: int) -> Response:
        t, found = query(Moment).t, stored_game(library, game)
        since, until = (0, inf) if t is None else (max(t - CLIP_BEFORE_S, 0), t + CLIP_AFTER_S)
        if not in_hand.acquire(blocking=False):
            abort(503, phrase("Other videos are being downloaded. Try again when they are done."))
        with ExitStack() as held:
            held.callback(in_hand.release)
            clip = held.enter_context(TemporaryFile())
            library.clip(found, since, until, clip)
            response = _download(clip, found, ".mp4" if t is None else f"-at-{t:.0f}s.mp4", "video/mp4")
            # A file is passed straight to the server, which leaves out the response's own `call_on_close`.
            response.response = ClosingIterator(response.iter_encoded(), held.pop_all().close)
        return response

    return videos


def _named(listed: Iterable[_Recording], name: str) -> _Recording:
    return next((each for each in listed if each.path.name == name), None) or abort(404, _GONE)


def _size(content: IO[bytes]) -> int:
    size = content.seek(0, SEEK_END)
    content.seek(0)
    return size


def _download(content: IO[bytes], game: StoredGame, ending: str, mimetype: str) -> Response:
    size = _size(content)
    name = f"{game.start.game}-{game.started_at:%Y-%m-%d}-game-{game.id}{ending}"
    response = send_file(content, mimetype, as_attachment=True, download_name=name)
    response.content_length = size
    return response
