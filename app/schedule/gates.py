"""Conditions that a task's fire must pass."""

import logging
from collections.abc import Callable
from datetime import time, timedelta

from pydantic import TypeAdapter, ValidationError

from app.base.sections.day import DAYS, days_named
from app.base.sections.desktop import ClockTime
from app.base.settings import Settings
from app.base.zones import wall
from app.delivery.holding import quiet_until
from app.delivery.quiet import quiet_at
from app.schedule import cues, store
from app.schedule.days import minutes_between
from app.schedule.follow import Gate, Gates
from app.schedule.kinds import GATES, MINUTES, TEXT, Kind, Params, Situation, or_else
from app.schedule.task import Notify
from app.when.summary import length_in_words, weekdays_in_words

log = logging.getLogger(__name__)
__all__ = ["KINDS", "Situation", "condition", "holding"]
KINDS = GATES


def holding(gates: Gates, situation: Situation) -> str:
    """Why the task may not fire now. Empty if it may."""
    denying = []
    for gate in gates.gates:
        if not _passes(gate, situation):
            denying.append(gate)
            if gates.compose == "first_deny":
                break
        elif gates.compose == "any":
            return ""
    # The log holds none of the user's words, so another task is named by its id.
    return "; ".join(f"gate {gate.kind}: {condition(gate)}" for gate in denying)


def condition(gate: Gate, name: Callable[[str], str] = lambda task: f"task {task}") -> str:
    kind = KINDS.get(gate.kind)
    params = gate.params | ({"task": name(str(gate.params["task"]))} if "task" in gate.params else {})
    words = kind.words(params) if kind else f"“{gate.kind}” holds, which Kith cannot tell"
    return f"{'not' if gate.negate else 'only'} if {words}"


def _passes(gate: Gate, situation: Situation) -> bool:
    try:
        return KINDS[gate.kind].test(situation, gate.params) != gate.negate
    except Exception:
        log.exception("The gate %s of task %s cannot be told", gate.kind, situation.task.id)
        # A reminder too many does less harm than one that is lost. For an effect it is the other way round.
        return isinstance(situation.task.action, Notify)


def _settings(situation: Situation) -> Settings:
    return situation.settings or Settings()


def _today(situation: Situation) -> str:
    return DAYS[wall(situation.now, situation.zone).weekday()]


def _between(situation: Situation, start: time, end: time) -> bool:
    return minutes_between(start, wall(situation.now, situation.zone).time()) < minutes_between(start, end)


def _at_work(situation: Situation, _: Params) -> bool:
    day, here = _settings(situation).day, wall(situation.now, situation.zone)
    began = here - timedelta(minutes=minutes_between(day.work_start, here.time()))
    return _between(situation, day.work_start, day.work_end) and DAYS[began.weekday()] in day.work_days


def _was_done(situation: Situation, params: Params) -> bool:
    other = store.referred_to(situation.tx, params["task"])
    if not (other and other.last_done):
        return False
    if minutes := params.get("within_minutes"):
        return situation.now - other.last_done <= timedelta(minutes=minutes)
    return wall(other.last_done, situation.zone).date() == wall(situation.now, situation.zone).date()


def _was_active(situation: Situation, minutes: int) -> bool:
    last = cues.last_time(situation.tx, cues.ACTIVE)
    return last is not None and situation.now - last <= timedelta(minutes=minutes)


def _length(minutes: int) -> str:
    return length_in_words(timedelta(minutes=minutes))


def _days(given: object) -> list[str]:
    if not (days := days_named(given or [])):
        raise ValueError("name at least one day.")
    return list(days)


def _clock(given: object) -> str:
    try:
        return f"{TypeAdapter(ClockTime).validate_python(given):%H:%M}"
    except ValidationError:
        raise ValueError('write a time of day, such as "09:00".') from None


KINDS |= {
    "weekdays": Kind(
        lambda situation, params: _today(situation) in params["days"],
        lambda params: f"it falls {weekdays_in_words([DAYS.index(day) for day in params['days']])}",
        {"days": or_else(_days, list(DAYS[:5]))},
    ),
    "weekend": Kind(lambda situation, _: _today(situation) in DAYS[5:], lambda _: "it is the weekend"),
    "work_day": Kind(
        lambda situation, _: _today(situation) in _settings(situation).day.work_days, lambda _: "it is a work day"
    ),
    "working_hours": Kind(_at_work, lambda _: "it is within working hours"),
    "time_between": Kind(
        lambda situation, params: _between(situation, *(time.fromisoformat(params[end]) for end in ("start", "end"))),
        lambda params: f"it is between {params['start']} and {params['end']}",
        {"start": _clock, "end": _clock},
    ),
    "outside_quiet_hours": Kind(
        lambda situation, _: not quiet_until(_settings(situation).notify, situation.now, situation.zone),
        lambda _: "it is outside quiet hours",
    ),
    "not_paused": Kind(
        lambda situation, _: not quiet_at(situation.tx, situation.now).paused, lambda _: "Kith is not paused"
    ),
    "task_done": Kind(
        _was_done,
        lambda params: (
            f"{params['task']} was done "
            + (f"in the last {_length(params['within_minutes'])}" if "within_minutes" in params else "that day")
        ),
        {"task": TEXT, "within_minutes": or_else(MINUTES, None)},
    ),
    "user_active": Kind(
        lambda situation, params: _was_active(situation, params["within_minutes"]),
        lambda params: f"you were active in the last {_length(params['within_minutes'])}",
        {"within_minutes": or_else(MINUTES, 30)},
    ),
    "user_idle": Kind(
        lambda situation, params: not _was_active(situation, params["minutes"]),
        lambda params: f"you have been away for {_length(params['minutes'])}",
        {"minutes": or_else(MINUTES, 30)},
    ),
}
