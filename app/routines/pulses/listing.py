"""A pulse as it is shown, and which one a name means."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal

from app.base import journal
from app.base.database import Transaction
from app.base.errors import BadInput, NotFound
from app.base.text import one_line, printable, quoted
from app.base.validation import did_you_mean
from app.routines.pulses import holding, papers
from app.routines.pulses.parts import OWNER
from app.routines.pulses.running import awaits_approval
from app.routines.pulses.survey import Found
from app.routines.pulses.timing import in_words
from app.schedule import owned, runs
from app.when.reading import Context
from app.when.wording import listed

State = Literal["", "running", "waiting", "awaits approval", "succeeded", "silent", "failed", "interrupted", "skipped"]
MAIN = "main"
_ENDS: dict[str, State] = {each: each for each in ("succeeded", "silent", "failed", "interrupted", "skipped")}
_LOG_READ = 20


@dataclass(frozen=True, slots=True)
class Standing:
    """How its latest run stands."""

    next_fire: datetime | None = None
    last_run: datetime | None = None
    state: State = ""
    reason: str = ""


@dataclass(frozen=True, slots=True)
class Pulse:
    id: str
    title: str
    next_fire: datetime | None
    error: str | None
    name: str
    """What tells it from every other."""
    owner: str | None
    enabled: bool
    schedule: str
    """In plain words."""
    quiet_hours: str
    job: str
    needs_model: bool
    """Whether it cannot run for lack of one."""
    folder: Path | None
    """None for one that comes with Kith, until it is first used."""
    task_id: str | None
    last_run: datetime | None
    state: State
    reason: str
    last_result: str | None
    last_result_at: datetime | None


def standings(tx: Transaction, everyone: Sequence[Found], context: Context) -> dict[str, Standing]:
    tasks, now = {each.id: each for each in owned.of(tx, OWNER)}, context.now
    running, waiting = ({run.task_id for run in those(tx)} for those in (runs.running, runs.waiting))
    found = {}
    for each in everyone:
        if task := tasks.get(each.task_id):
            log = journal.about(tx, task.id, limit=_LOG_READ)
            kinds = ("waiting",) if task.id in waiting else _ENDS
            last = next((entry for entry in log if entry.kind in kinds), None)
            state: State = "waiting" if task.id in waiting else _ENDS[last.kind] if last else ""
            reason = last.reason if last else "it was cut off" * (state == "waiting")
            if task.id in running or awaits_approval(tx, task.id, now):
                state, reason = "running" if task.id in running else "awaits approval", ""
            hours, due = each.definition.quiet_hours if each.definition else "", task.next_fire
            if each.on and state == "waiting" and (held := holding.for_quiet(hours, now, context.zone)):
                due = held.until
            next_fire = holding.after_quiet(hours, due, context.zone) if due and not each.error else None
            found[task.id] = Standing(next_fire, task.last_fired, state, reason)
    return found


def shown(
    found: Found, everyone: Sequence[Found], standing: Standing | None, root: Path, context: Context, *, connected: bool
) -> Pulse:
    """Reads its last result from its folder."""
    pulse, folder, latest = found.definition, found.place.folder(root), standing or Standing()
    result = papers.last_result(folder)
    return Pulse(
        id=printable(found.place.id),
        title=found.title,
        next_fire=latest.next_fire,
        error=printable(found.error) or None,
        name=name_of(found, everyone),
        owner=found.worker.name if found.worker else printable(found.place.owner) or None,
        enabled=found.on,
        schedule=in_words(found.schedule, context) if found.schedule else "",
        quiet_hours=pulse.quiet_hours if pulse else "",
        job=pulse.body if pulse else "",
        needs_model=bool(pulse and not pulse.reviews and not connected),
        folder=None if found.starter else Path(printable(str(folder))),
        task_id=found.task_id if standing else None,
        last_run=latest.last_run,
        state=latest.state,
        reason=latest.reason,
        last_result=result[1].text if result else None,
        last_result_at=result[0] if result else None,
    )


def name_of(found: Found, everyone: Sequence[Found]) -> str:
    shared = any(each.place.owner and each.place.id.casefold() == found.place.id.casefold() for each in everyone)
    return printable(f"{MAIN}:{found.place.id}" if shared and not found.place.owner else found.place.name)


def meant(name: str, everyone: Sequence[Found], primary: Sequence[str]) -> Found:
    """By `owner:id`, an id or a title. `primary` are the other names of the owner "main"."""

    def qualified(found: Found) -> list[str]:
        worker = (found.worker.id, found.worker.name) if found.worker else ()
        owners = (found.place.owner, *worker) if found.place.owner else (MAIN, *primary)
        return [f"{owner}:{each}" for owner in owners for each in (found.place.id, found.title)]

    wanted = _folded(name)
    for matches in (
        [each for each in everyone if name_of(each, everyone) == name],
        [each for each in everyone if _folded(each.place.id) == wanted],
        [each for each in everyone if wanted in map(_folded, qualified(each))],
        [each for each in everyone if _folded(each.title) == wanted],
    ):
        if len(matches) == 1:
            return matches[0]
        if matches:
            names = listed(name_of(each, everyone) for each in matches)
            raise BadInput(f"{quoted(name)} fits more than one pulse: {names}.", "Name one of those.")
    hint = did_you_mean(wanted[:100], tuple(name_of(each, everyone) for each in everyone)).strip()
    raise NotFound(f"There is no pulse {quoted(name)}.", hint or "`kith pulse list` shows them.")


def _folded(name: str) -> str:
    return one_line(name).strip("\"'`\u201c\u201d\u2018\u2019").casefold()
