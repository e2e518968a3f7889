"""PAI's scheduled tasks, whose form is Kith's own, and the jobs in its PULSE.toml."""

import re
from collections.abc import Iterable
from typing import Any

from app.base.errors import BadInput
from app.schedule.form import ActionForm, TaskForm, read_form
from app.schedule.task import Task
from app.transfer.arrival import Found, Item, item, refusal
from app.transfer.readers.fields import Fields, lowered
from app.transfer.readers.jobs import MAX_JOBS, OWN_UPKEEP, still_to_come
from app.transfer.readers.source import Source

NAMES = r"scheduled-tasks\.jsonl|task-history\.jsonl"
SETTINGS = r"pulse\.toml"
_DA_KEYS = ("heartbeat_schedule", "heartbeat_model", "heartbeat_cost_ceiling", "diary_schedule", "growth_schedule")


def read_tasks(source: Source) -> Found:
    """The store is only ever appended to, so of two lines with one id the later counts, and the history over both."""
    latest: dict[str, tuple[str, Any]] = {}
    for file in sorted(source.named(NAMES), key=lambda each: each.name):
        source.comes_from("PAI")
        for where, record in source.records(file, "tasks"):
            record = lowered(source.cleaned(record, file))
            if isinstance(record, dict) and file.name == "task-history.jsonl":
                record.setdefault("status", "completed")
            before = latest.get(key := Fields(record).text("id") or where)
            latest[key] = where, before[1] | record if before else record
            if len(latest) > MAX_JOBS:
                raise BadInput(f"{source.shown(file.path)} holds more tasks than the limit of {MAX_JOBS:,}.")
    yield from tasks_from(source, latest.values())


def tasks_from(source: Source, records: Iterable[tuple[str, Any]]) -> Found:
    for where, record in records:
        try:
            yield _task(source, record)
        except BadInput as error:
            yield refusal("task", Fields(record).text("description") or where, f"{where}: {error}")


def read_pulse_settings(source: Source) -> Found:
    for file in source.named(SETTINGS):
        source.comes_from("PAI")
        settings, where = Fields(source.toml(file)), source.shown(file.path)
        if given := [key for key in _DA_KEYS if key.replace("_", "") in settings.inner("da")]:
            reason = "An import changes no setting. The same keys work under [da] in Kith's config.toml."
            yield refusal("setting", f"{where}: {', '.join(given)}", reason)
        listed = settings.get("job")
        for job in map(Fields, source.cleaned(listed, file) if isinstance(listed, list) else ()):
            name, command = job.text("name"), job.text("command")
            if name.startswith("da-"):
                yield refusal("task", name, OWN_UPKEEP)
                continue
            action = (
                {"type": "script", "command": command} if command else {"type": "prompt", "prompt": job.text("prompt")}
            )
            schedule = {"type": "recurring", "cron": job.text("schedule")}
            status = "paused" if job.word("enabled") == "false" else "active"
            form = {"description": name, "schedule": schedule, "action": action, "status": status, "tags": ["pai"]}
            yield from tasks_from(source, [(where, form)])


def _task(source: Source, record: Any) -> Item[Task]:
    form, notes = record, list[str]()
    if isinstance(record, dict):
        form = {name: value for name, value in record.items() if name in TaskForm.model_fields}
        form |= {name: lowered(form[name]) for name in ("schedule", "action") if name in form}
        if not re.fullmatch(r"[A-Za-z0-9_-]{1,64}", given_id := Fields(form).text("id")) or form["id"] != given_id:
            form.pop("id", None)
        if isinstance(action := form.get("action"), dict):
            form["action"], notes = _action(action)
    task = still_to_come(read_form(form).task(source.context), source)
    given = Fields(record)
    job_id, made = given.text("id"), given.text("createdat")
    known_by: list[object] = [
        (job_id, task.description) if job_id else (task.description, form["schedule"], task.action)
    ]
    known_by += [(job_id, made)] if job_id and made else []
    return item("task", task.description, task, *known_by, note=" ".join(notes))


def _action(given: dict[str, Any]) -> tuple[dict[str, Any], list[str]]:
    """A reminder is not to be lost over a channel or a model that Kith lacks."""
    fields, notes = Fields(given), []
    action = {name: value for name, value in given.items() if name in ActionForm.model_fields}
    channel = fields.word("channel")
    if "channel" in action and (channel not in ("voice", "desktop") or fields.word("type") not in ("", "notify")):
        del action["channel"]
        notes += [f"It went to {channel[:40]}, and now goes wherever your reminders do."] * bool(channel)
    if "model" in action:
        action["model"] = "sonnet" if re.search("sonnet|opus|smart", fields.word("model")) else "haiku"
    if fields.word("type") != "prompt":
        action.pop("model", None)
    return action, notes
