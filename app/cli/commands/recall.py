"""Searching what was said, and importing conversations."""

from app.cli.commands.parts import Command, count, given, text

_EMBEDDINGS = (
    Command("status", "recall.status", "Show how search works now, and how much is embedded"),
    Command("download", "recall.download", "Download the built-in embedding model, and index with it"),
    Command("index", "recall.index", "Embed all that is waiting"),
)
COMMANDS = (
    Command(
        "recall",
        "recall.recall",
        "Search memories and past conversations",
        (
            text("what to search for", optional=True),
            given("--limit", "show at most N (default: 10)", type=count, default=10, metavar="N"),
            given("--only", "memory or turn", type=str.lower, choices=("memory", "turn"), metavar="KIND"),
            given("--batch", "read JSON Lines of {query}, and print a line for each", action="store_true"),
        ),
    ),
    Command("embeddings", "", "Manage the search by meaning", commands=_EMBEDDINGS),
)
HISTORY = (
    Command(
        "import",
        "recall.import_",
        "Import past conversations",
        (
            given(
                "file", "JSON Lines of {conversation, at, speaker, text, ref}; - reads standard input", metavar="FILE"
            ),
        ),
    ),
)
"""Those under `kith history`."""
