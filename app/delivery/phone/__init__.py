"""Channels that reach a phone."""
