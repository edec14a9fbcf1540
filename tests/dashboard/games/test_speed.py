import pytest

from referee.log import Guess, Reach, Sighting, Stop
from referee.piles.moves import Answer
from referee.piles.rules import HouseRules

FOLLOWING = ["/", "/table", "/screen"]
UPLOAD = {"north": "Åsa", "south": "Bo", "video_bytes": 3}


@pytest.fixture
def speed(script):
    return script(game="speed").flip(1, "7H", "6C").play(2, "north", "south", "7S").play(3, "south", "north", "7D")


def won(game, by):
    return game.then(Answer(t=9, player=by, out_of_cards=True))


def test_a_new_game_of_speed_has_twenty_cards_each_and_the_doubles_rule(client):
    client.post("/api/v1/rules", json={"doubles": True})
    assert client.post("/api/v1/games", json={"game": "speed", "north": "Åsa", "south": "Bo"}).status_code == 202
    state = client.get("/api/v1/table").json
    assert (state["playing"], state["rules"]["doubles"], state["players"][0]["cards_left"]) == ("speed", True, 20)
    assert [path for path in FOLLOWING if "slap" in client.get(path).text] == []
    assert "The same rank will do too" in client.get("/how-to-play").text


def test_a_game_in_progress_is_said_to_keep_its_rules_only_if_one_of_its_own_has_changed(client, table, speed):
    table.new_game(speed.start)
    table.game = 1
    for rules, said in ((HouseRules(), False), (HouseRules(tie_ms=9), False), (HouseRules(doubles=True), True)):
        table.choose_rules(rules)
        assert ("keeps the rules" in client.get("/rules").text) == said


def test_the_video_is_sealed_until_the_game_ends(client, store, film, speed, cardref, tmp_path):
    game = store(speed)
    film(game, [1, 1.1, 1.2])
    assert "opens when the game is over" in client.get("/games/1").text
    assert client.get("/games/1/film").json["segments"] == []
    assert [client.get(f"/games/1/{path}").status_code for path in ("video.mp4", "segments/0001.mp4")] == [409, 404]
    assert cardref("export", 1, "--format", "mp4", "--data", tmp_path).exit_code == 1
    client.post("/games/1/corrections", json={"event": "decide_game", "at": 4, "player": "Åsa"})
    assert client.get("/games/1/film").json["segments"]


def test_a_card_that_was_only_held_is_on_no_page(client, store, film, speed):
    held = (Guess(card="QD", chance=0.99),)
    reach = Reach(seat="north", since=3.2, until=3.5, brought=held, took=held)
    speed.log += [
        Sighting.of_a_spot(t=3.5, seat="north", shows="card", card="7D", reaches=[reach], others=held),
        Stop(t=4),
    ]
    film(store(speed), [1, 1.1])
    texts = [client.get(path).text for path in ("/games/1", "/games/1/transcript.jsonl", "/api/v1/games/1")]
    texts += [str(client.get(f"/games/1/{part}").json) for part in ("film", "evidence?t=3")]
    assert [text for text in texts if "Q♦" in text or '"QD"' in text] == []


def test_the_review_offers_no_slap_and_no_stack_and_takes_a_correction(client, store, script, speed):
    store(speed)
    store(script(game="speed", filmed=True).flip(1, "7H", "6C"))
    offered = client.get("/games/1/missed").json["html"] + client.get("/games/1/evidence?t=3").json["html"]
    assert [word for word in ("slap", "stack", "race") if word in offered + client.get("/games/2").text] == []
    slap = client.post("/games/1/corrections", json={"event": "add_slap", "at": 2, "player": "Bo"})
    assert (slap.status_code, "no slaps" in slap.json["error"]) == (409, True)
    client.post("/games/1/corrections", json={"event": "fix", "at": 3, "cards": ["8D"]})
    game = client.get("/api/v1/games/1").json
    assert [[each["ruling"] for each in game[key]] for key in ("announced", "rulings")] == [
        ["legal", "illegal"],
        ["legal", "legal"],
    ]


def test_a_players_speed_record_is_kept_apart_from_their_stress_record(client, store, speed, race):
    store(won(race, "Bo"))
    store(won(speed, "Åsa"))
    listed = client.get("/players").text
    assert "Speed: Won 1, lost 0" in listed and "Stress: Won 0, lost 1" in listed
    last_played, of_stress = client.get("/players/1").text, client.get("/players/1?game=stress").text
    assert "<dd>1 of 1</dd>" in last_played and "Reaction time" not in last_played
    assert "<dd>1 of 1</dd>" not in of_stress and "Reaction time" in of_stress
    assert client.get("/players/1?game=chess").status_code == 404


@pytest.mark.parametrize(
    ("upload", "status"), [({"game": "speed"}, 202), ({"game": "speed", "slaps_bytes": 9}, 400), ({"game": "x"}, 400)]
)
def test_a_film_of_speed_is_taken_without_slaps(client, upload, status):
    assert client.post("/upload/check", json=UPLOAD | upload).status_code == status
