"""The gates and the completion check that a task can name. Each is about `person`, or else the task's subject."""

from contextlib import suppress

from app.base.errors import BadInput
from app.people.circle import circle, find
from app.people.graph import Node
from app.schedule.here import habits_of
from app.schedule.kinds import Params, Situation
from app.when.reading import Context, Habits


def is_overdue(situation: Situation, params: Params) -> bool:
    habits = habits_of(situation.settings.time) if situation.settings else Habits()
    node = _meant(situation, params)
    due = node.due_at(Context(situation.now, situation.zone, habits)) if node else None
    return due is not None and due <= situation.now


def was_contacted(situation: Situation, params: Params) -> bool:
    node = _meant(situation, params)
    return bool(node and node.last_contact and situation.since and node.last_contact >= situation.since)


def _meant(situation: Situation, params: Params) -> Node | None:
    tx, subject = situation.tx, situation.task.follow and situation.task.follow.subject
    if not params.get("person") and subject and subject.kind == "relationship":
        return next((node for node in circle(tx, kept_up=True).nodes if subject.id in (x.id for x in node.bonds)), None)
    with suppress(BadInput):
        return find(tx, params.get("person") or (subject.id if subject and subject.kind == "entity" else ""))
    return None
