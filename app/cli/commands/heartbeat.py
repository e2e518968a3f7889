"""The heartbeat, and why it spoke."""

from app.cli.commands.parts import Command

COMMANDS: tuple[Command, ...] = ()
