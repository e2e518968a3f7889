"""The conversation and its approvals."""

CALLS = {
    "ask": "conversation.ask",
    "ask.watched": "conversation.ask_watched",
    "chat.retry": "conversation.retry",
    "chat.retry.watched": "conversation.retry_watched",
    "chat.warm_up": "conversation.warm_up",
    "chat.speak": "voices.speak",
    "chat.stop": "conversation.stop",
    "chat.new": "history.new",
    "chat.end": "history.end",
    "chat.aside": "history.aside",
    "chat.rate": "history.rate",
    "chat.transcript": "history.transcript",
    "approvals.list": "approvals.waiting",
    "approvals.get": "approvals.get",
    "approvals.approve": "approvals.approve",
    "approvals.deny": "approvals.deny",
}
