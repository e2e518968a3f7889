"""What a mailbox holds now."""

from dataclasses import dataclass

from app.sources.attempt import Cursor
from app.sources.mail.headers import Header


@dataclass(frozen=True, slots=True)
class Listing:
    cursor: Cursor
    unread: int
    """In the whole folder."""
    recent: dict[str, bool]
    """Whether each of the newest mails is unread, by what the server calls it."""
    fresh: list[Header]
    """Those of them that were not known."""
    arrived: frozenset[str]
    """Those of the fresh ones that have come since the last success."""
