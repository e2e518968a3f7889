"""Reading `config.toml`, and saying on which line it is wrong."""

import json
import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from datetime import time
from importlib import metadata
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import AfterValidator, Field, TypeAdapter, ValidationError

from app.base.errors import BadInput
from app.base.health import Caution
from app.base.home import open_private
from app.base.sections.assistant import Da
from app.base.sections.bridges import Matrix, Telegram
from app.base.sections.day import Day
from app.base.sections.desktop import Api, Notify, Time, Ui, Voice
from app.base.sections.growth import Growing
from app.base.sections.memory import Memory
from app.base.sections.microphone import Microphone
from app.base.sections.model import Model
from app.base.sections.phone import Phone, PhoneChannel, channels_named_once
from app.base.sections.recall import Recall
from app.base.sections.section import Section
from app.base.sections.sources import Calendar, Mailbox
from app.base.sections.tools import McpServer, Web, named_once
from app.base.text import MEGABYTE, pasting_remedy, read_file
from app.base.thrift import skipped
from app.base.validation import did_you_mean, first_problem

# For its first validator pydantic searches every installed package for plug-ins, and Kith wants none.
with skipped(metadata, "entry_points", gives=()):
    TypeAdapter(int)

MAX_ENTRIES = 50
LISTS: dict[str, type[Section]] = {
    "calendars": Calendar,
    "mailboxes": Mailbox,
    "mcp_servers": McpServer,
    "channels": PhoneChannel,
}
"""The sections that repeat, as `[[calendars]]` does."""
MAX_FILE_BYTES = MEGABYTE


class Assistant(Growing, Da):
    """`[da]` is shared by the heartbeat and growth."""


class Settings(Section):
    ui: Ui = Field(default_factory=Ui)
    notify: Notify = Field(default_factory=Notify)
    voice: Voice = Field(default_factory=Voice)
    time: Time = Field(default_factory=Time)
    day: Day = Field(default_factory=Day)
    microphone: Microphone = Field(default_factory=Microphone)
    api: Api = Field(default_factory=Api)
    model: Model = Field(default_factory=Model)
    web: Web = Field(default_factory=Web)
    da: Assistant = Field(default_factory=Assistant)
    memory: Memory = Field(default_factory=Memory)
    recall: Recall = Field(default_factory=Recall)
    phone: Phone = Field(default_factory=Phone)
    telegram: Telegram = Field(default_factory=Telegram)
    matrix: Matrix = Field(default_factory=Matrix)
    channels: Annotated[tuple[PhoneChannel, ...], AfterValidator(channels_named_once)] = Field(
        default=(), max_length=MAX_ENTRIES
    )
    calendars: tuple[Calendar, ...] = Field(default=(), max_length=MAX_ENTRIES)
    mailboxes: tuple[Mailbox, ...] = Field(default=(), max_length=MAX_ENTRIES)
    mcp_servers: Annotated[tuple[McpServer, ...], AfterValidator(named_once)] = Field(
        default=(), max_length=MAX_ENTRIES
    )


class Setting(NamedTuple):
    name: str
    default: str
    """As it is written in TOML."""
    help: str


def every_setting() -> Iterator[Setting]:
    """Without those of the sections that repeat."""
    for name, section in Settings():
        if name not in LISTS:
            yield from settings_of(name, type(section))


def settings_of(name: str, section: type[Section]) -> Iterator[Setting]:
    """One that must be given has "" for its default."""
    for key, field in section.model_fields.items():
        default = field.get_default(call_default_factory=True)
        written = (
            "" if field.is_required() else json.dumps(f"{default:%H:%M}" if isinstance(default, time) else default)
        )
        yield Setting(f"{name}.{key}", written, field.description or "")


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
        table = lower_keys(tomllib.loads(text))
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


def lower_keys(value: Any, depth: int = 2) -> Any:
    """Those of the sections and of their settings. Keys inside a value, such as a variable's name, keep their case."""
    if isinstance(value, list):
        return [lower_keys(each, depth) for each in value]
    if depth and isinstance(value, dict):
        return {key.lower(): lower_keys(each, depth - 1) for key, each in value.items()}
    return value


def _syntax_error(message: str, text: str) -> tuple[int, str]:
    cause, _, place = message.rpartition(" (at ")
    found = re.match(r"line (\d+)", place)
    return int(found[1]) if found else text.rstrip().count("\n") + 1, cause


def _line_of(path: tuple[str, ...], text: str) -> int:
    """Where the key is set, or else where the nearest table around it starts."""
    line, lines, section = 0, text.split("\n"), ""
    for name in path:
        if name.isdigit() and section in LISTS:
            heading = re.compile(rf"\s*\[\[\s*{section}\s*\]\]", re.IGNORECASE)
            starts = [place for place, each in enumerate(lines) if heading.match(each)]
            line = starts[int(name)] if int(name) < len(starts) else line
            continue
        mention = re.compile(rf"""^[^#]*?(?<![\w-]){re.escape(name)}["']?\s*[=.\]]""", re.IGNORECASE)
        line, section = next((place for place in range(line, len(lines)) if mention.match(lines[place])), line), name
    return line + 1


def _unused(table: dict[str, Any], text: str) -> tuple[str, ...]:
    listed = (each for name, section in LISTS.items() for each in settings_of(name, section))
    known = tuple(each.name for each in (*every_setting(), *listed))
    given: list[tuple[str, ...]] = []
    for section, keys in table.items():
        if section in LISTS:
            given += [(section, str(place), key) for place, entry in enumerate(keys) for key in entry]
        else:
            given += [(section, key) for key in keys] if section in Settings.model_fields else [(section,)]
    names = {path: ".".join(path[::2] if len(path) == 3 else path) for path in given}
    return tuple(
        f'Line {_line_of(path, text)}: "{name}" is not a setting of this release.{did_you_mean(name, known)}'
        for path, name in [(path, name) for path, name in names.items() if name not in known][:50]
    )
