import re
import socket
from datetime import datetime
from html import unescape
from io import BytesIO

import av
import pytest

from dashboard.app import serving
from dashboard.review.archive_page import GAMES_A_PAGE
from dashboard.review.files import VIDEOS_AT_ONCE
from dashboard.review.library import MAX_UPLOAD_BYTES
from referee.piles.moves import Answer, PickUp, Play, Question
from referee.transcript import judge_transcript

UPLOAD = {"north": "Åsa", "south": "Bo", "video_bytes": 3}
RAW = "application/octet-stream"


def words(html):
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", html)).split())


def exhibit(client, game, t, about="play"):
    return client.get(f"/games/{game.id}/evidence", query_string={"t": t, "about": about}).json["html"]


def press(client, html, label):
    """The button with that label, as the page would."""
    path, correction = re.search(rf"data-path=\"(\S+)\" data-correction='([^']+)'>{label}<", html).groups()
    assert client.post(path, data=correction, content_type="application/json").status_code == 202


def listed(client, address="/games"):
    return [int(game) for game in re.findall(r'<a href="/games/(\d+)">', client.get(address).text)]


def test_an_empty_archive_and_a_fruitless_search_say_what_to_do(client):
    assert "Play a game" in client.get("/games").text
    assert "Show all games" in client.get("/games?player=nobody&since=").text


def test_games_are_found_by_player_and_date_a_page_at_a_time(client, store, script):
    for _ in range(GAMES_A_PAGE + 1):
        store(script(), datetime(2026, 3, 1, 19))
    latest = store(script(("Cilla", "Bo")), datetime(2026, 3, 2, 23, 59)).id
    assert listed(client, "/games?player=cil") == listed(client, "/games?since=2026-03-02&until=2026-03-02") == [latest]
    older = unescape(re.search(r'rel="next" href="(\S+)"', client.get("/games?player=åsa").text)[1])
    assert (len(listed(client, "/games?player=åsa")), listed(client, older)) == (GAMES_A_PAGE, [1])


@pytest.mark.parametrize(
    ("address", "status", "cause"),
    [
        ("/games/7", 404, "may have been deleted"),
        (f"/games/{10**30}/film", 404, "may have been deleted"),
        ("/nowhere", 404, "no such page"),
        ("/games?since=yesterday", 400, "since: should be a valid date"),
        ("/games/1/evidence?t=nan", 400, "t: should be"),
        ("/games/1/segments/games.sqlite3", 404, "not here"),
        ("/games/1/video.mp4", 409, "no video"),
        ("/upload/5", 404, "not known"),
    ],
)
def test_a_bad_address_gets_a_page_with_the_cause_and_a_way_on(client, store, race, address, status, cause):
    store(race)
    page = client.get(address)
    assert (page.status_code, cause in page.text, "All games" in page.text) == (status, True, True)
    assert cause in client.get(address, headers={"Accept": "application/json"}).json["error"]


@pytest.mark.parametrize(
    "route", ["/games/1/star", "/games/1/delete", "/games/1/corrections", "/upload/check", "/upload"]
)
@pytest.mark.parametrize("kind", ["text/plain", "multipart/form-data", None])
def test_a_form_on_another_site_can_change_nothing(client, store, race, route, kind):
    store(race)
    assert client.post(route, query_string=UPLOAD, data="{} ", content_type=kind).status_code == 415


def test_names_stay_text_everywhere(client, store, script):
    game = store(script(("<i>'x'</i>", '"><u>')).flip(1, "7H", "6C").play(2, "north", "south", "7S").slap(3, "south"))
    film = client.get(f"/games/{game.id}/film").json
    pages = [client.get(address).text for address in ("/games", f"/games/{game.id}", "/upload")]
    parts = [exhibit(client, game, 2), exhibit(client, game, 3, "race"), *film["parts"].values(), str(film["tracks"])]
    assert not [html for html in pages + parts if "<i>'" in html or "<u>" in html]


def test_a_race_is_laid_out_with_margin_window_reactions_and_exactness(client, store, race):
    shown = words(exhibit(client, store(race), 2.4, "race"))
    for fact in ("Bo First Reaction 500 ± 100 ms", "Åsa +12.5 ms", "Timing was exact", "dead heat is 2 ms or less"):
        assert fact in shown


