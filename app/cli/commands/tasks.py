"""Reminders, tasks and what is said of them."""

from app.cli.commands.parts import DA, LIMIT, Command, count, given, text

_ID = given("id", "the task's id", metavar="ID")
_LISTING = (
    LIMIT,
    given("--tag", "only those with this tag"),
    given("--all", "also hidden tasks, packs, pulses and Kith's own upkeep", action="store_true"),
)

_SCHEDULE = (
    Command(
        "add",
        "tasks.add",
        "Add tasks, all or none",
        (given("file", "a task, an array or JSON Lines; - reads standard input", metavar="FILE"),),
    ),
    Command("list", "tasks.active", "List the active and paused tasks", _LISTING),
    Command("history", "tasks.history", "List the tasks that have ended", _LISTING),
    Command("log", "tasks.log", "Show what happened to a task, and why", (_ID, LIMIT)),
    Command("explain", "tasks.explain", "Say in plain words what holds a task back and what follows it", (_ID,)),
    Command("streak", "tasks.streak", "Show how many times in a row it was done", (_ID,)),
    Command("acknowledge", "tasks.change", "Mark its open reminder seen, which is not done", (_ID,)),
    Command("done", "tasks.change", "Mark its open reminder done, or else its next fire", (_ID,)),
    Command("skip", "tasks.change", "Skip its open reminder, or else its next fire", (_ID,)),
    Command(
        "snooze",
        "tasks.snooze",
        "Put off its open reminder, or else its next fire",
        (_ID, text("how long, or until when", optional=True)),
    ),
    Command("run", "tasks.run", "Fire a task now, leaving its schedule as it is", (_ID,)),
    Command("pause", "tasks.change", "Keep a task from firing", (_ID,)),
    Command("resume", "tasks.change", "Let a paused task fire again", (_ID,)),
    Command("cancel", "tasks.change", "End a task", (_ID,)),
    Command(
        "purge",
        "tasks.purge",
        "Delete the tasks that ended long ago",
        (given("--older-than", "an age in s, m, h, d or w (default: 30d)", default="30d", metavar="AGE"),),
    ),
)
COMMANDS = (
    Command("remind", "tasks.remind", "Save a reminder from a sentence", (text("what and when"),)),
    Command(
        "when",
        "when.when",
        "Show how a sentence is read, and save nothing",
        (
            text("the sentence", optional=True),
            given("--now", "read it as if it were this ISO 8601 time", metavar="T"),
            given("--tz", "read it in this zone", metavar="ZONE"),
            given("--batch", "read JSON Lines of {text, now, tz} from standard input", action="store_true"),
        ),
    ),
    Command("schedule", "", "Manage tasks", commands=_SCHEDULE),
    Command(
        "agenda",
        "tasks.agenda",
        "List the fires and events in order",
        (
            given("--from", "an ISO 8601 date or time (default: now)", dest="start", metavar="T"),
            given("--days", "how many days (default: 7)", type=count, default=7, metavar="N"),
            LIMIT,
        ),
    ),
    Command(
        "event",
        "tasks.event",
        "Say that something has happened, and start the tasks that wait for it",
        (
            given("name", "the event's name", metavar="NAME"),
            text("what the tasks are to be told", optional=True),
            given("--key", "a repeated key starts nothing", default="", metavar="KEY"),
        ),
    ),
    Command("waiting", "tasks.waiting", "List what waits for your answer", (LIMIT,)),
    Command("inbox", "messages.inbox", "List what Kith has said unprompted, newest first", (LIMIT,)),
    Command("notify", "messages.notify", "Show and speak a message now", (text("the message"), DA)),
    Command("say", "messages.say", "Speak a message now", (text("the message"), DA)),
    Command(
        "pause",
        "messages.pause",
        "Stop speech and the tasks that respect the pause",
        (text("how long, or until when", optional=True),),
    ),
    Command("resume", "messages.resume", "End the pause"),
    Command("mute", "messages.mute", "Stop speech"),
    Command("unmute", "messages.mute", "Allow speech again"),
)
