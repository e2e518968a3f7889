"""The context that a prompt task asks for, gathered as it starts."""

import logging
from datetime import timedelta

from app.base.text import one_line
from app.delivery import inbox
from app.schedule.kinds import CONTEXTS, Passage, Situation
from app.schedule.runs import Run
from app.when.summary import moment_in_words

log = logging.getLogger(__name__)

PROVIDERS = CONTEXTS
MAX_PASSAGE = 4000
RECENT = timedelta(days=7)
MOST_RECENT = 200
MOST_STATES = 30


def gathered(situation: Situation, run: Run) -> Passage:
    """A task that asks for nothing in particular is given what came with its event."""
    follow = situation.task.follow
    wanted = dict.fromkeys((follow and follow.context) or ["event"] * bool(run.payload))
    found = {name: _passage(name, situation, run) for name in wanted}
    parts = [f"Context “{name}”:\n{each.text[:MAX_PASSAGE] or 'Nothing.'}" for name, each in found.items()]
    if follow and follow.subject:
        parts.append(f"Its subject is the {follow.subject.kind.replace('_', ' ')} {follow.subject.id}.")
    return Passage("\n\n".join(parts), any(each.outside and each.text for each in found.values()))


def _passage(name: str, situation: Situation, run: Run) -> Passage:
    if name == "event":
        return Passage(run.payload, run.outside)
    try:
        return PROVIDERS[name](situation)
    except Exception:
        log.exception("The context %s of task %s cannot be gathered", name, situation.task.id)
        return Passage("It could not be read just now.")


def _recent_states(situation: Situation) -> Passage:
    tx, _, now, zone, *_ = situation
    sent = [each for each in inbox.sent_between(tx, now - RECENT, now, limit=MOST_RECENT) if each.kind == "reminder"]
    shown = [each for each in sent if not (each.confidential and situation.hosted)][-MOST_STATES:]
    lines = [
        f"- {one_line(each.public_text, width=80)} ({moment_in_words(each.due_at, now=now, zone=zone)}): {each.state}"
        for each in shown
    ]
    return Passage("\n".join(lines), any(each.outside for each in shown))


# The event's words belong to the run, and not to the stored data.
PROVIDERS |= {"event": lambda _: Passage(""), "tasks": _recent_states}
