"""A sample home."""

from app.cli.commands.parts import Command

COMMANDS: tuple[Command, ...] = ()
