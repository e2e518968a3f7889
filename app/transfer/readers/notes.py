"""What an assistant has noted, as memories: bullets and paragraphs, or entries between lines of §."""

import re
import textwrap
from contextlib import suppress
from datetime import date, datetime, time

from app.base.errors import BadInput
from app.base.text import one_line
from app.base.zones import instant
from app.identity.schema import MAX_NAME
from app.memory.keeping import drafted
from app.memory.memory import MAX_MEMORY, Category
from app.transfer.arrival import Found, UserName, item, refusal
from app.transfer.readers.markdown import Entry, entries, is_placeholder, name_in, title_of, without_comments
from app.transfer.readers.secrets import REMOVED
from app.transfer.readers.source import File, Source

CONTEXT_WIDTH = 80
_GENERAL = re.compile(r"(?:memory|user|human)\.md|\d{4}-\d\d-\d\d.*")
_DIVIDER = re.compile(r"^[ \t]*§[ \t]*$", re.MULTILINE)
_CATEGORIES: dict[Category, str] = {"decisions": "decision", "preferences": "preference", "projects": "project"}
# Under any other heading, such as a person's name, a note cannot be understood without it.
_PLAIN_HEADING = re.compile(
    r"(?:(?:user|key|important|long.term|basic|general|personal|active|current|work|project|other|recent|special|daily"
    r"|about|the|me|my|and|&|notes?|facts?|memory|memories|information|info|context|preferences?|decisions?|projects"
    r"|basics|directives|instructions|profile|people|misc|log|today|to carry|[\d:.-]++|[^\w\s]++)\s*)*+",
    re.IGNORECASE,
)
_ADDRESSED_AS = ("whattocallthem", "preferredname", "callme", "nickname", "name", "fullname")
_NAMED = re.compile(r"(?i:(?:the )?(?:user(?:.s)? |my |their )?name is|(?:the )?user is (?:called|named)) (\w[\w'-]*)")


def read_notes(source: Source, file: File, *, about_user: bool = False) -> Found:
    text, at = source.markdown(file), _dated(source, file)
    if _DIVIDER.search(text):
        source.comes_from("Hermes")
        found = [Entry(each.strip()) for each in _DIVIDER.split(without_comments(text))]
    else:
        found = entries(text)
    source.checked(found, file)
    topic = "" if _GENERAL.fullmatch(file.name) else title_of(text) or re.sub("[-_]", " ", file.path.stem)
    # In memory/people/ana/health.md only the folder says whose health it is.
    topics = [*(re.sub("[-_]", " ", each) for each in source.filed_under(file.folder)[2:]), topic]
    if name := _user_in(found) if about_user else "":
        yield item("user", name, UserName(name), name)
    for entry in found:
        labels = entry.labels
        if entry.unfilled or entry.opens or (about_user and (entry.ticked is False or entry.code)):
            continue
        names = about_user and len(labels) == 1 and labels[0][0] in _ADDRESSED_AS
        if not (names and (labels[0][1] == name or not name_in(labels[0][1]))):
            yield from _noted(entry, at, topics)


def memory(text: str, at: datetime, *, category: Category | None = None, rationale: str = "") -> Found:
    """One that is too long arrives in parts."""
    pieces = [text] if len(text) <= MAX_MEMORY else textwrap.wrap(text, MAX_MEMORY, replace_whitespace=False)
    for piece in pieces:
        try:
            draft = drafted(piece, "imported", at, category=category, rationale=rationale)
            yield item("memory", draft.text, draft, " ".join(draft.text.casefold().split()))
        except BadInput as error:
            yield refusal("memory", piece, error.title)


def _noted(entry: Entry, at: datetime, topics: list[str]) -> Found:
    if entry.code:
        yield refusal("memory", entry.text.strip("`~\n"), "It is a block of code or output, not a note.")
    elif entry.columns:
        yield refusal("memory", entry.text, "It names the columns of a table.")
    elif not is_placeholder(entry.text.replace(REMOVED, "")):
        about = _about(entry, topics)
        under = " ".join([*topics, entry.section, entry.heading]).lower()
        category = next((name for name, sign in _CATEGORIES.items() if sign in under), None)
        try:
            # A line from a log is known by its start.
            text = drafted(entry.text, "imported", at).text if about and len(entry.text) <= MAX_MEMORY else entry.text
        except BadInput:
            text, about = entry.text, []
        yield from memory(": ".join([*about, re.sub(r"^Notes?:\s+", "", text)]), at, category=category)


def _about(entry: Entry, topics: list[str]) -> list[str]:
    """Without it, what is noted of someone else would pass for a fact about the user."""
    parents = [each.text.rstrip(".:") for each in entry.parents if each.opens or not each.unfilled]
    lead = [entry.lead] * (entry.lead not in parents)
    titles = dict.fromkeys(one_line(each, width=CONTEXT_WIDTH) for each in (*topics, entry.heading, *lead, *parents))
    said = entry.text.casefold()
    return [each for each in titles if not _PLAIN_HEADING.fullmatch(each) and not _holds(said, each.casefold())]


def _holds(text: str, words: str) -> bool:
    """As words: "Ana" is not in "bananas"."""
    before, found, after = text.partition(words)
    return bool(found) and not (before[-1:].isalnum() or after[:1].isalnum())


def _user_in(found: list[Entry]) -> str:
    labelled = [each for entry in found for each in entry.labels]
    for wanted in _ADDRESSED_AS:
        for label, value in labelled:
            name = name_in(re.split(r"[,;]| or |(?<=\w{4})\.(?: |$)", value[:300])[0]) if label == wanted else ""
            if 0 < len(name) <= MAX_NAME:
                return name
    said = next(filter(None, (_NAMED.match(entry.text) for entry in found)), None)
    return name_in(said[1])[:MAX_NAME] if said else ""


def _dated(source: Source, file: File) -> datetime:
    with suppress(ValueError):
        if (day := date.fromisoformat(file.name[:10])).year > 1970:
            return min(instant(datetime.combine(day, time(12)), source.context.zone), source.now)
    return source.now
