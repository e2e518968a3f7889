"""Data that ships with Kith."""

from pathlib import Path

ICONS = Path(__file__).parent / "icons"
