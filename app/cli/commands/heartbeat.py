"""The heartbeat, and why it spoke."""

from app.cli.commands.parts import LIMIT, Command, count, given, text

COMMANDS = (
    Command(
        "heartbeat",
        "",
        "Look at calendars, mail, work and deadlines, and choose what to hear of",
        commands=(
            Command("run", "heartbeat.run", "Refresh the sources and beat now"),
            Command("log", "heartbeat.log", "List the beats, the silent ones too", (LIMIT,)),
            Command("watch", "heartbeat.watch", "Add to the watch list", (text('such as "the landlord writes"'),)),
            Command("watching", "heartbeat.watching", "Show the watch list", (LIMIT,)),
            Command("unwatch", "heartbeat.unwatch", "Take an entry off it", (given("id", "the entry", metavar="ID"),)),
            Command(
                "less",
                "heartbeat.less",
                "Quiet a nudge's kind or sender",
                (given("id", "the nudge's message", metavar="ID"),),
            ),
            Command("quieted", "heartbeat.quieted", "List what is quieted", (LIMIT,)),
            Command("unquiet", "heartbeat.unquiet", "Hear of it again", (given("id", "the entry", metavar="ID"),)),
        ),
    ),
    Command(
        "why",
        "heartbeat.why",
        "Show the facts, the rule and the cost behind a message",
        (given("id", "a message, a beat or a task (default: the latest silence)", metavar="ID", nargs="?"),),
    ),
    Command(
        "work",
        "work.show",
        "Tell Kith what you are working on",
        commands=(
            Command(
                "set",
                "work.set_",
                "Set it, or note progress by setting it again",
                (
                    given("title", "what it is; - reads standard input", metavar="TITLE", nargs="+"),
                    given("--phase", "how far it is, such as drafting", metavar="P"),
                ),
            ),
            Command("show", "work.show", "Show it"),
            Command("clear", "work.clear", "It is done, or set aside"),
        ),
    ),
    Command("rate", "work.rate", "Say how well Kith is doing", (given("rating", "1 to 10", type=count, metavar="N"),)),
)
