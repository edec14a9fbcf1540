"""The clients of `bench streams`, as a program of their own so that they share no interpreter with the referee.

It reads its orders as a line of JSON, says "ready", and once the server has gone prints what arrived when.
"""

import json
import socket
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from http.client import HTTPConnection, HTTPException, HTTPResponse
from typing import TypedDict

_WIFI_SEGMENT_BYTES, _STALLED_BUFFER_BYTES = 1400, 2048


class Listener(TypedDict):
    path: str
    headers: dict[str, str]
    stalled: bool


def _connect(port: int, listener: Listener, stack: ExitStack) -> HTTPResponse:
    connection = HTTPConnection("127.0.0.1", port)
    connection.sock = stack.enter_context(socket.socket())
    # Loopback's own buffers would take megabytes, and the server would never feel a stall.
    connection.sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, _WIFI_SEGMENT_BYTES)
    if listener["stalled"]:
        connection.sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, _STALLED_BUFFER_BYTES)
    connection.sock.connect(("127.0.0.1", port))
    connection.request("GET", listener["path"], headers=listener["headers"])
    response = stack.enter_context(connection.getresponse())
    if response.status != 200:
        raise SystemExit(f"{listener['path']} answered {response.status}")
    return response


def _arrivals(response: HTTPResponse) -> list[float]:
    """For each ruling in turn, when the whole of its event had come. The clock is the same in every process."""
    arrivals: list[float] = []
    count = 0
    with suppress(OSError, HTTPException):
        for line in response:
            if line.startswith(b"id: "):
                count = int(line.rpartition(b":")[2])
            elif line == b"\n":
                arrivals += [time.monotonic()] * (count - len(arrivals))
    return arrivals


def main() -> None:
    port, listeners = json.loads(sys.stdin.readline())
    with ExitStack() as stack:
        responses = [(listener, _connect(port, listener, stack)) for listener in listeners]
        reading = [response for listener, response in responses if not listener["stalled"]]
        with ThreadPoolExecutor(len(reading)) as threads:
            arrivals = threads.map(_arrivals, reading)
            print("ready", flush=True)
            print(json.dumps(list(arrivals)))


if __name__ == "__main__":
    main()
