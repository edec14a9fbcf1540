"""`teach`."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from pathlib import Path

import click
import cv2
from rich.console import Console
from rich.progress import track
from rich.text import Text

from cardref.cli.common import PATH, data_option, emit, json_option, settings_option, tell
from cardref.cli.seeing import letters_option
from cardref.setup.settings import Settings, settings_in_force
from cardref.storage.folders import data_folder
from hardware.cameras.opening import open_camera
from referee.cards import DECK, Card
from vision.errors import VisionError
from vision.eyes import Eyes
from vision.geometry import Pixels
from vision.recognition.pictures import load_picture
from vision.teaching.learning import props_for
from vision.teaching.lesson import Lesson, stills
from vision.teaching.store import DeckStore, Shown
from vision.training.exam import Score, exam_scenes, mark

_GIVE_UP_S = 20
_EXAM_SCENES = 100
_console = Console(stderr=True)


def _from_photographs(lesson: Lesson, pictures: Iterable[Path]) -> bool:
    """Whether every picture could be opened."""
    opened = True
    for path in pictures:
        try:
            pixels = load_picture(path)
        except VisionError as error:
            opened = False
            tell(f"Error: {error}")
            continue
        in_view = lesson.show(pixels)
        tell(f"{click.format_filename(path)}: {len(in_view)} card{'s' * (len(in_view) != 1)}")
        with suppress(ValueError):  # Unless it is one card in a file named after it, such as 7S.jpg.
            ((shown, _),) = in_view
            lesson.store.update(shown, card=Card(path.stem), discarded=False)
    return opened


def _from_camera(lesson: Lesson, settings: Settings) -> None:
    with open_camera(**settings.camera.model_dump(exclude={"north"})) as camera, suppress(KeyboardInterrupt):
        tell("Lay cards face up, a dozen or so at a time and apart, and take your hands away.")
        tell(f"Showing ends with Ctrl+C, or {_GIVE_UP_S} s after the last new card.")
        idle_frames = 0
        for still in stills((frame.pixels, frame.t) for frame in camera.frames()):
            before = len(lesson.store.pictures)
            if still is not None and lesson.show(still):
                tell(f"{len(lesson.store.pictures)} cards so far.")
            idle_frames = idle_frames + 1 if before == len(lesson.store.pictures) > 0 else 0
            if not lesson.missing or idle_frames > _GIVE_UP_S * settings.camera.fps:
                return


def _sketch(face: Pixels) -> Text:
    """The top of a card, two pixels to a character."""
    top = cv2.resize(face, (64, 92), interpolation=cv2.INTER_AREA)[:40, :, ::-1]
    text = Text()
    for upper, lower in zip(top[::2].tolist(), top[1::2].tolist(), strict=True):
        for above, below in zip(upper, lower, strict=True):
            text.append("▀", "rgb({},{},{}) on rgb({},{},{})".format(*above, *below))
        text.append("\n")
    return text


def _ask(lesson: Lesson, shown: Shown) -> None:
    if _console.is_terminal:
        _console.print(_sketch(lesson.store.face(shown)))
    tell(f"{len(lesson.doubtful)} to confirm. This one is {lesson.store.path_of(shown)}")
    so_far = "-" if shown.discarded else str(shown.card or shown.guess)
    while True:
        typed = click.prompt("Which card is it? (- for none)", default=so_far, err=True).strip()
        try:
            lesson.store.update(shown, card=None if typed == "-" else Card(typed), discarded=typed == "-")
            return
        except ValueError as error:
            tell(str(error))


def _examine(lesson: Lesson, eyes: Eyes) -> Score:
    props = props_for({card: [lesson.store.face(each) for each in pictures] for card, pictures in lesson.named.items()})
    score = Score()
    for scene in islice(exam_scenes(props, 0, (110, 200)), _EXAM_SCENES):
        mark(scene, eyes, score)
    return score


@click.command()
@click.argument("name")
@click.argument("pictures", metavar="[PICTURE]...", nargs=-1, type=PATH)
@click.option("--review", is_flag=True, help="Show no new cards; go through all the stored ones and correct them.")
@letters_option
@settings_option
@data_option
@json_option
def teach(
    name: str,
    pictures: tuple[Path, ...],
    review: bool,
    letters: str | None,
    settings_file: Path | None,
    data: Path | None,
    as_json: bool,
) -> None:
    """Learn a deck from photographs, or from the camera if none are given. Run it again to add to the deck."""
    settings = settings_in_force(settings_file, data)
    eyes = Eyes(letters=letters or settings.cards.letters)
    lesson = Lesson(DeckStore(data_folder(data), name), eyes)
    opened = _from_photographs(lesson, pictures)
    if not pictures and not review and not lesson.doubtful:
        _from_camera(lesson, settings)
    try:
        for shown in list(lesson.store.pictures.values()) if review else ():
            _ask(lesson, shown)
        while doubtful := lesson.doubtful:
            _ask(lesson, doubtful[0])
    except click.Abort:
        raise click.ClickException(
            f"Stopped, with everything saved. `cardref teach {name}` goes on from here."
        ) from None
    if not lesson.named:
        raise click.ClickException("No card was found. Lay them face up and apart, on a table of another colour.")
    tell("That is all you need to do. Practising…")
    before = _examine(lesson, eyes)
    eyes.reader.taught = lesson.learnt(lambda steps: track(steps, "Learning", console=_console, transient=True))
    after, missing = _examine(lesson, eyes), lesson.missing
    shares = [round(100 * score.right / max(score.cards, 1), 1) for score in (before, after)]
    labels = " ".join(card.label for card in missing)
    report = (
        f"{lesson.store.name}: {len(DECK) - len(missing)} of {len(DECK)} cards learnt. In simulated scenes it reads "
        f"{shares[1]} % of them ({after.wrong} wrong in {after.cards}), against {shares[0]} % untaught.\n"
        + (f"Not shown yet: {labels}. Teach it again to add them.\n" if missing else "")
        + f"Use it with --deck {lesson.store.name!r}."
    )
    record = {"deck": lesson.store.name, "missing": missing, "untaught_percent": shares[0], "taught_percent": shares[1]}
    emit(record, report, as_json=as_json)
    if not opened:
        raise click.exceptions.Exit(1)
