"""Markdown as assistants keep it: bullets, labels and paragraphs under headings, among a template's leftovers."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from app.transfer.readers.fields import folded

LONGEST_LEAD = 8
"""Words."""
MOST_PARENTS = 2
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_FRONT = re.compile(r"\s*+---[ \t]*\n(.*?\n)?(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_HEADING = re.compile(r" {0,3}(#{1,6})(?:\s+(.*)|$)")
_BULLET = re.compile(r"\s*+(?:[-*+•]|\d{1,3}[.)])(?:\s++|$)")
_BOX = re.compile(r"\[([ xX])\](?:\s+|$)")
_RULE = re.compile(r"\s*+(?:[-*_=|:]\s*+){3,}")
_COLUMNS = re.compile(r"^(\|.*)\n\|[ :]*+-[ :|-]*+$", re.MULTILINE)
_BOLD_LABEL = re.compile(r"(?:\*\*|__)([^*\n:]{1,40}?)(?: ?: ?(?:\*\*|__)|(?:\*\*|__) ?:)\s*(.*)", re.DOTALL)
_PLAIN_LABEL = re.compile(r"([^\W\d][\w ()'/-]{0,30}):(?:\s+(.*)|$)", re.DOTALL)
_PLACEHOLDER = re.compile(
    r"\[[^\]]*\]|\{.*\}|\$\{\w+\}|<[^<>@]*>|\([^()]*\)|YOUR_\w+|\w+_HERE|TBD|TODO|N/A|[\W_]*|Prefer \.\.\.", re.DOTALL
)
_BRACKETED = re.compile(r"[(\[{<]\W*+(\w.*)[)\]}>]", re.DOTALL)
# How a template words what belongs in a gap.
_PROMPT = re.compile(
    r"(?:your|optional|e\.g|examples?|placeholder|add|describe|fill|insert|pick|what|how do|to be filled|tbd|todo"
    r"|things to remember|(?:important facts|information) about|user preferences learned|any specific"
    r"|workspace-relative)\b.*|(?:none|nothing|empty|n/a)(?: yet| so far)?\.?|(?-i:[A-Z]+[._][A-Z._]+)\W*",
    re.IGNORECASE | re.DOTALL,
)
_NO_NAME = re.compile(
    r".*(?:[\[{<]|YOUR_|_HERE).*|(?:the |your )?(?:user|principal|human|da|assistant|name)|your .*name(?: here)?"
    r"|unknown|unnamed|none|null|tbd|todo|optional|not (?:set|yet).*|pick (?:something|a name).*",
    re.IGNORECASE | re.DOTALL,
)
# How the sentences begin that tell a user how to fill the file in.
_HINTS = (
    "fill this in during", "this isn't just metadata", "save this file at the workspace", "for avatars, use",
    "learn about the person", "the more you know, the better", "information about the user to help",
    "edit this file to customize", "this file stores important", "this file is automatically updated",
    "this file is checked periodically", "this file is yours to evolve", "this file is your space", "bootstrap default",
    "after `/interview`", "personal content - do not", "identity values (name", "customize these traits",
    "add your personal details", "document status", "keep this file empty", "add tasks below when",
    "if this file has no tasks", "store stable user preferences", "use one directive per", "begin each directive",
    "keep only current directives", "when a preference changes, replace", "keep stable communication",
    "replace the example below", "[agent workspace]", "this is my relationship map", "this is the claw's self-card",
    "private details can belong here", "when a correction changes the claw",
)  # fmt: skip


@dataclass(frozen=True, slots=True)
class Entry:
    """A bullet, a paragraph, a row of a table or a block of code."""

    raw: str
    heading: str = ""
    """The nearest above it. The file's title is none."""
    section: str = ""
    """The outermost above it."""
    lead: str = ""
    """The line that ends in a colon and opens its list."""
    parents: tuple["Entry", ...] = ()
    """The nearest bullets that it is indented under, the outer one first."""
    columns: bool = False
    """Whether it is the first row of a table, which names its columns."""

    @property
    def code(self) -> bool:
        return self.raw.lstrip().startswith(("```", "~~~"))

    @property
    def ticked(self) -> bool | None:
        """None if it has no box."""
        return found[1] != " " if (found := _BOX.match(self._bare)) else None

    @property
    def text(self) -> str:
        """Without its bullet, its box and its bold."""
        text = self._bare[found.end() :] if (found := _BOX.match(self._bare)) else self._bare
        if text.startswith("|"):
            return ": ".join(each.strip() for each in text.strip("|").split("|")).replace("**", "")
        return (text[1:-1].strip() if self._is_an_aside else text).replace("**", "")

    @property
    def labels(self) -> list[tuple[str, str]]:
        """Each label, folded, with its value. Empty unless the whole entry is made of them."""
        parts = re.split(r"(?<=\S) {0,4}\| {0,4}(?=\*\*|__)", self._bare)
        found = [_BOLD_LABEL.fullmatch(each) or _PLAIN_LABEL.fullmatch(each) for each in parts]
        found = [_PLAIN_LABEL.fullmatch(self.text)] if self._bare.startswith("|") else found
        return [(folded(each[1]), (each[2] or "").strip()) for each in found if each] if all(found) else []

    @property
    def opens(self) -> bool:
        """Whether it is a few words that announce a list."""
        return self.text.endswith(":") and "\n" not in self.text and len(self.text.split()) <= LONGEST_LEAD

    @property
    def unfilled(self) -> bool:
        """Whether it is only what the template came with."""
        if bare(self.text).lower().replace("\u2019", "'").startswith(_HINTS) or is_placeholder(self.text):
            return True
        return bool(labels := self.labels) and all(is_placeholder(value) for _, value in labels)

    @property
    def doubtful(self) -> bool:
        """Whether only its brackets make it unfilled, so that it may be the user's own after all."""
        values = [value for _, value in self.labels if bare(value).startswith("(")] or [self.text]
        return self.unfilled and any(_in_brackets(bare(value)) for value in values if not value.startswith("`"))

    @property
    def _is_an_aside(self) -> bool:
        """As in "- (allergic to penicillin)". Templates put their hints in italics, after a label or in a paragraph."""
        return self._bare.startswith("(") and bool(
            _BULLET.match(self.raw) and is_placeholder(self._bare) and _in_brackets(self._bare)
        )

    @property
    def _bare(self) -> str:
        text = self.raw[found.end() :] if (found := _BULLET.match(self.raw)) else self.raw
        return "\n".join(line.strip().removeprefix("> ") for line in text.strip().split("\n"))


