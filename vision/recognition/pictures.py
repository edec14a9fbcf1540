"""Photographs on disk."""

import warnings
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from vision.errors import VisionError
from vision.geometry import Pixels

MAX_MEGAPIXELS = 120
MAX_MEGABYTES = 200
FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "BMP", "TIFF", "GIF")


def upright(picture: Image.Image) -> Pixels:
    """The right way up, as a phone's gallery shows it."""
    return np.ascontiguousarray(np.asarray(ImageOps.exif_transpose(picture).convert("RGB"))[..., ::-1])


def load_picture(path: Path) -> Pixels:
    too_large = VisionError(
        f"{path}: too large; a picture has at most {MAX_MEGAPIXELS} megapixels and {MAX_MEGABYTES} MB"
    )
    try:
        if path.is_file() and path.stat().st_size == 0:
            raise VisionError(f"{path}: the file is empty")
        if path.stat().st_size > MAX_MEGABYTES * 1e6:
            raise too_large
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=FORMATS) as picture:
            if picture.width * picture.height > MAX_MEGAPIXELS * 1e6:
                raise too_large
            return upright(picture)
    except Image.DecompressionBombError:
        raise too_large from None
    except UnidentifiedImageError:
        raise VisionError(f"{path}: not a picture that can be read; save it as JPEG or PNG") from None
    except (OSError, SyntaxError, ValueError) as error:
        raise VisionError(
            f"{path}: {getattr(error, 'strerror', None) or f'the picture is damaged ({error})'}"
        ) from None


def save_picture(pixels: Pixels, path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(pixels[..., ::-1]).save(path, quality=90)
    except OSError as error:
        raise VisionError(f"{path}: {error.strerror or error}") from None
