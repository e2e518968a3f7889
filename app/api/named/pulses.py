"""Pulses."""

CALLS: dict[str, str] = {}
