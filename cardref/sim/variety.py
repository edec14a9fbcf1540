"""Draws a table, its people, light, habits and tempo from a seed."""

from dataclasses import replace
from math import cos, pi, radians, sin
from random import Random

import numpy as np

from cardref.sim.conditions import HARD, RELAXED, Conditions, Habits
from cardref.sim.piles.sides import outwards
from cardref.sim.props import PROPS
from cardref.sim.scene import CARD_MM, Framing, Layout, Light, Person, PictureEdge, Row, Scene
from cardref.sim.surfaces import FOR_TUNING, KEPT_OUT
from cardref.sim.worlds import WORLDS, Cards
from referee.games import DEFAULT
from referee.log import SEATS
from vision.geometry import Pixels
from vision.synth.arms import CARD_GRIPS, any_build

BENCH_TABLES = ("hard", "varied", "unseen")
DEMO_TABLES = ("family", "plain")

_TEMPOS = {  # The pace, the chance of a burst, its pace, and the plays of a game of Stress.
    "child": ((0.55, 0.75), 0.0, 1.0, range(40, 66)),
    "family": ((0.85, 1.15), 0.3, 1.5, range(50, 91)),
    "quick": ((1.25, 1.5), 0.7, 2.3, range(70, 111)),
    "furious": ((1.6, 1.9), 0.9, 3.0, range(70, 111)),
}
_KEPT_OUT_SHARE = 0.65
_FAR_EDGE_MM = 520  # A picture that shows more towards a player would show the player.
_WIDE, _SQUAT, _TALL = (1280, 720), (960, 720), (720, 1280)
_EDGES: tuple[PictureEdge, ...] = ("left", "right", "top", "bottom")


def conditions_for(table: str, seed: int, game: str = DEFAULT) -> Conditions:
    """The hard and plain tables have no hand that can hold a fan, so Speed gets a varied or family one."""
    _, cards = WORLDS[game]
    if table in ("hard", "plain") and cards != "fans":
        return HARD if table == "hard" else RELAXED
    table = {"hard": "varied", "plain": "family"}.get(table, table)
    rng, unseen, demo = Random(f"{table} table {seed}"), table == "unseen", table == "family"
    tempo = "family" if demo else rng.choice(list(_TEMPOS))
    paces, bursts, burst_pace, plays = _TEMPOS[tempo]
    surface = rng.choice(list(KEPT_OUT if unseen and rng.random() < _KEPT_OUT_SHARE else FOR_TUNING))
    props = tuple(prop for prop in PROPS if rng.random() < 0.5)
    seats = ("north", "south", "east", "west", "bystander")
    people = {seat: _person(rng, kept_out=unseen and rng.random() < _KEPT_OUT_SHARE) for seat in seats}
    light, habits = _light(rng), _habits(rng, cards, unseen=unseen)
    layout, framing = _arranged(rng, cards, demo=demo)
    two_play = cards != "zones"
    pace = rng.uniform(*paces)
    conditions = replace(
        RELAXED if demo else HARD,
        plays=plays if cards == "rows" and not demo else None,
        pace=pace if two_play else float(np.clip(pace, 1, HARD.pace)),
        bursts=bursts,
        burst_pace=burst_pace,
        two_handed=rng.choice([0, 0, 0.22]) if tempo != "child" else 0,
        laid_at_once=rng.uniform(0, 0.2),
        false_slaps_per_s=pace / 160,
        slides=rng.uniform(0.05, 0.4),
        pile_mess_mm=rng.uniform(3, 8),
        drift_mm=rng.uniform(0, 18) * (min(row.out_mm for row in layout.rows.values()) > 150),
        crooked_mm=rng.uniform(2, 12),
        exposure_s=rng.uniform(0.004, 0.016),
        changing_light=not demo and rng.random() < 0.4,
        dropped_frames=0 if demo else rng.uniform(0, 0.03),
        bumped_every=0 if demo else 5,
    )
    scene = Scene(seed, surface, props, people, layout, framing, light)
    return replace(conditions, tempo=tempo, habits=habits, scene=scene)


def _person(rng: Random, *, kept_out: bool) -> Person:
    build, grip = any_build(rng, kept_out=kept_out), rng.choice(CARD_GRIPS)
    return Person(
        build,
        grip,
        second_grip=rng.choice(CARD_GRIPS),
        idle_grip=rng.choice(["open", "fist", grip, grip]),
        left_handed=rng.random() < 0.25,
        dwell_s=rng.uniform(0.04, 0.2),
        presses=rng.choice([0, 0.2, 0.7]),
        shoulder_mm=rng.uniform(110, 260) * build.size,
    )


