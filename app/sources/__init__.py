"""Calendars, mailboxes and current work."""
