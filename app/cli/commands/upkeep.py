"""Starting, stopping, checking and backing up."""

from app.cli.commands.parts import Command, given

_PAGES = (
    "today",
    "tasks",
    "history",
    "inbox",
    "chat",
    "routines",
    "people",
    "memory",
    "identity",
    "growth",
    "cost",
    "settings",
    "health",
)
_SHELLS = ("bash", "zsh", "fish", "powershell")
WINDOWS = ("quick-ask", "interview", *_PAGES)
COMMANDS = (
    Command(
        "show",
        "start.show",
        "Open a window, starting the tray app if need be",
        (given("window", ", ".join(WINDOWS), choices=WINDOWS, metavar="WINDOW"),),
    ),
    Command("serve", "start.serve", "Run the engine with no windows"),
    Command("quit", "upkeep.quit_", "Stop the running engine"),
    Command("status", "upkeep.status", "Show whether Kith runs, and what comes next"),
    Command("doctor", "upkeep.doctor", "Check every part, and say how to mend what is broken"),
    Command(
        "completion",
        "completion.show",
        "Print the script that lets a shell complete these commands",
        (given("shell", ", ".join(_SHELLS), choices=_SHELLS, metavar="SHELL"),),
    ),
    Command(
        "backup",
        "upkeep.backup",
        "Save a copy of the database",
        (given("file", "where (default: the backups folder)", nargs="?", metavar="FILE"),),
    ),
    Command(
        "restore",
        "upkeep.restore",
        "Replace the data with a backup's, keeping a copy of what it replaces",
        (
            given("file", "the backup", nargs="?", metavar="FILE"),
            given("--empty", "start with no data instead", action="store_true"),
        ),
    ),
)
