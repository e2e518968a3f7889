"""Clawa's pulses, whose files Kith keeps as they are."""

from collections import defaultdict
from collections.abc import Collection
from pathlib import Path

from app.base.errors import BadInput
from app.routines.pulses import folders, grammar, timing
from app.transfer.arrival import Found, Pulse, item, refusal
from app.transfer.readers.source import File, Source

NAME = r"pulse\.md"
OUTSIDE = "<!-- outside -->"
"""Has a model take the notes as data, since the job that wrote them may have read anything."""


def read_pulses(source: Source, workers: Collection[Path] = ()) -> Found:
    """`workers` are the folders of the assistants that are not the main one."""
    found = {file.folder: file for file in source.named(NAME) if _is_a_pulse(source, file)}
    beside = defaultdict(list)
    for file in source.named(".*", lambda each: each.folder in found) if found else ():
        beside[file.folder].append(file)
    for file in found.values():
        source.comes_from("Clawa")
        name = file.folder.name if file.path.name.lower() == "pulse.md" else file.path.stem
        text = source.markdown(file)
        try:
            definition = grammar.parse(text)
            timing.schedule_of(definition.schedule, source.context)
        except BadInput as error:
            yield refusal("pulse", name, f"{source.shown(file.path)}: {error}")
            continue
        files = {folders.PULSE: text}
        for other in beside[file.folder]:
            if other.name == "agents.md":
                files[folders.AGENTS] = source.markdown(other)
            elif other.name == "notes.md":
                files[folders.NOTES] = f"{OUTSIDE}\n{source.markdown(other).removeprefix(OUTSIDE)}"
            elif other != file and not other.name.startswith("."):
                yield refusal("file", source.shown(other.path), "A pulse brings only its job, instructions and notes.")
        if any(len(each.encode()) > folders.MAX_FILE for each in files.values()):
            yield refusal("pulse", name, f"One of its files is over the limit of {folders.MAX_FILE // 1024} KB.")
            continue
        home = file.folder.parent.parent
        pulse = Pulse(name, files, str(home) if home in workers else None)
        content = definition.title, definition.schedule, definition.body, home.name if pulse.owner else ""
        yield item("pulse", name, pulse, str(file.path), (name, content))


def _is_a_pulse(source: Source, file: File) -> bool:
    """PAI's manual has a page of that name."""
    if file.folder == source.root or file.folder.parent == source.root or file.folder.parent.name.lower() == "pulses":
        return True
    return bool(grammar.title_in(text := source.markdown(file))) and "\nschedule" in text.lower()
