"""The JSON that commands and routes give. Scripts rely on these names: add to them, and rename none."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, fields, is_dataclass
from datetime import date, datetime, tzinfo
from functools import lru_cache
from pathlib import Path
from typing import Any

from app.autonomy.approval import Approval, Decision
from app.base.zones import instant, iso
from app.conversation import replies
from app.conversation.reply import Reply
from app.delivery.message import Message
from app.identity.schema import Identity
from app.identity.store import Assistant
from app.identity.voice_names import voice_name
from app.memory.turn import Thread
from app.schedule.agenda import Item
from app.schedule.change import Change
from app.schedule.records import action_record, schedule_record
from app.schedule.task import Task
from app.when.fires import own_zone
from app.when.reading import Context
from app.when.schedule import Manual, Once

ITEMS_AT_ONCE = 100
_APPROVAL = ("id", "action", "title", "detail", "reason", "sensitive", "asked_at", "expires_at", "state")
_CONVERSATION = ("id", "kind", "state", "started_at", "ended_at", "off_record", "exchanges")
_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
# A one-off's time is also its next fire, and tasks that were added together share their creation.
_iso = lru_cache(16)(iso)


@dataclass(frozen=True, slots=True)
class Wire:
    context: Context
    """The caller's."""
    machine_zone: tzinfo
    words: bool = False
    """Adds sentences for a person to read, under "words"."""

    def text(self, value: object) -> str:
        """A list is encoded in parts, so that a long one never holds the interpreter for long."""
        if isinstance(value, list):
            parts = (value[start : start + ITEMS_AT_ONCE] for start in range(0, len(value), ITEMS_AT_ONCE))
            return f"[{', '.join([_encode(self.data(part))[1:-1] for part in parts])}]"
        return _encode(self.data(value))

    def data(self, value: object) -> Any:
        match value:
            case Task():
                return self._task(value)
            case Message():
                return self._message(value)
            case Change():
                return self._task(value.task) | ({"words": replies.changed(value, self.context)} if self.words else {})
            case Item():
                return value.record(self.data)
            case Reply():
                return self._reply(value)
            case Approval() | Thread():
                names = _APPROVAL if isinstance(value, Approval) else _CONVERSATION
                return {name: self.data(getattr(value, name)) for name in names}
            case Decision():
                return self.data(value.approval) | {"reply": value.sequel.reply, "cost": value.sequel.cost}
            case Identity():
                return value.data()
            case Assistant():
                return self._assistant(value)
        return self._plain(value)

    def _plain(self, value: object) -> Any:
        match value:
            case datetime():
                return self._time(value)
            case Path() | date():
                return str(value)
            case Mapping():
                return {name: self.data(item) for name, item in value.items()}
            case list() | tuple():
                return [self.data(item) for item in value]
        return (
            {each.name: self.data(getattr(value, each.name)) for each in fields(value)}
            if is_dataclass(value)
            else value
        )

    def _time(self, at: datetime | None) -> str | None:
        return _iso(at, self.context.zone) if at else None

    def _reply(self, reply: Reply) -> dict[str, Any]:
        said = [turn for turn in reply.turns if turn.role == "assistant"]
        return {
            "reply": reply.text,
            "cost": reply.cost,
            "task": reply.change and self._task(reply.change.task),
            "id": said[-1].id if said else None,
            "conversation": reply.conversation_id,
            "reasoning": "\n\n".join(turn.reasoning for turn in said if turn.reasoning),
            "approvals": reply.approval_ids,
            "sources": reply.sources,
            "memories": reply.memory_ids,
            "stopped": reply.stopped,
        }

    def _assistant(self, assistant: Assistant) -> dict[str, Any]:
        identity = assistant.identity
        return {
            "id": assistant.id,
            "name": assistant.name,
            "role": assistant.role,
            "enabled": assistant.enabled,
            "created": str(assistant.created_at.astimezone(self.context.zone).date()),
            "channels": assistant.channels,
            "color": identity.core.color,
            "voice": voice_name(identity.voice.provider, identity.voice.main.voice_id),
            "revision": assistant.latest.number,
        }

    def _task(self, task: Task) -> dict[str, Any]:
        record: dict[str, Any] = {
            "id": task.id,
            "created_at": self._time(task.created_at),
            "created_by": task.created_by,
            "description": task.description,
            "schedule": self._schedule(task),
            "action": action_record(task.action, message=task.description),
            "status": task.status,
            "next_fire": self._time(task.next_fire),
            "last_fired": self._time(task.last_fired),
            "last_done": self._time(task.last_done),
            "fire_count": task.fire_count,
            "tags": task.tags,
            "priority": task.priority,
            "respects_pause": task.respects_pause,
            "must_do": task.must_do,
            "private": task.private,
            "speech": task.speech,
            "deadline": self._time(task.deadline),
            "max_lateness_seconds": task.max_lateness_seconds,
            "idempotency_key": task.idempotency_key,
        }
        if task.channels or task.hidden or task.follow:
            rare = {"channels": task.channels, "hidden": task.hidden, "owner": task.owner}
            record |= {name: value for name, value in rare.items() if value}
            record |= task.follow.record() if task.follow else {}
        return record | {"words": replies.schedule_of(task, self.context)} if self.words else record

    def _schedule(self, task: Task) -> dict[str, Any]:
        schedule = task.schedule
        zone = self.machine_zone if isinstance(schedule, Manual) else own_zone(schedule, self.machine_zone)
        record = schedule_record(schedule, lambda at: _iso(instant(at, zone), self.context.zone))
        if isinstance(schedule, Once) and not schedule.tz and schedule.at.tzinfo is None:
            record["follows_zone"] = True
        return record

    def _message(self, message: Message) -> dict[str, Any]:
        return {
            "id": message.id,
            "task_id": message.task_id,
            "message": message.text,
            "due_at": self._time(message.due_at),
            "sent_at": self._time(message.sent_at),
            "missed": message.missed,
            "state": message.state,
            "closed_at": self._time(message.closed_at),
            "rings_again_at": self._time(message.ring_again_at),
            "deliveries": self.data(message.deliveries),
        }
