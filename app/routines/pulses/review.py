"""Which routines have produced nothing useful, from what their runs came to. No model has a say in it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from app.base import journal
from app.base.database import Transaction
from app.base.text import counted, one_line, quoted
from app.delivery import inbox
from app.routines.packs.service import OWNER as PACKS
from app.routines.pulses.parts import NOTHING, OWNER
from app.routines.pulses.survey import Found
from app.schedule import owned
from app.when.wording import listed

LOOKS_BACK = timedelta(days=14)
LEAST_RUNS = 2
MOST_NAMED = 15
MOST_COUNTED = 2000
JOB_SHOWN = 300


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
    since = now - LOOKS_BACK
    pulses = (task for task in owned.of(tx, OWNER) if task.status == "active" and task.id not in spared)
    tallies = [("pulse", task.id, task.description, _wasted(tx, task.id, since)) for task in pulses]
    if owned.of(tx, PACKS):
        from app.routines.packs.tally import tallied

        tallies += [("pack item", *each) for each in tallied(tx, since)]
    return broken + [
        Idle(task_id, f"{quoted(title)} ({kind}) {verdict}.")
        for kind, task_id, title, wasted in tallies
        if (verdict := _verdict(wasted))
    ]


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


def _wasted(tx: Transaction, task_id: str, since: datetime) -> Counter[str]:
    """Empty if one run gave a result that had not been given before. One that was held back had no chance to."""
    log = [each for each in journal.about(tx, task_id, limit=MOST_COUNTED) if each.at >= since]
    wasted = Counter("had nothing to say" for each in log if (each.kind, each.reason) == ("silent", NOTHING))
    wasted["failed"] = sum(each.kind == "failed" for each in log)
    said: set[str] = set()
    for message in reversed(inbox.newest(tx, limit=MOST_COUNTED, task_id=task_id)):
        if message.sent_at >= since and message.kind == "result":
            if message.text not in said:
                return Counter()
            wasted["repeated itself"] += 1
        said.add(message.text)
    return wasted


def _verdict(wasted: Counter[str]) -> str:
    if wasted.total() < LEAST_RUNS:
        return ""
    return listed(f"{what} {_times(number)}" for what, number in wasted.most_common() if number)


def _times(number: int) -> str:
    return {1: "once", 2: "twice"}.get(number, f"{number:,} times")
