"""A task as a row: what, when next, and why it waits."""

import re

from app.base.text import one_line, quoted
from app.conversation import replies
from app.schedule.board import Line, Section
from app.schedule.task import Prompt, Script, Task
from app.when.reading import Context
from app.when.schedule import AfterTask, Manual, Once, OnEvent
from app.when.summary import untimed_in_words
from app.when.wording import listed
from ui.theme.tokens import Tone
from ui.widgets.basic import capitalised
from ui.widgets.rows.model import Face
from ui.wording import channel_name, distance, short_moment

TITLE_WIDTH = 300
KINDS = {
    "checkin": "check-in",
    "followup": "follow-up",
    "approval": "approval",
    "recap": "recap",
    "watcher": "watcher",
}


def face_of(line: Line, context: Context) -> Face:
    task, ended = line.task, line.section == Section.HISTORY
    icon, tone = _mark(line)
    notes = [_standing(line, context), _schedule(line, context), *_particulars(line, context)]
    return Face(
        key=task.id,
        title=one_line(task.description, width=TITLE_WIDTH),
        note=" · ".join(capitalised(note) for note in notes if note)[:TITLE_WIDTH],
        when=short_moment(line.at, context) if line.at else "",
        icon=icon,
        tone=tone,
        badge="Must do" if task.must_do and not ended else "",
        faded=ended or line.section == Section.PAUSED,
    )


def is_cued(task: Task) -> bool:
    """Whether something else starts it."""
    return isinstance(task.schedule, OnEvent | AfterTask)


def held_back(reason: str) -> str:
    """The log has each gate's name before its words, for those who write them."""
    return "held back: " + re.sub(r"\bgate \w+: ", "", reason)


def timing(line: Line, context: Context) -> str:
    """When it fires, in a whole line."""
    if not is_cued(line.task) and line.task.schedule == Manual():
        return replies.standing(line, context)
    at = line.task.next_fire
    return schedule_in_words(line, context) + (f"; next {replies.moment(at, context)}" if at else "")


def schedule_in_words(line: Line, context: Context) -> str:
    if isinstance(schedule := line.task.schedule, AfterTask):
        return untimed_in_words(schedule, other=quoted(line.follows) if line.follows else "")
    return replies.schedule_of(line.task, context)


def _mark(line: Line) -> tuple[str, Tone]:
    task = line.task
    if line.waits_for_model:
        return "history", "caution"
    match line.section:
        case Section.HISTORY if task.status == "cancelled":
            return "close", "muted"
        case Section.HISTORY:
            return "done" if task.last_done else "history", "muted"
        case Section.PAUSED:
            return "pause", "caution" if task.failures else "muted"
        case Section.OVERDUE:
            return "shield" * (task.kind == "approval"), "danger"
    if task.kind == "approval" or (is_cued(task) and not line.snoozed):
        return "shield" if task.kind == "approval" else "signpost", "muted"
    icon = "script" if isinstance(task.action, Script) else "chat" if isinstance(task.action, Prompt) else ""
    return icon, "caution" if line.held else "accent" if line.section == Section.TODAY else "muted"


def _standing(line: Line, context: Context) -> str:
    task = line.task
    match line.section:
        case Section.HISTORY if task.status == "cancelled":
            return "cancelled"
        case Section.HISTORY if line.held:
            return held_back(line.held)
        case Section.HISTORY if task.kind == "approval":
            return "approved" if task.last_done else "not approved"
        case Section.HISTORY if task.follow and not task.last_done:
            return "not done" if task.awaits_answer else "ran"
        case Section.HISTORY:
            return (
                "done"
                if task.last_done
                else "ran"
                if isinstance(task.action, Script | Prompt)
                else "skipped"
                if isinstance(task.schedule, Once)
                else "ended"
            )
        case Section.PAUSED:
            return f"paused after {task.failures} failures" if task.failures else "paused"
    if line.held and line.section != Section.OVERDUE:
        return held_back(line.held)
    if line.at is None:
        return ""
    away = distance(line.at, context.now, to_the_second=False)
    if line.waits_for_model:
        return f"waiting for a model, due {away}"
    if line.section == Section.OVERDUE:
        late = f"missed, due {away}" if line.missed else f"due {away}"
        late += f" · {line.unanswered} rings unanswered" * (line.unanswered > 1)
        return f"{late} · Paused, so it will not ring again" if task.status == "paused" else late
    if line.snoozed:
        return f"snoozed, back {away}"
    return away if isinstance(task.schedule, Once) else ""


def _schedule(line: Line, context: Context) -> str:
    schedule = line.task.schedule
    if line.task.status == "cancelled":
        return ""
    worth_saying = schedule.tz if isinstance(schedule, Once) else schedule != Manual()
    return schedule_in_words(line, context) if worth_saying else ""


def _particulars(line: Line, context: Context) -> list[str]:
    task = line.task
    due = task.deadline if not task.last_done and line.section != Section.HISTORY else None
    return [
        KINDS.get(task.kind, ""),
        "has conditions" if task.follow and task.follow.gates and not line.held else "",
        f"also by {listed(map(channel_name, task.channels))}" if task.channels else "",
        f"deadline {replies.moment(due, context)}" if due else "",
        f"{task.priority} priority" if task.priority != "medium" else "",
        "private" if task.private else "",
        "its last run failed" if task.failures and task.status != "paused" else "",
        f"runs {one_line(task.action.command, width=80)}" if isinstance(task.action, Script) else "",
        " ".join(f"#{one_line(tag)}" for tag in task.tags),
    ]
