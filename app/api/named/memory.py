"""Memories and past conversations."""

CALLS = {
    "memory.add": "memories.keeping.add",
    "memory.list": "memories.keeping.listed",
    "memory.edit": "memories.keeping.edit",
    "memory.pin": "memories.keeping.pin",
    "memory.history": "memories.keeping.history",
    "memory.restore": "memories.keeping.restore",
    "memory.instructions": "memories.keeping.instructions",
    "memory.instruct": "memories.keeping.instruct",
    "memory.promises": "memories.own.promises",
    "memory.fulfil": "memories.own.settle",
    "memory.strategies": "memories.own.strategies",
    "memory.forget": "memories.forgetting.memory",
    "memory.purge": "memories.forgetting.purge_backups",
    "history.list": "memories.past.listed",
    "history.show": "memories.past.show",
    "history.summarise": "memories.reviewing.summarise",
    "history.forget": "memories.forgetting.conversation",
}
