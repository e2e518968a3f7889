"""Every command and its arguments."""

from app.cli.commands import (
    assistant,
    demo,
    growth,
    heartbeat,
    memory,
    model,
    recall,
    sources,
    talk,
    tasks,
    tools,
    upkeep,
)

COMMANDS = tuple(
    command
    for group in (tasks, talk, model, tools, memory, recall, sources, heartbeat, growth, assistant, upkeep, demo)
    for command in group.COMMANDS
)
