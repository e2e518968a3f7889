"""What the user's settings make of a message: whether it is heard, how, and whether it waits for the morning."""

from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo

from app.base.sections.desktop import Notify, hours_between
from app.base.zones import instant, wall
from app.delivery.message import DESKTOP, VOICE, Delivery, Message, Parcel, Speech

MEETING = "meeting:"
"""Starts the subject of a meeting's alert."""


@dataclass(frozen=True, slots=True)
class Held:
    result: Delivery
    until: datetime | None = None
    """None if it is not to go out at all."""


def asked_for(message: Message) -> bool:
    """Only `say` is spoken and not shown."""
    return message.channels == (VOICE,)


def of_meeting(message: Message) -> bool:
    return message.kind == "nudge" and (message.subject or "").startswith(MEETING)


def speech_of(message: Message, settings: Notify) -> Speech:
    return "words" if asked_for(message) else message.speech or settings.speech


def held(parcel: Parcel, settings: Notify, now: datetime, zone: tzinfo) -> Held | None:
    message, spoken = parcel.message, parcel.channel == VOICE
    if spoken and speech_of(message, settings) == "off":
        return Held(Delivery(VOICE, "muted", "Speech is off for this task." if message.speech else "Speech is off."))
    meant = message.source == "user" or message.priority == "high" or of_meeting(message)
    if meant or not (end := quiet_until(settings, now, zone)):
        return None
    if spoken:
        return Held(Delivery(VOICE, "muted", "It came in quiet hours."))
    # On the desktop a script's result makes no sound, but on a phone it would.
    followed = parcel.channel != DESKTOP and {DESKTOP, VOICE}.issuperset(message.channels)
    if followed or message.source in ("upkeep", "assistant"):
        return Held(Delivery(parcel.channel, "pending", "It waits until quiet hours end."), end)
    return None


def quiet_until(settings: Notify, now: datetime, zone: tzinfo) -> datetime | None:
    """None outside quiet hours, which may wrap midnight and do not include their end."""
    if not settings.quiet_hours:
        return None
    (start, end), here = hours_between(settings.quiet_hours), wall(now, zone)
    clock = here.time()
    if not (start <= clock < end if start < end else clock >= start or clock < end):
        return None
    until = instant(datetime.combine(here.date() + timedelta(days=clock >= end), end), zone)
    # In an hour that a clock change repeats, they ended the first time round.
    return until if until > now else None
