"""A task as a row: what, when next, and why it waits."""

from app.base.text import one_line
from app.conversation import replies
from app.schedule.board import Line, Section
from app.schedule.task import Prompt, Script
from app.when.reading import Context
from app.when.schedule import Manual, Once
from ui.theme.tokens import Tone
from ui.widgets.basic import capitalised
from ui.widgets.rows.model import Face
from ui.wording import distance, short_moment

TITLE_WIDTH = 300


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
            return "", "danger"
    icon = "script" if isinstance(task.action, Script) else "chat" if isinstance(task.action, Prompt) else ""
    return icon, "accent" if line.section == Section.TODAY else "muted"


def _standing(line: Line, context: Context) -> str:
    task = line.task
    match line.section:
        case Section.HISTORY if task.status == "cancelled":
            return "cancelled"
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
    return replies.schedule_of(line.task, context) if worth_saying else ""


def _particulars(line: Line, context: Context) -> list[str]:
    task = line.task
    due = task.deadline if not task.last_done and line.section != Section.HISTORY else None
    return [
        f"deadline {replies.moment(due, context)}" if due else "",
        f"{task.priority} priority" if task.priority != "medium" else "",
        "private" if task.private else "",
        "its last run failed" if task.failures and task.status != "paused" else "",
        f"runs {one_line(task.action.command, width=80)}" if isinstance(task.action, Script) else "",
        " ".join(f"#{one_line(tag)}" for tag in task.tags),
    ]
