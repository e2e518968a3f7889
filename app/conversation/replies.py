"""What Kith says about tasks."""

from collections.abc import Sequence
from datetime import datetime

from app.base.text import counted, one_line, quoted
from app.delivery.message import Message
from app.schedule.agenda import Item
from app.schedule.board import Line, Lines, Section
from app.schedule.change import Change
from app.schedule.plan import passed_over
from app.schedule.task import Prompt, Task
from app.when.reading import Context
from app.when.schedule import Daily, Recurring
from app.when.summary import moment_in_words, summary

MOST_LISTED = 20
WHAT_I_CAN_DO = (
    "That does not read as a reminder, so nothing was saved. "
    "Try “remind me at 5pm to stretch”, “what reminders do I have?” or “snooze 20 minutes”."
)
CONNECT_A_MODEL = (
    "I can also remember things for you. To talk about anything else, connect a model in Settings, under Models, "
    "or with the command “kith model connect”."
)
MODEL_BLOCKED = "“Local only” is on, so I may not ask your hosted model. That switch is in Settings, under Models."
WHICH = "Which one do you mean?"
ONCE_OR_FOR_GOOD = ("Only this time", "For good")
NO_TIMED_PAUSE = (
    "A pause lasts until you resume it, and cannot be given a time, so nothing was changed. "
    "Say it without the time, and set a reminder to resume."
)
NOTHING_TO_UNDO = "There is nothing to undo: I take back only my own last change, within ten minutes."
STILL_OPEN = "My question is still open. Answer it, or say “never mind”."
_DOING = {
    "cancelled": "cancelling",
    "moved": "moving",
    "snoozed": "snoozing",
    "skipped": "skipping",
    "paused": "pausing",
    "resumed": "resuming",
}


def named(task: Task) -> str:
    return quoted(task.description)


def moment(at: datetime, context: Context) -> str:
    return moment_in_words(at, now=context.now, zone=context.zone)


def schedule_of(task: Task, context: Context) -> str:
    return summary(task.schedule, now=context.now, zone=context.zone)


def changed(change: Change, context: Context) -> str:
    assumed = "; ".join(change.assumed)
    return _what_changed(change, context) + (f" ({assumed[0].upper()}{assumed[1:]}.)" if assumed else "")


def _what_changed(change: Change, context: Context) -> str:
    task = change.task
    name = named(task)
    following = f" Next: {moment(task.next_fire, context)}." if task.next_fire else ""
    deadline = f" Due by {moment(task.deadline, context)}." if task.deadline else ""
    before = change.before
    repeated = f" It repeated {schedule_of(before, context)}." if before and _repeats(before) else ""
    match change.verb:
        case "cancelled" if repeated:
            return f"Cancelled {name} for good.{repeated}"
        case "resumed":
            return f"Resumed {name}.{following}"
        case "added" if task.next_fire is None:
            return f"Saved {name} under Anytime."
        case "added" if isinstance(task.action, Prompt):
            return f"Saved {name}: {schedule_of(task, context)}. I will do it then, and report."
        case "added":
            nagging = " It rings until you answer." if task.must_do else ""
            return f"Saved {name}: {schedule_of(task, context)}.{deadline}{nagging}"
        case "moved":
            ended = f"{repeated} That has ended." if repeated and not _repeats(task) else ""
            return f"Moved {name} to {schedule_of(task, context) if task.next_fire else 'Anytime'}.{deadline}{ended}"
        case "snoozed" if change.until:
            return f"Snoozed {name} until {moment(change.until, context)}.{left_out(change.silent_from, context)}"
        case "done" | "skipped" if change.occurrence:
            spared = moment(change.occurrence, context)
            return f"{change.verb.capitalize()}: {name}. It will not ring {spared}.{following}"
        case "done" | "skipped":
            return f"{change.verb.capitalize()}: {name}.{following}"
        case "noted" if task.next_fire:
            return f"Noted: {name}. It still rings {moment(task.next_fire, context)}."
    return f"{change.verb.capitalize()} {name}."


def what_is_undone(change: Change, context: Context) -> str:
    name = named(change.task)
    if change.before is None:
        repeat = f", which repeats {schedule_of(change.task, context)}" if _repeats(change.task) else ""
        return f"saving {name}{repeat}"
    if change.verb in ("done", "noted"):
        return f"marking {name} done"
    return f"{_DOING[change.verb]} {name}"


def still_open(rings: int) -> str:
    if not rings:
        return ""
    return f"{counted(rings, 'earlier ring')} {'is' if rings == 1 else 'are'} still open; each needs its own answer."


def dropped(description: str) -> str:
    return f"“{one_line(description, width=80)}” got no time, so it is not saved."


