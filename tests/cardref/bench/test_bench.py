import csv
import json
from dataclasses import replace
from importlib.util import find_spec

import cv2
import pytest

from cardref.bench.decks import bench_deck
from cardref.sim.conditions import HARD
from cardref.sim.piles.marking import Trial, mark
from cardref.sim.piles.witness import Exposure
from hardware.video.file import VideoFile
from referee.cards import Card
from referee.piles.rulings import Reason, Ruling

SEEN, GLIMPSED, NEVER = Exposure([1.1, 1.2, 1.3], True), Exposure([1.1], True), Exposure([], False)
LEGAL = Ruling(1, Reason.FITS, "north", "south", (Card("8S"),), Card("7H"))
WRONG = replace(LEGAL, reason=Reason.WRONG_RANK)
UNSURE = replace(LEGAL, reason=Reason.LANDING_NOT_SEEN)
RACE = Ruling(5, Reason.FASTER, "south", margin_ms=8)
FALSE_SLAP = Ruling(5, Reason.NO_MATCH, "south")


def marks(true, said, exposure=SEEN):
    trial = Trial([true], [exposure] * bool(true.cards), [], True, [(ruling, 1.2) for ruling in said])
    counts = mark(trial).counts
    return {key for key in ("plays_right", "races_right", "false_fouls", "missed_fouls", "games_right") if counts[key]}


@pytest.mark.parametrize(
    ("true", "said", "exposure", "expected"),
    [
        (LEGAL, [LEGAL], SEEN, {"plays_right", "games_right"}),
        (LEGAL, [replace(LEGAL, player=None)], SEEN, {"games_right"}),
        (LEGAL, [replace(LEGAL, pile="north")], SEEN, {"games_right"}),
        (LEGAL, [], SEEN, {"games_right"}),
        (LEGAL, [UNSURE], GLIMPSED, {"games_right"}),
        (LEGAL, [UNSURE], NEVER, {"plays_right", "games_right"}),
        (LEGAL, [WRONG], NEVER, {"false_fouls"}),
        (WRONG, [WRONG], SEEN, {"plays_right", "games_right"}),
        (WRONG, [replace(WRONG, player="south")], SEEN, {"false_fouls"}),
        (WRONG, [UNSURE], SEEN, {"missed_fouls"}),
        (WRONG, [UNSURE], GLIMPSED, {"games_right"}),
        (WRONG, [LEGAL], NEVER, {"missed_fouls"}),
        (RACE, [replace(RACE, margin_ms=8.05)], None, {"races_right", "games_right"}),
        (RACE, [replace(RACE, margin_ms=8.2)], None, set()),
        (RACE, [replace(RACE, player="north")], None, set()),
        (RACE, [FALSE_SLAP], None, {"false_fouls"}),
        (FALSE_SLAP, [], None, {"missed_fouls"}),
    ],
)
def test_a_ruling_is_marked_against_what_happened_and_what_could_be_seen(true, said, exposure, expected):
    assert marks(true, said, exposure) == expected


@pytest.mark.long
def test_a_hard_game_with_a_bump_comes_out_right_and_is_kept(cardref, tmp_path, monkeypatch):
    monkeypatch.setattr("cardref.sim.variety.HARD", replace(HARD, plays=range(35, 55)))  # Half as long, and as hard.
    result = cardref("bench", "games", "--seed", 12, "--games", 1, "--keep", tmp_path, "--json")
    total = json.loads(result.stdout.splitlines()[-1])
    assert (total["games_right"], total["bumps_a_game"], total["races_right"]) == (1, 1, total["races"])
    assert total["plays_right"] >= 0.95 * total["plays"] > 34
    assert total["replayed_alike"] == 1
    assert total["plays_within_400_ms"] >= 0.2
    assert total["frames_dropped"] >= 0.02

    truth = [json.loads(line) for line in cardref("judge", tmp_path / "game-12.jsonl", "--json").stdout.splitlines()]
    assert sum("top" in ruling for ruling in truth) == total["plays"]
    with (tmp_path / "game-12.csv").open() as file:
        slaps = {(float(row["t"]), row["player"]) for row in csv.DictReader(file)}
    assert {(round(ruling["t"], 6), ruling["player"]) for ruling in truth if ruling["ruling"] == "stress"} < slaps
    with VideoFile(tmp_path / "game-12.mp4") as video:
        assert next(video.frames()).pixels.shape == (720, 1280, 3)


