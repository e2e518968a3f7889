"""Leaving with everything."""

from app.cli.commands.parts import Command, given

COMMANDS = (
    Command(
        "export",
        "exports.export",
        "Write everything as readable files, which `kith import` takes back",
        (given("folder", "a folder that is new or empty", metavar="DIR"),),
    ),
)
