import cv2
import numpy as np
import pytest

from cardref.setup.runtime_settings import stored_zones
from cardref.setup.settings import Settings, Setup, save_setup
from dashboard.setup.view import Act
from referee.log import SEATS, Press
from referee.piles.corrections import DecideGame
from referee.piles.rules import HouseRules
from referee.speed.game import Start
from referee.stress import game as stress
from vision.geometry import turned_rectangle
from vision.tracking.layout import Spot

NORTH_BUTTON = 17
PILES, HELD = [("7H", 480, 350), ("7C", 480, 190)], ("QD", 150, 270)


@pytest.fixture(autouse=True)
def set_up(tmp_path):
    spots = [Spot(seat, None, turned_rectangle(*at, 75, 105, 0.1)) for seat, (_, *at) in zip(SEATS, PILES, strict=True)]
    save_setup(Setup(zones=stored_zones(tuple(spots), np.empty((540, 960, 3)))), tmp_path)


def flipped(evening):
    evening.show()
    evening.wait(1.2, fps=5)
    evening.show(*PILES, HELD)
    evening.wait(2)
    return evening


def paper_share(jpeg, x, y):
    picture = cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_GRAYSCALE)
    return (picture[y - 40 : y + 40, x - 30 : x + 30] > 170).mean()


def test_only_the_piles_are_pictured_a_button_is_no_slap_and_a_restart_takes_the_game_up(evening):
    game = flipped(evening(game="speed"))
    assert [(player.top.card, player.cards_left) for player in game.table.view().players] == [("7H", 20), ("7C", 20)]
    picture = game.table.picture()
    assert [paper_share(picture, x, y) > 0 for _, x, y in (*PILES, HELD)] == [True, True, False]
    game.press(NORTH_BUTTON)
    game.wait(1.5, fps=10)
    assert game.calls == [] and not any(isinstance(entry, Press) for entry in game.archive.log(1))
    game.until(lambda: game.library.stills(game.archive.game(1)))
    still = cv2.imread(str(game.library.stills(game.archive.game(1))[0].path), cv2.IMREAD_GRAYSCALE)
    assert still[:, :10].max() < 60 and still.max() > 170
    after = evening()
    assert ("restarted" in after.notices, after.table.view().start.game) == (True, "speed")


def test_nothing_is_pictured_until_the_piles_are_known(evening):
    game = evening(game="speed")
    game.show(("QD", 60, 120), size=(320, 240))  # The set-up's zones are not for a picture of this size.
    game.wait(0.1)
    assert paper_share(game.table.picture(), 60, 120) == 0


def test_a_match_goes_on_with_a_rematch_of_speed_but_not_into_stress(evening):
    game = evening(Settings(rules=HouseRules(best_of=3)))
    game.table.new_game(Start(players=("Åsa", "Bo")))
    flipped(game).table.enter(game.loop.game.log.key, DecideGame(at=3, player="Bo").model_dump())
    game.wait(0.1)
    for begin, kind, wins in ((None, "speed", [0, 1]), (stress.Start(players=("Åsa", "Bo")), "stress", [0, 0])):
        game.table.new_game(begin)
        game.wait(0.05)
        view = game.table.view()
        assert (view.start.game, [player.games_won for player in view.players]) == (kind, wins)


def test_the_set_up_can_begin_at_the_deck(evening):
    game = evening(game="speed")
    game.table.set_up(Act(do="begin_at_the_deck"))
    game.wait(0.1)
    assert game.rig.setup.step == "deck"


def test_an_import_of_speed_takes_no_slaps(cardref, tmp_path):
    refused = cardref("import", tmp_path / "film.mp4", "--game", "speed", "--slaps", tmp_path / "slaps.csv")
    assert (refused.exit_code, "Speed has no slaps" in refused.stderr) == (1, True)
