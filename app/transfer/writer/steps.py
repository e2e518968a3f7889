"""The steps of an import, in order."""

from app.transfer.arrival import Arrival
from app.transfer.leaving import returning
from app.transfer.report import KINDS, Report
from app.transfer.writer import assistants, growth, memories, pulses, tasks
from app.transfer.writer.writing import Writing

STEPS = (
    assistants.write_assistants,
    assistants.write_user,
    tasks.write_tasks,
    pulses.write_pulses,
    memories.write_watches,
    memories.write_instructions,
    memories.write_conversations,
    memories.write_memories,
    growth.write_opinions,
    growth.write_diaries,
    growth.write_events,
    returning.write_export,
)
_ORDER = {kind: place for place, kind in enumerate(KINDS)}


def write(writing: Writing, arrival: Arrival) -> Report:
    for step in STEPS:
        step(writing, arrival)
    writing.close()
    imported = sorted(writing.imported, key=lambda each: _ORDER.get(each.kind, len(_ORDER)))
    return Report(arrival.sources, tuple(imported), (*arrival.refused, *writing.refused))
