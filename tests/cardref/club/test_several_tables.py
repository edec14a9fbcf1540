import pytest

from cardref.bench.mosquitto import Mosquitto, free_port
from cardref.club import joining
from cardref.club.messages import HERE, Channel, Status, new_code
from cardref.mqtt import Connection
from cardref.setup.settings import MqttSettings
from referee.club.changes import SetResult
from referee.club.tournament import Report, TournamentError
from tests.club import installed_broker, needs_mosquitto, until

pytestmark = needs_mosquitto


@pytest.fixture
def mosquitto(tmp_path):
    with Mosquitto(tmp_path) as running:
        yield running


@pytest.fixture
def broker(mosquitto):
    return MqttSettings(host="127.0.0.1", port=mosquitto.port)


@pytest.fixture
def two(broker, club_table):
    host, guest = club_table("host", broker), club_table("guest", broker)
    host.club.host()
    guest.club.join(host.club.view().code.lower(), None, None)
    until(lambda: len(host.club.view().listening) == 2)
    return host, guest


def test_results_that_waited_for_the_host_reach_their_tournament(two, broker, club_table):
    host, guest = two
    key = host.begin(4)
    guest.start()
    host.close()
    guest.win("Bo")
    guest.start("0-0-1")
    guest.win("Bo")
    until(lambda: guest.club.view().unsent == 2)
    assert (guest.club.view().problem, guest.now.standings[0][0].won) == ("The host is not answering.", 2)
    guest.close()
    host = club_table("host", broker)
    until(lambda: len(host.now.tournament.results) == 2)
    guest = club_table("guest", broker)
    until(lambda: not guest.club.view().unsent)
    host.begin(2)
    guest.overturn(1, "Cleo")
    until(lambda: host.club.tournament(key).by_id["0-1-2"].winner == 2)
    assert (len(host.club.tournament(key).tournament.reports), host.now.tournament.results) == (2, {})


def test_a_request_reaches_a_table_that_was_off_once_and_one_from_a_table_reaches_the_host(two, broker, club_table):
    (host, guest), heard = two, []
    guest.close()
    host.club.on_request = lambda body, old: heard.append((body["from"], old))
    host.club.tell_every_table({"from": "host"})
    for count, said in enumerate(({"from": "guest"}, {"from": "guest again"}), 2):
        guest = club_table("guest", broker)
        guest.club.on_request = lambda body, old: heard.append((body["from"], old))
        guest.club.tell_every_table(said)
        until(lambda count=count: len(heard) >= count)
        guest.close()
    assert sorted(heard) == [("guest", False), ("guest again", False), ("host", False)]
    newcomer = club_table("newcomer", broker)
    newcomer.club.on_request = host.club.on_request
    newcomer.club.join(host.club.view().code, None, None)
    until(lambda: ("host", True) in heard)


def test_only_the_host_changes_the_tournament_and_only_for_messages_signed_with_its_code(two, broker, caplog):
    host, guest = two
    key, channel, heard = host.begin(2), Channel(host.club.view().code), []
    until(lambda: guest.now)
    with pytest.raises(TournamentError, match="The host runs"):
        guest.club.change(key, SetResult(match="0-0-1", games=(1, 0)))
    report = Report(id="11111111", tournament=key, table="aaaaaaaa", match="0-0-1", revision=1, games=(1, 0))
    status, topic = (
        Status(version=1, table="aaaaaaaa", name="9", since=0, serial=1, reports=[report]),
        channel.status("aaaaaaaa"),
    )
    with Connection(broker, "another", {"#": lambda *said: heard.append(said)}) as another:
        until(lambda: not another.problem)
        for message in (b"\xff", status.model_dump_json().encode(), Channel(new_code()).signed(topic, status)):
            another.publish(topic, message)
        until(lambda: caplog.text.count("lacks the club's signature") == 3)
        assert not host.now.over
        another.publish(topic, channel.signed(topic, status))
        until(lambda: host.now.over)
    assert host.club.view().code not in str(heard)


def test_a_table_that_a_broker_remembers_from_before_a_power_cut_gets_no_match(two, broker, club_table):
    host, guest = two
    presence = Channel(host.club.view().code).presence(guest.club.view().table)
    guest.close(), host.close()
    with Connection(broker, "another", will=(presence, HERE)) as another:
        until(lambda: not another.problem)
    host = club_table("host", broker)
    until(lambda: len(host.club.view().tables) == 2)
    host.begin(4)
    assert len(host.now.tournament.tables) == 1
    assert club_table("guest", broker).start() == "0-1-2"


def test_a_table_that_leaves_is_called_no_more_and_can_run_its_own_tournament(two):
    host, guest = two
    guest.club.leave()
    until(lambda: len(host.club.view().tables) == 1)
    host.begin(4), guest.begin(2)
    assert (len(host.now.tournament.tables), len(guest.now.names)) == (1, 2)


def test_joining_says_what_is_wrong(club_table, tmp_path, monkeypatch):
    with installed_broker(tmp_path / "host") as installed:
        host, guest, address = club_table("host"), club_table("guest"), f"127.0.0.1:{installed.port}"
        with pytest.raises(TournamentError, match=r"install\.sh --club"):
            guest.club.host()
        host.club.host()
        code = host.club.view().code
        for typed, cause in [
            (("1234", address, None), "12 letters and digits"),
            ((code, None, None), "address too"),
            ((code, "a..b", None), "no address"),
            ((new_code(), address, None), "refused that code"),
            ((code, address, "1"), "already a table called 1"),
        ]:
            with pytest.raises(TournamentError, match=cause):
                guest.club.join(*typed)
        with monkeypatch.context() as patch, pytest.raises(TournamentError, match="cannot be reached"):
            patch.setattr(joining, "_ANSWER_WITHIN_S", 0.1)
            guest.club.join(code, f"127.0.0.1:{free_port()}", None)
        guest.club.join(f" {code[:4]}-{code[4:].replace('0', 'o')} ", address, "By the window")
        until(lambda: "By the window" in host.club.view().tables.values())
        host.close(), guest.close()


@pytest.mark.parametrize("typed", ["Table.local", " http://table.local/club ", "https://table.local:8000"])
def test_an_address_may_be_copied_from_a_browser(typed):
    broker = joining.broker_at(typed, new_code())
    assert (broker.host, broker.port) == ("table.local", 1883)


def test_a_connection_says_what_it_retains_again_to_a_broker_that_has_forgotten(mosquitto, broker):
    heard = []
    with Connection(broker, "one", {"a/+": lambda _, message: heard.append(message)}) as connection:
        connection.publish("a/state", b"old", retain=True)
        until(lambda: heard)
        mosquitto.kill()
        until(lambda: connection.problem)
        connection.publish("a/event", b"too late to matter")
        connection.publish("a/state", b"new", retain=True)
        mosquitto.start()
        until(lambda: b"new" in heard)
    assert heard == [b"old", b"new"]
