"""Schedules and actions as JSON. The database and the public interface use the same field names."""

from collections.abc import Callable
from datetime import date, datetime
from typing import Any

from app.schedule.task import DEFAULT_TIMEOUT_SECONDS, Action, Notify, Prompt, Script, Upkeep
from app.when.schedule import Manual, Once, Recurring, Schedule

Record = dict[str, Any]


def schedule_record(schedule: Schedule, written: Callable[[datetime], str] = datetime.isoformat) -> Record:
    """Fields that are not set are left out."""
    match schedule:
        case Manual():
            return {"type": "manual"}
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
    return {name: value for name, value in record.items() if value}


def schedule_of(record: Record) -> Schedule:
    if record["type"] == "manual":
        return Manual()
    if record["type"] == "once":
        return Once(datetime.fromisoformat(record["at"]), record.get("tz"))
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
        case Upkeep():
            return {"type": "upkeep", "job": action.job} | ({"subject": action.subject} if action.subject else {})


def action_of(record: Record) -> Action:
    if record["type"] == "notify":
        return Notify(record.get("message"), record.get("channel"))
    if record["type"] == "script":
        return Script(record["command"], record.get("timeout_seconds", DEFAULT_TIMEOUT_SECONDS))
    if record["type"] == "prompt":
        return Prompt(record["prompt"], record["model"], record.get("da"))
    return Upkeep(record["job"], record.get("subject", ""))


def _one_or_all(lines: tuple[str, ...]) -> str | list[str]:
    return lines[0] if len(lines) == 1 else list(lines)


def _all(lines: str | list[str]) -> tuple[str, ...]:
    return (lines,) if isinstance(lines, str) else tuple(lines)
