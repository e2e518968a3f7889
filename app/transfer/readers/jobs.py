"""The scheduled jobs of OpenClaw, nanobot and Hermes, as tasks that fire when they would have."""

import shlex
from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime, timedelta, tzinfo
from pathlib import Path
from typing import Any

from app.base.errors import BadInput
from app.base.text import one_line, quoted
from app.base.zones import zone_named
from app.schedule.form import read_form
from app.schedule.task import Task
from app.transfer.arrival import Found, Item, item, refusal
from app.transfer.readers import openclaw_store
from app.transfer.readers.crons import cron_lines
from app.transfer.readers.fields import Fields
from app.transfer.readers.source import File, Source
from app.when.fires import checked, next_fire
from app.when.reading import MAX_TEXT
from app.when.schedule import Once, Recurring, Schedule
from app.when.summary import moment_in_words

NAMES = r"jobs\.json|openclaw\.sqlite"
MAX_JOBS = 20_000
OWN_UPKEEP = "It is that assistant's own upkeep, and Kith has its own."
STALE = "It is left over: OpenClaw now keeps its jobs in state/openclaw.sqlite, and those were read."
_SINCE = ("lastrunatms", "lastrunat", "createdatms", "createdat")


def read_jobs(source: Source) -> Found:
    files, live = source.named(NAMES), set()
    for file in (each for each in files if each.name == "openclaw.sqlite"):
        if (rows := openclaw_store.jobs_in(source, file, most=MAX_JOBS)) is not None:
            source.comes_from("OpenClaw")
            live |= {file.folder, file.folder.parent / "cron"}
            yield from _jobs(source, file, rows)
    for file in (each for each in files if each.name == "jobs.json"):
        if str(file.folder).lower() in {str(each).lower() for each in live}:
            yield refusal("file", source.shown(file.path), STALE)
        else:
            yield from _jobs(source, file, source.records(file, "jobs"))


def still_to_come(task: Task, source: Source) -> Task:
    """Raises `BadInput` for a schedule that cannot work, and for a live task with no fire left."""
    now, zone = source.now, source.context.zone
    schedule = checked(task.schedule, now=now, zone=zone)
    if not task.ended and isinstance(schedule, Once | Recurring) and not next_fire(schedule, after=now, zone=zone):
        if isinstance(schedule, Recurring):
            raise BadInput("It has no fire left: its end is in the past.")
        at = schedule.at if schedule.at.tzinfo else schedule.at.replace(tzinfo=zone)
        raise BadInput(f"Its time is in the past ({moment_in_words(at, now=now, zone=zone)}).")
    return task


def _jobs(source: Source, file: File, records: list[tuple[str, Any]]) -> Found:
    if len(records) > MAX_JOBS:
        raise BadInput(f"{source.shown(file.path)} holds more jobs than the limit of {MAX_JOBS:,}.")
    jobs = [(where, Fields(source.cleaned(_needed(record), file))) for where, record in records]
    zone = _configured_zone(source, file) if any(_program(job) == "Hermes" for _, job in jobs) else ""
    for where, job in jobs:
        payload = job.inner("payload")
        words = job.text("name", "description", "prompt", "script") or payload.text("text", "message")
        name = one_line(words[: 2 * MAX_TEXT], width=MAX_TEXT) or job.text("id", "jobid") or where
        try:
            yield _job(source, file, job, name, zone)
        except BadInput as error:
            yield refusal("task", name, error)


def _needed(record: object) -> object:
    """Where it was delivered is of no use here, and may hold a token that is not worth a word."""
    unused = ("delivery", "origin", "failurealert")
    return (
        {key: each for key, each in record.items() if key.lower() not in unused} if isinstance(record, dict) else None
    )


def _job(source: Source, file: File, job: Fields, name: str, zone: str) -> Item[Task]:
    if not job:
        raise BadInput("It is not a job, which is an object with a schedule.")
    source.comes_from(program := _program(job))
    action = _hermes_action(job, file) if program == "Hermes" else _action(job.inner("payload"), program)
    schedule = _schedule(source, job, program, zone)
    on = job.switch("enabled", usually=True) and job.word("state") != "paused"
    form = {"description": name, "schedule": {"type": "manual"}, "action": action, "tags": [program.lower()]}
    task = read_form(form | {"status": "active" if on else "paused"}).task(source.context)
    task = still_to_come(replace(task, schedule=schedule), source)
    job_id, made = job.text("id", "jobid"), job.get("createdatms", "createdat")
    times = [job.inner("schedule").get(each) for each in ("expr", "at", "atms", "runat", "everyms", "minutes", "tz")]
    known_by = [(program, job_id, name) if job_id else (name, task.said, action, times)]
    known_by += [(program, job_id, made)] if job_id and made else []
    return item("task", name, task, *known_by, note="" if on else f"It was switched off in {program}.")


def _program(job: Fields) -> str:
    if "payload" not in job:
        hermes = "prompt" in job or "script" in job or job.inner("schedule").word("kind") in ("once", "interval")
        return "Hermes" if hermes else "OpenClaw"
    return "nanobot" if "_" in job.inner("payload").text("kind") else "OpenClaw"


