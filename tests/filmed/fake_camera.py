"""Chromium with a file as its camera."""

import shutil

import cv2


def chromium_filming(browser_type, film):
    """`film` is a .y4m or a .mjpeg, which is played over and over."""
    flags = ["--use-fake-device-for-media-stream", f"--use-file-for-fake-video-capture={film}"]
    flags += ["--disable-gpu"]  # Without a real one it is imitated, slowly.
    path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    return browser_type.launch(executable_path=path, args=flags)


def write_y4m(path, pictures, fps):
    """`fps` is a Fraction."""
    with path.open("wb") as file:
        for number, pixels in enumerate(pictures):
            if not number:
                size = pixels.shape[1::-1]
                file.write(b"YUV4MPEG2 W%d H%d F%d:%d Ip A1:1 C420jpeg\n" % (*size, fps.numerator, fps.denominator))
            file.write(b"FRAME\n" + cv2.cvtColor(pixels, cv2.COLOR_BGR2YUV_I420).tobytes())
