"""The folder of Markdown files in which OpenClaw, nanobot, Hermes and Clawa each keep an assistant."""

import re
from collections import defaultdict
from itertools import groupby
from pathlib import Path

from app.heartbeat.watching import MAX_WATCH, MAX_WATCHES
from app.memory.memory import MAX_INSTRUCTIONS
from app.routines.pulses import grammar
from app.routines.pulses.folders import PULSE
from app.transfer.arrival import Found, Instruction, MailWatch, Pulse, item, refusal
from app.transfer.readers import persona
from app.transfer.readers.draft import Draft
from app.transfer.readers.markdown import filled, prose
from app.transfer.readers.notes import read_notes
from app.transfer.readers.source import NOTES_FOLDERS, File, Source

DAILY = r"\d{4}-\d\d-\d\d.*\.md"
NAMES = r"(?:identity|claw|soul|user|human|memory|heartbeat)\.md"
CHECKLIST = "heartbeat-checklist"
_CHECKLIST_OPENS = "Go through this checklist. Report only what needs the user's attention, and otherwise nothing."
_MAIL = re.compile(r"\b(?:e-?mails?|mails?|inbox)\b", re.IGNORECASE)
_NO_NOTES = r"(?:agents|index|readme)\.md"
_LEFT = {
    "tools.md": "It describes that assistant's own tools.",
    "history.md": "It is a log, and lines from a log are not remembered.",
}


def homes(source: Source) -> dict[Path, list[File]]:
    """Each assistant's files by its folder, the main one first."""
    found = defaultdict(list)
    for file in source.named(NAMES):
        found[_home_of(source, file)].append(file)
    for file in source.named(rf"(?!{NAMES}|{_NO_NOTES}).*\.md", lambda each: _is_a_note(source, each)):
        found[_home_of(source, file)].append(file)
    for file in source.named(r"(?:agents|tools)\.md", lambda each: each.folder in found):
        found[file.folder].append(file)

    def rank(home: Path) -> tuple[bool, int, bool]:
        return not any(each.name in _READERS for each in found[home]), len(home.parts), home.name.lower() != "workspace"

    return {home: found[home] for home in sorted(found, key=rank)}


def read_workspaces(source: Source) -> Found:
    for place, (home, files) in enumerate(homes(source).items()):
        program = _program(home, files)
        draft = Draft(str(home), program)
        for name, read in _READERS.items():
            for file in (each for each in files if each.name == name):
                read(source, file, draft)
        if not draft.empty:
            yield from draft.finished(source, role="worker" if place else "primary")
        for file in files:
            yield from _beside_it(source, file, main=not place)
        if program:
            source.comes_from(program)
    for file in source.named(rf"{_NO_NOTES}|.*\.(?:txt|markdown)", lambda each: source.filed_under(each.folder)):
        guides = file.name.endswith(".md")
        reason = "It is taken for a guide to its folder." if guides else "Only notes that end in .md are read."
        yield refusal("file", source.shown(file.path), f"{reason} Rename it to have it imported.")


def _beside_it(source: Source, file: File, *, main: bool) -> Found:
    if file.name in _LEFT:
        yield refusal("file", source.shown(file.path), _LEFT[file.name])
    elif file.name == "heartbeat.md":
        yield from _checklist(source, file)
    elif file.name == "agents.md" and main:
        yield from _instructions(source, file)
    elif file.name == "agents.md":
        yield refusal("file", source.shown(file.path), "Kith has one set of instructions, for all its assistants.")
    elif file.name not in _READERS:
        yield from read_notes(source, file, about_user=file.name in ("user.md", "human.md"))


def _checklist(source: Source, file: File) -> Found:
    """Kith's heartbeat watches mail. Anything else takes a model and its tools, which is what a pulse is for."""
    others, watched = [], 0
    for entry in filled(source.entries(file)):
        text = " ".join(entry.text.split())
        if entry.code:
            # The template is often saved with its fence, and holds only comments.
            others += [entry] * any(line.strip()[:1] not in "#`~" for line in entry.raw.split("\n"))
        elif entry.ticked or re.fullmatch(r"(?i)completed|done", entry.heading):
            yield refusal("checklist", text, "It is ticked off.")
        elif _MAIL.search(text) and len(text) <= MAX_WATCH and watched < MAX_WATCHES and not entry.opens:
            watched += 1
            yield item("checklist", text, MailWatch(text), text.casefold(), note="It is on the heartbeat's watch list.")
        else:
            others.append(entry)
    if not (body := prose(others)):
        return
    if len(body := f"{_CHECKLIST_OPENS}\n\n{body}") > grammar.MAX_BODY:
        yield refusal(
            "pulse", "Heartbeat checklist", f"It is longer than the limit of {grammar.MAX_BODY:,} characters."
        )
    else:
        text = grammar.written(grammar.Definition("Heartbeat checklist", "every 30m", body))
        yield item("pulse", "Heartbeat checklist", Pulse(CHECKLIST, {PULSE: text}), str(file.folder), body)


def _instructions(source: Source, file: File) -> Found:
    """A section that speaks of the program's own files is its manual, and would mislead a model here."""
    name, room = source.shown(file.path), MAX_INSTRUCTIONS
    for section, its in groupby(filled(source.entries(file)), key=lambda entry: entry.section):
        text, title = prose(its, headings=False), f"{name}: {section}".removesuffix(": ")
        if re.search(r"\b[A-Z]+\.md\b|HEARTBEAT_OK|memory/", text):
            yield refusal("instruction", title, "It is about that assistant's own files and tools.")
        elif len(text) > room:
            yield refusal("instruction", title, f"Instructions can have {MAX_INSTRUCTIONS:,} characters in all.")
        else:
            room -= len(text) + 1
            yield item("instruction", text, Instruction(text), text)


def _is_a_note(source: Source, file: File) -> bool:
    """PAI's MEMORY folder holds its records of work, among which only a day's notes are worth reading."""
    if _is_filed(source, file):
        return True
    if re.fullmatch(DAILY, file.name):
        return file.folder == source.root or file.folder.name.lower() in NOTES_FOLDERS
    return source.whole and file.folder.name in NOTES_FOLDERS


def _is_filed(source: Source, file: File) -> bool:
    """Such as memory/people/ana.md, at any depth."""
    return len(source.filed_under(file.folder)) > 1 and not re.fullmatch(NAMES, file.name)


def _home_of(source: Source, file: File) -> Path:
    if _is_filed(source, file):
        return file.path.parents[len(source.filed_under(file.folder))]
    return file.folder.parent if file.folder.name.lower() in NOTES_FOLDERS else file.folder


def _program(home: Path, files: list[File]) -> str:
    """Empty where the files could be any of theirs."""
    names = {each.name for each in files}
    inside = {f"{each.folder.name}/{each.name}".lower() for each in files}
    for program, signs in (
        ("Clawa", names & {"claw.md", "human.md"}),
        ("Hermes", inside & {"memories/memory.md", "memories/user.md"} or ".hermes" in home.parts),
        ("nanobot", "memory/memory.md" in inside or ".nanobot" in home.parts),
        ("OpenClaw", "identity.md" in names or ".openclaw" in home.parts),
    ):
        if signs:
            return program
    return ""


_READERS = {"identity.md": persona.read_card, "claw.md": persona.read_card, "soul.md": persona.read_soul}
