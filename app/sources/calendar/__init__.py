"""Calendars: files, feeds and CalDAV."""
