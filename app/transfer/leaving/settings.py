"""The settings that can travel. Whatever may hold a secret is named and left behind."""

import re

import tomlkit

from app.base.settings import Settings
from app.base.text import one_line

TRAVELLING = (
    "ui",
    "notify",
    "voice",
    "time",
    "day",
    "microphone",
    "api",
    "model",
    "web",
    "da",
    "memory",
    "recall",
    "phone",
)
"""Named one by one, so that a new section stays at home until someone has thought about it."""
HEADING = """\
# The settings that differ from the usual ones. An import does not apply them:
# read them, and copy what you want into the new config.toml.
"""
_BARE_ADDRESS = re.compile(r"https?://[\w.:\[\]-]+(?:/api)?(?:/v\d+)?/?")


def travelling(settings: Settings) -> str:
    changed = settings.model_dump(mode="json", exclude_defaults=True, exclude_none=True)
    # Without its address alone, a section could send to the usual server what was meant for a private one.
    kept = {name: each for name, each in changed.items() if name in TRAVELLING and each and _is_plain(each)}
    notes = []
    for name, section in changed.items():
        if isinstance(section, list):
            names = ", ".join(one_line(each.get("name") or "(no name)") for each in section)
            notes.append(f"# To set up again, [[{name}]]: {names}\n")
        elif section and name not in kept:
            notes.append(f"# To set up again: [{name}]\n")
    return "".join([HEADING, *notes, "\n", tomlkit.dumps(kept)])


def _is_plain(value: object) -> bool:
    if isinstance(value, dict | list):
        return all(map(_is_plain, value.values() if isinstance(value, dict) else value))
    return not isinstance(value, str) or "://" not in value or bool(_BARE_ADDRESS.fullmatch(value))
