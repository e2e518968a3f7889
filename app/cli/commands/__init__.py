"""Every command and its arguments."""

from app.cli.commands import (
    assistant,
    bridges,
    demo,
    exports,
    growth,
    hearing,
    heartbeat,
    imports,
    memory,
    model,
    packs,
    people,
    phone,
    programs,
    pulses,
    recall,
    sources,
    talk,
    tasks,
    tools,
    upkeep,
)

COMMANDS = tuple(
    command
    for group in (
        tasks,
        talk,
        model,
        tools,
        memory,
        recall,
        sources,
        heartbeat,
        growth,
        assistant,
        packs,
        pulses,
        people,
        phone,
        bridges,
        hearing,
        imports,
        exports,
        programs,
        upkeep,
        demo,
    )
    for command in group.COMMANDS
)
