"""What a paired screen shows to let another device in."""

from dataclasses import dataclass
from threading import Lock

import segno
from markupsafe import Markup

from dashboard.access.devices import Device, Devices, Role

_LASTS_S, _RENEWED_WITH_S_LEFT = 900, 300


@dataclass(frozen=True)
class Invitation:
    """With no `code`, it only says where the table is."""

    address: str
    code: str | None
    page: str = "pair"

    @property
    def link(self) -> str:
        """After the #, the code stays out of logs, and a link preview cannot use it up."""
        return f"{self.address}{self.page}#{self.code}" if self.code else self.address

    @property
    def qr(self) -> segno.QRCode:
        return segno.make_qr(self.link)

    @property
    def svg(self) -> Markup:
        return Markup(self.qr.svg_inline(omitsize=True, light="#fff", border=3, svgclass="qr"))


class Invitations:
    """A screen keeps showing a code until that is used or nearly out of date."""

    def __init__(self, devices: Devices) -> None:
        self._devices, self._lock = devices, Lock()
        self._shown: dict[tuple[Device, Role], str] = {}

    def code(self, screen: Device, role: Role) -> str:
        with self._lock:
            code = self._shown.get((screen, role))
            if not (code and (offer := self._devices.offer(code)) and offer.seconds_left >= _RENEWED_WITH_S_LEFT):
                code = self._shown[screen, role] = self._devices.new_code(role, _LASTS_S, screen)
            return code
