import re
from contextlib import ExitStack
from dataclasses import replace
from io import BytesIO
from unittest.mock import Mock

import av
import numpy as np
import pytest
from playwright.sync_api import expect

from cardref.hearing.listener import Listener
from cardref.hearing.recogniser import Recogniser
from cardref.setup.settings import RecordingSettings, Settings, load_setup
from cardref.storage.recording.paths import RecordingPaths
from cardref.storage.recording.retention import keep_within_caps
from dashboard.app import serving
from hardware.errors import HardwareError
from hardware.sound.sound import RATE, Sound
from referee.log import Heard
from referee.piles.follower import Follower
from referee.piles.rules import HouseRules

NORTH, SOUTH = 17, 27
SIGN = "The microphone is on"
HEARD = Settings(recording=RecordingSettings(sound=True), rules=HouseRules(call="heard"))


@pytest.fixture
def listening(evening, tmp_path):
    with ExitStack() as stack:

        def listening(settings=HEARD):
            game = evening(settings)
            game.microphone = Mock(problem=None)
            game.opener = Mock(return_value=game.microphone)
            game.listener = listener = stack.enter_context(Listener(tmp_path, game.opener))
            game.loop._rig = replace(game.loop._rig, listener=listener)
            game.wait(0.1)
            return game

        yield listening


def race(game, sound):
    """Two sevens are flipped, and north slaps first, 2 s into `sound`."""
    rows = ("8S", 150, 150), ("5D", 810, 150)
    for cards, seconds in (((), 1.2), (rows, 1.4), ((*rows, ("7H", 480, 350), ("7C", 480, 190)), 2)):
        game.show(*cards)
        game.wait(seconds, fps=10)
    game.microphone.between = Sound(sound.samples, game.now + 0.01 - 2).between
    game.press(NORTH)
    game.press(SOUTH, after=0.05)
    game.wait(3, fps=10)


def heard(game):
    game.until(lambda: game.table.view().game and any(isinstance(each, Heard) for each in game.archive.log(1)))
    game.wait(0.2)
    return next(each for each in game.archive.log(1) if isinstance(each, Heard))


def evidence(client, t):
    return client.get(f"/games/1/evidence?about=race&t={t}").json["html"]


def test_a_race_keeps_its_few_seconds_for_the_evidence_and_the_clip_until_the_video_goes(
    listening, room, visitor, tmp_path
):
    race(game := listening(), room(6, call=2.3))
    entry, client = heard(game), visitor(game.table, game.library)
    assert game.calls == [("stress", "north")]
    assert [t - entry.race for t in entry.calls] == pytest.approx([0.3], abs=0.15)
    html = evidence(client, entry.race)
    assert 'class="spoken"' in html and "after the first slap" in html
    with client.get(address := re.search('<audio [^>]*src="(.*?)"', html)[1]) as wav:
        assert len(Sound.from_wav(wav.data).samples) == pytest.approx(3.5 * RATE, abs=2)
    assert "Stress!" not in re.findall('data-speech="(.*?)"', news(game, client))[-1]

    game.table.control("abandon")
    game.wait(0.1)
    stored = game.archive.game(1)
    game.until(lambda: (films := game.library.segments(stored)) and films[0].t + films[0].frames_s[-1] > entry.until)
    game.library.clip(stored, 0, np.inf, clip := BytesIO())
    with av.open(BytesIO(clip.getvalue())) as film:
        frames = list(film.decode(audio=0))
    track = Sound(np.concatenate([frame.to_ndarray()[0] for frame in frames]), frames[0].time)
    begins = game.library.segments(stored)[0].t
    assert [begins + t for t in Recogniser().calls(track)] == pytest.approx(entry.calls, abs=0.1)
    assert np.abs(track.between(0, entry.since - begins - 0.2).samples).max() < 1e-4

    game.table.new_game(stored.start)
    game.wait(1.2, fps=5)
    game.show(("7H", 480, 350), ("9C", 480, 190))
    game.until(lambda: len(game.archive.games()) == 2)
    keep_within_caps(RecordingPaths(tmp_path), RecordingSettings(video_mb=1e-6), "")
    assert not list(tmp_path.rglob("*.wav")) and client.get(address).status_code == 404
    assert "The sound has gone" in evidence(client, entry.race)


