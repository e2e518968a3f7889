"""The pack files: their format, and finding a pack or an item by name."""

import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, PlainValidator, ValidationError, model_validator

import resources
from app.base.errors import BadInput, NotFound
from app.base.text import MEGABYTE, one_line, quoted, read_file
from app.base.validation import Whole, did_you_mean, first_problem
from app.routines.packs.timing import When, read_when
from app.routines.packs.writers.named import WRITERS

FOLDER = Path(resources.__file__).parent / "packs"
TASK_FIELDS = ("kind", "gates", "completion", "no_reply", "escalation", "pipeline")
ANSWERED_KINDS = ("reminder", "checkin", "followup")


def _when(text: object) -> When:
    try:
        return read_when(str(text))
    except BadInput as error:
        raise ValueError(str(error)) from None


Name = Annotated[str, Field(pattern=r"^[a-z]+(-[a-z]+)*$", max_length=30)]
Title = Annotated[str, Field(min_length=1, max_length=30)]
About = Annotated[str, Field(pattern=r"^[A-Z].*\.$", max_length=100)]


class Item(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    id: Name
    title: Title
    about: About
    when: Annotated[When, PlainValidator(_when)]
    writer: str
    text: str = Field("", max_length=1000)
    late_minutes: Whole = Field(180, ge=1, le=1440)
    task: dict[str, Any] = {}
    """Makes it wait for an answer, in a message of its own. The others only inform."""

    @model_validator(mode="after")
    def _is_whole(self) -> "Item":
        if not (writer := WRITERS.get(self.writer)):
            raise ValueError(f'there is no writer "{self.writer}".{did_you_mean(self.writer, tuple(WRITERS))}')
        if writer.takes_text != bool(self.text.strip()):
            raise ValueError(f'the writer "{self.writer}" {"needs a" if writer.takes_text else "takes no"} text.')
        if stray := self.task.keys() - set(TASK_FIELDS):
            raise ValueError(f'its task cannot set "{min(stray)}".')
        if self.task and self.task.get("kind") not in ANSWERED_KINDS:
            raise ValueError(f"its task's kind must be one of {', '.join(ANSWERED_KINDS)}.")
        return self


class Pack(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    id: Name
    """The file's name."""
    title: Title
    about: About
    icon: Name
    order: Whole
    """In lists, and in a message that items of several packs share."""
    alias: Name | None = None
    """What LifeOps calls it."""
    items: tuple[Item, ...] = Field(min_length=1)


def read_pack(path: Path) -> Pack:
    try:
        return Pack.model_validate(tomllib.loads(read_file(path, limit=MEGABYTE)) | {"id": path.stem})
    except tomllib.TOMLDecodeError as error:
        raise BadInput(f"{path.name}: {error}.") from None
    except ValidationError as error:
        known = (*Pack.model_fields, *Item.model_fields)
        raise BadInput(f"{path.name}: {first_problem(error, known=known)[1]}") from None


@cache
def shipped() -> tuple[Pack, ...]:
    return tuple(sorted(map(read_pack, FOLDER.glob("*.toml")), key=lambda pack: pack.order))


def named(name: str) -> tuple[Pack, Sequence[Item]]:
    """A pack with all its items, or with the one that is meant. Takes an id, `pack/item` or a title."""
    wanted = _plain(name)
    for pack in shipped():
        if wanted in map(_plain, (pack.id, pack.title, pack.alias or pack.id)):
            return pack, pack.items
    for pack in shipped():
        for item in pack.items:
            if wanted in map(_plain, (item.id, item.title, f"{pack.id}/{item.id}")):
                return pack, (item,)
    ids = tuple(all_ids(shipped()))
    hint = did_you_mean(name[:100].lower(), ids)
    raise NotFound(f"There is no pack or item {quoted(name)}.{hint}", "`kith pack list` shows them.")


def all_ids(packs: Sequence[Pack]) -> list[str]:
    return [name for pack in packs for name in (pack.id, *(item.id for item in pack.items))]


def _plain(name: str) -> str:
    return one_line(name.casefold().replace("-", " ").replace("_", " "))
