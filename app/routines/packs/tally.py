"""What the runs of each item came to, for the weekly review."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime

from app.base.database import Transaction
from app.delivery import inbox
from app.routines.packs import store
from app.routines.packs.catalogue import shipped
from app.routines.packs.compiling import by_task

_UNUSED = {"skipped": "was skipped", "expired": "went unanswered"}
_UNABLE = {"failed": "failed", "lacking": "lacked what it needs"}


def tallied(tx: Transaction, since: datetime) -> Iterator[tuple[str, str, Counter[str]]]:
    """The task, the title and the wasted runs of each item that is on and has been of no use since then.

    One that has looked and found nothing amiss has done its job.
    """
    for task_id, items in by_task(shipped(), store.chosen(tx)).items():
        for item in items:
            if item.task:
                ends = [state for at, state in inbox.fates(tx, task_id) if at >= since and state != "open"]
                wasted = [_UNUSED.get(each, "") for each in ends]
            else:
                wasted = [_UNABLE.get(x.kind, "") for x in store.logged(tx, item.id, limit=None) if x.at >= since]
            if all(wasted):
                yield task_id, item.title, Counter(wasted)
