"""`pair`, and the invitation that a table prints as it starts."""

import io
import sys
from pathlib import Path

import click
from pydantic import TypeAdapter, ValidationError

from cardref.cli.common import data_option, emit, json_option, tell
from cardref.storage.folders import data_folder
from dashboard.access.addresses import numeric_url
from dashboard.access.devices import Devices, Role
from dashboard.access.guard import Access
from dashboard.access.invitations import Invitation
from referee.archive import ArchiveError
from referee.fields import NewName, first_problem

_CODE_LASTS_S = 24 * 3600


def _invitation(devices: Devices, role: Role, host: str, port: int) -> Invitation:
    return Invitation(numeric_url(host, port), devices.new_code(role, _CODE_LASTS_S))


def _for_a_terminal(offer: Invitation) -> str:
    drawn = io.StringIO()
    offer.qr.terminal(drawn, compact=True, border=2)
    rows = [click.style(row, fg="bright_white", bg="black") for row in drawn.getvalue().splitlines()]
    return "\n".join([*rows, f"Scan this, or open {offer.address} and type {offer.code}. It works once, within a day."])


def welcome(access: Access, port: int) -> str:
    """A code is shown only to a person, and never left in a service's log."""
    if not sys.stderr.isatty():
        return f"Phones find it at {numeric_url(access.host, port)}, and need a code from `cardref pair`."
    try:
        return _for_a_terminal(_invitation(access.devices, "player", access.host, port))
    except ArchiveError as error:
        return f"No new device can be paired: {error}"


@click.command()
@click.option("--spectator", is_flag=True, help="The device may only watch.")
@click.option("--token", "script", metavar="NAME", help="Print a token for a script of this name, in place of a code.")
@click.option("--list", "listing", is_flag=True, help="List the paired devices.")
@click.option("--revoke", type=int, metavar="ID", help="Remove a paired device.")
@click.option("--port", type=click.IntRange(1, 65535), default=8000, envvar="CARDREF_PORT", help="The dashboard's.")
@data_option
@click.option("--demo", is_flag=True, help="For the demo's dashboard.")
@json_option
def pair(
    spectator: bool,
    script: str | None,
    listing: bool,
    revoke: int | None,
    port: int,
    data: Path | None,
    demo: bool,
    as_json: bool,
) -> None:
    """Print a one-time code that lets a phone in."""
    devices = Devices(data_folder(data, demo=demo))
    role: Role = "spectator" if spectator else "player"
    if sum([listing, revoke is not None, script is not None]) > 1:
        raise click.UsageError("Choose one of --token, --list and --revoke.")
    if listing:
        for device in devices.all():
            emit(vars(device), f"{device.id:4}  {device.paired_on}  {device.role:9}  {device.name}", as_json=as_json)
    elif revoke is not None:
        if not devices.revoke(revoke):
            raise click.ClickException(f"No device has the id {revoke}; `cardref pair --list` shows them.")
        tell(f"Device {revoke} has been removed.")
    elif script is not None:
        try:
            token = devices.add(TypeAdapter(NewName).validate_python(script), role)
        except ValidationError as error:
            raise click.ClickException(f"--token: {first_problem(error)}") from None
        emit({"token": token}, token, as_json=as_json)
    else:
        offer = _invitation(devices, role, "0.0.0.0", port)
        emit({"code": offer.code, "link": offer.link}, _for_a_terminal(offer), as_json=as_json)
