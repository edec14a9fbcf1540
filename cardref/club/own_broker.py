"""The broker that `install.sh --club` sets up. Run with a data folder, this prints its logins, making them once."""

import secrets
import sys
from pathlib import Path
from typing import Literal

from pydantic import Field, ValidationError

from cardref.club.messages import Code, new_code
from cardref.club.store import save
from cardref.setup.settings import MqttSettings
from referee.fields import Record

FILE_NAME = "broker.json"
HOSTS_LOGIN, TABLES_LOGIN = "cardref", "table"


class OwnBroker(Record):
    """The club's code is also the password of the tables that join."""

    version: Literal[1] = 1
    port: int = Field(default=1883, ge=1, le=65535)
    password: str = Field(default_factory=lambda: secrets.token_urlsafe(18), repr=False)
    code: Code = Field(default_factory=new_code, repr=False)

    @property
    def settings(self) -> MqttSettings:
        return MqttSettings(host="127.0.0.1", port=self.port, username=HOSTS_LOGIN, password=self.password)


def own_broker(data: Path) -> OwnBroker | None:
    try:
        return OwnBroker.model_validate_json((data / FILE_NAME).read_bytes())
    except (OSError, ValidationError):
        return None


def logins(data: Path) -> str:
    """As `mosquitto_passwd -U` takes them."""
    if not (broker := own_broker(data)):
        save(broker := OwnBroker(), data / FILE_NAME)
        (data / FILE_NAME).chmod(0o600)
    return f"{HOSTS_LOGIN}:{broker.password}\n{TABLES_LOGIN}:{broker.code}\n"


if __name__ == "__main__":
    print(logins(Path(sys.argv[1])), end="")
