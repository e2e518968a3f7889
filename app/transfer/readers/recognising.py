"""What a single file is, by its name or else by what it holds."""

import re
from dataclasses import replace

from app.base.text import decoded
from app.transfer.readers import jobs, pa_mode, pai, pulses, spec_tasks, workspace
from app.transfer.readers.source import File

LOOKED_AT = 2**16
_KNOWN = "|".join(
    (jobs.NAMES, pa_mode.NAMES, pai.NAMES, pulses.NAME, spec_tasks.NAMES, spec_tasks.SETTINGS, workspace.NAMES)
)
_JSON = (
    (r'"jobs"\s*:|"payload"\s*:|"(?:expr|run_at|minutes)"\s*:', "jobs.json"),
    (r'"daidentity"\s*:', "settings.json"),
    (r'"core"\s*:', "da_identity.yaml"),
    (r'"schedule"\s*:', "scheduled-tasks.jsonl"),
    (r'"(?:notable_moments|avg_rating)"\s*:', "diary.jsonl"),
    (r'"opinions"\s*:', "opinions.yaml"),
    (r'"instructions"\s*:', "general-instructions.json"),
    (r'"decision"\s*:', "decisions.json"),
    (r'"preference"\s*:', "preferences.json"),
    (r'"project"\s*:', "projects.json"),
    (r'"items"\s*:', "facts.json"),
    (r'"role"\s*:\s*"(?:user|assistant)"', "1970-01-01_00-00-00.jsonl"),
    (r'"details?"\s*:', "growth.jsonl"),
)
_TEXT = (
    (r"\ASQLite format 3", "openclaw.sqlite"),
    (r"\A\s*+---\s*\n(?:.*\n){0,20}?schedule\s*:", "pulse.md"),
    (r"\A\s*+---\s*\n(?:.*\n){0,20}?core\s*:(?s:.*)\n---|^# da identity|\*\*full name:?\*\*", "da_identity.md"),
    (r"^core\s*:", "da_identity.yaml"),
    (r"^opinions\s*:", "opinions.yaml"),
    (r"^\[\[job\]\]", "pulse.toml"),
    (r"^\[(?:da|principal)\]", "lifeos_config.toml"),
    (r"^(?:da|principal)\s*:\s*\n", "pai_config.yaml"),
    (r"^# (?:user|human)\b|what to call them", "user.md"),
    (r"^# soul\b", "soul.md"),
    (r"^# heartbeat\b", "heartbeat.md"),
    (r"^§\s*$|^# (?:long.term )?memory\b", "memory.md"),
    (r"^# identity\b|\*\*name:?\*\*", "identity.md"),
)
_IN_THE_NAME = re.compile(r"(?<![a-z])(da_?identity|identity|soul|user|memory|heartbeat)(?![a-z]).*\.(?:md|txt)")


def recognised(file: File) -> File:
    """With the name that its own program would have given it, where that can be told."""
    if re.fullmatch(f"{_KNOWN}|{workspace.DAILY}", file.name):
        return file
    with file.path.open("rb") as stream:
        start = decoded(stream.read(LOOKED_AT))
    is_json = re.match(r"(?:\s|(?://|#).*+\n)*+(?:\{|\[\s*+[{\]])", start) or file.name.endswith((".json", ".jsonl"))
    for sign, name in _JSON if is_json else _TEXT:
        if re.search(sign, start, re.IGNORECASE | re.MULTILINE):
            return replace(file, name=name)
    hinted = _IN_THE_NAME.search(file.name)
    return replace(file, name=f"{hinted[1]}.md") if hinted else file
