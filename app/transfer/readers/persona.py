"""An assistant's own Markdown: its card of labelled values, its soul, and its way of writing."""

import re
from collections import defaultdict

from app.base.documents import read_document
from app.identity.schema import MAX_ITEMS, MAX_LINE, TRAITS
from app.transfer.readers.draft import Draft
from app.transfer.readers.fields import folded
from app.transfer.readers.markdown import Entry, bare, entries, filled, front_matter, is_placeholder, prose
from app.transfer.readers.source import MAX_SETTINGS, File, Source

_FIELDS = {
    "name": "core.name",
    "fullname": "core.full_name",
    **dict.fromkeys(("display", "displayname"), "core.display_name"),
    **dict.fromkeys(("color", "colour"), "core.color"),
    **dict.fromkeys(("role", "creature", "kind"), "core.role"),
    **dict.fromkeys(("voiceid", "voicemain", "mainvoice"), "voice.main.voice_id"),
    **dict.fromkeys(("voicealgorithm", "algorithmvoice"), "voice.algorithm.voice_id"),
    "principal": "relationship.principal",
    "dynamic": "relationship.dynamic",
    "caninitiate": "autonomy.can_initiate",
    "mustask": "autonomy.must_ask",
    "vibe": "personality.base_description",
    **{trait: f"personality.traits.{trait}" for trait in TRAITS},
}
_SECTIONS = {
    "personality": "personality.base_description",
    "temperament": "personality.base_description",
    "writing": "writing.style",
    "writingstyle": "writing.style",
    "relationship": "relationship.interaction_style",
}
_WITHOUT_A_FIELD = {"emoji": "Signature emoji", "avatar": "Avatar"}
_LISTS = {
    "writing.avoid": r"(?:\w+ to )?(?:avoid|never|don.t)\b.{0,20}",
    "writing.prefer": r"prefer\w*\b.{0,20}",
    "writing.examples": r"(?:\w+ )?examples?",
    "autonomy.can_initiate": r"can initiate|may do alone",
    "autonomy.must_ask": r"must ask(?: first)?",
}
_SCORE = re.compile(rf"\b({'|'.join(TRAITS)})\W{{1,8}}(\d{{1,3}}) ?/ ?100", re.IGNORECASE)
_INTRODUCTION = re.compile(
    r"^(?:Hi[,!.] )?(?i:I am|I.m|You are|You.re|(?:My|Your) name is) \**([A-Z][\w-]+(?: [A-Z][\w-]+)?|nanobot)\**"
    r"(?: [^\w\s]{1,3})?(?:[,.!]|$| [\u2014\u2013-] | and )"
)
_OTHERS = re.compile(r"\b(?:companion|principal|user|human|your information)\b", re.IGNORECASE)


def read_card(source: Source, file: File, draft: Draft) -> None:
    text = source.markdown(file)
    matter = front_matter(text)[0]
    if re.search(r"(?im)^(?:core|personality|name)\s*:", matter):
        document = read_document(matter[:MAX_SETTINGS], name=source.shown(file.path), foreign=True)
        if "core" in document.data or "personality" in document.data:
            draft.take(document)
        draft.offer("core.name", document.data.get("name"))
    all_ = source.checked(entries(text), file)
    rest = _without_lists([each for each in all_ if not _labels_taken(each, draft)], draft)
    by_field = defaultdict(list)
    for entry in filled(rest):
        by_field[_SECTIONS.get(folded(entry.section), "")].append(entry)
    for field, its in by_field.items():
        if field:
            draft.describe(field, its[0].section, prose(its, headings=False))
        else:
            draft.tell(prose(its))
    _introduced(all_, draft)


def read_soul(source: Source, file: File, draft: Draft) -> None:
    all_ = source.entries(file)
    for entry in all_:
        if [label for label, _ in entry.labels] == ["name"]:
            _labels_taken(entry, draft)
    _introduced(all_, draft)
    draft.tell(prose(filled(all_)))


def read_style(source: Source, file: File, draft: Draft) -> None:
    rest = _without_lists(source.entries(file), draft)
    draft.describe("writing.style", "Writing style", prose(filled(rest)))


def read_story(source: Source, file: File, draft: Draft) -> None:
    if story := prose(filled(source.entries(file))):
        draft.tell(f"## Our story\n\n{story}")


def _introduced(all_: list[Entry], draft: Draft) -> None:
    for entry in filled(all_)[:3]:
        if found := _INTRODUCTION.match(entry.text):
            draft.offer("core.name", found[1].removesuffix(" Agent"))


def _labels_taken(entry: Entry, draft: Draft) -> bool:
    """Whether nothing of it is left to keep as prose."""
    for trait, score in _SCORE.findall(entry.text):
        draft.offer(f"personality.traits.{trait.lower()}", score)
    if _SCORE.search(entry.text) and not re.search(r"\w", _SCORE.sub("", entry.text)):
        return True
    listed = [(folded(entry.lead), entry.text)] if folded(entry.lead) in _WITHOUT_A_FIELD else []
    taken = [_label_taken(label, value, entry, draft) for label, value in entry.labels or listed]
    return bool(taken) and all(taken)


def _label_taken(label: str, value: str, entry: Entry, draft: Draft) -> bool:
    if folded(entry.section) == "companion" and label in ("name", "species", "personality", "relationship"):
        draft.offer(f"companion.{label}", bare(value))
        return True
    if label in _WITHOUT_A_FIELD:
        own = [bare(line) for line in value.split("\n") if not (is_placeholder(line) or line.startswith(("_(", "*(")))]
        draft.tell(f"{_WITHOUT_A_FIELD[label]}: {' '.join(own)}" if own else "")
        return True
    field = _FIELDS.get(label, "")
    if not field or not value or (field.startswith("core.") and _OTHERS.search(entry.heading)):
        return False
    if is_placeholder(value) or field == "core.name":
        draft.offer(field, value)
        return True
    if field == "core.role" and (draft.get(field) or len(value) > MAX_LINE or folded(value) == "primary"):
        return folded(value) == "primary"
    if field == "personality.base_description":
        draft.describe(field, "Vibe", bare(value))
        return True
    if label in TRAITS:
        draft.offer(field, score[1] if (score := re.match(r"(\d{1,3})\b(?! ?/ ?(?:5|10)\b)", bare(value))) else None)
        return re.fullmatch(r"\d+", bare(value)) is not None
    first_word = field.endswith(("color", "voice_id"))
    draft.offer(field, bare(value.split()[0]) if first_word else bare(value))
    return True


def _without_lists(all_: list[Entry], draft: Draft) -> list[Entry]:
    """The bullets under a heading such as "Avoid" go to their list."""
    lists, rest = defaultdict[str, list[str]](list), []
    for entry in all_:
        title = entry.lead or entry.heading
        field = next((field for field, form in _LISTS.items() if re.fullmatch(form, title, re.IGNORECASE)), "")
        fits = field and entry.raw.lstrip()[:2] in ("- ", "* ") and len(entry.text) <= MAX_LINE and not entry.unfilled
        if fits and draft.get(field) is None and (len(lists[field]) < MAX_ITEMS or field == "autonomy.must_ask"):
            lists[field].append(bare(entry.text))
        else:
            rest.append(entry)
    for field, listed in lists.items():
        draft.offer(field, listed)
    return rest