def news(game, client):
    with client.get("/events", headers={"Last-Event-ID": f"{game.table.view().key}:0"}) as stream:
        return next(stream.iter_encoded()).decode().replace('\\"', '"')


def test_a_race_with_no_call_is_put_to_the_players_who_alone_can_give_it_away(listening, room, access, phone):
    race(game := listening(), room(6, other=2.3))
    assert (heard(game).calls, game.calls) == ((), [("stress", "north"), ("unsure", "north")])
    assert [player.picks_up for player in game.table.view().players] == [0, 2]
    with serving(game.table, game.library, access, 0) as port:
        phone.goto(f"http://127.0.0.1:{port}/")
        expect(question := phone.locator(".question")).to_contain_text("never takes a race away")
        played = "async (audio) => (await audio.play(), audio.duration)"
        assert question.locator("audio").evaluate(played) == pytest.approx(3.5, abs=0.01)
        question.get_by_role("button", name="Give South the race").tap()
        game.until(lambda: [player.picks_up for player in game.table.view().players] == [2, 0])
        expect(question).to_have_count(0)
    replay = Follower(game.archive.game(1).start)
    for each in game.archive.log(1):
        replay.add(each)
    assert (replay.history.moves, replay.history.rulings) == (game.loop.game.history.moves, game.rulings)


def test_on_honour_the_sound_is_kept_and_nobody_is_asked(listening, room):
    race(game := listening(Settings(recording=HEARD.recording)), room(6))
    assert (heard(game).calls, game.calls) == ((), [("stress", "north")])


def test_nothing_is_kept_of_a_game_that_may_not_be_recorded(listening, room, tmp_path):
    (game := listening()).recorder.consent.bar(game.loop.game.key)
    race(game, room(6))
    game.listener.__exit__()
    game.wait(0.2)
    assert (game.calls, list(tmp_path.rglob("*.wav"))) == ([("stress", "north")], [])


def test_a_muted_microphone_is_told_of_and_asks_nobody(listening, tmp_path):
    race(game := listening(), Sound(np.zeros(6 * RATE, np.float32), 0))
    game.until(lambda: "muted" in game.notices)
    assert (game.calls, list(tmp_path.rglob("*.wav"))) == ([("stress", "north")], [])


def test_the_microphone_stays_shut_until_it_is_chosen_and_then_every_page_says_so(listening, visitor, tmp_path):
    game = listening(Settings())
    client, pages = visitor(game.table, game.library), ("/", "/table", "/screen", "/rules", "/games", "/players")
    assert not game.opener.called and not any(SIGN in client.get(page).text for page in pages)
    for on in (True, False):
        assert client.post("/api/v1/microphone", json={"on": on}).status_code == 202
        game.wait(0.2)
        assert {SIGN in client.get(page).text for page in pages} == {on}
        assert (load_setup(tmp_path).sound, game.microphone.close.called) == (on, not on)
    assert client.post("/api/v1/microphone", json={"on": "loud"}).status_code == 400


def test_turning_the_microphone_on_keeps_a_house_rule_that_is_not_yet_saved(listening, access, phone):
    game = listening(Settings())
    with serving(game.table, game.library, access, 0) as port:
        phone.goto(f"http://127.0.0.1:{port}/rules")
        phone.get_by_label("Must be heard").check()
        phone.get_by_role("button", name="Turn the microphone on").tap()
        game.until(lambda: game.rig.listening == "on")
        expect(phone.get_by_text(SIGN, exact=True)).to_be_visible()
        expect(phone.get_by_role("button", name="Turn the microphone off")).to_be_attached()
        expect(phone.get_by_label("Must be heard")).to_be_checked()


def test_a_microphone_that_is_unplugged_is_told_of_once_and_its_sign_goes(listening):
    game = listening()
    game.microphone.problem = HardwareError("USB Mic gives no sound.")
    game.wait(0.1)
    assert (game.rig.listening, "No microphone: the call is on honour" in game.notices) == ("missing", True)
    game.microphone.problem = HardwareError("None is connected.")
    game.wait(22, fps=0.5)
    assert (game.rig.state, "microphone" in game.notices) == ("playing", False)
