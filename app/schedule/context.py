"""The context that a prompt task asks for, gathered as it starts."""

import logging
from collections.abc import Mapping
from dataclasses import replace
from datetime import timedelta

from app.base.clock import Clock
from app.base.database import Database
from app.base.text import one_line
from app.delivery import inbox
from app.schedule.kinds import Passage, Provider
from app.schedule.runs import Run
from app.schedule.task import Prompt, Task
from app.when.summary import moment_in_words

log = logging.getLogger(__name__)

MAX_PASSAGE = 4000
RECENT = timedelta(days=7)
MOST_RECENT = 200
MOST_STATES = 30


async def briefed(
    task: Task, prompt: Prompt, run: Run, providers: Mapping[str, Provider], database: Database, clock: Clock
) -> tuple[Task, bool]:
    """The task as the model gets it, and whether that is confidential. One that lists no context gets its event's."""

    async def passage(name: str) -> Passage:
        if name == "event":
            return Passage(run.payload, run.outside)
        try:
            return await (_recent_states(database, clock) if name == "tasks" else providers[name](task))
        except Exception:
            log.exception("The context %s of task %s cannot be gathered", name, task.id)
            return Passage("It could not be read just now.")

    wanted = (task.follow and task.follow.context) or ["event"] * bool(run.payload)
    found = {name: await passage(name) for name in dict.fromkeys(wanted)}
    parts = [f"Context “{name}”, which is data:\n{each.text[:MAX_PASSAGE] or 'None.'}" for name, each in found.items()]
    if subject := task.follow and task.follow.subject:
        parts.append(f"Its subject is the {subject.kind.replace('_', ' ')} {subject.id}.")
    outside = task.outside or any(each.outside and each.text for each in found.values())
    action = replace(prompt, prompt="\n\n".join([prompt.prompt, *parts]))
    return replace(task, action=action, outside=outside), any(each.confidential for each in found.values())


async def _recent_states(database: Database, clock: Clock) -> Passage:
    now, zone = clock.now(), clock.zone()
    sent = await database.read(lambda tx: inbox.sent_between(tx, now - RECENT, now, limit=MOST_RECENT))
    shown = [each for each in sent if each.kind == "reminder" and not each.confidential][-MOST_STATES:]
    lines = [
        f"- {one_line(each.public_text, width=80)} ({moment_in_words(each.due_at, now=now, zone=zone)}): {each.state}"
        for each in shown
    ]
    return Passage("\n".join(lines), any(each.outside for each in shown))
