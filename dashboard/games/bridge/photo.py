"""A photograph that a phone has sent. It is only ever in memory."""

from io import BytesIO

from flask import abort, request
from PIL import Image

from referee.phrases import phrase
from vision.geometry import Pixels
from vision.recognition.pictures import DAMAGED, FORMATS, upright

MAX_MEGABYTES, MAX_MEGAPIXELS = 25, 52
_LONG_SIDE_PX = 2000


def sent_photo() -> bytes:
    # As with JSON, another site's page cannot send this type unless we agree to it first.
    if request.mimetype != "application/octet-stream":
        abort(415, phrase("Send the files as application/octet-stream."))
    request.max_content_length = MAX_MEGABYTES * 1_000_000
    if (request.content_length or 0) > request.max_content_length:
        abort(413, phrase("That photo is over the limit of %(limit)s MB.", limit=MAX_MEGABYTES))
    return request.get_data(cache=False)


def decoded(photo: bytes) -> Pixels:
    """Made smaller on the way, since a game may be running."""
    too_large = phrase("That photo is over the limit of %(limit)s megapixels.", limit=MAX_MEGAPIXELS)
    try:
        with Image.open(BytesIO(photo), formats=FORMATS) as picture:
            if picture.width * picture.height > MAX_MEGAPIXELS * 1e6:
                abort(413, too_large)
            return upright(picture, _LONG_SIDE_PX)
    except Image.DecompressionBombError:
        abort(413, too_large)
    except DAMAGED:
        abort(400, phrase("That file is not a picture that can be read. Send a JPEG or a PNG."))
