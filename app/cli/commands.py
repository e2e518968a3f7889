"""Every command and its arguments. `run` names the function, in a module of this package, that carries it out."""

from argparse import ArgumentTypeError
from typing import Any, NamedTuple

WINDOWS = ("quick-ask", "today", "tasks", "history", "inbox", "identity", "interview", "settings", "health")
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
_DA = _with("--da", "the assistant's name (default: the primary)", metavar="NAME")
_NAME = _with("name", "the assistant's name", metavar="NAME")
_SECRET = _with("name", "such as elevenlabs", metavar="NAME")
_VOICE = _with("voice", "as `kith voice list` names it", metavar="VOICE")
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
_IDENTITY = (
    Command(
        "show",
        "identity.show",
        "Show the identity",
        (
            _DA,
            _with(
                "--format",
                "markdown (the default), yaml or prompt",
                choices=("markdown", "yaml", "prompt"),
                default="markdown",
                metavar="F",
            ),
            _with("--revision", "as it was then", type=_count, metavar="N"),
        ),
    ),
    Command(
        "edit",
        "identity.edit",
        "Edit the identity as YAML in your editor",
        (_DA, _with("--from", "save this file instead; - reads standard input", dest="file", metavar="FILE")),
    ),
    Command("history", "identity.history", "List the revisions, newest first", (_DA, _LIMIT)),
    Command(
        "diff",
        "identity.diff",
        "Compare two revisions",
        (
            _with("before", "a revision", type=_count, metavar="N"),
            _with("after", "another (default: the latest)", type=_count, nargs="?", metavar="M"),
            _DA,
        ),
    ),
    Command(
        "revert",
        "identity.revert",
        "Bring a revision back, as a new one",
        (_with("revision", "its number", type=_count, metavar="N"), _DA),
    ),
)
_ASSISTANTS = (
    Command("list", "assistants.list_", "List the assistants", (_LIMIT,)),
    Command(
        "add",
        "assistants.add",
        "Add an assistant",
        (
            _NAME,
            _with("--role", "primary, worker or specialist", metavar="ROLE"),
            _with("--preset", "efficient, friendly, creative or mentor", metavar="P"),
        ),
    ),
    Command("primary", "assistants.primary", "Make it the one that you see and hear", (_NAME,)),
    Command("enable", "assistants.enable", "Enable it", (_NAME,)),
    Command("disable", "assistants.enable", "Disable it", (_NAME,)),
    Command(
        "role",
        "assistants.role",
        "Make it a worker or a specialist",
        (_NAME, _with("role", "worker or specialist", metavar="ROLE")),
    ),
    Command(
        "channels",
        "assistants.channels",
        "Set its channels",
        (_NAME, _with("channels", "background, and voice if it may speak", nargs="+", metavar="CHANNELS")),
    ),
    Command("remove", "assistants.remove", "Delete it and its revisions, for good", (_NAME,)),
)
_VOICES = (
    Command(
        "list",
        "voice.list_",
        "List the voices",
        (_with("--provider", "elevenlabs, piper or system (default: the last two)", metavar="P"), _LIMIT),
    ),
    Command("download", "voice.download", "Download a Piper voice", (_VOICE,)),
    Command("play", "voice.play", "Play a sample of a voice", (_VOICE,)),
    Command("devices", "voice.devices", "List the output devices", (_LIMIT,)),
    Command("stop", "voice.stop", "Stop what is being said"),
)
_SECRETS = (
    Command("set", "secret.set_", "Store a key in the keyring, from a prompt or standard input", (_SECRET,)),
    Command("list", "secret.list_", "List the keys that Kith has, and where each comes from", (_LIMIT,)),
    Command("test", "secret.test", "Try a key with its service", (_SECRET,)),
    Command("remove", "secret.remove", "Take a key out of the keyring", (_SECRET,)),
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
    Command("notify", "messages.notify", "Show and speak a message now", (_text("the message"), _DA)),
    Command("say", "messages.say", "Speak a message now", (_text("the message"), _DA)),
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
        "interview",
        "interview.interview",
        "Name your assistant and shape its character",
        (
            _with(
                "--depth",
                "quick (the default), standard or deep",
                choices=("quick", "standard", "deep"),
                default="quick",
                metavar="D",
            ),
            _with("--update", "start from today's answers", action="store_true"),
            _with("--answers", "take them from JSON or YAML; - reads standard input", metavar="FILE"),
            _DA,
        ),
    ),
    Command("identity", "", "Show and change an assistant's identity", commands=_IDENTITY),
    Command("da", "", "Manage the assistants", commands=_ASSISTANTS),
    Command("voice", "", "List, download and try voices", commands=_VOICES),
    Command("secret", "", "Manage keys", commands=_SECRETS),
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
