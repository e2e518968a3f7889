"""Noticing what matters, and otherwise keeping quiet."""
