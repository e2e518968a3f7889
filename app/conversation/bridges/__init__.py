"""Talking through chat apps."""
