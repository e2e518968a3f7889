"""`config.toml`. Each setting's type, default and help are declared here, once."""

import json
import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from datetime import time
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from app.base.chord import parse_chord
from app.base.errors import BadInput
from app.base.health import Caution
from app.base.home import open_private
from app.base.text import MEGABYTE, pasting_remedy, read_file
from app.base.validation import AnyCase, Whole, did_you_mean, first_problem

MAX_FILE_BYTES = MEGABYTE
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


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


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


class Settings(Section):
    ui: Ui = Field(default_factory=Ui)
    notify: Notify = Field(default_factory=Notify)
    voice: Voice = Field(default_factory=Voice)
    time: Time = Field(default_factory=Time)
    api: Api = Field(default_factory=Api)


class Setting(NamedTuple):
    name: str
    default: str
    """As it is written in TOML."""
    help: str


def every_setting() -> Iterator[Setting]:
    for section_name, section in Settings():
        for key, field in type(section).model_fields.items():
            default = f"{field.default:%H:%M}" if isinstance(field.default, time) else field.default
            yield Setting(f"{section_name}.{key}", json.dumps(default), field.description or "")


def offer_settings(path: Path) -> None:
    """Gives a new home a file to edit. All of it is comment, so that anything may be appended to it."""
    # An existing file, or a folder that is read-only, is left alone.
    with suppress(OSError), open(path, "x", encoding="utf-8", opener=open_private) as file:
        file.write("# Kith's settings, with their defaults. Remove a # to change one. Kith notices when you save.\n")
        file.writelines(f"\n## {each.help}\n# {each.name} = {each.default}\n" for each in every_setting())


def load_settings(path: Path) -> Settings:
    """Raises `BadInput`, with the line, for a file that cannot be used."""
    return _load(path)[0]


def check_settings(path: Path) -> str:
    if unused := _load(path)[1]:
        raise Caution(" ".join(unused), f"Such lines in {path} have no effect.")
    return f"Read from {path}." if path.exists() else f"The defaults, as there is no {path}."


def _load(path: Path) -> tuple[Settings, tuple[str, ...]]:
    """Also gives a sentence for each key that this release does not know, which may be a later one's."""
    if not path.exists():
        return Settings(), ()
    text = read_file(path, limit=MAX_FILE_BYTES)
    remedy = "Correct it, or remove the line to get the default."
    try:
        table = _lower_keys(tomllib.loads(text))
        return Settings.model_validate(table), _unused(table, text)
    except tomllib.TOMLDecodeError as error:
        line, cause = _syntax_error(str(error), text)
        pasted = pasting_remedy(text.split("\n")[line - 1])
        raise BadInput(f"{path}, line {line}: {cause}.", pasted or remedy) from None
    except RecursionError:
        raise BadInput(f"{path} is nested too deeply.", remedy) from None
    except ValidationError as error:
        where, problem = first_problem(error)
        raise BadInput(f"{path}, line {_line_of(where, text)}: {problem}", remedy) from None


def _lower_keys(table: dict[str, Any]) -> dict[str, Any]:
    return {key.lower(): _lower_keys(value) if isinstance(value, dict) else value for key, value in table.items()}


def _syntax_error(message: str, text: str) -> tuple[int, str]:
    cause, _, place = message.rpartition(" (at ")
    found = re.match(r"line (\d+)", place)
    return int(found[1]) if found else text.rstrip().count("\n") + 1, cause


def _line_of(path: tuple[str, ...], text: str) -> int:
    """Where the key is set, or else where the nearest table around it starts."""
    line, lines = 0, text.split("\n")
    for name in path:
        mention = re.compile(rf"""^[^#]*?(?<![\w-]){re.escape(name)}["']?\s*[=.\]]""", re.IGNORECASE)
        line = next((place for place in range(line, len(lines)) if mention.match(lines[place])), line)
    return line + 1


def _unused(table: dict[str, Any], text: str) -> tuple[str, ...]:
    known = tuple(each.name for each in every_setting())
    given: list[tuple[str, ...]] = []
    for section, keys in table.items():
        given += [(section, key) for key in keys] if section in Settings.model_fields else [(section,)]
    return tuple(
        f'Line {_line_of(path, text)}: "{name}" is not a setting of this release.{did_you_mean(name, known)}'
        for path in given[:50]
        if (name := ".".join(path)) not in known
    )
