import re
import socket
import ssl
from datetime import timedelta
from http.client import HTTPConnection, HTTPSConnection

import pytest

from dashboard.access import certificate
from dashboard.access.certificate import tls_context
from dashboard.access.guard import COOKIE, SECURE_COOKIE, Access
from dashboard.access.https import Https, port_beside
from dashboard.app import serving


@pytest.fixture
def on_loopback(access):
    return Access(access.devices, "127.0.0.1")


def page(connection, path):
    connection.request("GET", path)
    text = connection.getresponse().read().decode()
    connection.close()
    return text


def test_both_ports_serve_and_the_plain_one_explains_the_way_to_the_other(table, library, on_loopback, tmp_path):
    https = Https(tmp_path, 0)
    with serving(table, library, on_loopback, 0, https=https) as port:
        trusting = ssl.create_default_context(cafile=tmp_path / "certificate.pem")
        assert "cardref" in page(HTTPSConnection("127.0.0.1", https.port, context=trusting), "/")
        guide = page(HTTPConnection("127.0.0.1", port), "/pair/camera")
    assert f'href="https://127.0.0.1:{https.port}/pair/camera"' in guide


@pytest.mark.parametrize("cause", ["cannot be had", "certificate cannot be kept"])
def test_without_its_port_or_a_disk_plain_http_goes_on(table, library, on_loopback, tmp_path, cause):
    if "certificate" in cause:
        (tmp_path / "certificate.pem").mkdir()
    with socket.create_server(("127.0.0.1", 0)) as taken:
        https = Https(tmp_path, taken.getsockname()[1])
        with serving(table, library, on_loopback, 0, https=https) as port:
            assert "not serving HTTPS" in page(HTTPConnection("127.0.0.1", port), "/pair/camera")
    assert cause in https.problem


def test_the_certificate_is_private_and_is_kept_until_it_is_damaged_or_nearly_out_of_date(tmp_path, monkeypatch):
    def in_use():
        tls_context(tmp_path)
        return path.read_bytes()

    path = tmp_path / "certificate.pem"
    first = in_use()
    assert (in_use(), path.stat().st_mode & 0o777) == (first, 0o600)
    for damaged in (b"", first[:300], first[100:]):
        path.write_bytes(damaged)
        assert in_use() not in (first, damaged)
    old = in_use()
    monkeypatch.setattr(certificate, "_RENEWED_WITH", timedelta(days=900))
    assert in_use() != old


@pytest.mark.parametrize(("plain", "secure"), [(80, 443), (8000, 8443), (0, 0), (65535, 0)])
def test_the_port_follows_the_plain_one(plain, secure):
    assert port_beside(plain) == secure


def test_a_device_paired_over_https_gets_a_cookie_that_is_never_sent_without_it_and_invites_others_there(
    device, access
):
    phone, secure = device(), {"base_url": "https://localhost:8443"}
    paired = phone.post("/pair", json={"code": access.devices.new_code("player", 60), "name": "Åsa"}, **secure)
    assert re.match(f"{SECURE_COOKIE}=.*; Secure;", paired.headers["Set-Cookie"])
    assert phone.get_cookie(COOKIE) is None
    assert re.search(r"<b>https://\S+:8443/</b>", phone.get("/devices", **secure).text)
    assert phone.get("/pair/camera", **secure).location == "/camera"


def test_a_removed_secure_cookie_does_not_hide_a_good_plain_one(device):
    phone = device("player")
    phone.set_cookie(SECURE_COOKIE, "removed")
    assert phone.get("/devices", base_url="https://localhost").status_code == 200
