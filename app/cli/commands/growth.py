"""The diary, opinions and growth."""

from argparse import SUPPRESS

from app.cli.commands.parts import DA, LIMIT, Argument, Command, count, given

# A verb's own default would overwrite what was given before the verb.
_DA, _LIMIT = (Argument(each.name, each.options | {"default": SUPPRESS}) for each in (DA, LIMIT))
_OPINION = given("id", "the opinion's id", metavar="ID")
_OFFER = given("id", "the offer's id", metavar="ID")
_TRAIT = given("trait", "such as warmth", metavar="TRAIT")

_OPINIONS = (
    Command(
        "add",
        "opinions.add",
        "State an opinion",
        (
            given("topic", "what it is about", metavar="TOPIC"),
            given("belief", "what to believe; - reads standard input", metavar="BELIEF", nargs="+"),
            _DA,
        ),
    ),
    Command("confirm", "opinions.judge", "Say that an opinion is right", (_OPINION, _DA)),
    Command("contradict", "opinions.judge", "Say that an opinion is wrong", (_OPINION, _DA)),
    Command("delete", "opinions.delete", "Delete an opinion", (_OPINION, _DA)),
)
_GROWTH = (
    Command("run", "growth.run", "Weigh the new diary entries now", (_DA,)),
    Command("log", "growth.log", "List what changed and why, newest first", (_LIMIT, _DA)),
    Command("undo", "growth.undo", "Take back one change", (given("id", "the change's id", metavar="ID"), _DA)),
    Command("freeze", "growth.freeze", "Stop the character and the opinions from changing", (_DA,)),
    Command("unfreeze", "growth.freeze", "Let them change again", (_DA,)),
    Command(
        "pin",
        "growth.pin",
        "Keep a trait within a range",
        (
            _TRAIT,
            given("low", "its lowest score", type=count, metavar="LOW"),
            given("high", "its highest score", type=count, metavar="HIGH"),
            _DA,
        ),
    ),
    Command("unpin", "growth.unpin", "Free a trait of its range", (_TRAIT, _DA)),
    Command("offers", "growth.offers", "List the offers to move a reminder", (_LIMIT,)),
    Command("accept", "growth.accept", "Accept an offer", (_OFFER,)),
    Command("decline", "growth.decline", "Decline an offer for good", (_OFFER,)),
)
COMMANDS = (
    Command(
        "diary",
        "diary.list_",
        "Read the assistant's diary, newest first",
        (LIMIT, given("--search", "only entries with these words", default="", metavar="WORDS"), DA),
        (Command("write", "diary.write", "Write today's entry now", (_DA,)),),
    ),
    Command(
        "opinions",
        "opinions.list_",
        "List the assistant's opinions, most confident first",
        (LIMIT, given("--all", "also the archived ones", action="store_true"), DA),
        _OPINIONS,
    ),
    Command("growth", "growth.standing", "Show where the assistant's growth stands", (DA,), _GROWTH),
)
