"""Export."""

from app.cli.commands.parts import Command

COMMANDS: tuple[Command, ...] = ()
