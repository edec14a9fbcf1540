"""The page where a backup is made or restored, and where it is chosen what is kept of a player."""

from flask import Blueprint, Response, abort, g, render_template, request
from pydantic import Field

from dashboard import clock
from dashboard.data.keepers import MAX_BACKUP_BYTES, Do
from dashboard.language.words import say
from dashboard.review.library import Library
from dashboard.web.arguments import body, query
from referee.fields import Name, Record
from referee.games import GAMES
from referee.names import folded
from referee.phrases import phrase

_DONE: dict[Do, str] = {
    "delete_recordings": phrase("Their video, pictures and sound are deleted."),
    "never_record": phrase("Their games are not recorded from now on."),
    "record": phrase("Their games are recorded again, from the next one."),
    "forget": phrase("They are forgotten."),
}


class _Asked(Record):
    player: str = Field(default="", max_length=200)
    video: bool = True


class _Size(Record):
    bytes: int = Field(ge=0)


class _Choosing(Record):
    name: Name
    do: Do


def _for_players_only() -> None:
    if not g.may_change:
        abort(403, phrase("This device may only watch. Ask a player for a player's code."))


def blueprint(library: Library) -> Blueprint:
    pages = Blueprint("data", __name__, url_prefix="/data")
    pages.before_request(_for_players_only)

    @pages.get("")
    def page() -> str:
        restoring = library.backups.restoring
        return render_template(
            "data.html",
            privacy=library.privacy.view(),
            player=query(_Asked).player,
            restoring=bool(restoring and not restoring.has_ended),
        )

    @pages.get("/restoring")
    def progress() -> dict[str, object]:
        found = library.backups.restoring or abort(409, phrase("The referee was restarted. Restore the backup again."))
        return {
            "done": found.done,
            "problem": found.problem and say(found.problem),
            "restored": found.restored and list(map(say, found.restored.sentences)),
        }

    return pages


def actions_blueprint(library: Library) -> Blueprint:
    actions = Blueprint("data_actions", __name__, url_prefix="/data")
    actions.before_request(_for_players_only)

    @actions.get("/backup")
    def backup() -> Response:
        name = f"cardref-{clock.now():%Y-%m-%d-%H%M}.zip"
        headers = {"Content-Disposition": f"attachment; filename={name}", "Cache-Control": "no-store"}
        return Response(library.backups.backup(video=query(_Asked).video), mimetype="application/zip", headers=headers)

    @actions.post("/restore/check")
    def check() -> tuple[dict[str, str], int]:
        library.backups.check_room(body(_Size).bytes)
        return {}, 202

    @actions.post("/restore")
    def restore() -> tuple[dict[str, str], int]:
        # As with JSON, another site's page cannot send this type unless we agree to it first.
        if request.mimetype != "application/octet-stream":
            abort(415, phrase("Send the files as application/octet-stream."))
        if not (length := request.content_length):
            abort(400, phrase("That file is empty. Choose another."))
        request.max_content_length = MAX_BACKUP_BYTES
        library.backups.begin_restoring(request.stream, length)
        return {}, 202

    @actions.post("/choices")
    def choose() -> dict[str, object]:
        wanted, known = body(_Choosing), library.privacy.view()
        name = folded(wanted.name)
        is_known = name in map(folded, known.names)
        if not is_known and any(name in game.seats for game in GAMES.values()):
            abort(
                409, phrase("%(name)s is what a player with no name is called. Choose another name.", name=wanted.name)
            )
        # A slip in the name must not pass for a deletion.
        if not (is_known or known.joined) and wanted.do in ("delete_recordings", "forget"):
            abort(409, phrase("Nobody called %(name)s has played here. Check the spelling.", name=wanted.name))
        unfinished = library.privacy.choose(wanted.name, wanted.do)
        said = unfinished or _DONE[wanted.do]
        if not is_known and known.joined:
            said = phrase("Nobody called %(name)s has played at this table. The others are told.", name=wanted.name)
        return {"finished": not unfinished, "said": say(said), "html": _unrecorded(library)}

    return actions


def _unrecorded(library: Library) -> str:
    return render_template("data/_unrecorded.html", privacy=library.privacy.view())
