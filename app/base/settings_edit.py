"""Changing `config.toml` as its owner would, with their comments and layout kept."""

import codecs
import os
import re
import shutil
import stat
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import time
from pathlib import Path
from typing import Any

import tomlkit
from pydantic import ValidationError
from tomlkit.exceptions import TOMLKitError

from app.base.errors import KithError
from app.base.home import open_private
from app.base.settings import LISTS, Settings, load_settings, lower_keys
from app.base.settings_lists import with_entries
from app.base.text import decoded
from app.base.validation import BadField, field_errors


def write_settings(path: Path, values: Mapping[str, object]) -> None:
    """A section that repeats is given whole, as a list. A file that is broken is left for its owner to mend."""
    wanted = _checked({name: value for name, value in values.items() if name not in LISTS})
    lists = {name: _entries(name, value) for name, value in values.items() if name in LISTS}
    load_settings(path)
    # The file may be a link into the user's dotfiles.
    target = Path(os.path.realpath(path))
    try:
        saved = target.read_bytes() if target.exists() else b""
        text = decoded(saved)
        for (section, key), value in wanted.items():
            text = _with_value(text, section, key, value)
        for name, entries in lists.items():
            text = _with_entries(text, name, entries)
        if text != decoded(saved):
            _replace(target, _encoded_like(saved, text))
    except OSError as error:
        raise KithError(f"Kith cannot write {target}: {error.strerror}.") from error


def _checked(values: Mapping[str, object]) -> dict[tuple[str, str], object]:
    """Each value as the file spells it: "09:00" for 9am."""
    given: dict[str, dict[str, object]] = {}
    for name, value in values.items():
        section, _, key = name.partition(".")
        given.setdefault(section, {})[key] = value
    try:
        valid = Settings.model_validate(given).model_dump()
    except ValidationError as error:
        raise BadField(field_errors(error)) from None
    return {(section, key): _plain(valid[section][key]) for section, keys in given.items() for key in keys}


def _entries(name: str, given: object) -> list[dict[str, object]]:
    """Without the keys that have their default."""
    try:
        valid = getattr(Settings.model_validate({name: given}), name)
    except ValidationError as error:
        raise BadField(field_errors(error)) from None
    return [entry.model_dump(mode="json", exclude_defaults=True) for entry in valid]


def _with_entries(text: str, name: str, entries: list[dict[str, object]]) -> str:
    """As with a value, the edit counts only if it reads back as that one change."""

    def read(text: str) -> tuple[list[dict[str, object]], dict[str, object]]:
        listed = _entries(name, lower_keys(tomllib.loads(text)).get(name, []))
        return listed, {key: each for key, each in tomllib.loads(text, parse_float=str).items() if key.lower() != name}

    before, rest = read(text)
    if before == entries:
        return text
    with suppress(TOMLKitError, ValueError, BadField):
        if read(edited := with_entries(text, name, before, entries)) == (entries, rest):
            return edited
    raise KithError(f"Kith cannot change {name} without disturbing the rest of the file.", "Change it there by hand.")


def _plain(value: object) -> object:
    if isinstance(value, time):
        return f"{value:%H:%M}"
    return list(value) if isinstance(value, tuple) else value


def _with_value(text: str, section: str, key: str, value: object) -> str:
    """TOML has many ways to write one table, so an edit counts only if it reads back as that one change."""
    # As text, since nan does not equal itself.
    meant = tomllib.loads(text, parse_float=str)
    keys = meant.setdefault(section := _as_spelled(section, meant), {})
    is_new = (key := _as_spelled(key, keys)) not in keys
    keys |= tomllib.loads(tomlkit.dumps({key: value}), parse_float=str)
    for edited in _edits(text, section, key, value, is_new=is_new):
        with suppress(tomllib.TOMLDecodeError):
            if tomllib.loads(edited, parse_float=str) == meant:
                return edited
    raise KithError(
        f"Kith cannot set {section}.{key} without disturbing the rest of the file.", "Set it there by hand."
    )


def _edits(text: str, section: str, key: str, value: object, *, is_new: bool) -> Iterator[str]:
    if is_new:
        # Among dotted keys, even commented ones, a [section] would break the file as soon as a # was removed.
        line = f"{section}.{key} = {tomlkit.item(value).as_string()}"
        if offered := re.search(rf"^# ?{section}\.{key} *=[^#\n]*?(?=\s+#|$)", text, re.MULTILINE):
            yield text[: offered.start()] + line + text[offered.end() :]
        if kin := list(re.finditer(rf"^[# \t]*{section} *\. *\w+ *=.*", text, re.MULTILINE)):
            yield f"{text[: kin[-1].end()]}\n{line}{text[kin[-1].end() :]}"
    with suppress(TOMLKitError):
        document: Any = tomlkit.parse(text)
        if section in document:
            document[section][key] = value
            yield tomlkit.dumps(document)
    if is_new:
        gap = "\n\n" if text.strip() else ""
        yield text.rstrip("\n") + gap + tomlkit.dumps({section: {key: value}})
        yield f"{line}\n{text}"


def _as_spelled(name: str, table: Mapping[str, object]) -> str:
    """Of two spellings, the later is the one in force."""
    return next((each for each in reversed(list(table)) if each.lower() == name), name)


def _encoded_like(saved: bytes, text: str) -> bytes:
    """With the line ends that it had. What was not UTF-8 becomes that, as TOML demands."""
    ends = "\r\n" if b"\r\n" in saved.replace(b"\0", b"") else "\n"
    return text.replace("\n", ends).encode("utf-8-sig" if saved.startswith(codecs.BOM_UTF8) else "utf-8")


def _replace(path: Path, data: bytes) -> None:
    """In one step, so that a reader never sees half of it. That would also get past a read-only mark."""
    if path.exists() and not (path.stat().st_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
        raise KithError(
            f"{path} is read-only, so nothing was changed.", "Make it writable, or change it at its source."
        )
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with open(draft, "wb", opener=open_private) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