def test_without_recordings_the_evidence_says_why_and_still_gives_the_reading(client, store, race):
    game = store(race)
    shown = words(exhibit(client, game, 2))
    for fact in ("No picture kept", "Read, 99 % sure", "switched off", "no video of this moment"):
        assert fact in shown
    assert "This game has no video" in client.get(f"/games/{game.id}").text


def test_the_evidence_for_a_card_gives_no_hint_that_it_made_a_match(client, store, script):
    made, missed = (store(script().flip(1, top, "6C").play(2, "north", "south", "7S")) for top in ("7H", "2H"))
    assert words(exhibit(client, made, 2)) == words(exhibit(client, missed, 2))


def test_a_card_on_an_unseen_one_leads_to_naming_that(client, store, script):
    game = script().flip(1, "7H", "2C").then(Play(t=2, player="Bo", pile="Åsa", cards=[]))
    game = store(game.play(3, "north", "north", "9S"))
    link = unescape(re.search(r'data-evidence="(\S+)">Name it', exhibit(client, game, 3))[1])
    assert re.search(r"<details open>\s*<summary>Say what was played", client.get(link).json["html"])
    client.post(f"/games/{game.id}/corrections", json={"event": "fix", "at": 2, "cards": ["8D"]})
    assert "Legal Åsa 9 on 8 Announced: Unsure" in words(exhibit(client, game, 3))


def test_a_card_is_never_shown_with_another_cards_picture(client, store, race, picture):
    game = store(race)
    picture(game, 1.05, "south")
    (source,) = re.findall(r'<img src="(\S+)"', html := exhibit(client, game, 2))
    assert (client.get(source).mimetype, words(html).count("No picture kept")) == ("image/jpeg", 1)


@pytest.mark.parametrize(
    ("button", "now"),
    [
        ("Give Åsa the race", "The players give Åsa the race"),
        ("Void Bo&#39;s slap", "Only Åsa slapped"),
        ("Void both", "Withdrawn"),
        ("Bo&#39;s slap was false", "False slap Bo"),
    ],
)
def test_a_race_is_decided_otherwise_beside_what_was_announced_and_undone(client, store, race, button, now):
    game = store(race)
    press(client, exhibit(client, game, 2.4, "race"), button)
    html = exhibit(client, game, 2.4, "race")
    assert now in words(html)
    assert "Announced: Stress! Bo slapped first by 12.5 ms" in words(html)
    press(client, html, "Undo")
    assert "Announced" not in exhibit(client, game, 2.4, "race")


def test_a_dropped_play_keeps_its_evidence_and_can_be_restored(client, store, script):
    game = store(script().flip(1, "7H", "6C").play(2, "north", "south", "KS").play(3, "south", "south", "5D"))
    press(client, exhibit(client, game, 2), "Nothing was played")
    shown = words(exhibit(client, game, 2))
    for fact in ("Withdrawn", "After", "Undo", "Legal Bo 5 on 6 Announced: Foul"):
        assert fact in shown


def test_a_card_that_turned_up_nowhere_is_found_again_once_it_has_been_placed(client, store, script):
    game = script().flip(1, "7H", "2C").play(3, "south", "north", "9D")
    game = store(game.then(Play(t=6, player="Åsa", pile=None, cards=["8S"])))
    assert "8♠ left Åsa's row" in words(exhibit(client, game, 6))
    client.post(f"/games/{game.id}/corrections", json={"event": "fix", "at": 6, "cards": ["8S"], "pile": "Åsa"})
    assert re.search("Legal Åsa 8 on 7 Announced: Unsure.* Undo", words(exhibit(client, game, 6)))


def test_the_question_out_of_cards_is_answered_afterwards_and_a_wrong_answer_withdrawn(client, store, script, library):
    asked = store(script().flip(1, "7H", "2C").then(Question(t=5, player="Bo")))
    press(client, exhibit(client, asked, 5, "other"), "Yes, Bo was out of cards")
    hasty = store(script().flip(1, "7H", "2C").then(Answer(t=5, player="Bo", out_of_cards=True)))
    press(client, exhibit(client, hasty, 5, "game"), "No, Bo still had cards")
    press(client, client.get(f"/games/{hasty.id}/film").json["parts"]["result"], "Åsa won")
    with library.archive() as archive:
        assert [game.winner for game in archive.games()] == ["Bo", "Åsa"]


