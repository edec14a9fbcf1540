"""The `cardref` command."""

from importlib import import_module
from keyword import iskeyword
from typing import Any

import click

from cardref.cli.console import print_in_utf_8
from cardref.cli.memory import share_one_heap
from cardref.storage.text_files import InputError
from hardware.errors import HardwareError
from referee.archive import ArchiveError
from vision.errors import VisionError

_MODULE_OF = {
    "demo": "play",
    "run": "play",
    "pair": "pair",
    "doctor": "doctor",
    "read": "look",
    "watch": "look",
    "teach": "teach",
    "judge": "judge",
    "import": "importing",
    "games": "records",
    "export": "records",
    "backup": "backup",
    "restore": "backup",
    "train": "train",
    "bench": "bench",
}


class _Commands(click.Group):
    """Loads only the command asked for, as the vision libraries take seconds to import on a Pi."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULE_OF)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULE_OF:
            return None
        module = import_module(f"cardref.cli.{_MODULE_OF[cmd_name]}")
        command: click.Command = getattr(module, f"{cmd_name}_" if iskeyword(cmd_name) else cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (ArchiveError, HardwareError, InputError, VisionError) as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=_Commands)
@click.version_option(package_name="cardref")
def main() -> None:
    """A referee for the card games Stress, Tecken and bridge."""
    share_one_heap()
    print_in_utf_8()
