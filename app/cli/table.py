"""Laying out JSON for a person to read."""

from collections.abc import Sequence
from datetime import datetime

from app.base.text import one_line

WIDEST_CELL = 70


def table(heading: Sequence[str], rows: Sequence[Sequence[str]], *, empty: str) -> list[str]:
    if not rows:
        return [empty]
    cells = [heading, *([*(one_line(cell, width=WIDEST_CELL) for cell in row[:-1]), one_line(row[-1])] for row in rows)]
    widths = [max(len(row[place]) for row in cells) for place in range(len(heading))]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]


def short_time(iso: str | None) -> str:
    return f"{datetime.fromisoformat(iso):%a %Y-%m-%d %H:%M}" if iso else "-"