def bare(value: str) -> str:
    return value.strip().strip("*_`\"'\u201c\u201d").strip()


def _in_brackets(text: str) -> bool:
    """Whether it is words in brackets that do not read like a template's."""
    return (found := _BRACKETED.fullmatch(text)) is not None and not _PROMPT.fullmatch(found[1])


def is_placeholder(value: str) -> bool:
    """Emoji are no letters, and yet they are something."""
    plain = bare(value).strip("\u2013\u2014\u2026")
    return _PLACEHOLDER.fullmatch(plain) is not None and (plain.isascii() or any(map(str.isalpha, plain)))


def name_in(value: str) -> str:
    """Empty for a placeholder. What follows a name, in brackets or after a dash, is no part of it."""
    first = value.strip().partition("\n")[0][:300]
    name = bare(re.split(r" \(| [\u2014\u2013/|-] ", bare(first))[0])
    hint = re.fullmatch(r"([*_])(?:[a-z]\S* .*|\S+ \S+ \S+ .*)\1", first)
    return "" if hint or is_placeholder(first) or is_placeholder(name) or _NO_NAME.fullmatch(name) else name


def front_matter(text: str) -> tuple[str, str]:
    """It, with its lines where they were, and the rest. Prose between two rules is none."""
    if (found := _FRONT.match(text)) and re.match(r"(?:\s|#.*\n)*+[\w\"-]+:", found[1] or ""):
        return "\n" * text.count("\n", 0, found.start(1)) + found[1], text[found.end() :]
    return "", text


def title_of(text: str) -> str:
    first = without_comments(front_matter(text)[1]).strip().partition("\n")[0]
    return bare(first.strip("# ")) if first.startswith("# ") else ""


def without_comments(text: str) -> str:
    return _COMMENT.sub("", text)


def entries(text: str) -> list[Entry]:
    found: list[Entry] = []
    heading = section = lead = ""
    depth, titled = -1, False
    text = without_comments(front_matter(text)[1]).replace("\u00a0", " ")
    first_rows = {each.rstrip() for each in _COLUMNS.findall(text)}
    above: list[tuple[int, Entry]] = []
    for block in _blocks(text):
        if title := _HEADING.fullmatch(block):
            level, name = len(title[1]), bare((title[2] or "").rstrip("# "))
            heading = "" if level == 1 and not (titled or found) else name
            section, lead, titled = section if level > 2 and section else heading, "", True
            above = []
            continue
        entry, listed = Entry(block, heading, section, columns=block in first_rows), _BULLET.match(block) is not None
        indent = len(block.removesuffix(block.lstrip()).expandtabs(4)) if listed else -1
        lead = lead if indent > depth else ""
        # One space more is a slip, and no level.
        above = [each for each in above if each[0] + 1 < indent]
        found.append(replace(entry, lead=lead, parents=tuple(each for _, each in above[-MOST_PARENTS:])))
        above += [(indent, entry)] * listed
        if entry.opens:
            lead, depth = entry.text.removesuffix(":"), indent
    return found


def filled(all_: list[Entry]) -> list[Entry]:
    """Without what the template came with. A line that opens a list stays if the list does."""
    leads = {(each.heading, each.lead) for each in all_ if each.lead and not each.unfilled}
    return [each for each in all_ if (each.heading, each.text[:-1]) in leads or not (each.unfilled or each.opens)]


def prose(kept: Iterable[Entry], *, headings: bool = True) -> str:
    written, heading, tight = [], "", False
    for entry in kept:
        if headings and entry.heading and entry.heading != heading:
            written.append(f"\n\n## {entry.heading}")
            tight = False
        listed = _BULLET.match(entry.raw) is not None or entry.raw.startswith("|")
        written.append(("\n" if listed and tight else "\n\n") + entry.raw.rstrip())
        heading, tight = entry.heading, listed
    return "".join(written).strip()


def _blocks(text: str) -> Iterator[str]:
    lines: list[str] = []
    fenced = gap = False
    for line in text.split("\n"):
        fence = line.lstrip().startswith(("```", "~~~"))
        if not fenced and (not line.strip() or _RULE.fullmatch(line)):
            gap = True
            continue
        if lines and not fenced and (fence or _starts(line, lines[-1], gap=gap)):
            yield "\n".join(lines)
            lines = []
        lines.append(line.rstrip())
        fenced, gap = fenced != fence, False
    if lines:
        yield "\n".join(lines)


def _starts(line: str, before: str, *, gap: bool) -> bool:
    if (
        _BULLET.match(line)
        or _HEADING.fullmatch(line)
        or _HEADING.fullmatch(before)
        or before.strip() in ("```", "~~~")
    ):
        return True
    if line.startswith("|") or _BOLD_LABEL.match(line.strip()):
        return True
    if before.endswith((":**", "**:")) and (line[0].isspace() or not gap):
        return False
    return gap or (_PLAIN_LABEL.match(line) is not None and not before.endswith(","))
