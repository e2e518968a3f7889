"""What a PULSE.md says. Its front matter only looks like YAML: a line splits at its first colon."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from app.base.errors import BadInput
from app.base.sections.desktop import hours_between
from app.base.text import one_line, printable, quoted
from app.base.validation import did_you_mean

MAX_TITLE = 200
MAX_BODY = 20_000
_FENCE = re.compile(r"-{3,}|[\u2013\u2014]-?")
_QUOTED = re.compile(r"""(?:"(.*)"|'(.*)'|[\u201c\u201d](.*)[\u201c\u201d]|[\u2018\u2019](.*)[\u2018\u2019])""")
_COMMENT = re.compile(r"\s#\s.*")
_SWITCH = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)
_SMART = ("smart", "sonnet")
_KEYS = ("title", "schedule", "enabled", "quiethours", "model", "facts")
_SAMPLES = {"title": "Morning news", "schedule": "daily 9:00"}
_EXAMPLE = "Begin it with a line of ---, then `title: ...` and `schedule: ...`, and another line of ---."


@dataclass(frozen=True, slots=True)
class Definition:
    title: str
    schedule: str
    """As it is written."""
    body: str
    enabled: bool = True
    quiet_hours: str = ""
    """Empty, or as in "22:00-08:00"."""
    model: Literal["haiku", "sonnet"] = "haiku"
    reviews: bool = False
    """Whether it is given the counts of what the routines have produced."""


def parse(text: str) -> Definition:
    """Raises `BadInput`, which names the key at fault. The schedule is read by `timing.schedule_of`."""
    lines = text.split("\n")
    start, end = _fences(lines)
    said = _values(lines[start + 1 : end])
    title, body = one_line(_required(said, "title")), printable("\n".join(lines[end + 1 :])).strip()
    for name, part, limit in (("title", title, MAX_TITLE), ("job", body, MAX_BODY)):
        if len(part) > limit:
            raise BadInput(f"Its {name} has {len(part):,} characters, and the limit is {limit:,}.", "Shorten it.")
    return Definition(
        title,
        one_line(_required(said, "schedule")),
        body,
        _is_on(said.get("enabled") or "true"),
        _hours(said.get("quiethours", "")),
        "sonnet" if said.get("model", "").lower() in _SMART else "haiku",
        said.get("facts", "").lower() == "routines",
    )


def title_in(text: str) -> str:
    """Of a file that may be broken in another way."""
    lines = text.split("\n")
    try:
        start, end = _fences(lines)
    except BadInput:
        return ""
    titles = (value for key, value in map(_split, lines[start + 1 : end]) if key == "title")
    return one_line(next(titles, ""), width=MAX_TITLE)


def written(pulse: Definition) -> str:
    lines = [
        f"title: {_safely(pulse.title)}",
        f"schedule: {_safely(pulse.schedule)}",
        f"enabled: {str(pulse.enabled).lower()}",
        *([f"quietHours: {pulse.quiet_hours}"] if pulse.quiet_hours else []),
        *(["model: smart"] if pulse.model == "sonnet" else []),
        *(["facts: routines"] if pulse.reviews else []),
    ]
    return "\n".join(["---", *lines, "---", "", pulse.body.strip(), ""])


def switched(text: str, *, on: bool) -> str:
    """Only the value of `enabled` differs, whatever the line ends."""
    lines = re.findall(r"[^\r\n]*(?:\r\n|\r|\n|\Z)", text)
    start, end = _fences(lines)
    word = str(on).lower()
    found = [at for at in range(start + 1, end) if _split(lines[at])[0] == "enabled"]
    for at in found:
        lines[at] = re.sub(r"(?<=:)([^\S\r\n]*)[^\s#]*", lambda old: f"{old[1] or ' '}{word}", lines[at], count=1)
    if not found and not on:
        line_end = re.sub(r"[^\r\n]", "", lines[start])
        lines.insert(end, f"enabled: {word}{line_end}")
    return "".join(lines)


def _fences(lines: list[str]) -> tuple[int, int]:
    filled = [(at, bare) for at, line in enumerate(lines) if (bare := _bare(line))]
    if not filled:
        raise BadInput("The file is empty.", _EXAMPLE)
    if not _FENCE.fullmatch(filled[0][1]):
        raise BadInput(f"The file begins with {quoted(filled[0][1])}, and not with its front matter.", _EXAMPLE)
    end = next((at for at, line in filled[1:] if _FENCE.fullmatch(line)), None)
    if end is None:
        raise BadInput("The front matter has no end.", "Put a line of --- between it and the job.")
    return filled[0][0], end


def _bare(line: str) -> str:
    return one_line(line.replace("\u200b", ""))


def _split(line: str) -> tuple[str, str]:
    key, colon, value = _bare(line).partition(":")
    key = re.sub(r"[-_ \"']", "", key).lower() if colon else ""
    # A title may well hold a "#".
    value = (value if key == "title" else _COMMENT.sub("", value)).strip()
    inner = _QUOTED.fullmatch(value)
    return key, (inner[inner.lastindex or 0] if inner else value).strip()


def _values(lines: list[str]) -> dict[str, str]:
    said: dict[str, str] = {}
    for key, value in map(_split, lines):
        if said.setdefault(key, value) != value and key in _KEYS:
            raise BadInput(f"`{key}` is given twice, as {quoted(said[key])} and as {quoted(value)}.", "Remove one.")
    return said


def _required(said: Mapping[str, str], key: str) -> str:
    if not said.get(key):
        typo = next((each for each in said if each != key and len(each) < 20 and did_you_mean(each, (key,))), None)
        remedy = f"Is {quoted(typo)} a slip for it?" if typo else f"Add a line such as `{key}: {_SAMPLES[key]}`."
        raise BadInput(f"The front matter has no `{key}`.", remedy)
    return said[key]


def _is_on(value: str) -> bool:
    if value.lower() not in _SWITCH:
        raise BadInput(f"`enabled` cannot be {quoted(value)}.", "Write true or false.")
    return _SWITCH[value.lower()]


def _hours(value: str) -> str:
    if value.lower() in ("", "none", "off", "false"):
        return ""
    try:
        return "-".join(f"{end:%H:%M}" for end in hours_between(value))
    except ValueError as error:
        raise BadInput(f"`quietHours` cannot be {quoted(value)}.", str(error)) from None


def _safely(value: str) -> str:
    line = one_line(value)
    return f'"{line}"' if _QUOTED.fullmatch(line) else line
