"""`remind`, `schedule`, `agenda`, `event` and `waiting`."""

import json
import re
from argparse import Namespace
from contextlib import suppress
from datetime import date, timedelta

from app.base.errors import BadInput
from app.base.text import MEGABYTE, counted, one_line, pasting_remedy, read_file
from app.cli.session import Json, Session, file_or_input, text_of
from app.cli.table import short_time, table

MAX_FILE_BYTES = 64 * MEGABYTE
_SECONDS_IN = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 7 * 86400}
_AGE = re.compile(r"(\d{1,5}) ?(s|m|h|d|w|(?:sec|second|min|minute|hour|day|week)s?|)")
_NOT_BLANK = re.compile(r"\S")


def remind(session: Session, given: Namespace) -> None:
    text = text_of(given.text)
    # In `kith remind me at 5 to stretch` the command is the sentence's first word.
    sentence = {"me ": "remind ", "to ": "remind me "}.get(text[:3].lower(), "") + text
    session.show(session.call("remind", text=sentence), lambda task: f"{task['words']} [{task['id']}]")


def add(session: Session, given: Namespace) -> None:
    forms = json_values(*file_or_input(given.file, limit=MAX_FILE_BYTES))
    session.show(session.call("tasks.add", forms=forms), lambda tasks: _tasks(tasks, empty="Nothing was added."))


def active(session: Session, given: Namespace) -> None:
    listed = session.call("tasks.list", limit=given.limit, built_in=given.all, tag=given.tag)
    session.show(listed, lambda tasks: _tasks(tasks, empty='No tasks. Add one: kith remind "at 5pm to stretch"'))


def history(session: Session, given: Namespace) -> None:
    def in_words(tasks: list[Json]) -> list[str]:
        rows = [(each["id"], each["status"], short_time(each["last_fired"]), each["description"]) for each in tasks]
        return table(("ID", "STATUS", "LAST FIRED", "TASK"), rows, empty="No task has ended yet.")

    session.show(session.call("tasks.history", limit=given.limit, built_in=given.all, tag=given.tag), in_words)


def log(session: Session, given: Namespace) -> None:
    def in_words(entries: list[Json]) -> list[str]:
        rows = [(short_time(each["at"]), each["kind"], each["reason"]) for each in entries]
        return table(("WHEN", "WHAT", "WHY"), rows, empty="Nothing has happened to it yet.")

    session.show(session.call("tasks.log", task_id=given.id, limit=given.limit), in_words)


def explain(session: Session, given: Namespace) -> None:
    def in_words(clauses: list[Json]) -> list[str]:
        lines = [f"{each['label']}: {one_line(each['text'])}" for each in clauses]
        return lines or ["It fires at its time, and nothing holds it back or follows it."]

    session.show(session.call("tasks.explain", task_id=given.id), in_words)


def streak(session: Session, given: Namespace) -> None:
    def in_words(streak: Json) -> str:
        return f"Done {counted(streak['current'], 'time')} in a row. The best is {streak['best']}."

    session.show(session.call("tasks.streak", task_id=given.id), in_words)


def event(session: Session, given: Namespace) -> None:
    def in_words(happened: Json) -> str:
        if happened["repeated"]:
            return "That key has been seen before, so nothing was started."
        if not happened["tasks"]:
            return f"No task starts on the event “{happened['event']}”."
        return f"Passed to {counted(len(happened['tasks']), 'task')}: {', '.join(happened['tasks'])}."

    session.show(session.call("event", name=given.name, payload=text_of(given.text), key=given.key), in_words)


def waiting(session: Session, given: Namespace) -> None:
    def answered_by(each: Json) -> str:
        if each["task_id"]:
            return f"kith schedule done|skip {each['id']}"
        return "kith ask TEXT" if each["kind"] == "question" else f"kith approvals approve|deny {each['id']}"

    def in_words(awaited: list[Json]) -> list[str]:
        rows = [(short_time(each["since"]), each["kind"], each["text"], answered_by(each)) for each in awaited]
        return table(("SINCE", "KIND", "WHAT", "ANSWER"), rows, empty="Nothing is waiting for you.")

    session.show(session.call("waiting", limit=given.limit), in_words)