def _light(rng: Random) -> Light:
    hard, way, warmth = rng.random() < 0.5, rng.uniform(0, 2 * pi), rng.uniform(-0.08, 0.14)
    far = rng.uniform(15, 50) if hard else rng.uniform(6, 28)
    return Light(
        brightness=rng.uniform(0.68, 1.03),
        tint=(1 - warmth, 1 + rng.uniform(-0.03, 0.03), 1 + warmth / 2),
        uneven=rng.uniform(0.03, 0.2),
        shadow=rng.uniform(0.35, 0.6) if hard else rng.uniform(0.15, 0.4),
        shadow_mm=(far * cos(way), far * sin(way)),
        shadow_blur_mm=rng.uniform(1.5, 5) if hard else rng.uniform(12, 30),
        lift=rng.uniform(0.06, 0.2),
        glow=rng.uniform(0.04, 0.25),
        auto_exposure=rng.choice([0, 1, 1, 1]) * rng.uniform(0.3, 0.9),
        auto_white=rng.choice([0, 1, 1]) * rng.uniform(0.3, 0.9),
        noise=rng.uniform(1, 4.5),
        jpeg_quality=rng.randint(35, 80) if rng.random() < 0.2 else None,
    )


def _habits(rng: Random, cards: Cards, *, unseen: bool) -> Habits:
    def strength(least: float, most: float, share: float = 0.45) -> float:
        return rng.uniform(least, most) * (rng.random() < share)

    habits = Habits(
        hesitates=strength(0.06, 0.16, 0.55),
        hovers=strength(0.3, 0.8),
        rests_on_row=strength(0.3, 0.7, 0.35) * (cards == "rows"),
        squares_piles=strength(0.03, 0.08),
        holds_packet={seat: rng.random() < 0.4 for seat in SEATS if rng.random() < 0.35 and cards == "rows"},
        tosses=strength(0.15, 0.6, 0.4),
        bystander_per_s=strength(1 / 25, 1 / 10, 0.35),
        pushes=strength(0.3, 0.8, 0.5) * (unseen and cards == "rows"),
        fiddles=strength(0.06, 0.15, 0.5) * unseen,
    )
    return habits if cards != "zones" else Habits()


def _arranged(rng: Random, cards: Cards, *, demo: bool) -> tuple[Layout, Framing]:
    """Layouts are tried until the picture holds one. The demo's camera keeps its size and side from game to game."""
    north = "left" if demo else rng.choice(_EDGES)
    if cards == "zones":  # Their zones are marked out in the picture, and the players keep to them.
        size = _WIDE if north in ("left", "right") else _TALL
        return _layout(rng, cards), _framing(rng, size, north, rng.uniform(112, 144), care=0.3)
    card_px = rng.uniform(100 if demo else 70, 160)
    while True:
        size = _WIDE if demo else rng.choice([_WIDE, _WIDE, _SQUAT, *[_TALL] * (north in ("top", "bottom"))])
        layout, framing = _layout(rng, cards), _framing(rng, size, north, card_px, care=1)
        far_edge_mm = size[north in ("top", "bottom")] / 2 / card_px * CARD_MM[1]
        if framing.shows(_reach_of(layout, cards)) and (far_edge_mm < _FAR_EDGE_MM or size == _SQUAT or demo):
            return layout, framing


def _framing(rng: Random, size: tuple[int, int], north: PictureEdge, card_px: float, care: float) -> Framing:
    off_centre = rng.uniform(-45, 45) * care, rng.uniform(-35, 35) * care
    askew, tilt = radians(rng.uniform(-10, 10)) * care, radians(rng.uniform(0, 14))
    return Framing(size, north, card_px, askew, off_centre, tilt, rng.uniform(0, 2 * pi))


def _layout(rng: Random, cards: Cards) -> Layout:
    out_mm, sideways = rng.uniform(135, 240) if cards == "fans" else rng.uniform(120, 300), rng.random() < 0.25
    rows = {
        seat: Row(
            out_mm=float(np.clip(out_mm + rng.uniform(-20, 20), 135 if cards == "fans" else 120, 300)),
            aside_mm=rng.uniform(-35, 35),
            askew=rng.uniform(-0.13, 0.13) * min(out_mm / 200, 1) ** 2,
            gap_mm=rng.uniform(-1, 3) if rng.random() < 0.3 else rng.uniform(6, 26),
            sideways=cards == "rows" and sideways != (rng.random() < 0.1),
            packet_behind=rng.random() < 0.65,
        )
        for seat in ("north", "south")
    }
    return Layout(rows, rng.uniform(22, 80), rng.uniform(-0.15, 0.15), sideways and rng.random() < 0.6)


def _reach_of(layout: Layout, cards: Cards) -> Pixels:
    """The outer corners of the rows and piles, with room for crooked cards and a bumped camera."""
    corners = [layout.pile(out, 150 if cards == "fans" else 75) for out in (-1, 1)]
    for seat, row in layout.rows.items():
        half = 110 if cards == "fans" else 2 * row.pitch_mm + 14
        behind = 30 if cards == "fans" else CARD_MM[not row.sideways] / 2 + 22
        corners += [row.spot(outwards(seat), along, behind) for along in (-half, half)]
    return np.array(corners)
