"""A network camera's address, which may hold a password."""

import re
from dataclasses import dataclass, field
from typing import Self

from hardware.errors import HardwareError, message

_PARTS = re.compile(
    r"(?P<scheme>http|rtsp)://(?P<login>[^/?#]*@)?(?P<host>[a-z\d._-]+|\[[\da-f:.]+\])(:(?P<port>\d{1,5}))?"
    r"(?P<rest>[/?][^@\s]*)?",
    re.IGNORECASE,
)


def is_an_address(source: str) -> bool:
    """Whether it is meant as one."""
    return "://" in source


@dataclass(frozen=True)
class Address:
    """Only `shown` may go into a page or a log. Some cameras take their password in the path or the query."""

    url: str = field(repr=False)
    scheme: str
    shown: str

    @classmethod
    def parse(cls, typed: str) -> Self:
        """As a camera app shows it, with or without `http://`. Raises HardwareError, which does not repeat it."""
        typed = typed.strip()
        parts = _PARTS.fullmatch(typed if is_an_address(typed) else f"http://{typed}")
        if not (parts and typed.isprintable() and int(parts["port"] or 80) in range(1, 65536)):
            if "@" in typed:
                raise HardwareError(
                    message(
                        "That is not a camera's address. Write it as in rtsp://name:password@192.168.1.23/live,"
                        " with any / ? # or @ in the password percent-encoded."
                    )
                )
            raise HardwareError(
                message(
                    "That is not a camera's address. It begins with http:// or rtsp://, as in"
                    " http://192.168.1.23:8080/video."
                )
            )
        scheme, place = parts["scheme"].lower(), parts["host"].lower() + (f":{parts['port']}" if parts["port"] else "")
        return cls(f"{scheme}://{parts['login'] or ''}{place}{parts['rest'] or ''}", scheme, f"{scheme}://{place}")
