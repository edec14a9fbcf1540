"""What tables say to each other, signed with the club's code. See docs/reference/mqtt.md."""

import hashlib
import hmac
import logging
import re
import secrets
from typing import Annotated, Literal, TypeVar

from pydantic import BaseModel, Field, JsonValue, ValidationError

from referee.club.tournament import Key, Report, Tournament, TournamentError
from referee.fields import Name, Record, first_problem
from referee.phrases import phrase

MOST_BYTES, MOST_REQUESTS, MOST_SITTINGS = 2_000_000, 1000, 200
HERE, GONE = b"here", b""
HOST = "host"
_LETTERS, _CODE_LENGTH = "0123456789ABCDEFGHJKMNPQRSTVWXYZ", 12
_LOOK_ALIKES = str.maketrans("OIL", "011")
_log = logging.getLogger(__name__)

M = TypeVar("M", bound=BaseModel)
Code = Annotated[str, Field(pattern=f"^[{_LETTERS}]{{{_CODE_LENGTH}}}$")]
Serial = Annotated[int, Field(ge=0, le=2**53)]


class Request(Record):
    """Something that every table is to do, once."""

    id: Key
    body: dict[str, JsonValue]


class Status(Record):
    """From a table: its reports with revisions above `since`, the highest of all being `serial`.

    `roll_call` repeats the host's. A broker may keep "here" from before a power cut, and cannot make this up.
    """

    version: Literal[1]
    table: Key
    name: Name
    since: Serial
    serial: Serial
    roll_call: Key | None = None
    reports: tuple[Report, ...] = Field(default=(), max_length=MOST_SITTINGS)
    requests: tuple[Request, ...] = Field(default=(), max_length=MOST_REQUESTS)


class Evening(Record):
    """From the host. `heard` has the serial up to which each table's reports are safe on the host's disk."""

    version: Literal[1]
    roll_call: Key
    tournament: Tournament | None = None
    tables: dict[Key, Name] = Field(default_factory=dict)
    heard: dict[Key, Serial] = Field(default_factory=dict)
    requests: tuple[Request, ...] = Field(default=(), max_length=MOST_REQUESTS)


def new_key() -> str:
    return secrets.token_hex(6)


def new_code() -> str:
    return "".join(secrets.choice(_LETTERS) for _ in range(_CODE_LENGTH))


def code_as_typed(typed: str) -> str:
    code = re.sub(r"[\W_]", "", typed).upper().translate(_LOOK_ALIKES)
    if len(code) != _CODE_LENGTH or not set(code) <= set(_LETTERS):
        raise TournamentError(phrase("A code has %(length)d letters and digits.", length=_CODE_LENGTH))
    return code


class Channel:
    """The topics of one club. They give nothing of its code away, so clubs can share a broker."""

    def __init__(self, code: str) -> None:
        self._secret = hashlib.sha256(f"cardref club {code}".encode()).digest()
        self._root = f"cardref/club/{self._signature('', b'')[:12].decode()}"
        self.evening = f"{self._root}/evening"

    def status(self, table: str) -> str:
        return f"{self._root}/tables/{table}"

    def presence(self, table: str) -> str:
        return f"{self._root}/present/{table}"

    def signed(self, topic: str, message: BaseModel) -> bytes:
        body = message.model_dump_json(exclude_defaults=True).encode()
        return self._signature(topic, body) + b" " + body

    def read(self, topic: str, signed: bytes, shape: type[M]) -> M | None:
        """None, and a line in the log, for whatever is not such a message from one of the club's tables."""
        signature, _space, body = signed.partition(b" ")
        if len(signed) > MOST_BYTES or not hmac.compare_digest(signature, self._signature(topic, body)):
            _log.warning("Ignored a message on %.100r that is too large or lacks the club's signature", topic)
            return None
        try:
            return shape.model_validate_json(body)
        except ValidationError as error:
            _log.warning("Ignored a message on %s, perhaps from a newer cardref: %s", topic, first_problem(error))
            return None

    def _signature(self, topic: str, body: bytes) -> bytes:
        return hmac.new(self._secret, topic.encode() + b" " + body, hashlib.sha256).hexdigest().encode()
