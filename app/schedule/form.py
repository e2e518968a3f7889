"""A task as users and their scripts write it, checked at the edge."""

import re
from collections.abc import Mapping
from datetime import date, datetime, time, tzinfo
from typing import Annotated, Any, ClassVar, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainValidator,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    model_validator,
)

from app.base.database import new_id
from app.base.errors import BadInput
from app.base.text import printable
from app.base.validation import AnyCase, Whole, first_problem
from app.base.zones import instant, wall, zone_named
from app.delivery.message import Priority, Speech
from app.schedule.moments import day_or_moment, on_day
from app.schedule.task import DEFAULT_TIMEOUT_SECONDS, Notify, Prompt, Script, Status, Task
from app.when.reading import MAX_TEXT, Context
from app.when.schedule import Manual, Once, Recurring, Schedule

MAX_COMMAND = 8000
MAX_PROMPT = 8000
MAX_TIMEOUT_SECONDS = 24 * 3600
MAX_TAGS = 50
MAX_LABEL = 200
MAX_CHANNELS = 20
_CHANNEL = re.compile(r"\w[\w.-]{0,63}")
_PLAIN_TYPES = ("once", "recurring", "manual")
_SPELLINGS = {"trigger": "schedule", "prompt_instructions": "description", "respects_global_pause": "respects_pause"}
FOLLOW_SPELLINGS = {
    "should_fire": "gates",
    "completion_check": "completion",
    "no_reply_policy": "no_reply",
    "context_request": "context",
}
_FOLLOW = (
    "kind",
    "gates",
    "completion",
    "no_reply",
    "escalation",
    "pipeline",
    "subject",
    "context",
    "output",
    "metadata",
)
_OF_FOLLOW = frozenset({*_FOLLOW, *FOLLOW_SPELLINGS, "follow"})
_RARE = _OF_FOLLOW | {*_SPELLINGS, "owner_visible"}


def _words(text: str) -> str:
    if not (words := printable(text).strip()):
        raise ValueError("it is empty.")
    return words


def _command(text: str) -> str:
    if "\0" in text or not text.strip():
        raise ValueError("it is empty or holds a NUL character.")
    return text


def one_or_more(value: object) -> object:
    return [value] if isinstance(value, str) else value


def _channel(name: object) -> str:
    if not (isinstance(name, str) and _CHANNEL.fullmatch(name := name.strip().lower())):
        raise ValueError('write the name of a channel, such as "voice", "telegram" or "phone".')
    return name


def renamed(given: dict[str, Any], spellings: Mapping[str, str]) -> dict[str, Any]:
    """With each of the other spellings of a field replaced by its own name."""
    result: dict[str, Any] = {}
    for name, value in given.items():
        if value is not None:
            if (own := spellings.get(name, name)) in result:
                raise ValueError(f'"{own}" is given twice, under two of its names.')
            result[own] = value
    return result


def _tier(name: object) -> object:
    return {"fast": "haiku", "smart": "sonnet"}.get(name, name) if isinstance(name, str) else name


def _type_of(given: object) -> str:
    return str(given.get("type")).strip().lower() if isinstance(given, dict) else ""


Moment = Annotated[date | datetime, PlainValidator(day_or_moment)]
Words = Annotated[str, Field(max_length=MAX_TEXT), AfterValidator(_words)]
Label = Annotated[str, Field(max_length=MAX_LABEL), AfterValidator(_words)]
Lines = Annotated[tuple[str, ...], BeforeValidator(one_or_more)]
ChannelName = Annotated[str, PlainValidator(_channel)]


