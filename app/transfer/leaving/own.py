"""What an export holds that no other program's files do."""

from collections import defaultdict
from dataclasses import dataclass, field

from app.base.sheets import Record, Sheet
from app.people.carrying import Carried
from app.schedule.task import Task


@dataclass(frozen=True, slots=True)
class Row:
    sheet: Sheet
    values: Record


@dataclass(frozen=True, slots=True)
class OwnTask:
    """It keeps its id, its next fire and its past."""

    task: Task
    edited: bool = False
    """Whether its next fire has to be worked out again."""


@dataclass(frozen=True, slots=True)
class OwnInstructions:
    text: str


@dataclass(frozen=True, slots=True)
class OwnPerson:
    id: str


@dataclass(slots=True)
class Belongings:
    """Rows that the user is not told of one by one. Each arrives only with what it belongs to."""

    rows: defaultdict[Sheet, list[Record]] = field(default_factory=lambda: defaultdict(list))
    people: Carried = field(default_factory=Carried)
