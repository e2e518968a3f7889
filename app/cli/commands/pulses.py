"""Pulses."""

from app.cli.commands.parts import DA, LIMIT, Command, given, text

_NAME = given("name", "its id, owner:id or title", metavar="NAME", nargs="+")

COMMANDS = (
    Command(
        "pulse",
        "",
        "Scheduled work for a model, written as Markdown files",
        commands=(
            Command("list", "pulses.list_", "List them, with the next time or the error of each", (LIMIT,)),
            Command("run", "pulses.run", "Run one now, and print its result", (_NAME,)),
            Command("enable", "pulses.enable", "Switch one on", (_NAME,)),
            Command("disable", "pulses.disable", "Switch one off", (_NAME,)),
            Command(
                "add",
                "pulses.add",
                "Write a new one",
                (
                    given("title", "what it is called", metavar="TITLE"),
                    given("schedule", 'such as "daily 9:00", or manual', metavar="SCHEDULE"),
                    text("what it is to do"),
                    DA,
                ),
            ),
        ),
    ),
)
