from unittest.mock import Mock

import numpy as np
import pytest

from dashboard.access.guard import COOKIE, Access
from dashboard.app import create_app
from tests.filmed.camera_apps import MjpegApp, jpeg

PICTURE = jpeg(np.zeros((240, 320, 3), np.uint8))


@pytest.fixture
def client(visitor, table, library, access, cameras):
    return visitor(None, None, app=create_app(table, library, access, cameras=cameras))


def send(client, content=PICTURE, **told):
    stamps = {"sender": "first", "clock": "page", "captured_ms": 1000, "sent_ms": 1020}
    return client.post("/camera/pictures", query_string=stamps | told, data=content)


@pytest.mark.parametrize(("role", "status"), [(None, 401), ("spectator", 403)])
def test_only_a_player_may_see_or_choose_cameras_or_send_pictures(visitor, table, library, access, role, status):
    cameras, access = Mock(), Access(access.devices, "0.0.0.0")
    device = visitor(None, None, app=create_app(table, library, access, cameras=cameras))
    if role:
        device.set_cookie(COOKIE, access.devices.add(role, role))
    reads = [device.get(path) for path in ("/camera", "/setup/cameras", "/setup/cameras/phone.jpg")]
    paths = ("/camera", "/camera/pictures", "/setup/cameras", "/setup/cameras/address")
    assert {each.status_code for each in [*reads, *(device.post(path, json={}) for path in paths)]} == {status}
    assert cameras.mock_calls == []


def test_a_phone_is_told_whether_it_is_the_camera_and_when_another_has_taken_over(client):
    assert send(client).json == {"chosen": False}
    client.post("/camera", json={"sender": "second"})
    assert send(client, sender="second").json == {"chosen": True}
    assert send(client).json == {"error": "Another phone has taken over as the camera."}


@pytest.mark.parametrize(
    ("content", "told", "said"),
    [
        (b"", {}, "not a JPEG"),
        (PICTURE[:40], {}, "not a JPEG"),
        (jpeg(np.zeros((8, 8, 3), np.uint8)), {}, "from 240 to 1920 pixels"),
        (jpeg(np.zeros((240, 2000, 3), np.uint8)), {}, "from 240 to 1920 pixels"),
        (PICTURE + bytes(2_000_000), {}, "too much to send"),
        (PICTURE, {"captured_ms": 1021}, "sent within 5000 ms"),
        (PICTURE, {"sent_ms": "nan"}, "sent_ms"),
    ],
    ids=range(7),
)
def test_what_is_no_picture_with_its_times_is_refused(client, content, told, said):
    assert said in send(client, content, **told).json["error"]


def test_an_address_is_listed_with_its_picture_and_without_its_password(client, cameras):
    with MjpegApp([jpeg(np.full((240, 320, 3), n, np.uint8)) for n in (60, 90)], login="me:secret") as app:
        typed = f"me:secret@127.0.0.1:{app.port}/video?key=secret"
        refusal = client.post("/setup/cameras/address", json={"address": typed.replace("me:", "you:")})
        assert (refusal.status_code, "password" in refusal.text, "secret" in refusal.text) == (409, True, False)
        assert client.post("/setup/cameras/address", json={"address": typed}).status_code == 202
        next(status for status in iter(lambda: cameras.picture("typed"), 0) if status)
        assert client.get("/setup/cameras/typed.jpg").mimetype == "image/jpeg"
        listed = client.get("/setup/cameras").json["html"]
    assert f"<h3>http://127.0.0.1:{app.port}</h3>" in listed
    assert "secret" not in listed


def test_a_page_cannot_name_a_file_as_the_camera(client, tmp_path):
    film = str(tmp_path / "film.mp4")
    assert "no longer there" in client.post("/setup/cameras", json={"camera": film}).json["error"]
    for typed in (film, f"file://{film}"):
        assert "not a camera's address" in client.post("/setup/cameras/address", json={"address": typed}).json["error"]
