"""A calendar or a mailbox as the settings describe it."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from app.base.sections.sources import IN_KEYRING, MICROSOFT, Calendar, Mailbox
from app.base.settings import Settings
from app.sources.address import address_in
from app.sources.digest import digest
from app.sources.items import Kind

Way = Literal["file", "web", "imap", "microsoft"]


@dataclass(frozen=True, slots=True)
class Source:
    id: str
    """Of what it reads, so that it keeps its data when it is renamed or moved in the list."""
    way: Way
    where: str
    """A path or a host, which is safe to show."""
    entry: Calendar | Mailbox = field(repr=False)

    @property
    def kind(self) -> Kind:
        return "calendar" if isinstance(self.entry, Calendar) else "mailbox"

    @property
    def secret(self) -> str:
        """The name of its password, or of its sign-in."""
        unnamed = MICROSOFT if self.way == "microsoft" else self.where.partition(":")[0]
        return (self.entry.secret or self.entry.name or unnamed).lower()

    @property
    def has_password(self) -> bool:
        """Or a sign-in."""
        return self.way in ("imap", "microsoft") or (self.way == "web" and bool(self.entry.user))

    @property
    def secrets(self) -> set[str]:
        return set(filter(None, (self.secret * self.has_password, self.address_secret)))

    @property
    def address_secret(self) -> str | None:
        if isinstance(self.entry, Calendar) and self.entry.source.lower().startswith(IN_KEYRING):
            return self.entry.source[len(IN_KEYRING) :].strip().lower()
        return None

    def name(self, title: str = "") -> str:
        """`title` is what the calendar calls itself."""
        return self.entry.name or title or (Path(self.where).stem if self.way == "file" else self.where)


def sources_in(settings: Settings, folder: Path) -> dict[str, Source]:
    """By id. A relative path starts in `folder`, and what is listed twice counts once."""
    found: dict[str, Source] = {}
    entries: tuple[Calendar | Mailbox, ...] = (*settings.calendars, *settings.mailboxes)
    for entry in entries:
        source = source_of(entry, folder)
        found.setdefault(source.id, source)
    return found


def source_of(entry: Calendar | Mailbox, folder: Path) -> Source:
    place = entry.host if isinstance(entry, Mailbox) else entry.source
    if place.lower() == MICROSOFT:
        account = (entry.secret or entry.name).lower()
        return Source(digest(type(entry).__name__, MICROSOFT, account), "microsoft", "Microsoft", entry)
    if isinstance(entry, Mailbox):
        return Source(digest("imap", place.lower(), entry.port, entry.user, entry.folder), "imap", place, entry)
    if place.lower().startswith(IN_KEYRING):
        return Source(digest(place.lower(), entry.user), "web", "a secret address", entry)
    if address := address_in(place):
        return Source(digest(address.url, entry.user or address.user), "web", address.host, entry)
    path = _path(place, folder)
    return Source(digest(path), "file", path, entry)


def own_addresses(source: Source, settings: Settings) -> frozenset[str]:
    """Those that the user may have declined an invitation with."""
    given = [each for calendar in settings.calendars for each in calendar.addresses]
    address = address_in(source.entry.source) if isinstance(source.entry, Calendar) else None
    users = [source.entry.user, address.user if address else "", *(mailbox.user for mailbox in settings.mailboxes)]
    return frozenset(each.lower().removeprefix("mailto:") for each in (*given, *users) if "@" in each)


def _path(text: str, folder: Path) -> str:
    if text.lower().startswith("file:"):
        from urllib.request import url2pathname

        text = url2pathname(re.sub("(?i)^file:(//(localhost)?)?", "", text))
    # Path.expanduser would raise for a user who does not exist.
    return os.path.normpath(folder / os.path.expanduser(text))  # noqa: PTH111
