"""All that a task may have and a plain one lacks. One shape serves the user's JSON, the database and the runner."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal

from pydantic import BeforeValidator, Field, JsonValue, ValidationError, model_validator

from app.base.errors import BadInput
from app.base.validation import Whole, first_problem
from app.schedule.form import FOLLOW_SPELLINGS, MAX_LABEL, ChannelName, Form, Label, one_or_more, renamed
from app.schedule.task import INFORMING, Notify, Task, TaskKind
from app.schedule.trigger_form import spelled, spellings_of
from app.when.limits import MAX_DELAY_MINUTES

MAX_ITEMS = 20
"""Of gates, steps, retries, and of each list of a pipeline."""
MAX_FOLLOW_BYTES = 64_000
MAX_METADATA_BYTES = 4000
MAX_PATH = 1000

Minutes = Annotated[Whole, Field(ge=1, le=MAX_DELAY_MINUTES)]
Few = Field(max_length=MAX_ITEMS)
Step = Label | dict[str, JsonValue]
"""Another task's id or idempotency key, or the fields of a one-off to make."""


def _steps(given: object) -> object:
    steps = given if isinstance(given, list) else [given]
    if not all(isinstance(step, dict) or (isinstance(step, str) and 0 < len(step) <= MAX_LABEL) for step in steps):
        raise ValueError("each entry is a task's id or key, or an object with its fields.")
    return steps


Steps = Annotated[tuple[Step, ...], BeforeValidator(_steps), Few]


def _short_for(field: str, *types: type) -> BeforeValidator:
    """Lets an object be written as the value of its main field."""
    return BeforeValidator(lambda given: {field: given} if isinstance(given, types) else given)