def still_without_time(sentence: str) -> str:
    return f"{quoted(sentence)} is not saved yet. Give me its time, or say “never mind”."


def left_out(first: datetime | None, context: Context) -> str:
    return f" Its rings until then are left out too, from {moment(first, context)} on." if first else ""


def passed(line: Line, until: datetime, context: Context) -> datetime | None:
    """A reminder that has rung is put off by itself, and its task rings on."""
    return None if line.unanswered or line.snoozed else passed_over(line.task, until, context.zone)


def standing(line: Line, context: Context) -> str:
    """When it is due, or why it waits."""
    if line.at is None:
        return "paused" if line.section == Section.PAUSED else "no date"
    at = moment(line.at, context)
    if line.waits_for_model:
        return f"waiting for a model, due {at}"
    if line.section == Section.OVERDUE:
        return f"{'missed' if line.missed else 'overdue'}, due {at}"
    if line.snoozed:
        return f"snoozed until {at}"
    return f"{schedule_of(line.task, context)}; next {at}" if isinstance(line.task.schedule, Recurring | Daily) else at


def listing(found: Lines, context: Context) -> str:
    if not (total := sum(found.counts.values())):
        return "You have no reminders."
    lines = [f"• {brief(line, context)}" for line in found.lines]
    return "\n".join([f"You have {counted(total, 'reminder')}:", *lines, *_rest(total - len(lines))])


def found(lines: Sequence[Line], context: Context) -> str:
    shown = [f"• {brief(line, context)}" for line in lines[:MOST_LISTED]]
    return "\n".join([*shown, *_rest(len(lines) - len(shown))])


def agenda(items: Sequence[Item], asked: str, context: Context) -> str:
    if not items:
        return f"Nothing is scheduled for “{one_line(asked)}”."
    lines = [f"• {one_line(item.title, width=80)} ({_when(item, context)})" for item in items[:MOST_LISTED]]
    return "\n".join([*lines, *(["and more"] if len(items) > MOST_LISTED else [])])


def may_lack(calendar: str) -> str:
    return f"The calendar {quoted(calendar)} could not be read just now, so this may be incomplete."


def _when(item: Item, context: Context) -> str:
    return f"{item.day:%a} {item.day.day} {item.day:%b}, all day" if item.day else moment(item.at, context)


def numbered(prompt: str, options: Sequence[str], total: int = 0) -> str:
    lines = [f"{number}. {option}" for number, option in enumerate(options, 1)]
    return "\n".join([prompt, *lines, *_rest(total - len(lines))])


def whether_done(task: Task, latest: Message | None, context: Context) -> str:
    """Says yes only for the latest occurrence, and only if that is today's or the task does not ring again today."""
    name, done = named(task), task.last_done
    following = f" Next: {moment(task.next_fire, context)}." if task.next_fire else ""
    earlier = f" Last done {moment(done, context)}." if done else ""
    if latest and latest.state != "completed" and not (done and done >= latest.sent_at):
        verdict = {"skipped": "No, you skipped it", "expired": "No, it was missed"}.get(latest.state, "Not yet")
        return f"{verdict}: {name} was due {moment(latest.due_at, context)}.{earlier}"
    if done is None:
        return f"Not yet: {name} has not been marked done.{following}"
    today = context.now.astimezone(context.zone).date()
    if done.astimezone(context.zone).date() != today and task.next_fire:
        return f"Not today: {name} was last done {moment(done, context)}.{following}"
    return f"Yes: {name} was done {moment(done, context)}.{following}"


def how_it_went(task: Task, rung: Sequence[Message], context: Context) -> str:
    """For days that are over."""
    if not rung:
        earlier = f" Last done {moment(task.last_done, context)}." if task.last_done else ""
        return f"{named(task)} did not ring then.{earlier}"
    fates = {"completed": "done", "skipped": "skipped"}
    lines = [f"• {moment(each.due_at, context)}: {fates.get(each.state, 'not marked done')}" for each in rung]
    return "\n".join([f"{named(task)} rang:", *lines[:MOST_LISTED], *_rest(len(lines) - MOST_LISTED)])


def brief(line: Line, context: Context) -> str:
    unsaid = _repeats(line.task) and (line.at is None or line.snoozed or line.section == Section.OVERDUE)
    repeat = f"; repeats {schedule_of(line.task, context)}" if unsaid else ""
    return f"{one_line(line.task.description, width=80)} ({standing(line, context)}{repeat})"


def _repeats(task: Task) -> bool:
    return isinstance(task.schedule, Recurring | Daily)


def _rest(more: int) -> list[str]:
    return [f"and {more:,} more"] if more > 0 else []
