"""Every command and its arguments."""

from app.cli.commands import assistant, heartbeat, memory, model, recall, sources, talk, tasks, tools, upkeep

COMMANDS = tuple(
    command
    for group in (tasks, talk, model, tools, memory, recall, sources, heartbeat, assistant, upkeep)
    for command in group.COMMANDS
)
