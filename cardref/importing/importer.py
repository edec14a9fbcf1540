"""Imports a filmed game. It is refereed and recorded to one side, and stored only once all of it has been."""

import shutil
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Protocol

from pydantic import ValidationError

from cardref.hearing.races import RaceSounds
from cardref.importing.film import Film, hear, play
from cardref.live.adapter import Viewpoint
from cardref.live.game import LiveGame
from cardref.privacy.consent import NOT_RECORDED, Consent
from cardref.setup.settings import RecordingSettings
from cardref.storage import benches
from cardref.storage.disk import make_folder, sync_folder
from cardref.storage.recording.paths import RecordingPaths
from cardref.storage.recording.recorder import Recorder
from cardref.storage.recording.retention import keep_within_caps
from cardref.storage.text_files import InputError
from dashboard.live.doubts import doubts_in
from referee.archive import Archive, ArchiveError, Batch
from referee.fields import check_new_names, first_problem
from referee.games import DEFAULT, FILMED
from referee.phrases import phrase
from referee.piles.moves import Answer, Flip, Play, Start
from referee.piles.rules import Rules
from referee.rulings import Ruling
from vision.eyes import Eyes
from vision.tracking.layout import Side

BENCH = "importing"
_AT: dict[Side, str] = {"left": "on the left", "right": "on the right", "top": "at the top", "bottom": "at the bottom"}
_WORTH_MENTIONING_S = 30.0


class Audience(Protocol):
    def advance(self, done: float) -> None:
        """Called for every frame, with 0 to 1. It may take its time, or raise."""

    def rule(self, ruling: Ruling) -> None: ...

    def remark(self, text: str) -> None: ...


@dataclass
class _Draft:
    batches: list[Batch] = field(default_factory=list)

    def write(self, batch: Batch) -> None:
        self.batches.append(batch)


def filmed_start(players: tuple[str, str], rules: Rules, game: str = DEFAULT) -> Start:
    try:
        check_new_names(players)
        line = FILMED[game].start_line
        assert issubclass(line, Start)
        return line(players=players, rules=rules, watched=True, filmed=True)
    except ValidationError as error:
        raise InputError(first_problem(error)) from None


def import_film(
    film: Film, start: Start, north: Side | None, eyes: Eyes, data: Path, settings: RecordingSettings, to: Audience
) -> int:
    """Gives the stored game's id."""
    length_s, draft = film.checked_length_s(), _Draft()
    try:
        with Archive(data) as archive, workbench(data) as bench:
            with Recorder(bench, settings, patient=True) as recorder:
                races = RaceSounds(bench) if settings.sound else None
                game = _referee(film, length_s, start, north, eyes, draft, recorder, races, to)
            logged = (entry for batch in draft.batches for entry in batch.entries)
            for notice in [*doubts_in(logged), *recorder.notices]:
                to.remark(f"{notice.title}: {notice.text}")
            number = archive.save(draft.batches)[game.key]
            archive.tallies.catch_up()
            consent = Consent(data)  # Only now, since a player may have asked while the film was watched.
            consent.sit_down(game.key, start.players)
            if consent.allows(game.key):
                _keep_the_recordings(RecordingPaths(bench), RecordingPaths(data), game.key, settings, to)
            else:
                to.remark(f"{NOT_RECORDED.title}: {NOT_RECORDED.text}")
    except OSError as error:
        raise InputError(f"{error.filename or data}: {error.strerror}") from None
    return number


def workbench(data: Path) -> AbstractContextManager[Path]:
    busy = phrase("%(data)s: another film is being imported; try again when it is done", data=data)
    return benches.workbench(data / BENCH, busy)


def _referee(
    film: Film,
    length_s: float,
    start: Start,
    north: Side | None,
    eyes: Eyes,
    draft: _Draft,
    recorder: Recorder,
    races: RaceSounds | None,
    to: Audience,
) -> LiveGame:
    surveyed = film.survey(length_s, eyes, lambda: to.advance(0), rows=start.has_rows)
    with closing(film.frames(surveyed)) as frames:
        first = next(frames)
        height, width = first.picture.shape[:2]
        if north and surveyed and surveyed.north(north) != north:
            who = "rows lie" if start.has_rows else "players sit"
            where = "left and right" if surveyed.north() == "left" else "top and bottom"
            raise InputError(f"{film.name}: the {who} at the {where} of the picture, so north is not {_AT[north]}")
        north = north or (surveyed.north() if surveyed else "left" if width >= height else "top")
        if not surveyed:
            to.remark("No two centre piles were found in the film, so the sides are a guess.")
        to.remark(f"The player {_AT[north]} of the picture is taken as north ({start.players[0]}).")
        if start.has_races and not film.slaps:
            to.remark("No slaps are known, so races will be unsure. They can be marked on the game's page.")
        layout = surveyed.layout(north, width) if surveyed else None
        game = LiveGame(start, draft, Viewpoint(eyes, north, lambda _: layout), 0, recorder)
        played = play(game, chain([first], frames), film.slaps)
        for t, rulings in hear(game, played, film, races) if races else played:
            for ruling in rulings:
                to.rule(ruling)
            to.advance(min(t / length_s, 1) if length_s else 0)
    if not any(isinstance(move, Flip | Play) for move in game.history.moves):
        raise InputError(
            phrase(
                "%(name)s: no game was seen in it; film from above, with all the face-up cards on the table in view",
                name=film.name,
            )
        )
    if races and (lost := sum(ruling.has_a_call for ruling in game.history.rulings) - races.kept):
        to.remark(f"No sound was kept for {lost} of the races: the film has none there, or it could not be stored.")
    _sum_up(game, length_s - t, to)
    return game


def _sum_up(game: LiveGame, unwatched_s: float, to: Audience) -> None:
    result = game.result
    if result and isinstance(game.history.standing_moves[-1], Answer):
        to.remark(f"The count was in doubt. {result.player} is taken to be out of cards, since play stopped there.")
    if not result:
        to.remark("The film shows no winner. One can be named on the game's page.")
    if unwatched_s > _WORTH_MENTIONING_S:
        to.remark(f"The last {unwatched_s:.0f} s come after the win, and were left out. A film holds one game.")


def _keep_the_recordings(
    bench: RecordingPaths, paths: RecordingPaths, key: str, settings: RecordingSettings, to: Audience
) -> None:
    try:
        if (bench.root / key).exists():
            make_folder(paths.root)
            shutil.move(bench.root / key, paths.root / key)
            sync_folder(paths.root)
        keep_within_caps(paths, settings, key)
    except (ArchiveError, OSError) as error:
        to.remark(f"The game is stored, but its recordings may not be: {error}.")
