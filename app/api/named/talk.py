"""The conversation and its approvals."""

CALLS = {
    "ask": "conversation.ask",
}
