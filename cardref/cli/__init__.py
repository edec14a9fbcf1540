"""The `cardref` command. Each family of commands has a module."""

from cardref.cli.group import main

__all__ = ["main"]
