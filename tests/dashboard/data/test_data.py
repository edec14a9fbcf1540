import io
import zipfile

import pytest
from playwright.sync_api import expect

from dashboard.access.guard import COOKIE, Access
from dashboard.app import create_app, serving
from tests.club import until
from tests.stored import pairs, recorded, won


def restored(client, content):
    assert client.post("/data/restore", data=content, content_type="application/octet-stream").status_code == 202
    return until(lambda: (now := client.get("/data/restoring").json) and (now["restored"] or now["problem"]))


def test_a_backup_is_made_and_restored_while_a_game_goes_on(live, enter, visitor, cardref, tmp_path):
    client, other = visitor(live.table, live.library), tmp_path / "other"
    won(tmp_path), won(other, "Cy", "Dan")
    enter("call", "N1S EP")
    cardref("backup", tmp_path / "other.zip", "--data", other)
    assert restored(client, (tmp_path / "other.zip").read_bytes())[0] == "1 game was added."
    enter("call", "SP")
    live.writer.wait(10)
    with live.library.archive() as archive:
        in_hand = archive.last_at_the_table()
        assert (in_hand.key, len(archive.moves(in_hand.id)), archive.is_sealed(in_hand)) == (
            live.table.view().key,
            3,
            True,
        )
    for address, videos in (("/data/backup", 2), ("/data/backup?video=0", 0)):
        with zipfile.ZipFile(io.BytesIO(client.get(address).data)) as packed:
            assert (packed.testzip(), sum(name.endswith(".mp4") for name in packed.namelist())) == (None, videos)
    assert not [path for path in tmp_path.iterdir() if path.name in ("restoring", "backing-up")]


def test_one_backup_is_made_at_a_time_and_one_that_is_given_up_frees_its_place(client, tmp_path):
    won(tmp_path)
    first = client.get("/data/backup", buffered=False)
    assert client.get("/data/backup").status_code == 409
    first.close()
    assert client.get("/data/backup").status_code == 200


def test_what_cannot_be_restored_or_chosen_says_why(client, tmp_path):
    won(tmp_path)
    assert "not a cardref backup" in restored(client, b"words")
    assert "limit of 64 GB" in client.post("/data/restore/check", json={"bytes": 10**12}).json["error"]
    assert client.post("/data/restore", data=b"words", content_type="text/plain").status_code == 415
    assert "Check the spelling" in client.post("/data/choices", json={"name": "Asa", "do": "forget"}).json["error"]
    assert "no name" in client.post("/data/choices", json={"name": "North", "do": "never_record"}).json["error"]
    assert client.post("/data/choices", json={"name": "Åsa", "do": "lose"}).status_code == 400


@pytest.mark.parametrize("address", ["/data", "/data/backup", "/data/restoring"])
def test_a_spectator_gets_none_of_it(table, library, access, monkeypatch, address):
    monkeypatch.setattr(Access, "needs_pairing", True)
    client = create_app(table, library, access).test_client()
    client.set_cookie(COOKIE, access.devices.add("Screen", "spectator"))
    assert client.get(address).status_code == 403


def test_a_leader_does_it_all_on_a_phone(phone, table, library, access, tmp_path):
    won(tmp_path, "<b>Åsa", "Bo"), won(tmp_path, "Cy", "Dan", minute=1)
    with serving(table, library, access, 0) as port:
        phone.goto(f"http://127.0.0.1:{port}/players/1")
        phone.click("#privacy")
        with phone.expect_download() as download:
            phone.get_by_role("link", name="With video").click()
        library.delete(2)
        phone.set_input_files("[name=backup]", download.value.path())
        phone.get_by_role("button", name="Add what is missing").click()
        expect(phone.locator("#restored")).to_contain_text("1 game was added. 1 game was here already.")
        phone.get_by_role("button", name="Never record").click()
        expect(phone.locator("#unrecorded li")).to_contain_text("<b>Åsa")
        phone.click("[data-do=forget]")
        expect(phone.locator("#forget [data-name]")).to_have_text("<b>Åsa")
        phone.click("#forget .danger")
        expect(phone.locator("#chosen")).to_have_text("They are forgotten.")
        assert phone.evaluate("() => document.documentElement.scrollWidth") == 360
        phone.goto("about:blank")
    assert (pairs(tmp_path), len(recorded(tmp_path))) == (["north Bo", "Cy Dan"], 1)