def change(session: Session, given: Namespace) -> None:
    session.show(session.call(f"tasks.{given.verb}", task_id=given.id), lambda task: task["words"])


def snooze(session: Session, given: Namespace) -> None:
    session.show(session.call("tasks.snooze", task_id=given.id, text=text_of(given.text)), lambda task: task["words"])


def run(session: Session, given: Namespace) -> None:
    def in_words(task: Json) -> str:
        return f"Ran “{task['description']}”. `kith inbox` shows what came of it."

    session.show(session.call("tasks.run", task_id=given.id), in_words)


def purge(session: Session, given: Namespace) -> None:
    if not (age := _AGE.fullmatch(given.older_than.strip().lower())):
        raise BadInput(f"{given.older_than[:20]!r} is not an age.", "Write it like 30d, 12h or 2w.")
    purged = session.call("tasks.purge", older_than=int(age[1]) * _SECONDS_IN[age[2][:1] or "d"])
    session.show(purged, lambda tasks: f"Deleted {counted(len(tasks), 'ended task')}.")


def agenda(session: Session, given: Namespace) -> None:
    def in_words(items: list[Json]) -> list[str]:
        rows = [(_agenda_time(item), _agenda_title(item)) for item in items]
        return table(("WHEN", "WHAT"), rows, empty=f"Nothing in {counted(given.days, 'day')}.")

    session.show(session.call("agenda", start=given.start, days=given.days, limit=given.limit), in_words)
    if _may_have_calendars(session):
        from app.cli.sources import warn

        warn(json.loads(session.call("sources", kind="calendar")))


def _may_have_calendars(session: Session) -> bool:
    """Far quicker than a second call."""
    with suppress(BadInput):
        return bool(re.search(r"(?im)^[^#\n]*calendars", read_file(session.home.config, limit=MEGABYTE)))
    return False


def _agenda_time(item: Json) -> str:
    return f"{date.fromisoformat(item['at']):%a %Y-%m-%d} all day" if item.get("all_day") else short_time(item["at"])


def _agenda_title(item: Json) -> str:
    if item["source"] == "task":
        return str(item["title"])
    if item["all_day"]:
        last = date.fromisoformat(item["until"]) - timedelta(days=1)
        ends = "" if str(last) == item["at"] else f"until {last:%a %Y-%m-%d}"
    else:
        same_day = item["until"][:10] == item["at"][:10]
        ends = "" if item["until"] == item["at"] else f"until {short_time(item['until'])[-5 if same_day else 0 :]}"
    return f"{item['title']} ({', '.join(filter(None, (ends, item['location'], item['calendar'])))})"


def json_values(text: str, name: str) -> list[object]:
    """One value, an array of them, or several in a row, as in JSON Lines."""
    values: list[object] = []
    decoder, place = json.JSONDecoder(), 0
    try:
        while start := _NOT_BLANK.search(text, place):
            value, place = decoder.raw_decode(text, start.start())
            values += value if isinstance(value, list) else [value]
    except json.JSONDecodeError as error:
        stray_comma = text[: error.pos].rstrip().endswith(",") and text[error.pos : error.pos + 1] in ("]", "}")
        pasted = pasting_remedy(text[error.pos : error.pos + 3])
        remedy = "Remove the comma before it." if stray_comma else pasted or "Nothing was added."
        raise BadInput(f"{name}, line {error.lineno}, column {error.colno}: not JSON ({error.msg}).", remedy) from None
    except (RecursionError, ValueError):
        raise BadInput(f"{name} is nested too deeply, or holds too long a number.", "Nothing was added.") from None
    if not text.strip():
        raise BadInput(f"{name} is empty.", 'A task is {"description": ..., "schedule": ...}.')
    return values


def _tasks(tasks: list[Json], *, empty: str) -> list[str]:
    rows = [
        (
            each["id"],
            short_time(each["next_fire"]) if each["status"] == "active" else each["status"],
            each["description"],
            each["words"],
        )
        for each in tasks
    ]
    return table(("ID", "NEXT", "TASK", "SCHEDULE"), rows, empty=empty)
