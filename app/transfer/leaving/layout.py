"""Which rows go in which file of an export. `FORMAT` rises when an older Kith would misread one."""

from collections.abc import Mapping
from typing import NamedTuple

from app.base.sheets import Sheet
from app.delivery import carrying as delivery
from app.growth import carrying as growth
from app.heartbeat import carrying as heartbeat
from app.memory import carrying as memory
from app.routines.packs import carrying as packs
from app.routines.pulses import carrying as pulses
from app.schedule import carrying as schedule
from app.sources import carrying as sources

FORMAT = 1
ASSISTANTS = "DA"
REGISTRY = f"{ASSISTANTS}/_registry.yaml"
IDENTITY, REVISIONS, DIARY = "DA_IDENTITY.yaml", "revisions.jsonl", "diary.jsonl"
OPINIONS, PAST_OPINIONS, GROWTH = "opinions.yaml", "opinions-archive.jsonl", "growth.jsonl"
TASKS, ENDED_TASKS = "tasks/scheduled-tasks.jsonl", "tasks/task-history.jsonl"
INDEX, PEOPLE, INSTRUCTIONS, SETTINGS = "history/index.json", "people.json", "instructions.md", "config.toml"
PULSES, PACKS_LOG = "pulses", "packs/log.jsonl"
SAID_AS = {"decisions": "decision", "preferences": "preference", "projects": "project", "facts": "fact"}
"""The field that holds the words of a memory, in each category's file."""

Names = Mapping[str, str]
"""What a file calls a column, where that differs."""
THREAD_NAMES: Names = {"started_at": "started", "ended_at": "ended"}
TURN_NAMES: Names = {"at": "timestamp", "text": "content"}
EVENT_NAMES: Names = {"at": "timestamp"}

OF_A_TASK: Mapping[str, tuple[Sheet, str]] = {
    "tasks/log.jsonl": (schedule.LOG, "subject"),
    "tasks/runs.jsonl": (schedule.RUNS, "task_id"),
    "tasks/queued.jsonl": (schedule.CUES, "task_id"),
}
OF_AN_ASSISTANT: Mapping[str, Sheet] = {
    "state/growth.jsonl": growth.STATES,
    "state/not-again.jsonl": growth.HOLDS,
    "state/offers.jsonl": growth.OFFERS,
    "state/mood.jsonl": growth.MOODS,
    "state/topics.jsonl": growth.MENTIONS,
}


class Plain(NamedTuple):
    sheet: Sheet
    kind: str = ""
    """What a report calls a row. Empty for one that only comes with another."""
    named_by: str = ""


PLAIN: Mapping[str, Plain] = {
    "inbox/messages.jsonl": Plain(delivery.MESSAGES, "message", "text"),
    "inbox/deliveries.jsonl": Plain(delivery.DELIVERIES),
    "inbox/nudges.jsonl": Plain(heartbeat.NUDGES),
    "tasks/pulses.jsonl": Plain(pulses.COMPILED),
    "memory/tellings.jsonl": Plain(memory.TELLINGS),
    "memory/promises.jsonl": Plain(memory.PROMISES, "promise", "text"),
    "memory/strategies.jsonl": Plain(memory.STRATEGIES, "strategy", "situation"),
    "packs/choices.jsonl": Plain(packs.CHOICES, "routine", "item"),
    "packs/said.jsonl": Plain(packs.SAID),
    "heartbeat/watch-list.jsonl": Plain(heartbeat.WATCHES, "checklist", "text"),
    "heartbeat/quieted.jsonl": Plain(heartbeat.QUIETED, "quieted", "about"),
    "heartbeat/current-work.jsonl": Plain(sources.WORK, "work", "title"),
    "heartbeat/dealt-with.jsonl": Plain(heartbeat.DEALT_WITH),
    "heartbeat/ratings.jsonl": Plain(sources.RATINGS),
}


def memories_of(category: str) -> str:
    return f"memory/{category}.json"


def memory_names(category: str) -> Names:
    return {"text": SAID_AS[category], "conversation_id": "session"}
