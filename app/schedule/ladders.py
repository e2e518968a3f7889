"""What is done about silence: the policies for no reply, and the ladders of escalation."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import accumulate
from typing import Literal, NamedTuple

from app.base import journal
from app.base.database import Transaction
from app.base.journal import Entry
from app.delivery import holding, inbox
from app.delivery.channel import PHONE
from app.delivery.message import DESKTOP, VOICE, Ladder, Message, Parcel, Rung
from app.delivery.quiet import quiet_at
from app.schedule import cues, store
from app.schedule.claim import Moment
from app.schedule.closing import recheck
from app.schedule.follow import Follow, NoReply
from app.when.wording import listed


class Policy(NamedTuple):
    retries: tuple[int, ...]
    """Minutes from each ring to the next. The last is waited once more before the end."""
    ending: Literal["skipped", "expired", "failed"]


REMINDER = Policy((60,), "skipped")
CHECK_IN = Policy((24 * 60,), "expired")
APPROVAL = Policy((30, 120), "expired")
SENSITIVE_APPROVAL = Policy((30,), "expired")
NAMED = {
    "gentle": (Rung(30), Rung(120, (PHONE,))),
    "firm": (Rung(10, (VOICE,)), Rung(20, (VOICE, PHONE)), Rung(30, (VOICE, PHONE))),
    "must_do": (Rung(5), Rung(5), Rung(5, (PHONE,))),
}


def policy_of(follow: Follow) -> Policy | None:
    """None for a task that stays open."""
    if follow.kind == "approval":
        return SENSITIVE_APPROVAL if follow.no_reply and follow.no_reply.sensitive else APPROVAL
    if follow.kind == "checkin":
        return CHECK_IN
    return REMINDER if follow.completion or follow.no_reply else None


def ladder_of(follow: Follow, *, next_in: timedelta | None = None) -> Ladder | None:
    """`next_in` is the time until the task fires anew."""
    wished, rungs = follow.no_reply or NoReply(), _escalating(follow)[1:]
    if not (policy := policy_of(follow)):
        return Ladder(rungs) if rungs else None
    waits = wished.retry_cadence_minutes or policy.retries
    if follow.completion and follow.completion.followup_after_minutes:
        waits = (follow.completion.followup_after_minutes, *waits[1:])
    count = len(waits) if wished.max_retries is None else wished.max_retries
    *retries, last_wait = (waits[min(number, len(waits) - 1)] for number in range(count + 1))
    if not rungs:
        # A daily check-in that rang again after a day would come twice in one breath.
        room = next_in / timedelta(minutes=1) if next_in else None
        kept = [
            wait for wait, at in zip(retries, accumulate(retries), strict=True) if not room or at + wait / 4 <= room
        ]
        last_wait += sum(retries[len(kept) :])
        rungs = tuple(Rung(wait, (PHONE,) * wished.allow_cross_channel) for wait in retries[: len(kept)])
    return Ladder(rungs, last_wait, wished.terminal_status or policy.ending)


def from_the_start(follow: Follow) -> tuple[str, ...]:
    """The channels that its ladder adds to the first ring."""
    return _escalating(follow)[0].channels


def _escalating(follow: Follow) -> tuple[Rung, ...]:
    """The first is the first ring itself."""
    if not (escalation := follow.escalation):
        return (Rung(0),)
    own = tuple(Rung(step.after_minutes, (step.channel,) if step.channel else ()) for step in escalation.steps)
    crosses = escalation.cross_channel
    if crosses is None:
        crosses = bool(own or (follow.no_reply and follow.no_reply.allow_cross_channel))
    rungs = [Rung(0)]
    for minutes, named in NAMED[escalation.ladder] if escalation.ladder else own:
        rungs += [Rung(minutes)] if minutes else []
        allowed = tuple(name for name in named if crosses or name in (DESKTOP, VOICE))
        rungs[-1] = Rung(rungs[-1].minutes, rungs[-1].channels + allowed)
    return tuple(rungs)


def climb(tx: Transaction, moment: Moment) -> None:
    """Takes the steps that are due, except for what turns out to be done, or cannot be shown now."""
    recheck(tx, moment.now, due_only=True)
    for message in inbox.followed(tx, due_by=moment.now):
        if message.state == "open" and not message.must_do and (since := _held_until(tx, message, moment)):
            inbox.put_back(tx, [replace(message, ring_again_at=message.next_step(since))])
    _note_steps(tx, inbox.wake(tx, moment.now), moment.now)


def _held_until(tx: Transaction, message: Message, moment: Moment) -> datetime | None:
    """Silence means nothing while the user is not being asked."""
    now, zone, settings, _ = moment
    if held := settings and holding.held(Parcel(message, DESKTOP), settings.notify, now, zone):
        return held.until
    task = store.find(tx, message.task_id)
    return now if task and task.respects_pause and quiet_at(tx, now).paused else None


def _note_steps(tx: Transaction, stepped: Sequence[Message], now: datetime) -> None:
    """Logs each step. An end for want of an answer is no skip by the user, and starts no `on_skip`."""
    for message in stepped:
        if not ((task := store.find(tx, message.task_id)) and task.follow):
            continue
        rungs, _, ending = message.climbs
        if message.live:
            also = rungs[message.rung - 1].channels
            reason = f"no answer yet (step {message.rung} of {len(rungs)})" + (
                f", also by {listed(also)}" if also else ""
            )
            journal.record(tx, Entry(now, "escalated" if task.follow.escalation else "retried", task.id, reason))
            continue
        reason = (task.follow.no_reply and task.follow.no_reply.terminal_reason) or "no answer came"
        reason += ", which counts as denied" * (task.kind == "approval")
        journal.record(tx, Entry(now, ending or "expired", task.id, reason))
        cues.pass_on(tx, task, "failed" if ending == "failed" else "expired", message.due_at, now)
