"""Memories, and past conversations."""

from app.cli.commands.parts import Command

COMMANDS: tuple[Command, ...] = ()
