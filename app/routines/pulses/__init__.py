"""Scheduled work written as Markdown files."""
