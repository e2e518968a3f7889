"""The argument parser, built from the table of commands."""

from argparse import SUPPRESS, ArgumentParser

from app import VERSION
from app.cli.commands import COMMANDS
from app.cli.commands.parts import Command

NONE = ""
"""In place of a command's name, for a start with none."""


def build_parser(*, only: str | None = None) -> ArgumentParser:
    """If `only` names a command the others are left out, since building them all takes a tenth of a command's time."""
    parser = ArgumentParser(
        "kith",
        description="With no command, Kith starts in the tray, or raises the one that runs.",
        # A shortened flag would stop working on the day that a second flag starts the same way.
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"kith {VERSION}")
    parser.add_argument("--background", action="store_true", help="start in the tray and open no window")
    parser.add_argument("--json", action="store_true", help="print only JSON")
    parser.set_defaults(run="start.start")
    if only != NONE:
        _add(parser, tuple(each for each in COMMANDS if each.name == only) or COMMANDS, dest="command", required=False)
    return parser


def _add(parser: ArgumentParser, commands: tuple[Command, ...], *, dest: str, required: bool) -> None:
    choices = parser.add_subparsers(dest=dest, metavar="COMMAND", required=required)
    for command in commands:
        each = choices.add_parser(command.name, help=command.help, description=f"{command.help}.", allow_abbrev=False)
        for argument in command.arguments:
            each.add_argument(argument.name, **argument.options)
        if command.commands:
            _add(each, command.commands, dest="verb", required=not command.run)
        if command.run:
            each.add_argument("--json", action="store_true", default=SUPPRESS, help="print only JSON")
            each.set_defaults(run=command.run)
