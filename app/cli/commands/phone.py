"""The phone."""

from app.cli.commands.parts import LIMIT, Command, given

_NAME = given("name", "the channel's name", metavar="NAME")
_SWITCH = ("on", "off")

COMMANDS = (
    Command(
        "phone",
        "phone.list_",
        "Reach your phone by ntfy, or by e-mail, Discord, Signal, SMS and others through Apprise",
        commands=(
            Command("list", "phone.list_", "List the channels, and how each stands", (LIMIT,)),
            Command(
                "add",
                "phone.add",
                "Test a channel and save it; its address is asked for, or read from standard input",
                (
                    given("kind", "ntfy, or apprise for any other service", choices=("ntfy", "apprise")),
                    given("name", "what to call it (default: its service)", nargs="?", default="", metavar="NAME"),
                    given("--server", "ntfy: make a new private topic on this server, such as ntfy.sh", metavar="URL"),
                    given("--hand-ahead", "ntfy: give it must-do reminders ahead of time", action="store_true"),
                ),
            ),
            Command(
                "test",
                "phone.test",
                "Send a test message",
                (given("name", "the channel to test (default: all)", nargs="?", metavar="NAME"),),
            ),
            Command(
                "set",
                "phone.set_",
                "Change what a channel is given",
                (
                    _NAME,
                    given("--follows", "whether reminders follow you to it", choices=_SWITCH),
                    given("--hand-ahead", "ntfy: whether it gets must-do reminders ahead of time", choices=_SWITCH),
                ),
            ),
            Command("remove", "phone.remove", "Remove a channel and its secret", (_NAME,)),
        ),
    ),
)
