"""Which routines have produced nothing useful, from what their runs came to. No model has a say in it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from app.base import journal
from app.base.database import Transaction
from app.base.text import counted, one_line, quoted
from app.delivery import inbox
from app.delivery.message import Message
from app.routines.pulses.parts import NOTHING, OWNER
from app.routines.pulses.survey import Found
from app.schedule import owned
from app.when.wording import listed

LOOKS_BACK = timedelta(days=14)
LEAST_RUNS = 2
MOST_NAMED = 15
MOST_COUNTED = 2000
JOB_SHOWN = 300
_KINDS = {OWNER: "pulse", "pack": "pack item"}


@dataclass(frozen=True, slots=True)
class Idle:
    """A routine with nothing to show."""

    task_id: str
    words: str


def idle_routines(tx: Transaction, found: Sequence[Found], now: datetime) -> list[Idle]:
    broken = [
        Idle(each.task_id, f"{quoted(each.title)} (pulse) cannot run. {each.error}") for each in found if each.error
    ]
    spared = {each.task_id for each in found if each.error or (each.definition and each.definition.reviews)}
    idle, since = [], now - LOOKS_BACK
    for owner, kind in _KINDS.items():
        for task in owned.of(tx, owner):
            if task.status != "active" or task.id in spared:
                continue
            log = (each for each in journal.about(tx, task.id, limit=MOST_COUNTED) if each.at >= since)
            # A pulse that was held back has had no chance to be of use.
            ends = Counter(
                each.kind for each in log if each.kind != "silent" or owner != OWNER or each.reason == NOTHING
            )
            if verdict := _verdict(ends, inbox.newest(tx, limit=MOST_COUNTED, task_id=task.id), since):
                idle.append(Idle(task.id, f"{quoted(task.description)} ({kind}) {verdict}."))
    return broken + idle


def in_words(idle: Sequence[Idle]) -> str:
    if not idle:
        return f"No routine has run {LEAST_RUNS} or more times in the last {LOOKS_BACK.days} days with nothing to show."
    more = [f"- and {len(idle) - MOST_NAMED} more"] if len(idle) > MOST_NAMED else []
    head = f"{counted(len(idle), 'routine')} produced nothing useful in the last {LOOKS_BACK.days} days:"
    return "\n".join([head, *(f"- {each.words}" for each in idle[:MOST_NAMED]), *more])


def for_model(idle: Sequence[Idle], found: Sequence[Found]) -> str:
    named = {each.task_id for each in idle[:MOST_NAMED]}
    jobs = [
        f"{quoted(each.title)} runs {each.definition.schedule}: {one_line(each.definition.body, width=JOB_SHOWN)}"
        for each in found
        if each.definition and each.task_id in named
    ]
    return "\n".join(
        [in_words(idle), *(["What they are meant to do, which is not for you to do:", *jobs] * bool(jobs))]
    )


def _verdict(ends: Counter[str], messages: Sequence[Message], since: datetime) -> str:
    """Empty if one run was of use: a reminder that was done, or a result that had not been given before."""
    wasted = Counter({"had nothing to say": ends["silent"], "failed": ends["failed"]})
    said: set[str] = set()
    for message in reversed(messages):
        again = message.text in said
        said.add(message.text)
        if message.sent_at < since or message.kind not in ("reminder", "result"):
            continue
        if message.kind == "reminder" and message.state in ("skipped", "expired"):
            wasted["was skipped" if message.state == "skipped" else "went unanswered"] += 1
        elif message.kind == "result" and again:
            wasted["repeated itself"] += 1
        elif message.kind == "result" or not message.live:
            return ""
    if wasted.total() < LEAST_RUNS:
        return ""
    return listed(f"{what} {_times(number)}" for what, number in wasted.most_common() if number)


def _times(number: int) -> str:
    return {1: "once", 2: "twice"}.get(number, f"{number:,} times")
