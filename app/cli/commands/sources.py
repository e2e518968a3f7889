"""Calendars and mailboxes."""

from app.cli.commands.parts import LIMIT, Command, given

COMMANDS: tuple[Command, ...] = (
    Command(
        "sources",
        "sources.sources",
        "Show how calendars and mailboxes stand, read them now, or sign in to Microsoft",
        (
            given(
                "verb", "what to do (default: list)", nargs="?", choices=("list", "refresh", "sign-in"), default="list"
            ),
            given("name", "the one to refresh or sign in to (default: all)", nargs="?", metavar="NAME"),
            LIMIT,
        ),
    ),
)