def _action(payload: Fields, program: str) -> dict[str, object]:
    kind, text = payload.word("kind"), payload.text("text", "message")
    if kind == "heartbeat" or (kind == "systemevent" and program == "nanobot" and not text):
        raise BadInput(OWN_UPKEEP)
    if kind == "command" and (command := shlex.join(payload.texts("argv")) or payload.text("command")):
        return {"type": "script", "command": _within(payload.text("cwd"), command)}
    if kind not in ("systemevent", "agentturn"):
        raise BadInput(f"Kith has no job of the kind {quoted(payload.text('kind'))}." if kind else "It has no payload.")
    if not text:
        raise BadInput("It has nothing to say or to do.")
    return {"type": "notify", "message": text} if kind == "systemevent" else {"type": "prompt", "prompt": text}


def _hermes_action(job: Fields, file: File) -> dict[str, object]:
    prompt, command = job.text("prompt"), ""
    if script := job.text("script"):
        home = file.folder.parent if file.folder.name.lower() == "cron" else file.folder
        path = script if script.startswith("~") else str(home / "scripts" / script)
        runner = "bash" if Path(script).suffix.lower() in (".sh", ".bash") else "python3"
        word = f"~/{shlex.quote(path[2:])}" if path.startswith("~/") else shlex.quote(path)
        command = _within(job.text("workdir"), f"{runner} {word}")
    if command and (not prompt or job.switch("noagent", usually=False)):
        return {"type": "script", "command": command}
    if not prompt:
        raise BadInput(
            "It only runs a skill, and Kith has none." if job.get("skill") else "It has no prompt or script."
        )
    first = f"\n\nFirst run this command, and work from what it prints: {command}" * bool(command)
    return {"type": "prompt", "prompt": prompt + first}


def _within(folder: str, command: str) -> str:
    return f"cd {shlex.quote(folder)} && {command}" if folder else command


def _schedule(source: Source, job: Fields, program: str, configured: str) -> Schedule:
    given = job.inner("schedule")
    kind = given.word("kind", "type")
    tz = given.text("tz", "timezone") or (configured if program == "Hermes" else "") or None
    zone = zone_named(tz) if tz else source.context.zone
    if kind in ("at", "once"):
        # OpenClaw takes a time with no offset to be in UTC.
        if not (at := given.moment("at", "atms", "runat", zone=zone if tz or program == "Hermes" else UTC)):
            raise BadInput("Its schedule has no time.")
        return Once(at)
    if kind == "cron" and (line := given.text("expr", "cron")):
        schedule = Recurring(cron=cron_lines(line, seconds_first=program == "OpenClaw"), tz=tz)
        schedule = schedule if tz else _where_it_ran(schedule, job, source)
    elif kind in ("every", "interval"):
        schedule = _interval(job, given, zone)
    else:
        said = quoted(given.text("kind", "type"))
        raise BadInput("It has no schedule." if kind in ("", "cron") else f"Kith has no schedule of the kind {said}.")
    return _counted(schedule, job.inner("repeat"), source)


def _interval(job: Fields, given: Fields, zone: tzinfo) -> Recurring:
    seconds = (given.number("everyms") or 0) / 1000 or (given.number("minutes") or 0) * 60
    if not 0 < seconds < 10**10 or seconds % 1:
        raise BadInput("Its interval is missing, or is not a whole number of seconds.")
    state = job.inner("state") or job
    start = given.moment("anchorms", zone=zone) or state.moment("nextrunatms", "nextrunat", zone=zone)
    if not start and (last := _first(each.moment(*_SINCE, zone=zone) for each in (state, job))):
        start = last + timedelta(seconds=seconds)
    return Recurring(every_seconds=int(seconds), start=start)


def _first(moments: Iterable[datetime | None]) -> datetime | None:
    return next(filter(None, moments), None)


def _counted(schedule: Recurring, repeat: Fields, source: Source) -> Recurring:
    if not (times := repeat.number("times")) or times < 0:
        return schedule
    if (left := int(times - (repeat.number("completed") or 0))) < 1:
        raise BadInput("It has run as often as it was meant to.")
    now, zone = source.now, source.context.zone
    return replace(schedule, count=left, start=next_fire(checked(schedule, now=now, zone=zone), after=now, zone=zone))


def _where_it_ran(schedule: Recurring, job: Fields, source: Source) -> Recurring:
    """A job from a machine in another zone, whose settings did not come along, tells only that zone's offset."""
    try:
        coming = datetime.fromisoformat(job.text("nextrunat"))
    except ValueError:
        return schedule
    if (offset := coming.utcoffset()) is None or not 1971 < coming.year < 2199:
        return schedule
    hours, odd = divmod(offset, timedelta(hours=1))
    there = replace(schedule, tz=f"Etc/GMT{-hours:+}" if hours else "UTC")
    before = coming - timedelta(seconds=1)
    if odd or not -12 <= hours <= 14 or next_fire(schedule, after=before, zone=source.context.zone) == coming:
        return schedule
    return there if next_fire(there, after=before, zone=UTC) == coming else schedule


def _configured_zone(source: Source, jobs: File) -> str:
    """Hermes's. It is looked for even when only the jobs were named, since they cannot be timed without it."""
    homes = [jobs.folder, *([jobs.folder.parent] if jobs.folder.name.lower() == "cron" else [])]
    found = [each for each in source.named(r"config\.ya?ml") if each.folder in homes]
    for path in (home / "config.yaml" for home in homes):
        if not (source.whole and path.is_relative_to(source.root)) and path.is_file() and not path.is_symlink():
            found.append(File(path, path.name))
    return Fields(source.yaml(found[0], cleaned=False).data).text("timezone") if found else ""
