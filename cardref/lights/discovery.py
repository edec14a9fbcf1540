"""A table's topics, and the messages by which Home Assistant finds it."""

from dataclasses import dataclass
from importlib.metadata import version

from dashboard.live.happenings import EVENT_TYPES
from referee.fields import Json

ONLINE, OFFLINE = b"online", b"offline"  # Home Assistant's own defaults.
_SENSORS = {"state": "State", "referee": "Referee", "playing": "Game"}


@dataclass(frozen=True)
class Topics:
    name: str

    @property
    def event(self) -> str:
        return f"cardref/table/{self.name}/event"

    @property
    def state(self) -> str:
        return f"cardref/table/{self.name}/state"

    @property
    def availability(self) -> str:
        return f"cardref/table/{self.name}/availability"


def discovery(topics: Topics, prefix: str) -> dict[str, Json]:
    """By topic: one device, with an event entity and a sensor for each key of the state."""
    node = f"cardref_{topics.name}"
    device = {
        "identifiers": [node],
        "name": f"cardref {topics.name}",
        "model": "cardref",
        "sw_version": version("cardref"),
    }

    def entity(component: str, key: str, name: str, **own: object) -> tuple[str, Json]:
        shared = {"unique_id": f"{node}_{key}", "device": device, "availability_topic": topics.availability, "qos": 1}
        return f"{prefix}/{component}/{node}/{key}/config", {"name": name, **shared, **own}

    sensors = (
        entity("sensor", key, name, state_topic=topics.state, value_template=f"{{{{ value_json.{key} }}}}")
        for key, name in _SENSORS.items()
    )
    return dict([entity("event", "event", "Event", state_topic=topics.event, event_types=EVENT_TYPES), *sensors])
