"""Mood, and a sample home."""

from argparse import SUPPRESS

from app.cli.commands.parts import DA, Argument, Command, count, given

USUAL_DAYS = 90
# A verb's own default would overwrite what was given before the verb.
_DA = Argument(DA.name, DA.options | {"default": SUPPRESS})
COMMANDS = (
    Command(
        "mood",
        "mood.show",
        "Show the assistant's mood, and how well you know each other",
        (DA,),
        (Command("reset", "mood.reset", "Start the mood and the relationship afresh", (_DA,)),),
    ),
    Command(
        "demo",
        "demo.demo",
        "Open a sample home that a made-up user has lived in",
        (
            given("--days", f"for how many days (default: {USUAL_DAYS})", type=count, default=USUAL_DAYS, metavar="N"),
            given("--into", "keep it in this new or empty folder, and do not open it", metavar="DIR"),
        ),
    ),
)
