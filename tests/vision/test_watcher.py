from random import Random

import cv2
import numpy as np
import pytest

from cardref.sim.painter import plain_deck
from referee.cards import Card
from referee.log import Sighting
from vision.geometry import turned_rectangle
from vision.landings import landings
from vision.synth.hands import arm_corners, draw_arm
from vision.synth.paint import lay
from vision.table.hands import Hands
from vision.table.lanes import Glance
from vision.table.old_print import OldPrint
from vision.table.watcher import TableWatcher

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


def watch(eyes, scenes, north="left", frames_each=45):
    """For each scene, what every zone was last reported to show."""
    watcher, zones, after_each = TableWatcher(eyes, scenes[0], north), {}, []
    for number, pixels in enumerate(scenes):
        for frame in range(frames_each):
            promised = watcher.reported_to
            for sighting in watcher.see(pixels, (number * frames_each + frame) / 30):
                assert sighting.t >= promised
                zones[sighting.seat, sighting.place] = sighting.card or sighting.shows
        after_each.append(dict(zones))
    return after_each


@pytest.mark.parametrize(("north", "turns"), [("left", 0), ("bottom", 1), ("right", 2), ("top", 3)])
def test_the_two_piles_and_eight_places_are_found_wherever_north_sits(eyes, table, north, turns):
    (zones,) = watch(eyes, [np.ascontiguousarray(np.rot90(table(*ROWS, *PILES), turns))], north)
    assert (zones["north", None], zones["south", None]) == ("7H", "2C")
    assert {zones["north", place] for place in range(4)} == set(NORTH)
    assert {zones["south", place] for place in range(4)} == set(SOUTH)


def test_the_piles_are_told_apart_though_both_lie_to_one_side_of_the_rows(eyes, table):
    (zones,) = watch(eyes, [table(ROWS[0], ROWS[4], *PILES)])
    assert (zones["north", None], zones["south", None]) == ("7H", "2C")


def test_both_rows_are_found_though_a_tilted_camera_shows_one_larger(eyes, table):
    frame, leaning = (
        np.float32([[0, 0], [1280, 0], [1280, 720], [0, 720]]),
        [[150, 140], [1280, 0], [1280, 720], [150, 580]],
    )
    matrix = cv2.getPerspectiveTransform(frame, np.float32(leaning))
    scenes = [cv2.warpPerspective(table(*cards), matrix, (1280, 720)) for cards in (ROWS[:4], ROWS)]
    assert set(watch(eyes, scenes)[-1].values()) == {*NORTH, *SOUTH}


def test_a_resting_hand_hides_a_pile_and_only_bare_table_empties_it(eyes, table):
    laid = table(*ROWS, *PILES)
    hand = under_a_hand(laid, 640, 470)
    scenes = [table(), laid, *[hand] * 8, laid, table(*ROWS, PILES[1])]
    assert [zones["north", None] for zones in watch(eyes, scenes)[1:]] == ["7H", *["hidden"] * 8, "7H", "empty"]


def test_a_card_that_lay_there_from_the_start_is_seen_to_go(eyes, table):
    before, after = watch(eyes, [table(*ROWS), table(*ROWS[1:])])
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


def reaching(pixels, x, card=None):
    """North's hand at `x` on the way to north's pile, perhaps with a card showing at its fingertips."""
    canvas = cv2.cvtColor(pixels, cv2.COLOR_BGR2BGRA)
    if card:
        lay(canvas, plain_deck().sprite(Card(card)), turned_rectangle(x, 470, 100, 140, ACROSS))
    lay(canvas, draw_arm((140, 170, 220), None, 0, Random(0)), arm_corners(x + 20, 470, ACROSS, 1.6))
    return cv2.cvtColor(canvas, cv2.COLOR_BGRA2BGR)


@pytest.mark.parametrize(("north", "turns"), [("left", 0), ("bottom", 1)])
def test_a_new_card_comes_with_what_each_hand_held_on_its_way_there_and_back(eyes, table, north, turns):
    before, after = table(*ROWS, *PILES), table(*ROWS, *PILES, ("8D", 650, 475, ACROSS))
    there = [270, 350, 430, 510, 590, 640, 640]
    in_vain = [reaching(before, x, "8D") for x in (*there, *there[-3::-1])]
    play = [*(reaching(before, x, "8D") for x in there), *(reaching(after, x) for x in there[::-1])]
    frames = [table(), *[before] * 30, *in_vain, *[before] * 3, *play, *[after] * 5]
    frames = [np.ascontiguousarray(np.rot90(pixels, turns)) for pixels in frames]
    watcher = TableWatcher(eyes, frames[0], north)
    sightings = [sighting for n, pixels in enumerate(frames) for sighting in watcher.see(pixels, n / 30)]
    (landing,) = (sighting for sighting in sightings if sighting.card == "8D" and sighting.place is None)
    assert [(each.seat, each.came_with_a_card) for each in landing.reaches] == [("north", True)]
    assert landing.reaches[0].left_with_a_card is not True


def trip(hands, start, papers):
    """North's hand crosses its lane, stays at its pile for four frames and goes back."""
    came, left = papers
    way = [(0.6, None, came), *[(1.2, "north", 0)] * 4, (0.6, None, left), (0, None, 0)]
    for n, (depth, pile, paper) in enumerate(way, start):
        hands.see({"north": Glance(n / 30, depth, pile, 1, paper)}, n / 30)


@pytest.mark.parametrize(("papers", "laid"), [((0.2, 0), True), ((0.2, 0.2), False), ((0, 0.2), False)])
def test_only_a_hand_that_came_with_a_card_and_left_without_has_laid_one(papers, laid):
    hands = Hands()
    hands.complete([Sighting(t=0.01, seat="north", shows="hidden")])
    trip(hands, 1, papers)
    assert (hands.laid_a_card("north")[0], hands.laid_a_card("south")[0]) == (laid, False)


def test_hands_are_not_listed_if_the_camera_may_have_missed_one():
    hands = Hands()
    hands.complete([Sighting(t=0.01, seat="north", shows="hidden")])
    trip(hands, 1, (0.2, 0))
    trip(hands, 20, (0.2, 0))
    assert hands.complete([Sighting(t=0.85, seat="north", shows="card", card="8D")])[0].reaches == ()


def test_with_the_old_print_painted_out_a_card_is_blank_paper(table):
    corners = turned_rectangle(640, 470, 100, 140, ACROSS)
    canvas = cv2.cvtColor(table(), cv2.COLOR_BGR2BGRA)
    lay(canvas, plain_deck().sprite(Card("7S")), corners)
    old = cv2.cvtColor(canvas, cv2.COLOR_BGRA2BGR)
    old_print = OldPrint(old, corners)
    x, y = (np.array([640, 470]) - old_print.origin_px).astype(int)
    assert (
        old[430:510, 580:700].min() < 80 < 180 < old_print.painted_out_of(old)[y - 40 : y + 40, x - 60 : x + 60].min()
    )
