"""The diary's rows: a day's numbers, its plain words, and what a model made of it."""

import json
from dataclasses import dataclass, fields
from datetime import date
from typing import Any

from sqlalchemy import ColumnElement, bindparam, func, insert, select, text

from app.base.database import Transaction
from app.growth.day import Tally
from app.growth.plain import Words, mood_of, summary_of
from app.growth.records import DiaryEntry
from app.growth.tables import UNCOUNTED, diary
from app.memory.recall.words import split

NOT_COUNTED = text(UNCOUNTED)
_BETWEEN = select(diary).where(
    diary.c.assistant_id == bindparam("id"), diary.c.date.between(bindparam("first"), bindparam("last"))
)
_SAVE = insert(diary).prefix_with("OR REPLACE")


@dataclass(frozen=True, slots=True)
class Page:
    assistant_id: str
    date: date
    tally: Tally
    plain: Words
    prose: Words | None = None
    closed: bool = False
    counted: int | None = None

    @property
    def words(self) -> Words:
        return self.prose or self.plain

    def entry(self, *, archived: bool) -> DiaryEntry:
        words, mean = self.words, self.tally.mean_rating
        return DiaryEntry(
            self.date,
            self.tally.interactions,
            tuple(words.topics),
            mood_of(self.tally),
            None if mean is None else round(mean, 2),
            tuple(words.moments),
            words.learning,
            summary_of(self.tally),
            "model" if self.prose else "rules",
            archived,
        )


def fetch(tx: Transaction, *where: ColumnElement[bool], limit: int | None = None, offset: int = 0) -> list[Page]:
    """Newest first."""
    query = select(diary).where(*where).order_by(diary.c.date.desc()).limit(limit).offset(offset)
    return [_page(row) for row in tx.execute(query)]


def count(tx: Transaction, *where: ColumnElement[bool]) -> int:
    return int(tx.execute(select(func.count()).select_from(diary).where(*where)).scalar_one())


def between(tx: Transaction, assistant_id: str, first: date, last: date) -> list[Page]:
    """Oldest first."""
    rows = tx.execute(_BETWEEN, {"id": assistant_id, "first": first, "last": last})
    return sorted(map(_page, rows), key=lambda page: page.date)


def uncounted(tx: Transaction, assistant_id: str) -> list[Page]:
    """Those that growth has not read, and those that have had interactions since it did. Oldest first."""
    rows = tx.execute(select(diary).filter_by(assistant_id=assistant_id).where(NOT_COUNTED))
    return sorted(map(_page, rows), key=lambda page: page.date)


def matching(search: str) -> list[ColumnElement[bool]]:
    """Every word must begin one of the entry's, in any case and with any accents. A date must begin its date."""
    found: list[ColumnElement[bool]] = []
    for word in search.split():
        if word[:4].isdigit() and word[4:5] == "-":
            found.append(func.instr(diary.c.date, word) == 1)
        else:
            found += [func.instr(diary.c.searched, " " * each.isascii() + each) > 0 for each in split(word) or [word]]
    return found


def save(tx: Transaction, *pages: Page) -> None:
    tx.execute_many(_SAVE, [_row(page) for page in pages])


def _json(record: Tally | Words) -> str:
    return json.dumps({each.name: value for each in fields(record) if (value := getattr(record, each.name))})


def _row(page: Page) -> dict[str, Any]:
    words = page.words
    return {
        "assistant_id": page.assistant_id,
        "date": page.date,
        "interaction_count": page.tally.interactions,
        "counted": page.counted,
        "closed": page.closed,
        "tally": _json(page.tally),
        "plain": _json(page.plain),
        "prose": page.prose and _json(page.prose),
        "searched": " ".join(["", *dict.fromkeys(split(" ".join(_texts(words, page.plain))))]),
    }


def _texts(*all_words: Words) -> list[str]:
    return [
        each
        for words in all_words
        for each in (*words.topics, *words.moments, words.learning or "", *words.talked_of, *words.tasks.values())
    ]


def _page(row: Any) -> Page:
    prose = Words(**json.loads(row.prose)) if row.prose else None
    tally, plain = Tally(**json.loads(row.tally)), Words(**json.loads(row.plain))
    return Page(row.assistant_id, row.date, tally, plain, prose, row.closed, row.counted)
