"""A beat's figures as a person reads them, in a window or a terminal."""

from collections.abc import Mapping
from typing import Any

from app.base.text import counted
from app.llm.wording import dollars

DECIDERS = {
    "rule": "Decided by a rule",
    "model": "Decided by the model",
    "gate": "Held by the gate",
    "user": "At your request",
    "kith": "From Kith itself",
}
_STALE = {"waiting": "has not been read yet", "ok": "is out of date"}


def cost_in_words(cost: float) -> str:
    return f"It cost {dollars(cost)}" if cost else "It cost nothing"


def trouble_with(kind: str, name: str, status: str) -> str:
    return f"The {kind} “{name}” {_STALE.get(status, 'cannot be read')}"


def glance(context: Mapping[str, Any]) -> list[str]:
    """What the bundle holds that a person would want to check. What is empty is left out."""

    def listed(name: str, lines: list[str]) -> list[str]:
        more = context["left_out"].get(name)
        return [*lines, f"and {more:,} more"] if more and lines else lines

    events = [f"{each['title']}, {_in(each['starts_in_minutes'])}" for each in context["upcoming_events"]]
    tasks = [f"{each['description']}, {_in(each['due_in_minutes'])}" for each in context["pending_tasks"]]
    vips = [f"Unread, from {each['sender']}: {each['subject']}" for each in context["vip_unread"]]
    lines = [*listed("upcoming_events", events), *listed("pending_tasks", tasks), *listed("vip_unread", vips)]
    if unread := context["unread_count"]:
        lines.append(f"{counted(unread, 'unread mail')} in all")
    if work := context["active_work"]:
        hours = round(work["last_activity_hours_ago"])
        updated = f"{counted(hours, 'hour')} ago" if hours else "within the hour"
        lines.append(f"Working on “{work['title']}”, updated {updated}")
    return lines


def _in(minutes: int) -> str:
    return f"in {counted(minutes, 'minute')}" if minutes > 0 else "now"
