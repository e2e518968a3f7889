"""PA mode: memories by category, standing instructions, and a log for each conversation under an index."""

import re
from dataclasses import replace
from datetime import UTC, datetime
from hashlib import blake2b
from typing import Any

from app.base.errors import BadInput
from app.base.text import one_line
from app.memory.memory import CATEGORIES, Category
from app.memory.recall.history_file import MAX_TEXT
from app.memory.recall.importing import ASSISTANTS
from app.memory.turn import Role, Thread, Turn
from app.transfer.arrival import Conversation, Found, Instruction, item, refusal
from app.transfer.readers.fields import Fields, as_text
from app.transfer.readers.notes import memory
from app.transfer.readers.source import File, Source

MEMORIES = rf"(?:{'|'.join(CATEGORIES)})\.json"
INSTRUCTIONS = r"general-instructions\.json"
INDEX = r"index\.json"
LOG = r"\d{4}-\d\d-\d\d_\d\d-\d\d-\d\d\.jsonl"
NAMES = "|".join((MEMORIES, INSTRUCTIONS, LOG))
MOST_TOPICS = 20
CUT = f"Of a turn, only the first {MAX_TEXT:,} characters are kept."
_WORDS = ("decision", "preference", "fact", "project", "instruction", "text", "content", "name", "title", "key")
_ABOUT_THE_RECORD = (
    *("id", "date", "session", "sessionid", "rationale", "category", "source", "confidence"),
    *("active", "priority"),
    *("created", "createdat", "updated", "updatedat", "added", "lastupdated"),
)


def read_memories(source: Source) -> Found:
    for file in source.named(MEMORIES):
        near = file.folder == source.root or file.folder.name.lower() == "memory"
        category: Category = next(each for each in CATEGORIES if file.name.startswith(each))
        for where, record in source.records(file, "items", category) if near else ():
            source.comes_from("PA mode")
            given = Fields(record := source.cleaned(record, file))
            if not (text := _said(record)):
                yield refusal("memory", where, "It holds no words.")
                continue
            try:
                at = given.moment("date", "created", "createdat", zone=source.context.zone) or source.now
            except BadInput:
                at = source.now
            yield from memory(text, at, category=category, rationale=given.text("rationale"))
    for file in source.named(INSTRUCTIONS):
        source.comes_from("PA mode")
        for where, record in source.records(file, "instructions", "items"):
            text = _said(source.cleaned(record, file))
            if text and Fields(record).word("status") in ("", "active") and Fields(record).get("active") is not False:
                yield item("instruction", text, Instruction(text), text)
            else:
                yield refusal("instruction", text or where, "It is not in force." if text else "It holds no words.")


def read_conversations(source: Source) -> Found:
    """A log needs no index, and one that the index lists may have any name."""
    logs = {(each.folder, each.path.stem.lower()): each for each in source.files if each.name.endswith(".jsonl")}
    listed: dict[File, Fields] = {}
    for index in source.named(INDEX):
        if index.folder == source.root or index.folder.name.lower() in ("history", "conversations"):
            for where, record in source.records(index, "sessions"):
                about = Fields(source.cleaned(record, index))
                if log := logs.get((index.folder, about.text("id").lower())):
                    listed[log] = about
                elif "started" in about:
                    source.comes_from("PA mode")
                    yield refusal("conversation", about.text("id") or where, "The index lists it, but it has no log.")
    for log in dict.fromkeys([*source.named(LOG), *listed]):
        source.comes_from("PA mode")
        records = source.records(log)
        try:
            conversation = conversation_of(source, log, records, listed.get(log, Fields(None)))
            first = conversation.turns[0]
            note = CUT * any(len(each.text) >= MAX_TEXT for each in conversation.turns)
            yield item("conversation", log.path.stem, conversation, (log.path.stem, first.text), note=note)
        except BadInput as error:
            yield refusal("conversation", log.path.stem, error)


def conversation_of(source: Source, log: File, records: list[tuple[str, Any]], about: Fields) -> Conversation:
    """What the user and the assistant said. Tools' calls and results, which are outside text, stay behind."""
    zone = source.context.zone
    stamp = re.sub(r"_(\d\d)-(\d\d)-(\d\d)$", r"T\1:\2:\3Z", log.path.stem)
    named = Fields({"at": stamp}).moment("at", zone=UTC) if stamp != log.path.stem else None
    at: datetime = about.moment("started", zone=zone) or named or source.now
    turns: list[Turn] = []
    thread_id, exchange = "", 0
    for _, record in records:
        given = Fields(record)
        message = given.inner("message") or given
        role = _role(message.word("role", "speaker") or given.word("type", "role"))
        text = _text(message.get("content", "text", "message"))[:MAX_TEXT] if role else ""
        if role and text and not given.get("ismeta"):
            at = given.moment("timestamp", "at", "ts", "time", zone=zone) or at
            text = source.cleaned(text, log)
            thread_id = thread_id or _id(log.path.stem, text)[:12]
            exchange += role == "user" or not exchange
            turns.append(Turn(_id(thread_id, len(turns)), thread_id, exchange, at, role, text, speaker=role))
    if not turns:
        raise BadInput("Nothing was said in it.")
    started, last = min(each.at for each in turns), max(each.at for each in turns)
    thread = Thread(thread_id, "imported", started, last, "closed", about.moment("ended", zone=zone) or last)
    topics = tuple(one_line(each, width=80) for each in about.texts("topics")[:MOST_TOPICS])
    summarised = exchange if about.word("summarized", "summarised") == "true" else 0
    return Conversation(replace(thread, exchanges=exchange, topics=topics, summarised_through=summarised), tuple(turns))


def _said(record: object) -> str:
    if not isinstance(record, dict):
        return as_text(record)
    given = Fields(record)
    if given.word("status") == "active":
        del given.values["status"]
    main = next((name for name in _WORDS if given.text(name)), "")
    rest = [name for name in given.values if name != main and name not in _ABOUT_THE_RECORD and given.text(name)]
    plain = [given.text(name) for name in (main, *rest) if name in (main, "value", "description", "context", *_WORDS)]
    more = [f"{name}: {given.text(name)}" for name in rest if given.text(name) not in plain]
    return ": ".join(filter(None, plain)) + (f" ({'; '.join(more)})" if more and any(plain) else "; ".join(more))


def _role(name: str) -> Role | None:
    return "user" if name in ("user", "human") else "assistant" if name in ASSISTANTS else None


def _text(content: object) -> str:
    if isinstance(content, list):
        blocks = (each if isinstance(each, str) else Fields(each).get("text") for each in content)
        return "\n\n".join(text for each in blocks if (text := as_text(each)))
    return as_text(content) if isinstance(content, str) else ""


def _id(*parts: object) -> str:
    return blake2b("\0".join(map(str, parts)).encode(), digest_size=10).hexdigest()
