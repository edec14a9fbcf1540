"""The Flask application and its server."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from threading import Event

from flask import Flask, Response

from dashboard.access.guard import Access, guard
from dashboard.access.https import Https
from dashboard.access.pages import devices_blueprint, pairing_blueprint
from dashboard.api import actions, happenings, players, presses, reading
from dashboard.camera import listing, phone
from dashboard.camera.choice import CameraChoice
from dashboard.club import api as club_api
from dashboard.club import pages as club_pages
from dashboard.club.club import Club
from dashboard.data import pages as data_page
from dashboard.games.families import own_blueprints, template_for
from dashboard.language.choice import speak_the_readers_language
from dashboard.live import microphone, rules_page
from dashboard.live import pages as live_page
from dashboard.live.streams import Streams
from dashboard.live.table import Table
from dashboard.media_types import overrule_the_system
from dashboard.players import pages as players_page
from dashboard.review import archive_page, changes, evidence_page, files, game_page, sound, upload_page
from dashboard.review.library import SEALED, Library
from dashboard.web.errors import explain_errors
from dashboard.web.rates import limiter_for
from dashboard.web.server import MAX_REQUEST_BYTES, listening
from referee.cards import RANKS
from referee.fields import MAX_NAME_LENGTH
from referee.games import GAMES, OWN_BUTTONS
from referee.log import SEATS
from referee.phrases import phrase

_ACTIONS_A_MINUTE, _QUICK_ACTIONS_A_MINUTE = 60, 600
_PAGES_A_MINUTE, _FILES_A_MINUTE, _VIDEOS_A_MINUTE = 240, 1200, 12
_POLICY = "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"


def create_app(
    table: Table,
    library: Library,
    access: Access,
    closing: Event | None = None,
    cameras: CameraChoice | None = None,
    club: Club | None = None,
) -> Flask:
    """Setting `closing` ends the event streams."""
    overrule_the_system()
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST_BYTES
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.globals.update(
        ranks=RANKS,
        seats=SEATS,
        longest_name=MAX_NAME_LENGTH,
        kinds=GAMES,
        own_buttons=OWN_BUTTONS,
        template_for=template_for,
        sealed_text=SEALED,
    )
    speak_the_readers_language(app)
    streams = Streams(table, closing or Event())
    own_pages, own_costly = own_blueprints(table, library)
    limited = [
        (reading.blueprint(table, library, streams), _PAGES_A_MINUTE),
        (rules_page.blueprint(table), _PAGES_A_MINUTE),
        (actions.blueprint(table), _ACTIONS_A_MINUTE),
        (microphone.blueprint(table), _ACTIONS_A_MINUTE),
        (sound.blueprint(library), _FILES_A_MINUTE),
        (actions.quick_blueprint(table), _QUICK_ACTIONS_A_MINUTE),
        (presses.blueprint(table), _QUICK_ACTIONS_A_MINUTE),
        (archive_page.blueprint(library), _PAGES_A_MINUTE),
        (game_page.blueprint(library), _PAGES_A_MINUTE),
        (evidence_page.blueprint(library), _PAGES_A_MINUTE),
        (players_page.blueprint(library), _PAGES_A_MINUTE),
        (players_page.renaming_blueprint(library), _ACTIONS_A_MINUTE),
        (players.blueprint(library), _PAGES_A_MINUTE),
        (happenings.blueprint(library, streams), _PAGES_A_MINUTE),
        (data_page.blueprint(library), _PAGES_A_MINUTE),
        (data_page.actions_blueprint(library), _ACTIONS_A_MINUTE),
        (devices_blueprint(access), _PAGES_A_MINUTE),
        (changes.blueprint(library), _ACTIONS_A_MINUTE),
        (files.recordings_blueprint(library), _FILES_A_MINUTE),
        (files.texts_blueprint(library), _ACTIONS_A_MINUTE),
        (files.videos_blueprint(library), _VIDEOS_A_MINUTE),
        (upload_page.blueprint(library), _FILES_A_MINUTE),
        (upload_page.sending_blueprint(library), _ACTIONS_A_MINUTE),
        *((pages, _PAGES_A_MINUTE) for pages in own_pages),
        *((costly, _VIDEOS_A_MINUTE) for costly in own_costly),
    ]
    if cameras:
        limited += [
            (listing.blueprint(cameras), listing.LOOKS_A_MINUTE),
            (listing.choosing_blueprint(cameras), _ACTIONS_A_MINUTE),
            (phone.blueprint(cameras), phone.PICTURES_A_MINUTE),
        ]
    if club:
        limited += [(club_pages.blueprint(club, streams), _PAGES_A_MINUTE), (club_api.blueprint(club), _PAGES_A_MINUTE)]
    limiter = limiter_for(app)
    for blueprint, most in limited:
        limiter.limit(f"{most}/minute", error_message=phrase("Too many requests: wait a minute."))(blueprint)
        app.register_blueprint(blueprint)
    app.register_blueprint(live_page.blueprint(table, library, streams))
    app.register_blueprint(pairing_blueprint(access, limiter))
    guard(app, access)
    explain_errors(app)

    @app.after_request
    def confine(response: Response) -> Response:
        response.headers["Content-Security-Policy"] = _POLICY
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["Cross-Origin-Resource-Policy"] = response.headers["Referrer-Policy"] = "same-origin"
        return response

    return app


@contextmanager
def serving(
    table: Table,
    library: Library,
    access: Access,
    port: int,
    cameras: CameraChoice | None = None,
    https: Https | None = None,
    club: Club | None = None,
) -> Iterator[int]:
    """Serve in the background and give the port. Raises OSError if the address cannot be had."""
    closing = Event()
    app = create_app(table, library, access, closing, cameras, club)
    with listening(app, access.host, port) as bound, https.serving(app, access.host) if https else nullcontext():
        try:
            yield bound
        finally:
            closing.set()
