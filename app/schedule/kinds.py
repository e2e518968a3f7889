"""The kinds of gate and of completion check. A higher package adds its own as it is imported.

Each is a function of the stored data alone, so it needs no engine and runs inside the runner's transaction.
"""

from collections.abc import Awaitable, Callable, Mapping
from datetime import datetime, tzinfo
from types import MappingProxyType
from typing import Any, NamedTuple

from app.base.database import Transaction
from app.base.settings import Settings
from app.schedule.task import Task
from app.when.limits import MAX_DELAY_MINUTES

MAX_PARAMETER = 200
Params = Mapping[str, Any]


class Situation(NamedTuple):
    tx: Transaction
    task: Task
    now: datetime
    zone: tzinfo
    settings: Settings | None = None
    """Given to gates."""
    since: datetime | None = None
    """Given to checks: when the message was sent."""


class Kind(NamedTuple):
    test: Callable[[Situation, Params], bool]
    words: Callable[[Params], str]
    """What holds when the test is passed: "it is a work day"."""
    params: Mapping[str, Callable[[object], object]] = MappingProxyType({})
    """Each gives the value to keep, or raises `ValueError`. It is given None for one that was left out."""


class Passage(NamedTuple):
    text: str
    outside: bool = False
    confidential: bool = False
    """Whether it holds what is kept from hosted models, and so may the answer."""


def _minutes(given: object) -> int:
    if isinstance(given, bool) or not isinstance(given, int) or not 1 <= given <= MAX_DELAY_MINUTES:
        raise ValueError(f"give a whole number of minutes, from 1 to {MAX_DELAY_MINUTES:,}.")
    return given


def _text(given: object) -> str:
    if not (isinstance(given, str) and 0 < len(given.strip()) <= MAX_PARAMETER):
        raise ValueError(f"give a text of at most {MAX_PARAMETER} characters.")
    return given.strip()


MINUTES, TEXT = _minutes, _text
GATES: dict[str, Kind] = {}
CHECKS: dict[str, Kind] = {}
CONTEXTS = {"event", "tasks"}
"""The names that a task may ask for. `Runner.register_context` adds to them."""
Provider = Callable[[Task], Awaitable[Passage]]


def or_else(check: Callable[[object], object], default: object) -> Callable[[object], object]:
    return lambda given: default if given is None else check(given)
