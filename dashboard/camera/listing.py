"""The set-up's list of cameras."""

from flask import Blueprint, Response, abort, render_template

from dashboard.api.taps import ACCEPTED, Accepted
from dashboard.camera.choice import NONE, PHONE, CameraChoice, CameraError
from dashboard.live.streams import NEVER_CACHED
from dashboard.web.arguments import body
from referee.fields import Record
from referee.phrases import phrase, worded

LOOKS_A_MINUTE = 2400


class _Listed(Record):
    camera: str


class _Typed(Record):
    address: str


def blueprint(cameras: CameraChoice) -> Blueprint:
    listing = Blueprint("cameras", __name__, url_prefix="/setup/cameras")
    listing.add_app_template_global(lambda: True, "has_cameras")

    @listing.get("")
    def listed() -> dict[str, str]:
        """Each screen shows a pairing code of its own, so this is no part of the stream that they share."""
        return {"html": render_template("camera/_list.html", cameras=cameras.listed(), phone=PHONE, no_camera=NONE)}

    @listing.get("/<key>.jpg")
    def picture(key: str) -> Response:
        jpeg = cameras.picture(key) or abort(503, phrase("The camera is giving no picture."))
        return Response(jpeg, mimetype="image/jpeg", headers=NEVER_CACHED)

    return listing


def choosing_blueprint(cameras: CameraChoice) -> Blueprint:
    choosing = Blueprint("choosing_a_camera", __name__, url_prefix="/setup/cameras")

    @choosing.post("")
    def listed() -> Accepted:
        try:
            cameras.choose(body(_Listed).camera)
        except CameraError as error:
            abort(409, worded(error))
        return ACCEPTED

    @choosing.post("/address")
    def by_address() -> Accepted:
        try:
            cameras.choose_address(body(_Typed).address)
        except CameraError as error:
            abort(409, worded(error))
        return ACCEPTED

    return choosing
