import html
import re
from datetime import datetime

import pytest
from playwright.sync_api import expect

from dashboard.app import serving
from referee.archive import Batch, Opening
from referee.stress.game import Start

UPLOAD = {"north": "Åsa", "south": "Bo", "video_bytes": 3}


def seat(library, *pairs):
    with library.archive() as archive:
        archive.save([Batch(str(pair), [], opening=Opening(Start(players=pair), datetime.now(), 0)) for pair in pairs])


def test_a_players_games_are_not_those_of_a_longer_name(client, library):
    seat(library, ("Bo", "Åsa"), ("Bosse", "Åsa"))
    link = html.unescape(re.search(r'id="games"[^>]*href="([^"]+)"', client.get("/players/1").text)[1])
    found = [re.findall(r'href="/games/(\d)"', client.get(each).text) for each in (link, "/games?player=os&whole=Bo")]
    assert found == [["1"], ["2"]]


@pytest.mark.parametrize(
    ("name", "status"),
    [("\u200b", 400), ("Bo\u202e", 400), ("\u3164", 400), ("\u200d", 400), ("👩\u200d🦰", 202), ("李", 202)],
)
def test_a_new_name_must_show_as_it_is(client, library, name, status):
    assert client.post("/upload/check", json=UPLOAD | {"north": name}).status_code == status


def test_a_game_that_was_stored_under_an_invisible_name_still_opens(client, library):
    seat(library, ("\u200b", "Bo"))
    assert client.get("/games/1").status_code == 200


def test_a_workbook_of_slaps_is_refused_before_the_video_is_sent(table, library, access, phone):
    sent = []
    with serving(table, library, access, 0) as port:
        phone.on("request", lambda request: request.method == "POST" and sent.append(request.url.split("?")[0]))
        phone.goto(f"http://127.0.0.1:{port}/upload")
        for field, name, content in [("video", "a.mp4", b"film"), ("slaps", "a.xlsx", b"PK\x03\x04")]:
            phone.locator(f"[name={field}]").set_input_files({"name": name, "mimeType": "", "buffer": content})
        phone.get_by_role("button", name="Upload and referee").click()
        expect(phone.locator("#refusal")).to_contain_text("as CSV")
    assert [url.rsplit("/", 1)[1] for url in sent] == ["check", "slaps"]
