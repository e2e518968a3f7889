"""Schedules and actions as JSON. The database and the public interface use the same field names."""

from collections.abc import Callable
from datetime import date, datetime
from typing import Any

from app.base.sections.day import DAYS
from app.schedule.task import DEFAULT_TIMEOUT_SECONDS, Action, Compose, Notify, Prompt, Script, Upkeep
from app.when.schedule import AfterTask, Anchor, Daily, Manual, Once, OnEvent, Recurring, Schedule, Window
from app.when.wording import hours_and_minutes

Record = dict[str, Any]


def schedule_record(schedule: Schedule, written: Callable[[datetime], str] = datetime.isoformat) -> Record:
    """Fields that are not set are left out."""
    match schedule:
        case Once():
            record: Record = {"type": "once", "at": written(schedule.at), "tz": schedule.tz}
        case Recurring():
            record = {
                "type": "recurring",
                "cron": _one_or_all(schedule.cron),
                "rrule": _one_or_all(schedule.rrule),
                "every_seconds": schedule.every_seconds,
                "start": schedule.start and written(schedule.start),
                "until": schedule.until and written(schedule.until),
                "count": schedule.count,
                "except": [written(day) if isinstance(day, datetime) else str(day) for day in schedule.exceptions],
                "tz": schedule.tz,
                "from_completion": schedule.from_completion,
            }
        case Anchor() | Window():
            record = _daily_record(schedule) | {"weekdays": [DAYS[day] for day in schedule.weekdays], "tz": schedule.tz}
        case OnEvent():
            record = {"type": "event", "event": schedule.name}
        case AfterTask(task, outcome, delay_minutes):
            record = {"type": "after_task", "task": task, "outcome": outcome, "delay_minutes": delay_minutes}
        case Manual():
            record = {"type": "manual"}
    return {name: value for name, value in record.items() if value}


def stored_record(schedule: Schedule) -> Record:
    """With what was copied from the settings, which is no part of what the user wrote."""
    record = schedule_record(schedule)
    if isinstance(schedule, Daily):
        moved = schedule.moved and (str(schedule.moved[0]), schedule.moved[1])
        length = schedule.length_minutes if isinstance(schedule, Window) else 0
        record["kept"] = (schedule.minute, length, schedule.usual_days, moved)
    return record


def schedule_of(record: Record) -> Schedule:
    if record["type"] == "manual":
        return Manual()
    if record["type"] == "once":
        return Once(datetime.fromisoformat(record["at"]), record.get("tz"))
    if record["type"] == "event":
        return OnEvent(record["event"])
    if record["type"] == "after_task":
        return AfterTask(record["task"], record["outcome"], record.get("delay_minutes", 0))
    if "kept" in record:
        return _daily_of(record)
    start, until = record.get("start"), record.get("until")
    return Recurring(
        cron=_all(record.get("cron", ())),
        rrule=_all(record.get("rrule", ())),
        every_seconds=record.get("every_seconds"),
        start=datetime.fromisoformat(start) if start else None,
        until=datetime.fromisoformat(until) if until else None,
        count=record.get("count"),
        exceptions=tuple((datetime if "T" in day else date).fromisoformat(day) for day in record.get("except", ())),
        tz=record.get("tz"),
        from_completion=record.get("from_completion", False),
    )


def action_record(action: Action, *, message: str | None = None) -> Record:
    """`message` is shown for a notification that has none of its own."""
    match action:
        case Notify():
            record = {"type": "notify", "message": action.message or message, "channel": action.channel}
            return {name: value for name, value in record.items() if value}
        case Script():
            return {"type": "script", "command": action.command, "timeout_seconds": action.timeout_seconds}
        case Prompt():
            return {"type": "prompt", "prompt": action.prompt, "model": action.model} | (
                {"da": action.da} if action.da else {}
            )
        case Compose():
            return {"type": "compose", "composer": action.composer, "subject": action.subject}
        case Upkeep():
            return {"type": "upkeep", "job": action.job} | ({"subject": action.subject} if action.subject else {})


def action_of(record: Record) -> Action:
    if record["type"] == "notify":
        return Notify(record.get("message"), record.get("channel"))
    if record["type"] == "script":
        return Script(record["command"], record.get("timeout_seconds", DEFAULT_TIMEOUT_SECONDS))
    if record["type"] == "prompt":
        return Prompt(record["prompt"], record["model"], record.get("da"))
    if record["type"] == "compose":
        return Compose(record["composer"], record["subject"])
    return Upkeep(record["job"], record.get("subject", ""))


def _daily_record(schedule: Anchor | Window) -> Record:
    if isinstance(schedule, Anchor):
        return {"type": "anchor", "anchor": schedule.anchor, "offset_minutes": schedule.offset_minutes}
    if schedule.name:
        return {"type": "window", "window": schedule.name}
    start, end = map(hours_and_minutes, (schedule.minute, schedule.minute + schedule.length_minutes))
    return {"type": "window", "start": start, "end": end}


def _daily_of(record: Record) -> Anchor | Window:
    minute, length, usual_days, moved = record["kept"]
    shared: Record = {
        "weekdays": tuple(map(DAYS.index, record.get("weekdays", ()))),
        "minute": minute,
        "usual_days": tuple(usual_days),
        "moved": moved and (date.fromisoformat(moved[0]), moved[1]),
        "tz": record.get("tz"),
    }
    if record["type"] == "anchor":
        return Anchor(record["anchor"], record.get("offset_minutes", 0), **shared)
    return Window(record.get("window"), length, **shared)


def _one_or_all(lines: tuple[str, ...]) -> str | list[str]:
    return lines[0] if len(lines) == 1 else list(lines)


def _all(lines: str | list[str]) -> tuple[str, ...]:
    return (lines,) if isinstance(lines, str) else tuple(lines)
