import socket
import ssl
import subprocess
from contextlib import ExitStack, closing
from http.client import HTTPConnection, HTTPSConnection
from threading import Event

import pytest

from dashboard.app import serving
from dashboard.web import server
from dashboard.web.server import listening

HALF_A_HEAD = b"GET / HTTP/1.1\r\nHost: localhost\r\nX-Slow: "
HALF_A_BODY = b"POST /pair HTTP/1.1\r\nHost: localhost\r\nContent-Length: 100\r\n\r\n{"
HALF_A_HANDSHAKE = b"\x16\x03\x01\x02\x00\x01"


@pytest.fixture
def stack(monkeypatch):
    monkeypatch.setattr(server, "_SILENCE_S", 3600)  # So that a silent peer is as bad as one that trickles.
    with ExitStack() as stack:
        yield stack


def stall(stack, port, count, sent):
    lines = [stack.enter_context(socket.create_connection(("127.0.0.1", port))) for _ in range(count)]
    for line in lines:
        line.sendall(sent)
    return lines


def get(stack, port, path):
    line = stack.enter_context(closing(HTTPConnection("127.0.0.1", port)))
    line.request("GET", path)
    return stack.enter_context(line.getresponse())


def scheme(environ, start_response):
    start_response("200 OK", [])
    return [environ["wsgi.url_scheme"].encode()]


@pytest.mark.parametrize("sent", [HALF_A_HEAD, HALF_A_BODY])
def test_sixty_slow_connections_beside_twenty_streams_keep_nobody_waiting(stack, table, library, access, sent):
    port = stack.enter_context(serving(table, library, access, 0))
    streams = [get(stack, port, "/api/v1/events") for _ in range(20)]
    stall(stack, port, 60, sent)
    assert [each.status for each in (*streams, get(stack, port, "/api/v1/table"))] == [200] * 21


def test_past_the_limit_the_slowest_connection_makes_room_and_a_stream_goes_on(
    stack, table, library, access, race, monkeypatch
):
    monkeypatch.setattr(server, "MOST_CONNECTIONS", 8)
    table.new_game(race.start)
    port = stack.enter_context(serving(table, library, access, 0))
    stream = get(stack, port, "/api/v1/events")
    slowest, *_ = stall(stack, port, 20, b"")
    assert get(stack, port, "/api/v1/table").status == 200
    assert slowest.recv(1) == b""
    table.take(*race.moves)
    assert any(line.startswith(b"data:") for line in stream)


def test_sixty_slow_tls_handshakes_keep_nobody_waiting(stack, tmp_path):
    pem = tmp_path / "both.pem"
    making = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -keyout - -addext"
    pem.write_bytes(subprocess.check_output([*making.split(), "subjectAltName=IP:127.0.0.1"]))
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(pem)
    port = stack.enter_context(listening(scheme, "127.0.0.1", 0, tls))
    stall(stack, port, 60, HALF_A_HANDSHAKE)
    with closing(HTTPSConnection("127.0.0.1", port, context=ssl.create_default_context(cafile=pem))) as line:
        for _ in range(2):
            line.request("GET", "/")
            assert line.getresponse().read() == b"https"


def test_endless_headers_are_refused(stack):
    (line,) = stall(stack, stack.enter_context(listening(scheme, "127.0.0.1", 0)), 1, HALF_A_HEAD + b"a" * 66_000)
    assert line.recv(12) == b"HTTP/1.1 413"


def test_the_server_stops_although_a_request_never_ends(stack, monkeypatch, caplog):
    def stuck(environ, start_response):
        begun.set()
        over.wait()
        return scheme(environ, start_response)

    begun, over = Event(), Event()
    stack.callback(over.set)
    monkeypatch.setattr(server, "_TO_FINISH_S", 0.1)
    with listening(stuck, "127.0.0.1", 0) as port:
        (line,) = stall(stack, port, 1, HALF_A_HEAD + b"\r\n\r\n")
        begun.wait()
    assert line.recv(1) == b"" and "1 requests unanswered" in caplog.text
