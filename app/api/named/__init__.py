"""The name of each call, and the way from the engine to the method that it stands for."""

from app.api.named import (
    assistant,
    bridges,
    exports,
    growth,
    hearing,
    heartbeat,
    imports,
    memory,
    model,
    mood,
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
)

CALLS = {
    name: path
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
        mood,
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
    )
    for name, path in group.CALLS.items()
}
