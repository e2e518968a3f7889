"""ntfy: a push to the phone, now or at a time to come. All text travels in the body, and none in a header."""

import json
import re
from collections.abc import Mapping
from datetime import datetime
from math import ceil

from app.base.children.apart import in_thread
from app.base.clock import Clock
from app.base.errors import KithError
from app.base.sections.phone import PhoneChannel
from app.delivery.channel import Announcement
from app.delivery.phone.outgoing import MOST_PARTS, Outgoing, as_heading
from app.delivery.phone.topic import Answer, Topic, topic_at
from app.delivery.splitting import split, utf8_bytes

PART_BYTES = 3800
"""At 4,096 the server makes an attachment of it, and an iPhone's push has less room still."""
MOST_CLEARABLE = 200
_PRIORITIES = {"low": 2, "medium": 3, "high": 4}
_URGENT = 5
_TOO_FAR_AHEAD = 40006
_NO_SUCH_ROUTE = (400, 404, 405)


class NtfyChannel(Outgoing):
    def __init__(self, entry: PhoneChannel, clock: Clock, address: str = "") -> None:
        super().__init__(entry, clock, address)
        self._showing: dict[str, list[str]] = {}
        """The server's ids for each key."""
        self._takes_back = False

    async def service_at(self, address: str) -> str:
        topic_at(address)
        return "ntfy"

    async def send(self, address: str, announcement: Announcement) -> None:
        topic = topic_at(address)
        parts = _parts(announcement)
        for place, part in enumerate(parts, 1):
            fields = _fields(announcement, part, f" ({place}/{len(parts)})" if len(parts) > 1 else "")
            # One long message buzzes once.
            sent = await self._publish(topic, fields | ({"priority": _PRIORITIES["low"]} if place > 1 else {}))
            if announcement.stays:
                self._showing.setdefault(announcement.key, []).append(sent)
        for key in list(self._showing)[:-MOST_CLEARABLE]:
            del self._showing[key]

    async def withdraw(self, key: str) -> None:
        """A dose that was taken must not still be asked for on the phone."""
        for sent in self._showing.pop(key, ()):
            topic = topic_at(await self.address())
            await in_thread(topic.ask, "PUT", f"{topic.name}/{sent}/clear")

    async def hand(self, sequence: str, announcement: Announcement, at: datetime) -> None:
        """Replaces what the server holds under that sequence."""
        await self.check_takes_back()
        topic = topic_at(await self.address())
        # A length, as the server's clock need not agree with this one.
        delay = f"{ceil((at - self._clock.now()).total_seconds())}s"
        fields = _fields(announcement, _parts(announcement)[0])
        await self._publish(topic, fields | {"sequence_id": sequence, "delay": delay})

    async def take_back(self, sequence: str) -> None:
        topic = topic_at(await self.address())
        answer = await in_thread(topic.ask, "DELETE", f"{topic.name}/{sequence}")
        if answer.status in _NO_SUCH_ROUTE:
            raise KithError(f"{topic.host} cannot take a message back.", "That needs ntfy 2.16 or later.")
        self._id_in(answer, topic)

    async def check_takes_back(self) -> None:
        """A server that could not would ring for what was cancelled."""
        if not self._takes_back:
            await self.take_back("kith-trial")
            self._takes_back = True

    async def _publish(self, topic: Topic, fields: Mapping[str, object]) -> str:
        return self._id_in(await in_thread(topic.ask, "POST", "", {"topic": topic.name, **fields}), topic)

    def _id_in(self, answer: Answer, topic: Topic) -> str:
        if answer.said.get("code") == _TOO_FAR_AHEAD:
            raise KithError(f"{topic.host} takes no message that far ahead.", "Raise its message-delay-limit to 3d.")
        if answer.status != 200:
            raise self.refusal(topic.host, answer.status, answer.retry_after)
        # A hotel's login page says 200 too.
        if "event" not in answer.said or not re.fullmatch(r"[\w-]{1,64}", sent := str(answer.said.get("id", ""))):
            raise KithError(f"{topic.host} did not answer as ntfy does.", "Check the address and the network.")
        return sent


def _parts(announcement: Announcement) -> list[str]:
    """The server also limits the request, in which some characters take two."""
    parts = split(announcement.body, PART_BYTES, size=lambda text: utf8_bytes(json.dumps(text, ensure_ascii=False)))
    if len(parts) > MOST_PARTS:
        parts[MOST_PARTS - 1 :] = [f"{parts[MOST_PARTS - 1]}…"]
    return parts or [""]


def _fields(announcement: Announcement, body: str, numbering: str = "") -> dict[str, object]:
    """ntfy puts a word of its own in place of an empty message."""
    title, message = (announcement.title + numbering, body) if body else (announcement.sender, announcement.title)
    priority = _URGENT if announcement.must_do else _PRIORITIES[announcement.priority]
    return {"title": as_heading(title), "message": message, "priority": priority}
