"""Every command and its arguments. `run` names the function, in a module of this package, that carries it out."""

from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError
from typing import Any, NamedTuple

from app import VERSION

WINDOWS = ("quick-ask", "today", "tasks", "history", "inbox", "health")
MAX_LIMIT = 10**9


class Argument(NamedTuple):
    name: str
    options: dict[str, Any]


class Command(NamedTuple):
    name: str
    run: str
    help: str
    arguments: tuple[Argument, ...] = ()
    commands: tuple["Command", ...] = ()


def _count(text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) <= 10 and int(text) <= MAX_LIMIT):
        raise ArgumentTypeError(f"{text[:20]!r} is not a whole number from 0 to {MAX_LIMIT}")
    return int(text)


def _with(name: str, help: str, **options: Any) -> Argument:  # noqa: A002
    return Argument(name, {"help": help, **options})


def _text(help: str, *, optional: bool = False) -> Argument:  # noqa: A002
    return _with("text", f"{help}; - reads standard input", metavar="TEXT", nargs="*" if optional else "+")


_ID = _with("id", "the task's id", metavar="ID")
_LIMIT = _with("--limit", "show at most N", type=_count, metavar="N")
_LISTING = (
    _LIMIT,
    _with("--tag", "only those with this tag"),
    _with("--all", "also Kith's own upkeep", action="store_true"),
)

_SCHEDULE = (
    Command(
        "add",
        "tasks.add",
        "Add tasks, all or none",
        (_with("file", "a task, an array or JSON Lines; - reads standard input", metavar="FILE"),),
    ),
    Command("list", "tasks.active", "List the active and paused tasks", _LISTING),
    Command("history", "tasks.history", "List the tasks that have ended", _LISTING),
    Command("log", "tasks.log", "Show what happened to a task, and why", (_ID, _LIMIT)),
    Command("done", "tasks.change", "Mark its open reminder done, or else its next fire", (_ID,)),
    Command("skip", "tasks.change", "Skip its open reminder, or else its next fire", (_ID,)),
    Command(
        "snooze",
        "tasks.snooze",
        "Put off its open reminder, or else its next fire",
        (_ID, _text("how long, or until when", optional=True)),
    ),
    Command("run", "tasks.run", "Fire a task now, leaving its schedule as it is", (_ID,)),
    Command("pause", "tasks.change", "Keep a task from firing", (_ID,)),
    Command("resume", "tasks.change", "Let a paused task fire again", (_ID,)),
    Command("cancel", "tasks.change", "End a task", (_ID,)),
    Command(
        "purge",
        "tasks.purge",
        "Delete the tasks that ended long ago",
        (_with("--older-than", "an age in s, m, h, d or w (default: 30d)", default="30d", metavar="AGE"),),
    ),
)
COMMANDS = (
    Command("remind", "tasks.remind", "Save a reminder from a sentence", (_text("what and when"),)),
    Command(
        "ask",
        "messages.ask",
        "Say one thing to Kith, and get its reply",
        (_text("a reminder, a request or an answer"),),
    ),
    Command(
        "when",
        "when.when",
        "Show how a sentence is read, and save nothing",
        (
            _text("the sentence", optional=True),
            _with("--now", "read it as if it were this ISO 8601 time", metavar="T"),
            _with("--tz", "read it in this zone", metavar="ZONE"),
            _with("--batch", "read JSON Lines of {text, now, tz} from standard input", action="store_true"),
        ),
    ),
    Command("schedule", "", "Manage tasks", commands=_SCHEDULE),
    Command(
        "agenda",
        "tasks.agenda",
        "List the fires in order",
        (
            _with("--from", "an ISO 8601 date or time (default: now)", dest="start", metavar="T"),
            _with("--days", "how many days (default: 7)", type=_count, default=7, metavar="N"),
            _LIMIT,
        ),
    ),
    Command("inbox", "messages.inbox", "List what Kith has said unprompted, newest first", (_LIMIT,)),
    Command("notify", "messages.notify", "Show and speak a message now", (_text("the message"),)),
    Command("say", "messages.say", "Speak a message now", (_text("the message"),)),
    Command(
        "pause",
        "messages.pause",
        "Stop speech and the tasks that respect the pause",
        (_text("how long, or until when", optional=True),),
    ),
    Command("resume", "messages.resume", "End the pause"),
    Command("mute", "messages.mute", "Stop speech"),
    Command("unmute", "messages.mute", "Allow speech again"),
    Command(
        "show",
        "start.show",
        "Open a window, starting the tray app if need be",
        (_with("window", ", ".join(WINDOWS), choices=WINDOWS, metavar="WINDOW"),),
    ),
    Command("serve", "start.serve", "Run the engine with no windows"),
    Command("quit", "upkeep.quit_", "Stop the running engine"),
    Command("status", "upkeep.status", "Show whether Kith runs, and what comes next"),
    Command("doctor", "upkeep.doctor", "Check every part, and say how to mend what is broken"),
    Command(
        "backup",
        "upkeep.backup",
        "Save a copy of the database",
        (_with("file", "where (default: the backups folder)", nargs="?", metavar="FILE"),),
    ),
    Command(
        "restore",
        "upkeep.restore",
        "Replace the data with a backup's, keeping a copy of what it replaces",
        (
            _with("file", "the backup", nargs="?", metavar="FILE"),
            _with("--empty", "start with no data instead", action="store_true"),
        ),
    ),
)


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
    _add(parser, tuple(each for each in COMMANDS if each.name == only) or COMMANDS, dest="command")
    return parser


def _add(parser: ArgumentParser, commands: tuple[Command, ...], *, dest: str) -> None:
    choices = parser.add_subparsers(dest=dest, metavar="COMMAND", required=dest != "command")
    for command in commands:
        each = choices.add_parser(command.name, help=command.help, description=f"{command.help}.", allow_abbrev=False)
        for argument in command.arguments:
            each.add_argument(argument.name, **argument.options)
        if command.commands:
            _add(each, command.commands, dest="verb")
        else:
            each.add_argument("--json", action="store_true", default=SUPPRESS, help="print only JSON")
            each.set_defaults(run=command.run)
