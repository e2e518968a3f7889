"""Changing `config.toml` as its owner would, with their comments and layout kept."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomlkit
from pydantic import ValidationError

from app.base.home import write_private
from app.base.settings import MAX_FILE_BYTES, Settings, load_settings
from app.base.text import read_file
from app.base.validation import BadField, field_errors


def write_settings(path: Path, values: Mapping[str, object]) -> None:
    """A file that is broken is left for its owner to mend."""
    load_settings(path)
    wanted: dict[str, dict[str, object]] = {}
    for name, value in values.items():
        section, _, key = name.partition(".")
        wanted.setdefault(section, {})[key] = value
    try:
        Settings.model_validate(wanted)
    except ValidationError as error:
        raise BadField(field_errors(error)) from None
    document: Any = tomlkit.parse(read_file(path, limit=MAX_FILE_BYTES) if path.exists() else "")
    for section, keys in wanted.items():
        table = document.setdefault(_as_spelled(section, document), tomlkit.table())
        for key, value in keys.items():
            table[_as_spelled(key, table)] = value
    # The file may be a link into the user's dotfiles.
    write_private(path.resolve(), tomlkit.dumps(document))


def _as_spelled(name: str, table: Mapping[str, object]) -> str:
    return next((each for each in table if each.lower() == name), name)
