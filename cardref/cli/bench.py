"""`bench`."""

import json
from collections.abc import Sequence
from math import inf
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import cv2

from cardref.bench.archive import FEW, PAGES, time_pages
from cardref.bench.breakdown import by_condition, worst
from cardref.bench.cards import read_cards
from cardref.bench.club import time_results
from cardref.bench.decks import bench_deck
from cardref.bench.games import delays_ms, play_games, scores, table_rates
from cardref.bench.imports import import_games
from cardref.bench.records import GameRecord, read_records
from cardref.bench.speed import measure
from cardref.bench.streams import time_streams
from cardref.cli.calls import calls
from cardref.cli.common import PATH, emit, game_option, json_option, tell
from cardref.sim.marks import Marks
from cardref.sim.rig import FPS
from cardref.sim.variety import BENCH_TABLES
from referee.games import DEFAULT, GAMES

_SCORES = (
    "{plays_right} of {plays} plays and {races_right} of {races} races right; {fouls} fouls, {missed_fouls} missed, "
    "{false_fouls} false; {unsure} unsure or asked, in {rulings} rulings; "
    "{offences_called} of {offences} other offences called, and {false_notes} that were none"
)
_TABLE = (
    "The table: a game had {plays_a_game:.0f} plays, {wrong_cards_a_game:.1f} wrong cards, {races_a_game:.1f} races "
    "and {bumps_a_game:.2f} bumps.\n"
    "Of plays, {plays_within_400_ms:.0%} came within 400 ms of the last, {plays_five_frames_or_fewer:.0%} lay "
    "uncovered for five frames or fewer, and {plays_never_uncovered:.1%} never.\n"
    "{races_under_10_ms:.0%} of races were under 10 ms, {matches_under_three_frames} matches showed for under three "
    "frames, and {frames_dropped:.1%} of frames were dropped.\n"
    "Delay: median {delay_ms_median} ms, 90th percentile {delay_ms_p90}, 99th {delay_ms_p99}. Plays that were "
    "inferred or came from no row: median {inferred_delay_ms_median} ms, at most {inferred_delay_ms_most}.\n"
    "From the letting go, for all plays: median {let_go_delay_ms_median} ms, 90th percentile {let_go_delay_ms_p90}, "
    "99th {let_go_delay_ms_p99}."
)
_CONDITION = (
    "{games_right} of {games} games and {plays_right} of {plays} plays right; {false_fouls} false fouls, "
    "{missed_fouls} missed; {unsure} unsure"
)


@click.group()
def bench() -> None:
    """Measure the referee on simulated tables."""
    cv2.setNumThreads(1)


bench.add_command(calls)


@bench.command()
@game_option(f"[default: {DEFAULT}]")
@click.option(
    "--table",
    "tables",
    type=click.Choice(BENCH_TABLES),
    default="hard",
    show_default=True,
    help="One green table, a new one for each seed, or new ones with much that nothing was tuned on.",
)
@click.option("--records", type=PATH, metavar="FILE", multiple=True, help="PBN files, whose boards are replayed.")
@click.option("--deck", type=PATH, metavar="DIR", help="Photographs of cards, named such as 7S.jpg.")
@click.option("--seed", default=0, show_default=True, help="The first game's. The others count on from it.")
@click.option("--games", "count", type=click.IntRange(1, 1000), default=10, show_default=True)
@click.option("--fps", type=click.IntRange(5, 120), default=FPS, show_default=True)
@click.option("--keep", type=PATH, metavar="DIR", help="Save each game's video, slaps and true transcript.")
@click.option(
    "--slower", type=click.FloatRange(1, 100), help="Skip the frames that a machine so many times slower would."
)
@click.option(
    "--offences", is_flag=True, help="The players also break the rules about flips, rows, turns and picking up."
)
@json_option
def games(
    game: str | None,
    tables: str,
    records: tuple[Path, ...],
    deck: Path | None,
    seed: int,
    count: int,
    fps: int,
    keep: Path | None,
    slower: float | None,
    offences: bool,
    as_json: bool,
) -> None:
    """Referee games on simulated tables, and mark the rulings against what really happened."""
    game, seeds, played = game or DEFAULT, range(seed, seed + count), []
    if records and not GAMES[game].writers:
        recorded = " or ".join(name for name, each in GAMES.items() if each.writers)
        raise click.UsageError(f"--records is for --game {recorded}.")
    cards = bench_deck(deck)
    try:
        if keep:
            keep.mkdir(parents=True, exist_ok=True)
        for record, in_full in play_games(
            game, tables, seeds, cards, fps, records, keep, offences=offences, slower=slower
        ):
            played.append(record)
            line = f"Seed {{seed}}: {_SCORES}; {{frame_ms_mean}} ms a frame, {{peak_mb}} MB at most.".format(**in_full)
            lines = [line, "; ".join(record.conditions), *record.marks.mistakes]
            emit(in_full, "\n  ".join(filter(None, lines)), as_json=as_json)
    except OSError as error:
        raise click.ClickException(f"{error.filename or keep}: {error.strerror}") from None
    _sum_up(played)


