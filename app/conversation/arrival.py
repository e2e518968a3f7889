"""A message that came through a chat app, and may have waited there while Kith was off."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from app.when.reading import Request

WAITED_AFTER = timedelta(minutes=1)
"""Anything less is the network, or two clocks that differ."""
STALE_AFTER = timedelta(minutes=5)
_ABOUT_ONE_RING = ("done", "skip", "snooze", "dismiss", "undo")


@dataclass(frozen=True, slots=True)
class Arrival:
    via: str
    """The app, as it is shown."""
    sent_at: datetime

    def waited_since(self, now: datetime) -> datetime | None:
        return self.sent_at if now - self.sent_at > WAITED_AFTER else None


def only_asks(request: Request | None) -> bool:
    """Its answer is read now, so it is about now."""
    return bool(request and request.verb in ("list", "find", "check"))


def is_stale(request: Request | None, waited: timedelta) -> bool:
    """Yesterday's "done" must not tick off today's dose, and "it" may be something else by now."""
    return bool(request and waited > STALE_AFTER and (request.verb in _ABOUT_ONE_RING or not request.subject))
