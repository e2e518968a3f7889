"""The windows, notifications, speech, the reading of time, and the port."""

import re
from datetime import time
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from app.base.chord import parse_chord
from app.base.errors import BadInput
from app.base.sections.section import Section
from app.base.validation import AnyCase, Whole

_SERVER = re.compile(r"(?:https://[\w.-]+|https?://(?:127\.0\.0\.1|localhost|\[::1\]))(?::\d{1,5})?(?:/[\w./-]*)?")
_CLOCK_TIME = re.compile(r"(\d{1,2})(?:[:.](\d\d))?(?::00)?\s*(am|pm)?")


def _chord(text: str) -> str:
    try:
        return str(parse_chord(text)) if text.strip() else ""
    except BadInput as error:
        raise ValueError(str(error)) from None


def _clock_time(value: object) -> time:
    if not (found := _CLOCK_TIME.fullmatch(str(value).strip().lower())):
        raise ValueError('Write a time of day, such as "09:00".')
    hour, minute, half = int(found[1]), int(found[2] or 0), found[3]
    if hour > (12 if half else 23) or minute > 59:
        raise ValueError(f"There is no time of day {value}.")
    return time(hour % 12 + 12 * (half == "pm") if half else hour, minute)


def hours_between(text: str) -> tuple[time, time]:
    """The start and the end of "22:00-08:00"."""
    ends = re.split(r"\s*(?:[-\u2013\u2014]|\bto\b)\s*", text.strip())
    if len(ends) != 2:
        raise ValueError('Write a start and an end, such as "22:00-08:00", or "" for none.')
    start, end = map(_clock_time, ends)
    if start == end:
        raise ValueError('The start and the end are the same. Write "" for none.')
    return start, end


def _hours(text: str) -> str:
    return "-".join(f"{end:%H:%M}" for end in hours_between(text)) if text.strip() else ""


def _server(text: str) -> str:
    """A key is sent there, so plain HTTP may only stay on this machine."""
    if not _SERVER.fullmatch(address := text.strip().rstrip("/")):
        raise ValueError("Write an address that starts with https://. Only this machine may be reached by http://.")
    return address


ClockTime = Annotated[time, BeforeValidator(_clock_time)]
Language = Annotated[str, Field(pattern=r"^[a-z]{2,3}(-[A-Za-z]{2,4})?$")]


class Ui(Section):
    hotkey: Annotated[str, AfterValidator(_chord)] = Field(
        default="Ctrl+Alt+Space", description='Opens quick-ask from anywhere; "" for none.'
    )
    theme: Annotated[Literal["system", "light", "dark"], AnyCase] = Field(
        default="system", description='"system", "light" or "dark".'
    )


class Notify(Section):
    snooze_minutes: Whole = Field(default=10, ge=1, le=1440, description="How long Snooze waits, from 1 to 1440.")
    quiet_hours: Annotated[str, Field(max_length=100), AfterValidator(_hours)] = Field(
        default="22:00-08:00", description='When Kith keeps its own news for later; "" for none.'
    )
    speech: Annotated[Literal["words", "chime", "off"], AnyCase] = Field(
        default="words", description='What a message sounds like: "words", "chime" or "off".'
    )


class Voice(Section):
    output_device: str = Field(
        default="", max_length=200, description='Where sound plays; "" for the system\'s choice.'
    )
    elevenlabs_model: str = Field(
        default="eleven_multilingual_v2",
        max_length=100,
        pattern=r"^[A-Za-z0-9_.-]+$",
        description="The model that ElevenLabs speaks with.",
    )
    elevenlabs_url: Annotated[str, Field(max_length=500), AfterValidator(_server)] = Field(
        default="https://api.elevenlabs.io", description="Where ElevenLabs is reached, such as one of its regions."
    )


class Time(Section):
    morning: ClockTime = Field(
        default=time(9), description='What "morning" means, and the time of a date that has none.'
    )
    afternoon: ClockTime = Field(default=time(15), description='What "afternoon" means.')
    evening: ClockTime = Field(default=time(18), description='What "evening" means.')
    night: ClockTime = Field(default=time(20), description='What "tonight" means.')
    date_order: Annotated[Literal["locale", "day-first", "month-first"], AnyCase] = Field(
        default="locale", description='How 3/4 is read: "locale", "day-first" or "month-first".'
    )
    languages: tuple[Language, ...] = Field(
        default=(), max_length=10, description='Other languages to read dates in, such as ["de", "fr"].'
    )


class Api(Section):
    port: Whole = Field(
        default=31337, ge=0, le=65535, description="The loopback port. If it is 0 or taken, any free one."
    )