@bench.command()
@click.argument("files", type=PATH, nargs=-1, required=True)
def merge(files: tuple[Path, ...]) -> None:
    """Sum up the saved output of several runs of `bench games --json`."""
    played = [record for path in files for record in read_records(path)]
    if len({record.game for record in played}) > 1:
        raise click.ClickException("These runs are of different games. Merge those of one game at a time.")
    _sum_up(played)


def _sum_up(played: Sequence[GameRecord]) -> None:
    total = Marks()
    for record in played:
        total.add(record.marks)
    summary: dict[str, object] = {**scores(total)}
    if total.counts["frames"]:  # Only a fast game has its frames counted, and its delays measured.
        summary |= {**table_rates(total), **delays_ms(total)}
        tell(_TABLE.format(**summary))
    if figures := by_condition(played):
        summary |= {"by_condition": figures, "worst_condition": worst(figures)}
        for condition, counts in figures.items():
            tell(f"{condition:24} {_CONDITION.format(**counts)}")
        tell(f"The worst condition was {worst(figures)}: {_CONDITION.format(**figures[worst(figures)])}.")
    tell(f"Simulated: {{games_right}} of {{games}} games right; {_SCORES}.".format(**summary))
    click.echo(json.dumps({"simulated": True, **summary}))


@bench.command()
@click.option("--seed", default=0, show_default=True, help="The first game's. The others count on from it.")
@click.option("--games", "count", type=click.IntRange(1, 1000), default=3, show_default=True)
@json_option
def imports(seed: int, count: int, as_json: bool) -> None:
    """Film games on the hard table, import the films, and compare the rulings."""
    for record in import_games(range(seed, seed + count), bench_deck(None)):
        line = (
            "Simulated, seed {seed}: {same} of {rulings} rulings the same, {within_two_frames} of them within two "
            "frames; {film_s} s of film took {import_s} s, and {processor_s} s of processor time."
        ).format(**record)
        emit({"simulated": True, **record}, "\n  ".join([line, *record["differences"]]), as_json=as_json)


@bench.command()
@click.option("--seed", default=0, show_default=True)
@click.option("--seconds", type=click.IntRange(min=1), help="Stop the game after so long.")
@json_option
def speed(seed: int, seconds: int | None, as_json: bool) -> None:
    """Time the refereeing, and all of `run`, against stock YOLO26n."""
    with TemporaryDirectory() as folder:
        figures = measure(seed, seconds or inf, Path(folder))
    mean, slow, yardstick = (figures[key] for key in ("frame_ms_mean", "frame_ms_p99", "yardstick_ms"))
    process, fastest = figures["process_ms_mean"], min(yardstick, figures.get("yardstick_ncnn_ms", inf))
    figures["process_times_faster"] = round(fastest / process, 1)
    if not as_json:
        click.echo(
            f"Simulated, over {figures['frames']} frames: a frame takes {mean} ms on average and {slow} ms at the 99th "
            f"percentile,\n{yardstick / mean:.1f} and {yardstick / slow:.1f} times faster than the yardstick's "
            f"{yardstick} ms.\nRecording adds {figures['recording_ms']} ms a frame, and a preview picture takes "
            f"{figures['preview_ms']} ms.\nAll of `run` takes {process} ms a frame, and {figures['process_idle_ms']} "
            f"ms on an idle table, in {figures['process_peak_mb']} MB: {fastest / process:.1f} times faster than the "
            f"yardstick's best {fastest} ms."
        )
    click.echo(json.dumps({"simulated": True, **figures}))


