"""The types that files are served as."""

import mimetypes

_OURS = {
    ".css": "text/css",
    ".jpg": "image/jpeg",
    ".js": "text/javascript",
    ".mp4": "video/mp4",
    ".png": "image/png",
    ".svg": "image/svg+xml",
}


def overrule_the_system() -> None:
    """Python asks Windows' registry, where many an editor has made .js plain text. No browser would run that."""
    for suffix, media_type in _OURS.items():
        mimetypes.add_type(media_type, suffix)