class Form(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)
    spellings: ClassVar[Mapping[str, str]] = {}

    @model_validator(mode="before")
    @classmethod
    def _null_is_absent(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        if cls.spellings:
            return renamed(given, cls.spellings)
        return {name: value for name, value in given.items() if value is not None}

    def _only(self, kind: str, allowed: set[str]) -> None:
        if stray := sorted(self.model_fields_set - allowed - {"type"}):
            raise ValueError(f'"{stray[0].rstrip("_")}" does not belong to the type "{kind}".')


class ScheduleForm(Form):
    # The last four have forms of their own, and are named here so that a mistyped type is told of them.
    type: Annotated[Literal["once", "recurring", "manual", "anchor", "window", "event", "after_task"], AnyCase]
    at: Moment | None = None
    follows_zone: bool = False
    cron: Lines = ()
    rrule: Lines = ()
    every_seconds: Whole | None = None
    start: Moment | None = None
    until: Moment | None = None
    count: Whole | None = None
    except_: Annotated[tuple[Moment, ...], BeforeValidator(one_or_more)] = Field((), alias="except")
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


class ActionForm(Form):
    type: Annotated[Literal["notify", "script", "prompt"], AnyCase] = "notify"
    message: Words | None = None
    channel: ChannelName | None = None
    command: Annotated[str, Field(max_length=MAX_COMMAND), AfterValidator(_command)] | None = None
    timeout_seconds: Whole = Field(DEFAULT_TIMEOUT_SECONDS, ge=1, le=MAX_TIMEOUT_SECONDS)
    prompt: Annotated[str, Field(max_length=MAX_PROMPT), AfterValidator(_words)] | None = None
    model: Annotated[Literal["haiku", "sonnet"], BeforeValidator(_tier), AnyCase] = "haiku"
    da: Label | None = None

    @model_validator(mode="after")
    def _fits_type(self) -> "ActionForm":
        allowed = {
            "notify": {"message", "channel"},
            "script": {"command", "timeout_seconds"},
            "prompt": {"prompt", "model", "da"},
        }
        self._only(self.type, allowed[self.type])
        if self.type == "script" and self.command is None:
            raise ValueError('"command" is missing.')
        return self

    def action(self, description: str) -> Notify | Script | Prompt:
        if self.command:
            return Script(self.command, self.timeout_seconds)
        if self.type == "prompt":
            return Prompt(self.prompt or description, self.model, self.da)
        return Notify(None if self.message == description else self.message, self.channel)


def _schedule_form(given: object, check: ValidatorFunctionWrapHandler) -> object:
    if isinstance(given, dict) and _type_of(given) not in _PLAIN_TYPES:
        from app.schedule.trigger_form import trigger_form

        return trigger_form(given) or check(given)
    return check(given)


class TaskForm(Form):
    description: Words
    schedule: ScheduleForm
    action: ActionForm | None = None
    tags: Annotated[tuple[Label, ...], BeforeValidator(one_or_more), Field(max_length=MAX_TAGS)] = ()
    priority: Annotated[Priority, AnyCase] = "medium"
    respects_pause: bool = False
    must_do: bool | None = None
    deadline: Moment | None = None
    max_lateness_seconds: Whole | None = Field(None, ge=0, le=10**9)
    idempotency_key: Label | None = None
    private: bool = False
    speech: Annotated[Speech, AnyCase] | None = None
    channels: Annotated[tuple[ChannelName, ...], BeforeValidator(one_or_more), Field(max_length=MAX_CHANNELS)] = ()
    hidden: bool = False
    follow: Any = None
    """Made by `read_form` from the fields that a plain task lacks."""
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
            must_do=self.must_do if self.must_do is not None else bool(self.follow and self.follow.nags),
            channels=tuple(dict.fromkeys(self.channels)),
            hidden=self.hidden,
            follow=self.follow,
            deadline=moment(self.deadline, time(23, 59, 59)),
            max_lateness_seconds=self.max_lateness_seconds,
            idempotency_key=self.idempotency_key,
            private=self.private,
            speech=self.speech,
            fire_count=self.fire_count,
            last_fired=moment(self.last_fired),
            last_done=moment(self.last_done),
        )


class _RareForm(TaskForm):
    """Apart, as choosing a schedule's form would slow a long list of plain tasks."""

    schedule: Annotated[ScheduleForm, WrapValidator(_schedule_form)]


_KNOWN = (
    *(
        name.rstrip("_")
        for form in (TaskForm, ScheduleForm, ActionForm)
        for name in form.model_fields
        if name != "follow"
    ),
    *_FOLLOW,
    *("anchor", "offset_minutes", "weekdays", "window", "event", "outcome", "delay_minutes"),
)


def read_form(given: object) -> TaskForm:
    if not isinstance(given, dict):
        raise BadInput('A task is an object with a "description" and a "schedule".')
    try:
        if not _RARE.isdisjoint(given):
            return _RareForm.model_validate(_with_follow(given))
        return (TaskForm if _type_of(given.get("schedule")) in _PLAIN_TYPES else _RareForm).model_validate(given)
    except ValidationError as error:
        raise BadInput(first_problem(error, known=_KNOWN)[1]) from None


def _with_follow(given: dict[str, Any]) -> dict[str, Any]:
    from app.schedule.follow import read_follow

    try:
        plain = renamed({name: value for name, value in given.items() if name not in _OF_FOLLOW}, _SPELLINGS)
    except ValueError as error:
        raise BadInput(str(error)) from None
    if isinstance(plain.get("owner_visible"), bool):
        plain.setdefault("hidden", not plain.pop("owner_visible"))
    follow = read_follow({name: value for name, value in given.items() if name in _OF_FOLLOW})
    action = plain.get("action")
    if follow and follow.kind == "approval" and _type_of(action) in ("script", "prompt"):
        raise BadInput(
            "A task of the kind “approval” only asks, so that nothing runs before you agree.",
            'Put what it would do under "pipeline", in "on_complete".',
        )
    return plain | {"follow": follow}