class _Test(Form):
    kind: str
    params: dict[str, JsonValue] = Field(default_factory=dict)

    @model_validator(mode="before")
    @classmethod
    def _params_may_stand_beside(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return {"kind": given} if isinstance(given, str) else given
        given = renamed(given, {"type": "kind", "not": "negate", "follow_up_after_minutes": "followup_after_minutes"})
        beside = {name: given.pop(name) for name in list(given) if name not in cls.model_fields}
        params = given.get("params", {})
        return given | {"params": beside | params} if isinstance(params, dict) else given


class Gate(_Test):
    kind: Annotated[
        str,
        Field(max_length=64),
        spelled(weekdays="weekday_only weekend_skip", weekend="weekend_only", outside_quiet_hours="quiet_hours"),
    ]
    negate: bool = False


class Gates(Form):
    compose: Annotated[Literal["all", "any", "first_deny"], spelled()] = "all"
    gates: Annotated[tuple[Gate, ...], Few]

    @model_validator(mode="before")
    @classmethod
    def _is_an_array(cls, given: Any) -> Any:
        if isinstance(given, str) or (isinstance(given, dict) and "kind" in given):
            raise ValueError("gates are always a list, even of one. Put it in [ and ].")
        return {"gates": given} if isinstance(given, list) else given


class Completion(_Test):
    kind: Annotated[str, Field(max_length=64), spelled(user_replied="user_replied_within", user_done="done")] = (
        "user_done"
    )
    followup_after_minutes: Minutes | None = None


class NoReply(Form):
    """What is left out is as the task's kind has it."""

    spellings: ClassVar[Mapping[str, str]] = spellings_of(allow_cross_channel="cross_channel")
    max_retries: Annotated[Whole, Field(ge=0, le=MAX_ITEMS)] | None = None
    retry_cadence_minutes: Annotated[tuple[Minutes, ...], Few] = ()
    terminal_status: Annotated[Literal["skipped", "expired", "failed"], spelled()] | None = None
    terminal_reason: Label | None = None
    sensitive: bool = False
    allow_cross_channel: bool = False
    allow_non_owner_notification: bool = False

    @model_validator(mode="after")
    def _tells_only_the_user(self) -> "NoReply":
        if self.allow_non_owner_notification:
            raise ValueError('Kith tells nobody but you of a task. Leave "allow_non_owner_notification" out.')
        return self


class LadderStep(Form):
    spellings: ClassVar[Mapping[str, str]] = spellings_of(after_minutes="delay_minutes minutes", channel="channel_key")
    after_minutes: Whole = Field(0, ge=0, le=MAX_DELAY_MINUTES)
    """With 0, its channel joins the ring before."""
    channel: ChannelName | None = None


class Escalation(Form):
    spellings: ClassVar[Mapping[str, str]] = spellings_of(ladder="ladder_key", cross_channel="allow_cross_channel")
    ladder: Annotated[Literal["gentle", "firm", "must_do"], spelled()] | None = None
    steps: Annotated[tuple[LadderStep, ...], Few] = ()
    cross_channel: bool | None = None
    """None lets a step use the channel that it names, and keeps a named ladder on this machine."""

    @model_validator(mode="after")
    def _has_one_ladder(self) -> "Escalation":
        if bool(self.ladder) == bool(self.steps):
            raise ValueError('give either "ladder" ("gentle", "firm" or "must_do") or "steps".')
        return self


class Pipeline(Form):
    on_complete: Steps = ()
    on_skip: Steps = ()
    on_fail: Steps = ()

    def after(self, ending: str) -> tuple[Step, ...]:
        """Silence starts nothing."""
        return {"completed": self.on_complete, "skipped": self.on_skip, "failed": self.on_fail}.get(ending, ())


class Subject(Form):
    kind: Annotated[Literal["entity", "relationship", "thread", "document", "calendar_event", "self"], spelled()]
    id: Label = "self"

    @model_validator(mode="after")
    def _is_named(self) -> "Subject":
        if self.kind != "self" and "id" not in self.model_fields_set:
            raise ValueError('"id" is missing.')
        return self


class Output(Form):
    destination: Annotated[
        Literal["notification", "inbox", "channel", "file", "memory", "log"],
        spelled(notification="in_app_card in_app", log="none"),
    ]
    target: str | None = Field(None, max_length=MAX_PATH, pattern=r"^[^\x00-\x1f]+$")

    @model_validator(mode="after")
    def _has_its_target(self) -> "Output":
        target = self.target or ""
        if bool(target) != (self.destination in ("channel", "file")):
            raise ValueError('"target" names the channel or the file, and belongs to those two destinations.')
        if self.destination == "channel" and len(target.split()) != 1:
            raise ValueError('"target" is the name of one channel.')
        if self.destination == "file" and not (Path(target).is_absolute() or target.startswith("~/")):
            raise ValueError('write the whole path of the file, such as "~/notes/log.md".')
        return self


def _asked_for(given: object) -> object:
    """As a list of names, or as an object that switches each on."""
    return [name for name, wanted in given.items() if wanted] if isinstance(given, dict) else one_or_more(given)


_CONTEXT = spelled(
    event="event_payload include_event_payload",
    tasks="recent_task_states include_recent_task_states",
    memories="memory owner_facts include_owner_facts",
    people="entities relationships include_entities include_relationships",
)


class Follow(Form):
    spellings: ClassVar[Mapping[str, str]] = FOLLOW_SPELLINGS
    kind: Annotated[TaskKind, spelled(checkin="check_in", followup="follow_up")] = "reminder"
    gates: Gates | None = None
    completion: Completion | None = None
    no_reply: NoReply | None = None
    escalation: Annotated[Escalation, _short_for("ladder", str), _short_for("steps", list)] | None = None
    pipeline: Pipeline | None = None
    subject: Subject | None = None
    context: Annotated[tuple[Annotated[Label, _CONTEXT], ...], BeforeValidator(_asked_for), Few] = ()
    output: Annotated[Output, _short_for("destination", str)] | None = None
    metadata: dict[str, JsonValue] | None = None

    @property
    def asks(self) -> bool:
        """Whether it wants an answer, even to a script's or a model's words."""
        return self.kind in ("checkin", "followup", "approval") or any(
            (self.completion, self.no_reply, self.escalation)
        )

    @property
    def nags(self) -> bool:
        return bool(self.escalation and self.escalation.ladder == "must_do")

    @property
    def destination(self) -> str:
        return self.output.destination if self.output else "notification"

    def steps(self) -> Iterator[Step]:
        for ending in ("completed", "skipped", "failed"):
            yield from self.pipeline.after(ending) if self.pipeline else ()

    def record(self) -> dict[str, Any]:
        record: dict[str, Any] = {"kind": self.kind} | self.model_dump(mode="json", exclude_defaults=True)
        for name, field in (("gates", "compose"), ("completion", "kind"), ("subject", "id")):
            if part := getattr(self, name):
                record[name] = {field: getattr(part, field)} | record[name]
        return record


_KNOWN = tuple(
    name
    for form in (Follow, Gates, NoReply, LadderStep, Escalation, Pipeline, Subject, Output)
    for name in form.model_fields
)


def read_follow(given: Mapping[str, Any]) -> Follow | None:
    """None if it asks for nothing. What is stored is not checked like this, as a kind may have gone since."""
    from app.schedule.follow_checking import checked

    given = {name: value for name, value in given.items() if value not in (None, [], {}) or name == "no_reply"}
    if isinstance(metadata := given.get("metadata"), dict) and "no_reply_policy" in metadata:
        rest = dict(metadata)
        given |= {"no_reply_policy": rest.pop("no_reply_policy"), "metadata": rest or None}
    for part, limit, name in (
        (given, MAX_FOLLOW_BYTES, "The follow-through"),
        (metadata, MAX_METADATA_BYTES, '"metadata"'),
    ):
        if len(json.dumps(part, default=str)) > limit:
            raise BadInput(f"{name} is over the limit of {limit:,} bytes of JSON.")
    try:
        follow = Follow.model_validate(given)
    except ValidationError as error:
        raise BadInput(first_problem(error, known=_KNOWN)[1]) from None
    if follow.kind in INFORMING and follow.asks:
        raise BadInput(
            f"A task of the kind “{follow.kind}” only informs, so it has no answer to wait for.",
            'Leave out "completion", "no_reply" and "escalation", or make it a "reminder".',
        )
    if follow.destination == "log" and follow.asks:
        raise BadInput("What goes only to the log cannot be answered.", 'Choose another "destination".')
    return checked(follow) if follow.model_fields_set else None


def has_effects(task: Task) -> bool:
    """Whether it writes a file or a memory, or its pipeline does, or starts a script, a model or another task."""
    from app.schedule.chains import one_off

    if not (follow := task.follow):
        return False
    made = [one_off(step, task, task.created_at) if isinstance(step, dict) else None for step in follow.steps()]
    return follow.destination in ("file", "memory") or any(
        each is None or not isinstance(each.action, Notify) or has_effects(each) for each in made
    )
