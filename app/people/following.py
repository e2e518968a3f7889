"""The one follow-up of an overdue relationship: raising it, and taking it back."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, timedelta

from app.base.database import Transaction, new_id
from app.base.sections.desktop import Notify as NotifySettings
from app.base.zones import wall
from app.delivery import inbox
from app.delivery.message import State
from app.delivery.quiet import quiet_at
from app.people import cadence, store
from app.people.circle import circle
from app.people.graph import Node, Stored
from app.people.observing import around, present
from app.schedule import claim, runs, upkeep
from app.schedule import store as tasks
from app.schedule.follow import read_follow
from app.schedule.task import Notify, Task, Upkeep
from app.sources.items import Event
from app.when.reading import Context
from app.when.schedule import Once
from app.when.wording import date_in_words

JOB, TITLE = Upkeep("people"), "Keep in touch with people"
MEETING_SOON = timedelta(days=2)
"""Nobody is told to get in touch with someone whom they are about to see."""


def settle(tx: Transaction, context: Context) -> None:
    """Closes the follow-ups that have lost their reason, and notes those that were passed over."""
    graph, now = circle(tx, kept_up=True), context.now
    for node in graph.nodes:
        for place, bond in enumerate(node.bonds):
            if not bond.raised_at:
                continue
            in_touch = node.last_contact is not None and node.last_contact >= bond.raised_at
            if not (in_touch or bond.passed_at or inbox.newest(tx, task_id=bond.task_id, limit=1)):
                # It was raised in the home from which it was imported.
                store.change_bond(tx, bond.id, raised_at=None)
                continue
            if bond.task_id not in graph.open:
                passed_at = None if in_touch else bond.passed_at or now
            elif bond.passed_at:
                # The Skip was taken back.
                passed_at = None
            else:
                if place or (due := node.due_at(context)) is None or _day(due, context) > _day(now, context):
                    _withdraw(tx, bond, "completed" if in_touch else "expired", now)
                continue
            if passed_at != bond.passed_at:
                store.change_bond(tx, bond.id, passed_at=passed_at)


def raise_due(tx: Transaction, coming: Sequence[Event], context: Context, settings: NotifySettings) -> None:
    """And sets the alarm for the next look, if any relationship needs one."""
    now, quiet = context.now, quiet_at(tx, context.now)
    soon = [each for each in coming if each.start < now + MEETING_SOON]
    graph = around(tx, soon, kept_up=True)
    kept_up = [node for node in graph.nodes if node.bonds]
    meeting = {
        node: each.end for each in sorted(soon, key=lambda each: each.end)[::-1] for node in present(each, graph)
    }
    wakes = [meeting[node] for node in kept_up if node in meeting]
    for node in kept_up:
        if node in meeting or node.bonds[0].task_id in graph.open or (quiet.paused and not quiet.paused_until):
            continue
        earliest = max(filter(None, (now, node.due_at(context), quiet.paused_until)))
        if (at := cadence.daytime_from(earliest, context, settings)) <= now:
            _raise(tx, node, context)
        else:
            wakes.append(at)
    if (wake := min(wakes, default=None)) != upkeep.next_run(tx, JOB):
        if wake:
            upkeep.arm(tx, JOB, TITLE, at=wake, now=now)
        else:
            upkeep.disarm(tx, JOB)


def _raise(tx: Transaction, node: Node, context: Context) -> None:
    """A relationship has one task for good, so its log shows every follow-up. It rings in this very transaction."""

    bond, now = node.bonds[0], context.now
    what = f"Get in touch with {node.name}"
    since = node.last_contact and date_in_words(_day(node.last_contact, context), _day(now, context))
    task = Task(
        bond.task_id or new_id(),
        what,
        Once(now),
        now,
        now,
        Notify(f"{what} (last contact {since})" if since else None),
        next_fire=now,
        outside=node.rows[0].outside,
        follow=read_follow({"kind": "followup", "subject": {"kind": "relationship", "id": bond.id}}),
    )
    if before := tasks.find(tx, task.id):
        history = {name: getattr(before, name) for name in ("created_at", "fire_count", "last_done", "private")}
        tasks.save(tx, [replace(task, **history)])
        runs.release(tx, task.id, since=now)
    else:
        tasks.add(tx, [task])
    store.change_bond(tx, bond.id, task_id=task.id, raised_at=now, passed_at=None)
    claim.claim_due(tx, claim.Moment(now, context.zone), {}, only=task.id)


def _withdraw(tx: Transaction, bond: Stored, state: State, now: datetime) -> None:
    inbox.close(tx, inbox.live_reminders(tx, [bond.task_id]), state, now)
    store.change_bond(tx, bond.id, raised_at=None)


def _day(at: datetime, context: Context) -> date:
    return wall(at, context.zone).date()
