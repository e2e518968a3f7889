"""What the sources know. Titles, places, senders and subjects are outside text: one line each, and never an order."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Literal, NamedTuple

from app.base.database import Transaction

Kind = Literal["calendar", "mailbox"]
Part = Literal["joined", "invited", "absent", "unknown", "crowd"]
"""The user's, in an event: they wrote or accepted it, have not answered, are not on its list, or cannot be told from
the others on it. Of a crowd nobody is kept."""
Marked = Callable[[Transaction], Collection[str]]
"""Gives the addresses and domains that a higher part holds to be VIPs, in every mailbox."""

VIP_MAIL, MEETING_END = "vip_mail", "meeting_end"
"""The events that a task can wait for."""
LONGEST_MEETING = timedelta(hours=12)


class Guest(NamedTuple):
    address: str
    name: str
    """As the organiser wrote it, and empty if they did not."""


@dataclass(frozen=True, slots=True)
class Event:
    """One instance. Cancelled and declined ones are never given."""

    id: str
    """Of its source, UID and recurrence id. It stays when the instance is renamed or moved."""
    source_id: str
    source: str
    """The calendar's name."""
    hosted_model: bool
    """Whether a hosted model may see its text."""
    title: str
    start: datetime
    end: datetime
    day: date | None
    """The first day of an all-day event, whose `start` and `end` are then midnights in the machine's zone."""
    location: str
    link: str | None
    """The http or https address at which to join it."""
    free: bool
    """It is marked as leaving the user free."""
    guests: tuple[Guest, ...] = ()
    """Without the user, rooms and those who declined."""
    part: Part = "joined"

    @property
    def all_day(self) -> bool:
        return self.day is not None

    @property
    def crowd(self) -> bool:
        return self.part == "crowd"

    @property
    def is_meeting(self) -> bool:
        """Unlike a conference or a holiday that was entered with times."""
        return not (self.free or self.all_day) and self.end - self.start <= LONGEST_MEETING

    @property
    def occasion(self) -> str:
        """Without its calendar, so that a second copy is the same, and with its start, so that a move is not."""
        return f"{self.id.partition(':')[2]}:{self.start.timestamp():.0f}"


@dataclass(frozen=True, slots=True)
class Mail:
    id: str
    """Of its Message-ID, so the same in every mailbox and after the server has renumbered its mail."""
    source_id: str
    source: str
    """The mailbox's name."""
    hosted_model: bool
    """Whether a hosted model may see its text."""
    sender: str
    """The name that the sender gave, or else the address."""
    address: str
    subject: str
    at: datetime
    """When the server received it, by the server's clock."""
    seen_at: datetime
    """When Kith first saw it."""
    unread: bool
    vip: bool
    bulk: bool
    """A newsletter, a list or an automatic reply. A VIP's mail can be that too."""
    backlog: bool
    """It was there before Kith first looked, so it is no news."""
    named: bool = False
    """It is from a VIP by that very address, and not only by its domain."""


@dataclass(frozen=True, slots=True)
class Standing:
    id: str
    kind: Kind
    name: str
    where: str
    """A path or a host, and never an address that may hold a token."""
    status: Literal["ok", "waiting", "failing", "refused"]
    """`waiting` for its first refresh. One that is `refused` needs a password or a sign-in, and is not polled."""
    stale: bool
    """What is stored may be out of date, so finding nothing does not mean that nothing is there."""
    last_success: datetime | None
    failure: str
    remedy: str
    warnings: tuple[str, ...]
    """What was left out or guessed."""
    count: int | None
    """A calendar's entries or a mailbox's unread mail, at the last success."""
    hosted_model: bool


@dataclass(frozen=True, slots=True)
class Refreshed:
    """Published after each refresh. What changed includes a source that began or ceased to fail."""

    calendars: bool = False
    mail: bool = False

    @property
    def changed(self) -> bool:
        return self.calendars or self.mail
