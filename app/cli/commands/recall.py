"""Searching what was said, and importing conversations."""

from app.cli.commands.parts import Command

COMMANDS: tuple[Command, ...] = ()
HISTORY: tuple[Command, ...] = ()
"""Those under `kith history`."""
