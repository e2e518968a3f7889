"""The conversation and its approvals."""

CALLS = {
    "ask": "conversation.ask",
    "chat.retry": "conversation.retry",
    "chat.stop": "conversation.stop",
    "chat.new": "history.new",
    "chat.end": "history.end",
    "chat.aside": "history.aside",
    "chat.rate": "history.rate",
    "chat.transcript": "history.transcript",
    "approvals.list": "approvals.waiting",
    "approvals.approve": "approvals.approve",
    "approvals.deny": "approvals.deny",
}
