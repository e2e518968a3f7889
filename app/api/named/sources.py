"""Calendars and mailboxes."""

CALLS: dict[str, str] = {}
