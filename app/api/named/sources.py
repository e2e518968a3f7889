"""Calendars and mailboxes."""

CALLS = {"sources": "sources.standing", "sources.refresh": "sources.try_again"}
