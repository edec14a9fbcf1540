"""The page that makes a phone the camera, and what it sends."""

import time
from io import BytesIO
from typing import Self

from flask import Blueprint, abort, render_template, request
from PIL import JpegImagePlugin
from pydantic import Field, model_validator

from dashboard.api.taps import ACCEPTED, Accepted
from dashboard.camera.choice import PHONE, CameraChoice
from dashboard.web.arguments import body, query
from referee.fields import Record
from referee.phrases import phrase

PICTURES_A_MINUTE = 4200
_MOST_BYTES = 2_000_000
_SHORTEST_SIDE_PX, _LONGEST_SIDE_PX = 240, 1920
_OLDEST_MS = 5000


class _Sender(Record):
    """A page makes a name up for itself."""

    sender: str = Field(max_length=40)


class _Stamped(_Sender):
    clock: str = Field(max_length=40)
    captured_ms: float = Field(ge=0, le=1e13)
    sent_ms: float = Field(ge=0, le=1e13)

    @model_validator(mode="after")
    def _sent_at_once(self) -> Self:
        if not 0 <= self.sent_ms - self.captured_ms <= _OLDEST_MS:
            raise ValueError(phrase("a picture is sent within %(limit)s ms after it is taken", limit=_OLDEST_MS))
        return self


def blueprint(cameras: CameraChoice) -> Blueprint:
    """Two phones' pictures must never be mixed, so only the last to be started is heard."""
    phone, heard = Blueprint("phone", __name__, url_prefix="/camera"), dict[str, str]()

    @phone.get("")
    def page() -> str:
        return render_template("camera/phone.html")

    @phone.post("")
    def start() -> Accepted:
        heard["sender"] = body(_Sender).sender
        cameras.choose(PHONE)
        return ACCEPTED

    @phone.post("/pictures")
    def picture() -> dict[str, bool]:
        arrived = time.monotonic()  # Before the picture is read, since that takes longer on a slow network.
        request.max_content_length = _MOST_BYTES
        stamped = query(_Stamped)
        # After a restart, the phone that is still sending goes on.
        if heard.setdefault("sender", stamped.sender) != stamped.sender:
            abort(409, phrase("Another phone has taken over as the camera."))
        _check(jpeg := request.get_data())
        times_s = stamped.captured_ms / 1000, stamped.sent_ms / 1000, arrived
        return {"chosen": cameras.from_the_phone(jpeg, stamped.clock, *times_s)}

    return phone


def _check(jpeg: bytes) -> None:
    """By its header. It is decoded only if the referee gets to look at it."""
    try:
        size = JpegImagePlugin.JpegImageFile(BytesIO(jpeg)).size
    except (SyntaxError, OSError):
        abort(415, phrase("That picture is not a JPEG."))
    if min(size) < _SHORTEST_SIDE_PX or max(size) > _LONGEST_SIDE_PX:
        limits = {"least": _SHORTEST_SIDE_PX, "most": _LONGEST_SIDE_PX}
        abort(400, phrase("A picture's sides must be from %(least)d to %(most)d pixels long.", **limits))