@pytest.mark.long
@pytest.mark.skipif(not find_spec("ultralytics"), reason="needs the train extra")
def test_the_speed_benchmark_times_the_referee_and_the_yardstick(cardref):
    figures = json.loads(cardref("bench", "speed", "--seed", 12, "--seconds", 10).stdout.splitlines()[-1])
    assert figures["rulings"] > 0
    assert min(figures[key] for key in ("frame_ms_mean", "frame_ms_p99", "yardstick_ms", "recording_ms")) > 0
    assert figures["process_ms_mean"] > figures["process_loop_ms"] > 0 < figures["process_idle_ms"]


def test_a_deck_is_taken_from_photographs_and_a_missing_card_is_drawn(tmp_path, photo):
    cv2.imwrite(tmp_path / "10h.png", photo())
    (tmp_path / "notes.txt").touch()
    deck, drawn = bench_deck(tmp_path), bench_deck(None)
    assert deck.picture(Card("TH")).mean(axis=(0, 1)) == pytest.approx(photo().mean(axis=(0, 1)), abs=1)
    assert (deck.picture(Card("9H")) == drawn.picture(Card("9H"))).all()


def test_a_folder_without_cards_is_refused(cardref, tmp_path):
    result = cardref("bench", "games", "--deck", tmp_path / "typo")
    assert (result.exit_code, "is not a folder of photographs" in result.stderr) == (1, True)


@pytest.mark.long
def test_the_streams_benchmark_connects_its_clients_and_reports(cardref):
    figures = json.loads(cardref("bench", "streams", "--seconds", 2, "--json").stdout)
    assert figures.items() >= {"clients": 20, "stalled": 5, "undelivered": 0}.items()
    assert figures["frame_ms_alone"] > 0


def game_record(seed, conditions, true, said):
    marks = mark(Trial([true], [SEEN], [], True, [(said, 1.25)]))
    marks.counts["frames"] = 1
    return {"game": "stress", "seed": seed, "conditions": conditions, "marks": marks.as_json()}


def test_runs_are_merged_with_the_delay_from_the_letting_go_and_the_worst_condition(cardref, tmp_path):
    runs = {
        tmp_path / "a.jsonl": game_record(0, ["table: felt", "grip: side"], LEGAL, LEGAL),
        tmp_path / "b.jsonl": game_record(1, ["table: felt", "grip: palm"], LEGAL, WRONG),
    }
    for path, record in runs.items():
        path.write_text(f"{json.dumps(record)}\n{json.dumps({'simulated': True})}\n")
    result = cardref("bench", "merge", *runs)
    total = json.loads(result.stdout)
    assert total.items() >= {"games": 2, "false_fouls": 1, "worst_condition": "grip: palm"}.items()
    assert (total["delay_ms_median"], total["let_go_delay_ms_median"]) == (150, 250)
    assert total["by_condition"]["table: felt"].items() >= {"plays": 2, "plays_right": 1}.items()
    assert "The worst condition was grip: palm" in result.stderr


@pytest.mark.parametrize("text", ["", "Seed 0: 5 of 5 plays", '{"seed": 1}', "[]"])
def test_a_file_that_is_no_run_is_not_merged(cardref, tmp_path, text):
    (tmp_path / "run").write_text(text)
    result = cardref("bench", "merge", tmp_path / "run")
    assert (result.exit_code, "is not the output of" in result.stderr) == (1, True)
