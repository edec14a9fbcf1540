"""Takes a filmed game, and tells how far its refereeing has come. No file's name is ever sent."""

from contextlib import ExitStack
from shutil import copyfileobj

from flask import Blueprint, abort, render_template, request, url_for
from pydantic import Field

from dashboard.language.words import say
from dashboard.review.library import MAX_UPLOAD_BYTES, Import, Library
from dashboard.web.arguments import body, query
from referee.fields import NewName, Record
from referee.games import DEFAULT, FILMED
from referee.phrases import phrase

MAX_SLAPS_BYTES = 1_000_000
_GB, _CHUNK_BYTES = 1e9, 1 << 18


class _Upload(Record):
    """The request's body is the slaps file, if there is one, and then the video."""

    game: str = DEFAULT
    north: NewName
    south: NewName
    slaps_bytes: int = Field(default=0, ge=0)
    video_bytes: int = Field(ge=0)

    def checked(self) -> tuple[str, str]:
        """Gives the players."""
        if self.game not in FILMED:
            abort(400, phrase("Only these games can be refereed from a video: %(games)s.", games=", ".join(FILMED)))
        FILMED[self.game].asked_for({"north": self.north, "south": self.south})
        if self.slaps_bytes and not FILMED[self.game].buttons:
            abort(400, phrase("This game has no slaps. Leave the slaps file out."))
        if self.video_bytes > MAX_UPLOAD_BYTES:
            abort(
                413,
                phrase(
                    "That video is over the limit of %(limit)g GB. Trim it to one game.", limit=MAX_UPLOAD_BYTES / _GB
                ),
            )
        if self.slaps_bytes > MAX_SLAPS_BYTES:
            abort(413, phrase("That slaps file is over the limit of 1 MB. It should be a CSV of players and seconds."))
        if not self.video_bytes:
            abort(400, phrase("That video is empty. Choose another file."))
        return self.north, self.south


def blueprint(library: Library) -> Blueprint:
    pages = Blueprint("upload", __name__, url_prefix="/upload")

    def progress_of(number: int) -> Import:
        return library.progress(number) or abort(
            404, phrase("That upload is not known. If it was refereed, it is in Games.")
        )

    @pages.get("")
    @pages.get("/<int:number>")
    def page(number: int | None = None) -> str:
        progress = None if number is None else progress_of(number)
        with library.archive() as archive:
            players = archive.players()
        return render_template(
            "upload.html", games=FILMED, progress=progress, players=players, limit_gb=MAX_UPLOAD_BYTES / _GB
        )

    @pages.get("/<int:number>/progress")
    def progress(number: int) -> dict[str, object]:
        found = progress_of(number)
        return vars(found) | {
            "game": found.game and url_for("game.page", game=found.game),
            "problem": found.problem and say(found.problem),
        }

    return pages


def sending_blueprint(library: Library) -> Blueprint:
    actions = Blueprint("sending", __name__, url_prefix="/upload")

    @actions.post("/check")
    def check() -> tuple[dict[str, str], int]:
        upload = body(_Upload)
        upload.checked()
        library.upload_file(upload.video_bytes).close()  # It is refused if there is no room, or another is in hand.
        return {}, 202

    @actions.post("/slaps")
    def check_slaps() -> tuple[dict[str, str], int]:
        """The body is the slaps file alone."""
        upload = _sent_with_files()
        players, request.max_content_length = upload.checked(), MAX_SLAPS_BYTES
        library.check_slaps(request.get_data(), players)
        return {}, 202

    @actions.post("")
    def send() -> tuple[dict[str, str], int]:
        upload = _sent_with_files()
        players, request.max_content_length = upload.checked(), MAX_UPLOAD_BYTES + MAX_SLAPS_BYTES
        if request.content_length != upload.slaps_bytes + upload.video_bytes:
            abort(400, phrase("The upload is not of the length that it states."))
        with ExitStack() as ours:
            video = ours.enter_context(library.upload_file(upload.video_bytes))
            slaps = _read(upload.slaps_bytes)
            library.check_slaps(slaps, players)
            copyfileobj(request.stream, video, _CHUNK_BYTES)
            video.flush()
            video.seek(0)
            number = library.begin_import(video, slaps or None, players, upload.game)
            ours.pop_all()
        return {"page": url_for("upload.page", number=number)}, 202

    return actions


def _sent_with_files() -> _Upload:
    # As with JSON, another site's page cannot send this type unless we agree to it first.
    if request.mimetype != "application/octet-stream":
        abort(415, phrase("Send the files as application/octet-stream."))
    return query(_Upload)


def _read(length: int) -> bytes:
    content = b""
    while len(content) < length:
        content += request.stream.read(length - len(content))  # It raises if the sender has gone.
    return content
