"""What a model is asked for a pulse, and what is made of its answer."""

import asyncio
import re
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path

from app.base.database import Transaction
from app.base.settings import Settings
from app.conversation.job_forms import HOW_TO_NOTE, SOURCE, note_apart, read_a_withheld_source
from app.identity.store import Assistant
from app.memory import turn_store
from app.routines.pulses import papers
from app.routines.pulses.grammar import Definition
from app.routines.pulses.papers import Paper
from app.routines.pulses.parts import Parts
from app.schedule.kinds import Passage
from app.schedule.runs import Run
from app.schedule.task import Outcome, Postponed, Prompt, Task

RESULT_READ = 1500
HOW_TO_ANSWER = f"If there is nothing worth telling, answer with just: Nothing to report.\n{HOW_TO_NOTE}"
_NOTHING = re.compile(r"\W*(?:nothing(?: new)?(?: to report)?\W*)?", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Brief:
    job: str
    earlier: Paper
    """Its notes and its last result."""


def brief_of(folder: Path, pulse: Definition, facts: str, *, hosted: bool) -> Brief:
    standing, notes, last = papers.instructions(folder), papers.notes(folder, hosted=hosted), papers.last_result(folder)
    last = None if last and last[1].confidential and hosted else last
    job = (
        f"Recurring job: {pulse.title}",
        standing and f"Its standing instructions:\n{standing}",
        pulse.body,
        facts,
        HOW_TO_ANSWER,
    )
    earlier = (
        notes.text and f"Your notes from earlier runs of this job:\n{notes.text}",
        last and f"Its last result, of {last[0]:%Y-%m-%d %H:%M}:\n{last[1].text[:RESULT_READ]}",
    )
    outside = notes.outside or bool(last and last[1].outside)
    return Brief("\n\n".join(filter(None, job)), Paper("\n\n".join(filter(None, earlier)), outside))


async def ask(parts: Parts, task: Task, run: Run, prompt: Prompt, earlier: Paper) -> Outcome | Postponed:
    """Through the same loop, gate and budget as any prompt task."""
    # Its modules are many, and the window shares this thread.
    for name in ("app.conversation.tools.toolbox", "app.conversation.resuming"):
        await asyncio.to_thread(import_module, name)
    notes = Passage(earlier.text, earlier.outside) if earlier.text else None
    return await parts.jobs().run(replace(task, action=prompt), run, notes)


def parted(said: str, worker: Assistant | None) -> tuple[str, str]:
    """The result, which is empty if there is nothing to tell, and the note."""
    result, note = note_apart(said)
    own = SOURCE.sub("", result).removeprefix(f"{worker.name} reports:" if worker else "")
    return "" if _NOTHING.fullmatch(own) else result, note


def last_run(tx: Transaction, task_id: str, settings: Settings) -> tuple[str, bool]:
    """From its conversation: its note, and whether it read a kind of source of which one is kept from hosted models."""
    turns = turn_store.last_run_of(tx, task_id)
    said = [each.text for each in turns if each.role == "assistant"]
    return note_apart("".join(said[-1:]))[1], read_a_withheld_source(turns, settings)
