"""What this computer is called on its network."""

import re
import socket
from ipaddress import ip_address

import ifaddr

_USUAL_PORTS = {"http": 80, "https": 443}
_EVERYWHERE = ("0.0.0.0", "::", "")
_VIRTUAL = re.compile(
    r"^(br-|bridge|docker|tailscale|tap|u?tun|vbox|veth|virbr|vmnet|wg|zt)|virtual|vpn|tunnel", re.IGNORECASE
)
# Those of home routers. Nobody can register a name under one of them and point it here.
_HOME_DOMAINS = r"local|lan|home|home\.arpa|internal|localdomain|fritz\.box"


def own_addresses() -> list[str]:
    ips = (each.ip for adapter in ifaddr.get_adapters() for each in adapter.ips)
    return [ip if isinstance(ip, str) else ip[0] for ip in ips]


def short_name() -> str:
    return socket.gethostname().partition(".")[0].lower()


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def is_own(name: str, host: str) -> bool:
    """Whether a request may call a server at `host` by this name. Avahi adds a number to one that is taken."""
    name = name.lower().rstrip(".")
    if name in (host.lower(), socket.gethostname().lower()) or is_loopback(name):
        return True
    return (
        bool(re.fullmatch(rf"{re.escape(short_name())}(-\d+)?(\.({_HOME_DOMAINS}))?", name)) or name in own_addresses()
    )


def numeric_url(host: str, port: int, scheme: str = "http") -> str:
    """Where a phone finds a server that listens at `host`. It is looked up afresh, since Wi-Fi comes and goes."""
    if host in _EVERYWHERE:
        host = _likeliest_address()
    return url(host, port, scheme)


def _likeliest_address() -> str:
    """A laptop may list the adapters of its virtual machines and VPNs before its Wi-Fi."""
    usable = [
        (bool(_VIRTUAL.search(adapter.nice_name)), ip)
        for adapter in ifaddr.get_adapters()
        for ip in (ip_address(each.ip if isinstance(each.ip, str) else each.ip[0]) for each in adapter.ips)
        if not (ip.is_loopback or ip.is_link_local)
    ]
    return str(min(usable, key=lambda each: (each[1].version, each[0]))[1]) if usable else "127.0.0.1"


def url(host: str, port: int, scheme: str = "http") -> str:
    return f"{scheme}://{f'[{host}]' if ':' in host else host}{'' if port == _USUAL_PORTS[scheme] else f':{port}'}/"
