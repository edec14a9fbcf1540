import json
import re
from contextlib import ExitStack

import pytest
from jinja2 import Template

from cardref.bench.mosquitto import Mosquitto
from cardref.lights.broadcaster import Broadcaster, default_name
from cardref.mqtt import Connection
from cardref.setup.settings import MqttSettings
from dashboard.live.happenings import EVENT_TYPES, happenings
from referee.stress.game import Start
from tests.cardref.live.test_loop import NORTH, dealt
from tests.club import needs_mosquitto, until

# The keys and types that Home Assistant documents, at /integrations/event.mqtt and /integrations/sensor.mqtt, less
# those that cardref has no use for. A message with any other key fails here.
ENTITY = {"name": str, "unique_id": str, "device": dict, "availability_topic": str, "qos": int, "state_topic": str}
DOCUMENTED = {"event": ENTITY | {"event_types": list}, "sensor": ENTITY | {"value_template": str}}
REQUIRED = {"event": {"state_topic", "event_types"}, "sensor": {"state_topic"}}
DEVICE = {"identifiers": list, "name": str, "model": str, "manufacturer": str, "sw_version": str}
DISCOVERY_TOPIC = r"homeassistant/(\w+)/[a-zA-Z0-9_-]+/[a-zA-Z0-9_-]+/config"


def decide(table, player):
    table.table.enter(table.table.view().key, {"event": "decide_game", "at": 0, "player": player})


def test_a_lamp_can_follow_a_whole_match(evening):
    def after(seconds):
        events = []
        for _ in range(round(seconds * 20)):
            before = table.table.view()
            table.wait(0.05)
            events += happenings(before, table.table.view(), table.library)
        assert {each["event_type"] for each in events} <= set(EVENT_TYPES)
        return [(each["event_type"], *(each[key] for key in ("beat", "seat") if key in each)) for each in events]

    table = evening()
    table.table.new_game(Start(players=("Åsa", "Bo"), best_of=3))
    assert after(0.1) == [("new_game",)]
    table.table.control("countdown")
    assert after(2.4) == [("countdown", 1), ("countdown", 2), ("countdown", 3)]
    for control, event in (("pause", "paused"), ("resume", "resumed")):
        table.table.control(control)
        assert after(0.1) == [(event,)]
    for table.problem, event in (("Unplugged", "camera_lost"), (None, "camera_back")):
        assert after(0.1) == [(event,)]
    dealt(table).press(NORTH)
    assert ("foul", "north") in after(1.5)
    decide(table, "Bo")
    assert after(0.1)[-2:] == [("ruling", "south"), ("game_over", "south")]
    table.table.control("swap")
    assert after(0.1) == [("new_game",)]
    decide(table, "Bo")
    assert after(0.1)[-2:] == [("game_over", "north"), ("match_over", "north")]
    table.table.control("rematch"), table.table.control("abandon")
    assert after(0.1) == [("new_game",), ("abandoned",)]


def test_the_new_stream_tells_of_a_pause_and_the_old_one_still_has_only_rulings(evening, visitor):
    def following(address):
        return stack.enter_context(visitor(table.table, table.library).get(address, buffered=False)).response

    def said(stream):
        return [json.loads(each) for each in re.findall("data: (.*)", next(stream).decode())]

    table = evening()
    table.wait(0.1)
    for address, first, then in (
        ("/api/v1/events", [], []),
        (
            "/api/v1/table/events",
            [{"event_type": "state", "state": "playing", "referee": "watching", "playing": "stress"}],
            ["paused"],
        ),
    ):
        with ExitStack() as stack:
            assert said(stream := following(address)) == first
            table.table.control("pause"), table.wait(0.1)
            assert [each["event_type"] for each in said(stream)] == then
        table.table.control("resume"), table.wait(0.1)


def test_two_tables_on_one_computer_have_names_of_their_own(tmp_path):
    assert default_name(tmp_path / "a") == default_name(tmp_path / "a") != default_name(tmp_path / "b")


@pytest.fixture
def broker(tmp_path):
    with Mosquitto(tmp_path, "allow_anonymous true") as running:
        yield MqttSettings(host="127.0.0.1", port=running.port, name="kitchen")


@needs_mosquitto
def test_home_assistant_finds_the_table_whenever_it_starts_and_hears_what_it_was_told_to_expect(
    evening, broker, tmp_path
):
    def listening():
        heard = {}
        return heard, Connection(
            broker, "listener", {"#": lambda topic, said: heard.setdefault(topic, []).append(said)}
        )

    def fits(fields, documented):
        return all(isinstance(value, documented[key]) for key, value in fields.items())

    table, root = evening(), "cardref/table/kitchen"
    table.wait(0.1)
    with Broadcaster(broker, table.table, table.library, tmp_path):
        heard, listener = listening()
        with listener:
            until(lambda: heard.get(f"{root}/availability") == [b"online"])
            table.table.new_game(Start(players=("Åsa", "Bo"))), table.table.control("pause"), table.wait(0.1)
            events = until(lambda: len(told := heard.get(f"{root}/event", ())) == 2 and list(map(json.loads, told)))
    assert [each["event_type"] for each in events] == ["new_game", "paused"]
    assert events[0]["players"] == {"north": "Åsa", "south": "Bo"}

    kept, listener = listening()
    with listener:
        until(lambda: len(kept) == 6)
    assert (kept[f"{root}/availability"], f"{root}/event" in kept) == ([b"offline"], False)
    found = [
        (match[1], json.loads(kept[topic][0])) for topic in kept if (match := re.fullmatch(DISCOVERY_TOPIC, topic))
    ]
    shown = {}
    for component, config in found:
        assert fits(config, DOCUMENTED[component])
        assert fits(config["device"], DEVICE)
        assert (config.keys() >= REQUIRED[component], config["device"]["identifiers"]) == (True, ["cardref_kitchen"])
        assert {config["availability_topic"], config["state_topic"]} <= heard.keys()
        if component == "event":
            assert {each["event_type"] for each in events} <= set(config["event_types"])
        else:
            state = json.loads(kept[config["state_topic"]][0])
            shown[config["name"]] = Template(config["value_template"]).render(value_json=state)
    assert shown == {"State": "paused", "Referee": "not judging", "Game": "stress"}
    assert len({config["unique_id"] for _, config in found}) == 4
