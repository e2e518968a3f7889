"""The language model, and what it has cost."""

from app.cli.commands.parts import Command

COMMANDS: tuple[Command, ...] = ()
