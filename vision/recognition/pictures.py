"""Photographs on disk."""

import warnings
from contextlib import closing
from math import ceil, floor
from pathlib import Path

import numpy as np
from pi_heif import register_heif_opener  # type: ignore[import-untyped]
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from vision.errors import VisionError
from vision.geometry import Pixels

MAX_MEGABYTES = 200
# So that none takes much more than 700 MB to read: some formats need several times the memory of others.
MAX_MEGAPIXELS = {"JPEG": 120, "PNG": 120, "BMP": 120, "TIFF": 120, "GIF": 120, "HEIF": 52, "AVIF": 52, "WEBP": 32}
FORMATS = tuple(MAX_MEGAPIXELS)
DAMAGED = (EOFError, OSError, RuntimeError, SyntaxError, ValueError)
"""What the decoders raise."""

_MAX_PROGRESSIVE_MEGAPIXELS = 52  # Such a JPEG is held whole, however small it is decoded.
_LONG_SIDE_PX = 4096
_STRIP_PX = 64

register_heif_opener(thumbnails=False, depth_images=False)


def upright(picture: Image.Image, long_side_px: int) -> Pixels:
    """The right way up, as a phone's gallery shows it, and no longer than asked for. It closes the picture."""
    scale = min(long_side_px / max(picture.size), 1)
    with closing(picture):
        picture.draft("RGB", _scaled(picture, scale))  # A JPEG can be decoded at a fraction of its size.
        picture.load()
        small = _shrunk(picture, *_scaled(picture, min(long_side_px / max(picture.size), 1)))
        small.getexif()[ExifTags.Base.Orientation] = picture.getexif().get(ExifTags.Base.Orientation, 1)
    ImageOps.exif_transpose(small, in_place=True)
    return np.ascontiguousarray(np.asarray(small)[..., ::-1])


def _scaled(picture: Image.Image, scale: float) -> tuple[int, int]:
    return max(round(picture.width * scale), 1), max(round(picture.height * scale), 1)


def _shrunk(picture: Image.Image, width: int, height: int) -> Image.Image:
    """A strip at a time, since converting or resizing the whole would copy it at its full size."""
    small, step = Image.new("RGB", (width, height)), picture.height / height
    for row in range(0, height, _STRIP_PX):
        rows = min(_STRIP_PX, height - row)
        top, bottom = row * step, min((row + rows) * step, picture.height)
        strip = picture.crop((0, floor(top), picture.width, ceil(bottom))).convert("RGB")
        box = (0, top - floor(top), picture.width, bottom - floor(top))
        small.paste(strip.resize((width, rows), box=box), (0, row))
    return small


def _most_megapixels(picture: Image.Image) -> int:
    if picture.info.get("progressive"):
        return _MAX_PROGRESSIVE_MEGAPIXELS
    return MAX_MEGAPIXELS.get(picture.format or "", MAX_MEGAPIXELS["JPEG"])  # Some cameras' JPEGs open as MPO.


def load_picture(path: Path) -> Pixels:
    """A very large one is scaled down."""
    return load_scaled(path)[0]


def load_scaled(path: Path) -> tuple[Pixels, float]:
    """With how many of the file's pixels go to one of these."""

    def too_large(megapixels: int = MAX_MEGAPIXELS["JPEG"]) -> VisionError:
        return VisionError(
            f"{path}: too large; such a picture has at most {megapixels} megapixels and {MAX_MEGABYTES} MB"
        )

    try:
        if path.is_file() and path.stat().st_size == 0:
            raise VisionError(f"{path}: the file is empty")
        if path.stat().st_size > MAX_MEGABYTES * 1e6:
            raise too_large()
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=FORMATS) as picture:
            megapixels = _most_megapixels(picture)
            if picture.width * picture.height > megapixels * 1e6:
                raise too_large(megapixels)
            long_side_px, pixels = max(picture.size), upright(picture, _LONG_SIDE_PX)
            return pixels, long_side_px / max(pixels.shape[:2])
    except Image.DecompressionBombError:
        raise too_large() from None
    except UnidentifiedImageError:
        raise VisionError(f"{path}: not a picture that can be read; save it as JPEG or PNG") from None
    except DAMAGED as error:
        cause = getattr(error, "strerror", None) or f"the picture is damaged ({' '.join(str(error).split())})"
        raise VisionError(f"{path}: {cause}") from None


def save_picture(pixels: Pixels, path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(pixels[..., ::-1]).save(path, quality=90)
    except OSError as error:
        raise VisionError(f"{path}: {error.strerror or error}") from None
