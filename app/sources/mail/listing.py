"""What a mailbox holds now."""

from dataclasses import dataclass

from app.sources.attempt import Cursor
from app.sources.mail.headers import Header

KEPT = 1000
OLD_SECONDS = 7 * 86400
"""Mail so much older than the newest is no news, even if it has just been moved here."""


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
