import os
import shutil
import struct
from itertools import count

from hardware.buttons import evdev


class Sockets:
    """Input devices as the kernel lists them, with a pipe for each one's node. tests/kernel has the real ones."""

    def __init__(self, folder, monkeypatch):
        self._folder, self._numbers, self._nodes = folder, count(), {}
        for name, place in (("SYSFS", "class"), ("NODES", "dev")):
            (folder / place).mkdir(parents=True)
            monkeypatch.setattr(evdev, name, folder / place)
        monkeypatch.setattr(evdev, "_configure", lambda _: None)

    def plug(self, port, name="Zero Delay", interval="8ms"):
        node = f"event{next(self._numbers)}"
        interface = self._folder / "usb" / node
        device = interface / "hid" / "input" / "input9"
        files = {device / "name": name, device / "phys": port, device / "uniq": "", device / "capabilities/key": "ff"}
        for path, text in (files | ({interface / "ep_81/interval": interval} if interval else {})).items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text + "\n")
        (evdev.SYSFS / node).mkdir()
        (evdev.SYSFS / node / "device").symlink_to(device)
        os.mkfifo(evdev.NODES / node)
        self._nodes[port] = node, os.open(evdev.NODES / node, os.O_RDWR)

    def unplug(self, port):
        node, descriptor = self._nodes.pop(port)
        os.close(descriptor)
        shutil.rmtree(evdev.SYSFS / node)

    def send(self, port, t, kind, code, value):
        os.write(self._nodes[port][1], struct.pack("LLHHi", *divmod(round(t * 1e6), 10**6), kind, code, value))

    def slap(self, port, t, code=288):
        self.send(port, t, 1, code, 1)
        self.send(port, t + 0.03, 1, code, 0)

    def close(self):
        for port in list(self._nodes):
            self.unplug(port)
