"""Moving in from another assistant."""

from app.cli.commands.parts import Command, given

COMMANDS = (
    Command(
        "import",
        "imports.import_",
        "Move in from a Kith export, PAI, Clawa, PA mode, OpenClaw, Hermes or nanobot",
        (
            given("path", "its folder, a part of that, or one file", metavar="PATH"),
            given("--dry-run", "show what would arrive, and change nothing", action="store_true"),
            given("--trust", "keep its autonomy, and let its prompts and commands run", action="store_true"),
        ),
    ),
)
