from random import Random

import cv2
import numpy as np
import pytest

from referee.cards import DECK, Card
from referee.log import Doubt, Sighting
from vision.geometry import turned_rectangle
from vision.synth.arms import any_build, posed_arm
from vision.synth.decks import Style, drawn_deck
from vision.synth.paint import lay
from vision.synth.plain_arm import arm_corners, draw_arm
from vision.tracking.landings import landings
from vision.tracking.layout import Spot
from vision.tracking.pile_watcher import PileWatcher

ACROSS = np.pi / 2
NORTH, SOUTH = ["8S", "JD", "KC", "4H"], ["5D", "9C", "QH", "AS"]
ROWS = [(card, x, 150 + 140 * n, ACROSS) for x, row in ((200, NORTH), (1080, SOUTH)) for n, card in enumerate(row)]
PILES = [("7H", 640, 470, ACROSS), ("2C", 640, 250, ACROSS)]


@pytest.fixture
def table(photo):
    return lambda *cards: photo(*cards, size=(1280, 720))


def under_a_hand(pixels, x, y):
    canvas = cv2.cvtColor(pixels, cv2.COLOR_BGR2BGRA)
    lay(canvas, draw_arm((140, 170, 220), None, 0, Random(0)), arm_corners(x + 190, y, ACROSS, 2.2))
    return cv2.cvtColor(canvas, cv2.COLOR_BGRA2BGR)


def seen(eyes, frames, north="left", layout=None, rows=True):
    watcher = PileWatcher(eyes, frames[0], north, layout, rows=rows)
    return [watcher.see(pixels, n / 30) for n, pixels in enumerate(frames)]


def watch(eyes, scenes, north="left", frames_each=30, **options):
    """For each scene, what every zone was last reported to show, and any doubt."""
    zones, after_each = {}, []
    for n, entries in enumerate(seen(eyes, [each for each in scenes for _ in range(frames_each)], north, **options), 1):
        for entry in entries:
            zones |= (
                {"doubt": entry.about}
                if isinstance(entry, Doubt)
                else {(entry.seat, entry.place): entry.card or entry.shows}
            )
        after_each += [dict(zones)] * (n % frames_each == 0)
    return after_each


@pytest.mark.parametrize(("north", "turns"), [("left", 0), ("bottom", 1), ("right", 2), ("top", 3)])
def test_the_two_piles_and_eight_places_are_found_wherever_north_sits(eyes, table, north, turns):
    (zones,) = watch(eyes, [np.ascontiguousarray(np.rot90(table(*ROWS, *PILES), turns))], north)
    assert (zones["north", None], zones["south", None]) == ("7H", "2C")
    assert {zones["north", place] for place in range(4)} == set(NORTH)
    assert {zones["south", place] for place in range(4)} == set(SOUTH)


def test_the_piles_are_told_apart_though_both_lie_to_one_side_of_the_rows(eyes, table):
    (zones,) = watch(eyes, [table(*ROWS[:2], *ROWS[4:6], *PILES)])
    assert (zones["north", None], zones["south", None]) == ("7H", "2C")


def test_a_rows_card_is_not_taken_for_a_pile_while_only_one_has_been_flipped(eyes, table):
    rows = [(card, x, 150 + 140 * n, ACROSS) for x, row in ((470, NORTH), (830, SOUTH)) for n, card in enumerate(row)]
    rows = [rows[0], (NORTH[1], 500, 290, ACROSS), *rows[4:]]
    scenes = [table(*rows, PILES[0]), table(*rows, *PILES)]
    first, both = watch(eyes, scenes)
    assert (first, both["north", None], both["south", None]) == ({}, "7H", "2C")


def test_both_rows_are_found_though_a_tilted_camera_shows_one_larger(eyes, table):
    frame, leaning = (
        np.float32([[0, 0], [1280, 0], [1280, 720], [0, 720]]),
        [[150, 140], [1280, 0], [1280, 720], [150, 580]],
    )
    matrix = cv2.getPerspectiveTransform(frame, np.float32(leaning))
    scenes = [cv2.warpPerspective(table(*cards), matrix, (1280, 720)) for cards in (ROWS[:4], ROWS + PILES)]
    assert set(watch(eyes, scenes)[-1].values()) == {*NORTH, *SOUTH, "7H", "2C"}


def test_a_resting_hand_hides_a_pile_and_only_bare_table_empties_it(eyes, table):
    laid = table(*ROWS, *PILES)
    hand = under_a_hand(laid, 640, 470)
    scenes = [table(), laid, *[hand] * 8, laid, table(*ROWS, PILES[1])]
    assert [zones["north", None] for zones in watch(eyes, scenes)[1:]] == ["7H", *["hidden"] * 8, "7H", "empty"]


def test_a_card_that_lay_there_from_the_start_is_seen_to_go(eyes, table):
    before, after = watch(eyes, [table(*ROWS, *PILES), table(*ROWS[1:], *PILES)])
    assert [after[zone] for zone in before if before[zone] == "8S"] == ["empty"]


def test_a_card_laid_beside_the_pile_is_its_new_top(eyes, table):
    scenes = [table(*ROWS, *PILES), *[table(*ROWS, *PILES, ("8D", 650, 600, ACROSS))] * 2]
    assert [zones["north", None] for zones in watch(eyes, scenes)] == ["7H", "8D", "8D"]


def test_each_card_in_a_video_is_listed_once_when_it_comes_to_rest(eyes, photo):
    first = ("7C", 320, 240)
    sliding = [photo(first, ("9D", x, 250, 0.3)) for x in range(570, 330, -16)]
    piled = photo(first, ("9D", 330, 250, 0.3))
    pictures = [*[photo(first)] * 30, *sliding, *[piled] * 15, *[under_a_hand(piled, 330, 250)] * 80, *[piled] * 15]
    found = list(landings(((pixels, n / 30) for n, pixels in enumerate(pictures)), eyes))
    assert [landing.card for landing in found] == ["7C", "9D"]
    assert found[1].t == pytest.approx(1.5, abs=0.15)


