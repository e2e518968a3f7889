"""Memories and past conversations."""

CALLS: dict[str, str] = {}
