"""Loopback servers that send pictures as a camera app does: MJPEG over HTTP, and H.264 over RTSP."""

import base64
import re
import socketserver
import struct
import threading
import time
from contextlib import suppress
from fractions import Fraction
from itertools import count

import av
import cv2

_RTP_BYTES = 1400


def jpeg(pixels):
    return cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, 80])[1].tobytes()


def h264(pictures, key_every=15):
    codec = av.CodecContext.create("libx264", "w")
    codec.options = {"preset": "ultrafast", "tune": "zerolatency", "g": str(key_every), "crf": "20", "threads": "1"}
    for number, pixels in enumerate(pictures):
        if not number:
            (codec.height, codec.width), codec.pix_fmt, codec.time_base = pixels.shape[:2], "yuv420p", Fraction(1, 30)
        frame = av.VideoFrame.from_ndarray(pixels, "bgr24")
        frame.pts = number
        yield from map(bytes, codec.encode(frame))


class _App(socketserver.ThreadingTCPServer):
    """Each viewer gets the pictures from the first, over and over unless `once`. Clearing `flowing` holds them up."""

    daemon_threads = allow_reuse_address = True

    def __init__(self, pictures, fps=30, login=None, port=0, once=False):
        super().__init__(("127.0.0.1", port), self._viewer)
        self.pictures, self.fps, self.login, self.once = pictures, fps, login, once
        self.port, self.sent, self.viewers = self.server_address[1], 0, 0
        self.flowing, self.closing, self.ended = threading.Event(), threading.Event(), threading.Event()
        self.flowing.set()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def _viewer(self, connection, *_):
        self.viewers += 1
        with suppress(OSError), connection.makefile("rb") as lines:
            self.talk(connection, iter(lambda: b"".join(iter(lambda: lines.readline().lstrip(b"\r\n"), b"")), b""))
        self.viewers -= 1

    def lets_in(self, request):
        return not self.login or b"Basic " + base64.b64encode(self.login.encode()) in request

    def paced(self):
        self.began = time.monotonic()
        for number in range(len(self.pictures)) if self.once else count():
            self.flowing.wait()
            if self.closing.wait(self.began + number / self.fps - time.monotonic()):
                return
            yield number / self.fps, self.pictures[number % len(self.pictures)]
            self.sent = number + 1
        self.ended.set()
        self.closing.wait()

    def __exit__(self, *_):
        self.closing.set()
        self.flowing.set()
        self.shutdown()
        self.server_close()


class MjpegApp(_App):
    scheme, encode, tells_lengths = "http", staticmethod(lambda pictures: map(jpeg, pictures)), True

    def talk(self, connection, requests):
        request = next(requests, b"")
        if not self.lets_in(request):
            connection.sendall(b'HTTP/1.0 401 Unauthorized\r\nWWW-Authenticate: Basic realm="app"\r\n\r\n')
        elif request.startswith(b"GET / "):
            connection.sendall(b"HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n<h1>The app's own page</h1>\n")
        elif not request.startswith(b"GET /video"):
            connection.sendall(b"HTTP/1.0 404 Not Found\r\n\r\n")
        else:
            connection.sendall(b"HTTP/1.0 200 OK\r\nContent-Type: multipart/x-mixed-replace; boundary=next\r\n\r\n")
            for _, picture in self.paced():
                length = b"Content-Length: %d\r\n" % len(picture) if self.tells_lengths else b""
                connection.sendall(b"--next\r\nContent-Type: image/jpeg\r\n%b\r\n%b\r\n" % (length, picture))


class RtspApp(_App):
    scheme, encode = "rtsp", staticmethod(h264)
    _SDP = (
        b"v=0\r\no=- 0 0 IN IP4 127.0.0.1\r\ns=app\r\nc=IN IP4 127.0.0.1\r\nt=0 0\r\nm=video 0 RTP/AVP 96\r\n"
        b"a=rtpmap:96 H264/90000\r\na=fmtp:96 packetization-mode=1\r\na=control:track\r\n"
    )

    def talk(self, connection, requests):
        for request in requests:
            status, rest = b"200 OK", b"Session: 1;timeout=3600\r\n\r\n"
            if not self.lets_in(request):
                status, rest = b"401 Unauthorized", b'WWW-Authenticate: Basic realm="app"\r\n\r\n'
            elif request.startswith(b"DESCRIBE") and b"/video" not in request:
                status = b"404 Not Found"
            elif request.startswith(b"DESCRIBE"):
                rest = b"Content-Type: application/sdp\r\nContent-Length: %d\r\n\r\n%b" % (len(self._SDP), self._SDP)
            elif request.startswith(b"SETUP"):
                rest = b"Transport: RTP/AVP/TCP;unicast;interleaved=0-1\r\n" + rest
            connection.sendall(b"RTSP/1.0 %b\r\n%b\r\n%b" % (status, re.search(rb"CSeq: \d+", request)[0], rest))
            if request.startswith(b"PLAY"):
                return self._play(connection)
        return None

    def _play(self, connection):
        numbers = count()
        for t, picture in self.paced():
            parts = [part for unit in re.split(b"\0?\0\0\1", picture)[1:] for part in _fragments(unit)]
            for n, part in enumerate(parts, 1):
                head = struct.pack(
                    ">BBHII", 0x80, 96 | (n == len(parts)) << 7, next(numbers) % 2**16, round(t * 9e4), 1
                )
                connection.sendall(struct.pack(">cBH", b"$", 0, len(head + part)) + head + part)


def _fragments(unit):
    """RFC 6184's FU-A, for a unit that is too long for one packet."""
    if len(unit) <= _RTP_BYTES:
        return [unit]
    starts = range(1, len(unit), _RTP_BYTES)
    return [
        bytes([unit[0] & 0xE0 | 28, unit[0] & 0x1F | (at == 1) << 7 | (at == starts[-1]) << 6])
        + unit[at : at + _RTP_BYTES]
        for at in starts
    ]
