"""Packs."""

from app.cli.commands.parts import LIMIT, Command, given, text

_WHAT = "a pack, or one of its items"
NAME = given("name", _WHAT, metavar="NAME", nargs="+")

COMMANDS = (
    Command(
        "pack",
        "",
        "Switch ready-made routines on and off",
        commands=(
            Command(
                "list",
                "packs.list_",
                "List the packs, those that are off too",
                (given("name", "show this pack's items", metavar="NAME", nargs="*"), LIMIT),
            ),
            Command("preview", "packs.preview", "Show what it would say now, and send nothing", (NAME,)),
            Command("enable", "packs.enable", "Switch a pack or an item on", (NAME,)),
            Command("disable", "packs.disable", "Switch it off", (NAME,)),
            Command(
                "retime",
                "packs.retime",
                "Give an item another time",
                (given("name", "the item", metavar="NAME"), text('such as "weekdays at 8:30", or "default"')),
            ),
        ),
    ),
)
