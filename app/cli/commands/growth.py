"""The diary, opinions and growth."""

from app.cli.commands.parts import Command

COMMANDS: tuple[Command, ...] = ()
