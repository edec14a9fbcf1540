"""Are the USB buttons that the set-up found plugged in, and ours to read?"""

from collections.abc import Iterator, Mapping
from contextlib import closing

from cardref.doctor.finding import Finding
from cardref.live.panel import keys_of
from dashboard.live.sources import Source
from hardware.buttons.device_buttons import DeviceButtons


def check_devices(sources: Mapping[str, Source]) -> Iterator[Finding]:
    if keys := keys_of(sources):
        with closing(DeviceButtons(keys)) as buttons:
            found = f"They are plugged in, and timed to {buttons.poll_ms:g} ms."
            yield Finding("usb_buttons", buttons.problem is None, str(buttons.problem or found))
