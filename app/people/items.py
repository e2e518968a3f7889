"""What is known of people, and its limits."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

SELF = "self"
"""The id of the user, from whom every cadence starts. No list shows them."""
MAX_PEOPLE = 5000
MAX_NAME = 100
MAX_NOTES = 5000
MAX_HANDLES = 50

Kind = Literal["person", "organisation"]
Origin = Literal["named", "met"]
Platform = Literal["email", "domain", "phone"]
Standing = Literal["sure", "suggested", "refused"]
"""`suggested` rests on a name that anyone could have typed, so it gives no VIP status until the user confirms it."""
Source = Literal["user", "calendar", "mail"]
How = Literal["meeting", "said", "reminder", "follow-up"]


@dataclass(frozen=True, slots=True)
class Person:
    id: str
    name: str
    kind: Kind
    vip: bool
    notes: str
    origin: Origin
    created_at: datetime
    addresses: tuple[str, ...]
    """The mail addresses, or an organisation's domains, that are surely theirs."""
    organisation: str | None
    last_contact: datetime | None
    last_met: datetime | None
    relationship_id: str | None
    every: str | None
    """The cadence in words."""
    every_days: int | None
    due_at: datetime | None
    overdue: bool
    follow_up_id: str | None
    """The task of the follow-up that is open now."""
    outside: bool
    """Whether the name is as a calendar gave it."""


@dataclass(frozen=True, slots=True)
class Handle:
    handle: str
    platform: Platform
    standing: Standing
    source: Source
    seen_at: datetime


@dataclass(frozen=True, slots=True)
class Contact:
    id: str
    at: datetime
    how: How


@dataclass(frozen=True, slots=True)
class Merge:
    id: str
    kept_id: str
    kept: str
    other_id: str
    other: str
    at: datetime
    why: str
    undone_at: datetime | None


@dataclass(frozen=True, slots=True)
class Profile:
    person: Person
    handles: list[Handle]
    contacts: list[Contact]
    """The latest, newest first."""
    merges: list[Merge]
    """Those in force."""
    members: list[Person]
    """Of an organisation."""
    alike: list[Person]
    """Others who may be the same person."""


@dataclass(frozen=True, slots=True)
class Attendee:
    name: str
    address: str
    """Empty for someone whom only the title names."""
    person: Person | None
    last_met: datetime | None
    """Before this event."""
