"""The conversation and its approvals."""

from app.cli.commands.parts import DA, LIMIT, Command, given, text

_CONVERSATION = given("--conversation", "the id of a conversation beside the lasting one", metavar="ID")
_APPROVAL = given("id", "the approval's id", metavar="ID")

_CHAT = (
    Command(
        "new",
        "talk.new",
        "Archive the conversation, and begin the next",
        (given("--off-record", "draw no memories from the new one", action="store_true"),),
    ),
    Command("end", "talk.end", "Close the conversation", (_CONVERSATION,)),
    Command("retry", "talk.retry", "Try a failed or stopped reply again", (_CONVERSATION,)),
)
_APPROVALS = (
    Command("list", "approvals.list_", "Show what waits for your approval", (LIMIT,)),
    Command("approve", "talk.approve", "Carry out an action, once and as shown", (_APPROVAL,)),
    Command("deny", "approvals.deny", "Refuse an action", (_APPROVAL,)),
)
COMMANDS = (
    Command(
        "ask",
        "talk.ask",
        "Say one thing to Kith, and get its reply",
        (text("a reminder, a request or an answer"), DA, _CONVERSATION),
    ),
    Command("chat", "talk.chat", "Go on with the conversation in this terminal", commands=_CHAT),
    Command("approvals", "", "Decide on what Kith may not do alone", commands=_APPROVALS),
)
