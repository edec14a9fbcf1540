from concurrent.futures import ThreadPoolExecutor

import pytest

from dashboard.live.notice import Notice
from dashboard.live.streams import MAX_STREAMS
from dashboard.live.view import RigView


def test_the_page_says_that_only_the_button_counts(client):
    assert "Only the button counts as the slap" in client.get("/").text


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        ({"north": "Åsa", "south": " åsa"}, "different names"),
        ({"north": " ", "south": "Bo"}, "north: a name has 1 to 30"),
        ({"north": "x" * 31, "south": "Bo"}, "north: a name has 1 to 30"),
        ({"north": "\x1b[2J", "south": "Bo"}, "printable"),
        ({"north": "Åsa", "south": "\u200b"}, "invisible"),
        ([], "should be an object"),
    ],
)
def test_unusable_names_are_refused_with_the_cause(client, table, names, cause):
    response = client.post("/api/v1/games", json=names)
    assert (response.status_code, cause in response.json["error"]) == (400, True)
    assert table.view().players[0].name == "north"


def test_a_form_on_another_site_cannot_start_a_game(client):
    assert (
        client.post("/api/v1/games", data='{"north": "a", "south": "b"}', content_type="text/plain").status_code == 415
    )


def test_an_answer_to_no_question_is_refused(client, table):
    assert client.post("/api/v1/replies", json={"seat": "north", "out_of_cards": True}).status_code == 409
    assert table.replies == []


@pytest.mark.parametrize(
    ("route", "body", "status", "cause"),
    [
        ("/api/v1/controls", {"do": "resume"}, 409, "takes abandon, countdown, pause, swap"),
        ("/api/v1/controls", {"do": "shut_down"}, 409, "cannot be done now"),
        ("/api/v1/controls", {"do": "reboot"}, 400, "do: should be 'pause'"),
        ("/api/v1/presses", {"button": "north", "pressed_ms": 5, "sent_ms": 6}, 409, "has other buttons"),
        ("/api/v1/presses", {"button": "north", "pressed_ms": 5, "sent_ms": 9000}, 400, "within 2000 ms"),
        ("/setup", {"do": "finish"}, 409, "not being set up"),
        ("/setup", {"do": "move_zone", "zone": -1, "x": 0, "y": 0}, 400, "zone: should be greater"),
        ("/setup", {"do": "name_card", "number": 1, "card": "1X"}, 400, "unknown card"),
    ],
)
def test_what_the_table_cannot_do_is_refused_with_the_cause(client, table, route, body, status, cause):
    response = client.post(route, json=body)
    assert (response.status_code, table.asked_for) == (status, [])
    assert cause in response.json["error"]


@pytest.mark.parametrize("page", ["/", "/setup"])
def test_both_pages_say_what_is_wrong_with_the_rig_as_text(client, table, page):
    table.rig = RigView(notices=(Notice("No picture", "<b>.mp4 is missing: run `ls <b>`."),))
    assert "&lt;b&gt;.mp4 is missing: run <code>ls &lt;b&gt;</code>." in client.get(page).text


def test_requests_are_limited_in_size_and_rate(client):
    assert client.post("/api/v1/games", json={"north": "x" * 5000}).status_code == 413
    statuses = [client.post("/api/v1/games", json={"north": "a", "south": "b"}).status_code for _ in range(61)]
    assert (statuses[0], statuses[-1]) == (202, 429)


def test_streams_are_capped_and_a_closed_one_frees_its_place(client):
    threads = [ThreadPoolExecutor(1) for _ in range(MAX_STREAMS)]  # As in the server, each stream has its own.
    streams = [thread.submit(client.get, "/events").result() for thread in threads]
    assert client.get("/events").status_code == 503
    for thread, stream in zip(threads, streams, strict=True):
        thread.submit(stream.close).result()
        thread.shutdown()
    with client.get("/events") as stream:
        assert stream.status_code == 200
