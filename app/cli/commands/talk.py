"""The conversation, its approvals and its cost."""

from app.cli.commands.parts import Command, text

COMMANDS = (
    Command(
        "ask",
        "messages.ask",
        "Say one thing to Kith, and get its reply",
        (text("a reminder, a request or an answer"),),
    ),
)
