"""What a model is asked for a pulse, and what is made of its answer."""

import asyncio
import re
from dataclasses import dataclass, replace
from datetime import datetime
from importlib import import_module
from pathlib import Path

from app.base.database import Transaction, new_id
from app.identity.store import Assistant
from app.memory import history, turn_store
from app.memory.turn import Turn
from app.routines.pulses import papers
from app.routines.pulses.grammar import Definition
from app.routines.pulses.papers import Paper
from app.routines.pulses.parts import Parts
from app.schedule.runs import Run
from app.schedule.task import Outcome, Postponed, Prompt, Task

RESULT_READ = 1500
HOW_TO_ANSWER = (
    "If there is nothing worth telling, answer with just: Nothing to report.\n"
    "To keep something for this job's next run, end with a line that starts with: Note for next time:"
)
_NOTE = re.compile(
    r"(?:^[ #>*_-]*|(?<=[.!?]) [*_]*)notes? for next time[*_]*(?::|$)[*_]*", re.IGNORECASE | re.MULTILINE
)
_NOTHING = re.compile(r"\W*(?:nothing(?: new)?(?: to report)?\W*)?", re.IGNORECASE)
_SOURCE = re.compile(r"^Source: .*", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Brief:
    job: str
    earlier: Paper
    """Its notes and its last result."""


def brief_of(folder: Path, pulse: Definition, facts: str = "") -> Brief:
    standing, notes, last = papers.instructions(folder), papers.notes(folder), papers.last_result(folder)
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
    if earlier.text:
        await parts.database.write(lambda tx: _open(tx, task, run, prompt, earlier, parts.clock.now()))
    return await parts.jobs().run(replace(task, action=prompt), run)


def parted(said: str, worker: Assistant | None) -> tuple[str, str]:
    """The result, which is empty if there is nothing to tell, and the note."""
    result, *noted = _NOTE.split(said, maxsplit=1)
    # Kith adds the sources after all that the model said.
    sources, note = _SOURCE.findall("".join(noted)), _SOURCE.sub("", "".join(noted)).strip()
    own = _SOURCE.sub("", result).removeprefix(f"{worker.name} reports:" if worker else "")
    return "" if _NOTHING.fullmatch(own) else "\n\n".join([result.strip(), "\n".join(sources)]).strip(), note


def _open(tx: Transaction, task: Task, run: Run, prompt: Prompt, earlier: Paper, now: datetime) -> None:
    """The notes are a turn of their own: if they are flagged, the job must still read as the user's word."""
    job_id = f"{task.id}-{run.due_at:%Y%m%d%H%M%S%f}"[:-3]
    if turn_store.threads(tx, turn_store.conversations.c.id == job_id):
        return
    history.begin(tx, "job", now, id=job_id, assistant_id=prompt.da, exchanges=1, state="closed", ended_at=now)
    asked = Turn(new_id(), job_id, 1, now, "user", prompt.prompt, by_model=True, task_id=task.id)
    notes = replace(asked, id=new_id(), text=earlier.text, outside_through=1 if earlier.outside else None)
    turn_store.add_turns(tx, [asked, notes])