def reaching(pixels, x, card=None, grip="end"):
    """North's hand at `x` on the way to north's pile, perhaps with a card in it."""
    canvas, arm = cv2.cvtColor(pixels, cv2.COLOR_BGR2BGRA), posed_arm(any_build(Random(1)), grip, Random(1))
    if card:
        lay(canvas, drawn_deck(Style()).sprite(Card(card)), turned_rectangle(x, 475, 107, 150, ACROSS), shadow=0.3)
    lay(canvas, arm.sprite, arm.corners(x, 475, ACROSS, 1.7), shadow=0.3, shadow_px=(6, 8))
    return cv2.cvtColor(canvas, cv2.COLOR_BGRA2BGR)


THERE = [330, 410, 490, 570, 630, 650]


def on_norths_pile(entries):
    sightings = (each for frame in entries for each in frame if isinstance(each, Sighting))
    return [each for each in sightings if (each.seat, each.place) == ("north", None)]


@pytest.mark.parametrize(("north", "turns", "grip"), [("left", 0, "end"), ("bottom", 1, "corner")])
def test_a_card_held_over_a_pile_is_not_played_until_it_is_let_go(eyes, table, north, turns, grip):
    before, after = table(*ROWS, *PILES), table(*ROWS, *PILES, ("8D", 650, 475, ACROSS))
    there = [reaching(before, x, "8D", grip) for x in THERE]
    hesitation = [*there, *there[-1:] * 30, *there[::-1], *[before] * 5]
    play = [*there, *(reaching(after, x, None, grip) for x in THERE[::-1]), *[after] * 8]
    frames = [np.ascontiguousarray(np.rot90(pixels, turns)) for pixels in (*[before] * 15, *hesitation, *play)]
    entries = seen(eyes, frames, north)
    held, laid = on_norths_pile(entries[15 : -len(play)]), on_norths_pile(entries[-len(play) :])
    assert {each.card for each in held} == {None, "7H"}
    assert [(reach.left_with_a_card, reach.brought[0].card) for each in held for reach in each.reaches] == [
        (True, "8D")
    ]
    ((reach,),) = (each.reaches for each in laid if each.reaches)
    assert (laid[-1].card, reach.seat, reach.came_with_a_card, reach.left_with_a_card) == ("8D", "north", True, False)


def test_a_card_that_slides_onto_a_pile_with_no_hand_on_it_is_the_players_from_whose_side_it_came(eyes, table):
    sliding = [table(*ROWS, *PILES, ("8D", x, 475, ACROSS)) for x in (900, 820, 750, 700, 670, 655, *[650] * 8)]
    tops = on_norths_pile(seen(eyes, [*[table(*ROWS, *PILES)] * 15, *sliding])[15:])
    assert [(reach.seat, reach.brought[0].card) for each in tops for reach in each.reaches] == [("south", "8D")]
    assert tops[-1].card == "8D"


def test_two_piles_are_found_with_no_rows(eyes, table):
    assert watch(eyes, [table(*PILES)], rows=False) == [{("north", None): "7H", ("south", None): "2C"}]


def test_zones_that_were_set_up_in_the_wrong_place_give_way_to_the_cards(eyes, table):
    layout = tuple(
        Spot(seat, None, turned_rectangle(420, y, 107, 150, 0)) for seat, y in (("north", 660), ("south", 60))
    )
    (zones,) = watch(eyes, [table(*ROWS, *PILES)], layout=layout)
    assert (zones["north", None], zones["south", None], zones.get("doubt")) == ("7H", "2C", None)


def test_players_at_other_sides_than_it_was_told_are_followed_in_doubt(eyes, table):
    (zones,) = watch(eyes, [table(*ROWS, *PILES)], north="top")
    assert (zones["doubt"], {zones["north", None], zones["south", None]}) == ("sides", {"7H", "2C"})


def test_a_mirrored_picture_is_named_as_such(eyes, table):
    assert watch(eyes, [cv2.flip(table(*ROWS, *PILES), 0)])[0]["doubt"] == "mirrored"


def test_a_deck_that_it_cannot_read_is_named_as_such(eyes, photo):
    odd = Style(seed=7, souvenir=True, odd_indices=tuple("Z&#%?$@XNMWYU"))
    deals = [[(card, *spot[1:]) for card, spot in zip(DECK[n::5], ROWS + PILES, strict=False)] for n in range(4)]
    scenes = [photo(*cards, style=odd, size=(1280, 720)) for deal in deals for cards in ([], deal)]
    assert watch(eyes, scenes, frames_each=20)[-1]["doubt"] == "deck"


def test_cards_that_keep_being_laid_with_no_piles_to_be_found_bring_a_doubt(eyes, table):
    scenes = [table((card, 200 + 110 * n, 300, 0)) for n, card in enumerate(NORTH + SOUTH)]
    doubts = [zones.get("doubt") for zones in watch(eyes, [*scenes, table(*PILES)], frames_each=6, rows=False)]
    assert (doubts[0], doubts[-2], doubts[-1]) == (None, "piles", None)


def test_a_row_card_that_was_lost_from_sight_just_before_the_first_flip_keeps_its_place(eyes, table):
    frames = [table(*ROWS)] * 30 + [table(*ROWS[1:])] * 3 + [table(*ROWS[1:], *PILES)] * 10
    shown = [each.card for entries in seen(eyes, frames) for each in entries if isinstance(each, Sighting)]
    assert {*NORTH, *SOUTH, "7H", "2C"} <= set(shown)
