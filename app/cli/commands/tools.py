"""The tools that the model has."""

from app.cli.commands.parts import Command

COMMANDS: tuple[Command, ...] = ()
