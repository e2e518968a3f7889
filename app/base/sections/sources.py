"""Calendars and mailboxes."""

from pydantic import Field

from app.base.sections.section import Section


class Calendar(Section):
    source: str = Field(max_length=2000, description="A file, a folder, an https or webcal feed, or CalDAV.")


class Mailbox(Section):
    name: str = Field(max_length=64, description="Its password is the secret of this name.")
