"""Memories, and past conversations."""

from app.cli.commands import recall
from app.cli.commands.parts import LIMIT, Command, given, text

_ID = given("id", "the memory's id", metavar="ID")
_CONVERSATION = given("id", "the conversation's id", metavar="ID")
_CATEGORIES = ("decisions", "preferences", "projects", "facts")
_CATEGORY = given("--category", ", ".join(_CATEGORIES), type=str.lower, choices=_CATEGORIES, metavar="CATEGORY")
_RATIONALE = given("--rationale", "why a decision was made", metavar="TEXT")
_PURGE = given("--purge-backups", "also replace the backups with one fresh one", action="store_true")

_MEMORY = (
    Command(
        "add",
        "memory.add",
        "Remember something",
        (
            text("what to remember"),
            _CATEGORY,
            _RATIONALE,
            given("--pin", "put it in every prompt", action="store_true"),
        ),
    ),
    Command(
        "list",
        "memory.list_",
        "List the memories, newest first",
        (
            LIMIT,
            _CATEGORY,
            given("--search", "only those with these words", default="", metavar="WORDS"),
            given("--all", "also the superseded ones", action="store_true"),
        ),
    ),
    Command(
        "edit", "memory.edit", "Change a memory", (_ID, text("its new words", optional=True), _CATEGORY, _RATIONALE)
    ),
    Command("pin", "memory.pin", "Put a memory in every prompt", (_ID,)),
    Command("unpin", "memory.pin", "Use a memory only where it is relevant", (_ID,)),
    Command("history", "memory.history", "List a memory's versions", (_ID, LIMIT)),
    Command(
        "restore",
        "memory.restore",
        "Bring back a superseded memory",
        (_ID, given("--beside", "keep the newer one too", action="store_true")),
    ),
    Command("forget", "memory.forget", "Erase a memory, a promise or a strategy for good", (_ID, _PURGE)),
    Command("purge-backups", "memory.purge", "Replace the backups with one fresh one"),
    Command(
        "instructions",
        "memory.instructions",
        "Show or set the standing instructions",
        (text("the new instructions", optional=True), given("--clear", "remove them", action="store_true")),
    ),
    Command("promises", "memory.promises", "List the assistant's promises", (LIMIT,)),
    Command("fulfil", "memory.fulfil", "Mark a promise fulfilled", (given("id", "the promise's id", metavar="ID"),)),
    Command("strategies", "memory.strategies", "List what the assistant has tried, and how it went", (LIMIT,)),
)
_HISTORY = (
    Command("list", "conversations.list_", "List the conversations, latest first", (LIMIT,)),
    Command("show", "conversations.show", "Show a conversation", (_CONVERSATION, LIMIT)),
    Command(
        "summarise",
        "conversations.summarise",
        "Summarise a conversation and draw memories from it",
        (given("id", "the conversation's id (default: all that wait)", nargs="?", metavar="ID"),),
    ),
    Command(
        "forget",
        "conversations.forget",
        "Erase a conversation for good, with the memories drawn from it",
        (_CONVERSATION, given("--keep-memories", "leave those memories", action="store_true"), _PURGE),
    ),
    *recall.HISTORY,
)
COMMANDS = (
    Command("memory", "", "Manage what Kith remembers", commands=_MEMORY),
    Command("history", "", "Manage past conversations", commands=_HISTORY),
)
