"""A query, taken apart into what it is about, who spoke, and when."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, time, tzinfo

from dateutil.relativedelta import relativedelta

from app.base.text import printable
from app.base.zones import instant, wall
from app.memory.recall import words
from app.memory.recall.periods import Period, period_in
from app.when.reading import Context

LONGEST_QUERY = 2000
MOST_WORDS = 32
YEARS_BACK = 10

Span = tuple[datetime, datetime]

_OF_TALKING = frozenset(words.sought("say tell talk talked mention mentioned discuss discussed remember recall know"))
_WHO_SPOKE = re.compile(r"\b(i|you) (?:say|said|tell|told|(?:mention|suggest|recommend|ask)(?:ed)?)\b", re.IGNORECASE)
_ROLES = {"i": "user", "you": "assistant"}
_ASKS_WHEN = re.compile(r"when\b|how long|(?:in )?(?:what|which) (?:year|month|day)", re.IGNORECASE)
_A_WORD = re.compile(r"(\w+)(['\u2019]s\b|(?<=s)['\u2019])?")


@dataclass(frozen=True, slots=True)
class Question:
    text: str
    """As it was asked, but for its time."""
    words: tuple[str, ...]
    speakers: tuple[str, ...] = ()
    """The words that name someone who spoke in an imported conversation, in their order."""
    role: str | None = None
    """Whose turns it asks for, as in "what did you suggest?"."""
    period: Span | None = None
    time_words: tuple[str, ...] = ()
    asks_when: bool = False

    @property
    def as_spoken(self) -> str:
        """Ann does not say "Ann's dog" but "my dog"."""

        def first_person(word: re.Match[str]) -> str:
            named = any(each in self.speakers for each in words.split(word[1]))
            return ("my" if word[2] else "I") if named else word[0]

        return re.sub(r"\bI (?=I\b|my\b)", "", _A_WORD.sub(first_person, self.text)) if self.speakers else self.text


def read_question(
    query: str, context: Context, is_speaker: Callable[[str], bool], anything_during: Callable[[Span], bool]
) -> Question:
    text = " ".join(printable(query[:LONGEST_QUERY].replace("\0", " ")).split())
    period = period_in(text, wall(context.now, context.zone).date(), day_first=context.habits.day_first)
    rest = period.rest if period else text
    sought = words.sought(rest)[:MOST_WORDS]
    # Where the query has capitals, they tell Mark from a mark.
    capitals = words.split(" ".join(word for word in rest.split() if not word.islower()))
    speakers = [word for word in sought if (word in capitals or rest[1:].islower()) and is_speaker(word)]
    subject = [word for word in sought if word not in speakers and word not in _OF_TALKING]
    if not (subject or speakers or period):
        subject = sought or words.indexed(rest).split()[:MOST_WORDS]
    spoke = _WHO_SPOKE.search(rest)
    return Question(
        rest,
        tuple(subject),
        tuple(speakers),
        _ROLES.get(spoke[1].lower()) if spoke else None,
        _span(period, context.zone, anything_during) if period else None,
        tuple(words.sought(period.words)) if period else (),
        bool(_ASKS_WHEN.match(text)),
    )


def _span(period: Period, zone: tzinfo, anything_during: Callable[[Span], bool]) -> Span:
    """A bare "in May" is the latest May in which anything was said."""

    def years_back(years: int) -> Span:
        first, end = (datetime.combine(day, time.min) - relativedelta(years=years) for day in period.days)
        return instant(first, zone), instant(end, zone)

    return next(filter(anything_during, map(years_back, range(YEARS_BACK * period.any_year))), years_back(0))
