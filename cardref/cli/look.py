"""`read` and `watch`."""

from pathlib import Path

import click

from cardref.cli.common import PATH, data_option, emit, json_option, settings_option, tell
from cardref.cli.seeing import deck_option, eyes_for, letters_option
from cardref.setup.settings import load_settings
from hardware.video.file import VideoFile
from vision.errors import VisionError
from vision.markup import Mark, marked_up
from vision.recognition.naming import Reading
from vision.recognition.pictures import load_scaled, save_picture
from vision.tracking.landings import landings


def _described(reading: Reading, scale: float) -> dict[str, object]:
    corners = [[round(x, 1), round(y, 1)] for x, y in (reading.corners_px * scale).tolist()]
    return {"card": reading.card, "confidence": round(reading.confidence, 3), "corners": corners}


def _unused(folder: Path, picture: Path) -> Path:
    """A name that overwrites nothing: pictures from different folders often share one."""
    path, copy = folder / f"{picture.stem}-read.jpg", 1
    while path.exists():
        copy += 1
        path = folder / f"{picture.stem}-read-{copy}.jpg"
    return path


@click.command()
@click.argument("pictures", metavar="PICTURE...", nargs=-1, required=True, type=PATH)
@click.option("--draw", type=PATH, metavar="DIR", help="Write each picture to this folder, marked up.")
@letters_option
@deck_option
@settings_option
@data_option
@json_option
def read(
    pictures: tuple[Path, ...],
    draw: Path | None,
    letters: str | None,
    deck: str | None,
    settings_file: Path | None,
    data: Path | None,
    as_json: bool,
) -> None:
    """Name the uncovered face-up cards in photographs."""
    if draw and draw.is_file():
        raise click.ClickException(f"{draw}: is a file; --draw takes a folder to write the pictures to")
    eyes, failed = eyes_for(load_settings(settings_file), letters, deck, data), False
    for path in pictures:
        record: dict[str, object] = {"file": str(path), "cards": []}
        try:
            pixels, scale = load_scaled(path)
            readings = eyes.read(pixels)
            record["cards"] = [_described(reading, scale) for reading in readings]
            if draw:
                save_picture(marked_up(pixels, map(Mark, readings)), _unused(draw, path))
        except VisionError as error:
            failed = True
            tell(f"Error: {error}")
            if as_json:
                emit(record | {"error": str(error)}, "", as_json=True)
            continue
        names = " ".join(reading.card.label for reading in readings) or "no card that it is sure of"
        emit(record, f"{click.format_filename(path)}: {names}", as_json=as_json)
    if failed:
        raise click.exceptions.Exit(1)


@click.command()
@click.argument("video", type=PATH)
@letters_option
@deck_option
@settings_option
@data_option
@json_option
def watch(
    video: Path, letters: str | None, deck: str | None, settings_file: Path | None, data: Path | None, as_json: bool
) -> None:
    """List the cards in a video as they come to rest."""
    eyes = eyes_for(load_settings(settings_file), letters, deck, data)
    with VideoFile(video) as film:
        for landing in landings(((frame.pixels, frame.t) for frame in film.frames()), eyes):
            record = {"t": round(landing.t, 3), "card": landing.card, "confidence": round(landing.confidence, 3)}
            emit(record, f"{landing.t:8.2f}  {landing.card.label}", as_json=as_json)
