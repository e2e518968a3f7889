"""The schedules that hang on the user's day, on an event or on another task, as users write them."""

from collections.abc import Mapping
from datetime import time
from typing import Annotated, Any, ClassVar

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from app.base.sections.day import DAYS, Days
from app.base.sections.desktop import ClockTime, hours_between
from app.base.validation import Whole
from app.schedule.cues import event_name
from app.schedule.days import minute_of, minutes_between
from app.schedule.form import Form, Label, renamed
from app.when.limits import MAX_DELAY_MINUTES, MAX_OFFSET_MINUTES
from app.when.reading import Context
from app.when.schedule import AfterTask, Anchor, AnchorName, Ending, OnEvent, Schedule, Window, WindowName


def spelled(**others: str) -> BeforeValidator:
    """For a word from a fixed list. Each keyword is one of them, and is given its other spellings."""
    own = {spelling: word for word, spellings in others.items() for spelling in spellings.split()}

    def word(given: object) -> object:
        if not isinstance(given, str):
            return given
        plain = "_".join(given.lower().replace("-", " ").replace(".", " ").split())
        return own.get(plain, plain)

    return BeforeValidator(word)


def spellings_of(**others: str) -> dict[str, str]:
    return {spelling: name for name, spellings in others.items() for spelling in spellings.split()}


_ANCHOR = spelled(
    wake="waking wakeup wake_up wake_confirmed wake_observed",
    bedtime="bed bed_time bedtime_target",
    work_start="start_of_work",
    work_end="end_of_work",
)
_ENDING = spelled(completed="done complete", skipped="skip", failed="fail failure", expired="expire")


class _DailyForm(Form):
    weekdays: Days = ()
    tz: str | None = Field(None, max_length=100)

    @property
    def numbers(self) -> tuple[int, ...]:
        return tuple(map(DAYS.index, self.weekdays))


class AnchorForm(_DailyForm):
    spellings: ClassVar[Mapping[str, str]] = spellings_of(
        anchor="anchor_key name key", offset_minutes="offset", weekdays="days"
    )
    anchor: Annotated[AnchorName, _ANCHOR]
    offset_minutes: Whole = Field(0, ge=-MAX_OFFSET_MINUTES, le=MAX_OFFSET_MINUTES)

    def schedule(self, context: Context) -> Schedule:
        return Anchor(self.anchor, self.offset_minutes, weekdays=self.numbers, tz=self.tz)


class WindowForm(_DailyForm):
    window: Annotated[WindowName, spelled(work="work_hours working_hours")] | None = None
    start: ClockTime | None = None
    end: ClockTime | None = None

    @model_validator(mode="before")
    @classmethod
    def _hours_apart(cls, given: dict[str, Any]) -> dict[str, Any]:
        given = renamed(
            given, spellings_of(window="window_key name key", start="from", end="to until", weekdays="days")
        )
        if isinstance(hours := given.get("window"), str) and hours.strip()[:1].isdigit():
            start, end = hours_between(given.pop("window"))
            return {"start": f"{start:%H:%M}", "end": f"{end:%H:%M}"} | given
        return given

    @model_validator(mode="after")
    def _has_one_span(self) -> "WindowForm":
        if [self.start, self.end].count(None) != (2 if self.window else 0):
            raise ValueError('give either "window", such as "morning", or both "start" and "end".')
        if not self.window and self.start == self.end:
            raise ValueError("the window closes as it opens.")
        return self

    def schedule(self, context: Context) -> Schedule:
        start, end = self.start or time(), self.end or time()
        length = minutes_between(start, end)
        return Window(self.window, length, minute=minute_of(start), weekdays=self.numbers, tz=self.tz)


class EventForm(Form):
    spellings: ClassVar[Mapping[str, str]] = spellings_of(event="name event_kind event_name event_key")
    event: Annotated[str, AfterValidator(event_name)]

    def schedule(self, context: Context) -> Schedule:
        return OnEvent(self.event)


class AfterTaskForm(Form):
    spellings: ClassVar[Mapping[str, str]] = spellings_of(
        task="task_id id after", outcome="on", delay_minutes="offset_minutes after_minutes"
    )
    task: Label
    outcome: Annotated[Ending, _ENDING] = "completed"
    delay_minutes: Whole = Field(0, ge=0, le=MAX_DELAY_MINUTES)

    def schedule(self, context: Context) -> Schedule:
        return AfterTask(self.task, self.outcome, self.delay_minutes)


_FORMS: dict[str, type[Form]] = {
    "anchor": AnchorForm,
    "relative_to_anchor": AnchorForm,
    "window": WindowForm,
    "during_window": WindowForm,
    "event": EventForm,
    "after_task": AfterTaskForm,
}


def trigger_form(given: dict[str, Any]) -> Form | None:
    """None if it is of no such type."""
    rest = dict(given)
    form = _FORMS.get(str(rest.pop("type", None) or rest.pop("kind", None)).strip().lower())
    return form.model_validate(rest) if form else None