def test_a_films_race_without_slaps_can_be_awarded(client, store, script):
    game = store(script(filmed=True).flip(1, "7H", "6C").play(2, "north", "south", "7S").then(PickUp(t=5)))
    html = exhibit(client, game, 2, "race")
    assert "No slap is known" in html
    press(client, html, "Give Bo the race")
    assert re.search("give Bo the race.*Announced: Unsure", words(exhibit(client, game, 2, "race")))


@pytest.mark.parametrize(
    ("correction", "status", "cause"),
    [
        ({"event": "add_play", "at": 2.1, "player": "Bo", "pile": "Bo", "cards": ["7H"]}, 409, "two places"),
        ({"event": "fix", "at": 2, "cards": ["1X"]}, 400, "unknown card"),
        ({"event": "undo", "number": 1}, 409, "no correction 1"),
    ],
)
def test_a_correction_that_cannot_be_is_refused_with_the_cause(client, store, race, correction, status, cause):
    response = client.post(f"/games/{store(race).id}/corrections", json=correction)
    assert (response.status_code, cause in response.json["error"]) == (status, True)


def test_a_game_is_downloaded_as_a_transcript_a_sheet_a_video_and_a_clip(client, store, race, film):
    film(game := store(race), [n / 10 for n in range(100)])
    rulings = judge_transcript(client.get(f"/games/{game.id}/transcript.jsonl").text.splitlines())
    assert [ruling.ruling for ruling in rulings] == ["legal", "stress"]
    assert "Bo slapped first" in client.get(f"/games/{game.id}/rulings.csv").text
    for query, frames in (("", 100), ("?t=2.4", 45)):
        with client.get(f"/games/{game.id}/video.mp4{query}") as download, av.open(BytesIO(download.data)) as video:
            assert download.headers["Content-Disposition"].startswith("attachment")
            assert len(list(video.decode(video=0))) == frames


def test_a_segment_is_served_in_ranges(client, store, race, film):
    film(game := store(race), [0, 1, 2])
    (segment,) = client.get(f"/games/{game.id}/film").json["segments"]
    with client.get(segment["path"], headers={"Range": "bytes=4-7"}) as part:
        assert (part.status_code, part.data) == (206, b"ftyp")


def test_videos_are_limited_at_one_time_and_in_a_minute(client, store, race, film):
    film(game := store(race), [0, 1, 2])
    address = f"/games/{game.id}/video.mp4"
    downloads = [client.get(address) for _ in range(VIDEOS_AT_ONCE + 1)]
    assert [download.status_code for download in downloads] == [200] * VIDEOS_AT_ONCE + [503]
    for download in downloads:
        download.close()
    statuses = [client.get(address, buffered=True).status_code for _ in range(10)]
    assert statuses == [200] * 9 + [429]


@pytest.mark.parametrize(
    ("upload", "status", "cause"),
    [
        ({"video_bytes": MAX_UPLOAD_BYTES + 1}, 413, "limit of 4 GB"),
        ({"slaps_bytes": 2_000_000}, 413, "limit of 1 MB"),
        ({"video_bytes": 0}, 400, "empty"),
        ({"south": "åsa"}, 400, "different names"),
    ],
)
def test_an_upload_is_refused_before_it_is_sent(client, upload, status, cause):
    asked = client.post("/upload/check", json=UPLOAD | upload)
    sent = client.post("/upload", query_string=UPLOAD | upload, data=b"abc", content_type=RAW)
    assert [(each.status_code, cause in each.json["error"]) for each in (asked, sent)] == [(status, True)] * 2


def test_a_refused_upload_is_answered_without_waiting_for_its_body(table, library, access):
    head = f"POST /upload HTTP/1.1\r\nHost: localhost\r\nContent-Length: {MAX_UPLOAD_BYTES}\r\n\r\n"
    with serving(table, library, access, 0) as port, socket.create_connection(("127.0.0.1", port)) as line:
        line.sendall(head.encode())
        assert line.recv(12) == b"HTTP/1.1 400"