@bench.command()
@click.option(
    "--decks",
    type=click.Choice(["swedish", "drawn", "packaged", "odd", "odd-taught"]),
    default="drawn",
    show_default=True,
)
@click.option("--cards", "wanted", type=click.IntRange(1, 100_000), default=1000, show_default=True)
@click.option("--seed", default=0, show_default=True)
@json_option
def cards(decks: str, wanted: int, seed: int, as_json: bool) -> None:
    """Read generated photographs of decks that were kept out of training."""
    score = read_cards(decks, wanted, seed)
    record = {
        "simulated": True,
        "cards": score.cards,
        "right": score.right,
        "wrong": score.wrong,
        "covered": score.covered,
        "king_for_jack": score.king_for_jack,
        "alone": score.alone,
        "alone_right": score.alone_right,
    }
    report = (
        f"Simulated: {score.right} of {score.cards} right ({score.right / score.cards:.1%}), {score.wrong} wrong, "
        f"{score.king_for_jack} of them king for jack or the reverse. "
        f"Of cards touching nothing: {score.alone_right} of {score.alone}."
    )
    emit(record, report, as_json=as_json)


@bench.command()
@click.option("--games", "many", type=click.IntRange(FEW, 100_000), default=5000, show_default=True)
@click.option("--seed", default=1, show_default=True)
@click.option("--seconds", type=click.IntRange(min=1), help="Stop the game after so long.")
@json_option
def archive(many: int, seed: int, seconds: int | None, as_json: bool) -> None:
    """Time the review pages with 50 games stored and with many. 5,000 take 3 GB of the temporary folder."""
    with TemporaryDirectory() as folder:
        try:
            figures = time_pages(seed, seconds or inf, many, Path(folder))
        except OSError as error:
            raise click.ClickException(f"{folder}: {error.strerror}. Set TMPDIR, or ask for fewer --games.") from None
    if not as_json:
        click.echo("Simulated games of {lines_a_game} lines; {many} of them take {archive_mb} MB.".format(**figures))
        for page in PAGES:
            few_ms, many_ms, ratio = (figures[f"{page}_{key}"] for key in ("ms_few", "ms_many", "ratio"))
            click.echo(f"{page:8} {few_ms} ms with {FEW} games, {many_ms} ms with {many}: {ratio} times as long")
    click.echo(json.dumps({"simulated": True, **figures}))


@bench.command()
@click.option("--seed", default=1, show_default=True)
@click.option(
    "--seconds", type=click.IntRange(2, 600), default=45, show_default=True, help="Of play. It is played twice."
)
@json_option
def streams(seed: int, seconds: int, as_json: bool) -> None:
    """Time rulings on their way to 20 event streams, five of them stalled, and what that costs the frame loop."""
    with TemporaryDirectory() as folder:
        try:
            figures = time_streams(seed, seconds, Path(folder))
        except OSError as error:
            raise click.ClickException(str(error)) from None
    delivery = (
        "{rulings} rulings reached the others in {delivery_ms_median} ms at the median and {delivery_ms_p99} ms at the "
        "99th percentile; {undelivered} deliveries were missing."
        if figures["delivery_ms_p99"] is not None
        else "no ruling arrived. Give it more --seconds."
    )
    report = (
        "Simulated, with {clients} clients of which {stalled} stalled: " + delivery + "\nA frame took "
        "{frame_ms_alone} ms with no client and {frame_ms_followed} ms with them: {slowdown_percent:+} %."
    )
    if not as_json:
        click.echo(report.format(**figures))
    click.echo(json.dumps({"simulated": True, **figures}))


@bench.command()
@click.option("--tables", type=click.IntRange(1, 60), default=50, show_default=True)
@click.option("--players", type=click.IntRange(2, 256), default=200, show_default=True)
@click.option("--match-seconds", type=click.IntRange(0, 600), default=10, show_default=True, help="On average.")
@click.option("--seed", default=1, show_default=True)
@json_option
def club(tables: int, players: int, match_seconds: int, seed: int, as_json: bool) -> None:
    """Time results on their way from stand-in tables, through Mosquitto, to the host's big screen."""
    with TemporaryDirectory() as folder:
        try:
            figures = time_results(tables, players, match_seconds, seed, Path(folder))
        except OSError as error:
            raise click.ClickException(str(error)) from None
    report = (
        "Simulated, with {tables} stand-in tables and {players} players: {results} results in {seconds} s reached the "
        "host's screen in {delay_ms_median} ms at the median, {delay_ms_p99} ms at the 99th percentile and "
        "{delay_ms_most} ms at most."
    )
    if not as_json:
        click.echo(report.format(**figures))
    click.echo(json.dumps({"simulated": True, **figures}))
