"""Calendars, mailboxes, and signals from the user."""

from app.cli.commands.parts import Command

COMMANDS: tuple[Command, ...] = ()
