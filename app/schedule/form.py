"""A task as users and their scripts write it, checked at the edge."""

import re
from datetime import date, datetime, time, tzinfo
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainValidator,
    ValidationError,
    model_validator,
)

from app.base.database import new_id
from app.base.errors import BadInput
from app.base.text import one_line, printable
from app.base.validation import AnyCase, first_problem
from app.base.zones import instant, wall, zone_named
from app.delivery.message import Priority
from app.schedule.task import DEFAULT_TIMEOUT_SECONDS, Notify, Script, Status, Task
from app.when.reading import MAX_TEXT, Context
from app.when.schedule import Manual, Once, Recurring, Schedule

MAX_COMMAND = 8000
MAX_TIMEOUT_SECONDS = 24 * 3600
MAX_TAGS = 50
YEARS = range(1971, 3000)
_DAY = re.compile(r"\d{4}-\d\d-\d\d")


def day_or_moment(value: object) -> date | datetime:
    """ISO 8601, to the millisecond."""
    text = value.strip().upper() if isinstance(value, str) else ""
    try:
        read = date.fromisoformat(text) if _DAY.fullmatch(text) else datetime.fromisoformat(text)
    except ValueError as error:
        cause = "write it like 2027-03-01T09:00" if "isoformat" in str(error) else error
        raise ValueError(f"{one_line(repr(value), width=40)} is not a time: {cause}.") from None
    if read.year not in YEARS:
        raise ValueError(f"the year must be from {YEARS[0]} to {YEARS[-1]}.")
    return read.replace(microsecond=read.microsecond // 1000 * 1000) if isinstance(read, datetime) else read


def on_day(value: date | datetime, at: time) -> datetime:
    return value if isinstance(value, datetime) else datetime.combine(value, at)


def moment_from(text: str, zone: tzinfo) -> datetime:
    try:
        return instant(on_day(day_or_moment(text), time.min), zone)
    except ValueError as error:
        raise BadInput(str(error)) from None


def _words(text: str) -> str:
    if not (words := printable(text).strip()):
        raise ValueError("it is empty.")
    return words


def _command(text: str) -> str:
    if "\0" in text or not text.strip():
        raise ValueError("it is empty or holds a NUL character.")
    return text


def _listed(value: object) -> object:
    return [value] if isinstance(value, str) else value


Moment = Annotated[date | datetime, PlainValidator(day_or_moment)]
Words = Annotated[str, Field(max_length=MAX_TEXT), AfterValidator(_words)]
Label = Annotated[str, Field(max_length=200), AfterValidator(_words)]
Lines = Annotated[tuple[str, ...], BeforeValidator(_listed)]


class _Form(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _null_is_absent(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        return {name: value for name, value in given.items() if value is not None}

    def _only(self, kind: str, allowed: set[str]) -> None:
        if stray := sorted(self.model_fields_set - allowed - {"type"}):
            raise ValueError(f'"{stray[0].rstrip("_")}" does not belong to the type "{kind}".')


class ScheduleForm(_Form):
    type: Annotated[Literal["once", "recurring", "manual"], AnyCase]
    at: Moment | None = None
    follows_zone: bool = False
    cron: Lines = ()
    rrule: Lines = ()
    every_seconds: int | None = None
    start: Moment | None = None
    until: Moment | None = None
    count: int | None = None
    except_: Annotated[tuple[Moment, ...], BeforeValidator(_listed)] = Field((), alias="except")
    tz: str | None = Field(None, max_length=100)
    from_completion: bool = False

    @model_validator(mode="after")
    def _fits_type(self) -> "ScheduleForm":
        once = {"at", "tz", "follows_zone"}
        allowed = {"once": once, "recurring": set(ScheduleForm.model_fields) - {"at", "follows_zone"}, "manual": set()}
        self._only(self.type, allowed[self.type])
        if self.type == "once" and self.at is None:
            raise ValueError('"at", the time, is missing.')
        return self

    def schedule(self, context: Context) -> Schedule:
        if self.at:
            at = on_day(self.at, context.habits.morning)
            return Once(at.replace(tzinfo=None) if self.follows_zone else at, self.tz)
        if self.type == "manual":
            return Manual()
        zone = zone_named(self.tz) if self.tz else context.zone
        first_of_day = time.min if self.cron else context.habits.morning
        return Recurring(
            cron=self.cron,
            rrule=self.rrule,
            every_seconds=self.every_seconds,
            start=self._start(first_of_day, zone),
            until=on_day(self.until, time(23, 59, 59)) if self.until else None,
            count=self.count,
            exceptions=self.except_,
            tz=self.tz,
            from_completion=self.from_completion,
        )

    def _start(self, first_of_day: time, zone: tzinfo) -> datetime | None:
        if self.start is None:
            return None
        start = on_day(self.start, first_of_day)
        if self.every_seconds:
            return instant(start, zone)
        # A rule takes its time of day from its start, and that must stay the same on the wall.
        return wall(start, zone) if self.rrule else start


class ActionForm(_Form):
    type: Annotated[Literal["notify", "script"], AnyCase] = "notify"
    message: Words | None = None
    channel: Annotated[Literal["voice", "desktop"], AnyCase] | None = None
    command: Annotated[str, Field(max_length=MAX_COMMAND), AfterValidator(_command)] | None = None
    timeout_seconds: int = Field(DEFAULT_TIMEOUT_SECONDS, ge=1, le=MAX_TIMEOUT_SECONDS)

    @model_validator(mode="before")
    @classmethod
    def _needs_no_model(cls, given: Any) -> Any:
        if isinstance(given, dict) and given.get("type") == "prompt":
            raise ValueError('a prompt needs a model, and this release connects to none. Use "notify" or "script".')
        return given

    @model_validator(mode="after")
    def _fits_type(self) -> "ActionForm":
        self._only(self.type, {"command", "timeout_seconds"} if self.type == "script" else {"message", "channel"})
        if self.type == "script" and self.command is None:
            raise ValueError('"command" is missing.')
        return self

    def action(self, description: str) -> Notify | Script:
        if self.command:
            return Script(self.command, self.timeout_seconds)
        return Notify(None if self.message == description else self.message, self.channel)


class TaskForm(_Form):
    description: Words
    schedule: ScheduleForm
    action: ActionForm | None = None
    tags: Annotated[tuple[Label, ...], BeforeValidator(_listed), Field(max_length=MAX_TAGS)] = ()
    priority: Annotated[Priority, AnyCase] = "medium"
    respects_pause: bool = False
    must_do: bool = False
    deadline: Moment | None = None
    max_lateness_seconds: int | None = Field(None, ge=0, le=10**9)
    idempotency_key: Label | None = None
    # What a listing holds beyond that, so that its output can be added to another home.
    id: str | None = Field(None, pattern=r"^[A-Za-z0-9_-]{1,64}$")
    status: Annotated[Status, AnyCase] = "active"
    created_at: Moment | None = None
    created_by: Label = "Kith"
    fire_count: int = Field(0, ge=0, le=10**12)
    last_fired: Moment | None = None
    last_done: Moment | None = None
    next_fire: Moment | None = None

    def task(self, context: Context) -> Task:
        """With no next fire yet."""

        def moment(value: date | datetime | None, at: time = time.min) -> datetime | None:
            return instant(on_day(value, at), context.zone) if value else None

        return Task(
            id=self.id or new_id(),
            description=self.description,
            schedule=self.schedule.schedule(context),
            created_at=moment(self.created_at) or context.now,
            changed_at=context.now,
            action=self.action.action(self.description) if self.action else Notify(),
            status=self.status,
            created_by=self.created_by,
            tags=tuple(dict.fromkeys(self.tags)),
            priority=self.priority,
            respects_pause=self.respects_pause,
            must_do=self.must_do,
            deadline=moment(self.deadline, time(23, 59, 59)),
            max_lateness_seconds=self.max_lateness_seconds,
            idempotency_key=self.idempotency_key,
            fire_count=self.fire_count,
            last_fired=moment(self.last_fired),
            last_done=moment(self.last_done),
        )


_KNOWN = tuple(name.rstrip("_") for form in (TaskForm, ScheduleForm, ActionForm) for name in form.model_fields)


def read_form(given: object) -> TaskForm:
    if not isinstance(given, dict):
        raise BadInput('A task is an object with a "description" and a "schedule".')
    try:
        return TaskForm.model_validate(given)
    except ValidationError as error:
        raise BadInput(first_problem(error, known=_KNOWN)[1]) from None
