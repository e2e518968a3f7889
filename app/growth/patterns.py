"""What the diary's numbers show of the user, and what that suggests for the character. Pure functions."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import median_high, median_low

from app.base.text import counted, quoted
from app.growth import state
from app.growth.arithmetic import CONFIDENT, Held
from app.growth.diary_store import Page
from app.growth.proposal import Addition, Finding, ListField, Step

FEWEST_RATINGS, FEWEST_MESSAGES, FEWEST_ANSWERS, FEWEST_SIGNS, FEWEST_DAYS = 3, 8, 5, 3, 4
PLEASED_FROM, DELIGHTED_FROM, DISPLEASED_UP_TO = 8, 9, 4.5
MOSTLY, SELDOM, NEARLY_ALWAYS = 0.6, 0.3, 0.8
HOURS_ALIKE, DAWN, LATE = 2, 5, 22
MANY_TOPICS, MOST_THEMES, DAYS_FOR_A_WORD = 15, 2, 5
WEEKDAYS_TO_TELL = 12
THEME = "theme"
_LESSONS: dict[str, tuple[tuple[ListField, str], ...]] = {
    "brief": (
        ("growth.learned_preferences", "Short replies"),
        ("writing.prefer", "The answer first, in a line or two"),
    ),
    "thorough": (("growth.learned_preferences", "Replies that go into detail"),),
    "nudges": (("growth.learned_preferences", "Few interruptions"),),
    "weekends": (("growth.learned_preferences", "Weekends left free"),),
}
"""What an opinion teaches once it is confident."""


@dataclass(frozen=True)
class Stretch:
    pages: Sequence[Page]

    def total(self, name: str) -> int:
        return sum(getattr(page.tally, name) for page in self.pages)

    @cached_property
    def late_days(self) -> int:
        return sum(any(not DAWN <= hour < LATE for hour in page.tally.hours) for page in self.pages)

    @cached_property
    def themes(self) -> Counter[str]:
        """On how many days each came up. A reminder's name comes up by itself, and says nothing."""
        return Counter(
            topic.casefold()
            for page in self.pages
            for topic in page.words.topics
            if not any(name.startswith(topic.rstrip("…")) for name in page.plain.tasks.values())
        )

    def length(self, name: str) -> tuple[float, str] | None:
        """The share of "short" or "long" messages, and that in words. None with too few to tell."""
        talked, such = self.total("talked"), self.total(name)
        return (such / talked, f"{such} of {talked} messages were {name}.") if talked >= FEWEST_MESSAGES else None


def findings(week: Stretch, month: Stretch, user: str, known: Collection[str]) -> Iterator[Finding]:
    """`known` are the keys of the opinions that are held."""
    yield from _hours(week, user, known)
    yield from _themes(week, user, known)
    for key, name, belief in (("brief", "short", "keeps messages short"), ("thorough", "long", "writes at length")):
        if (found := week.length(name)) and not SELDOM < found[0] < MOSTLY:
            yield Finding(key, "Length of messages", f"{user} {belief}.", found[1], found[0] >= MOSTLY)
    if (days := len(week.pages)) >= FEWEST_DAYS and not 0 < week.late_days < FEWEST_SIGNS:
        evidence = f"Active after {LATE}:00 on {week.late_days} of {days} days."
        yield Finding("late", "Late hours", f"{user} is often up late.", evidence, week.late_days > 0)
    free = sum(page.date.weekday() >= 5 for page in month.pages)
    if (working := len(month.pages) - free) >= WEEKDAYS_TO_TELL and not 1 < free < FEWEST_DAYS:
        evidence = f"In four weeks, active on {working} weekdays and {counted(free, 'weekend day')}."
        yield Finding("weekends", "Weekends", f"{user} keeps weekends free.", evidence, free <= 1)
    dismissed, nudges = month.total("dismissed"), month.total("nudges")
    often = dismissed >= FEWEST_SIGNS and week.total("dismissed") > 0
    if often or (not dismissed and week.total("nudges") >= FEWEST_ANSWERS):
        evidence = f"{dismissed} of {nudges} nudges were dismissed in four weeks."
        yield Finding("nudges", "Nudges", f"{user} would rather be nudged less.", evidence, often)
    done, answered = week.total("done"), week.total("done") + week.total("skipped")
    if answered >= FEWEST_ANSWERS and not 1 - MOSTLY < done / answered < NEARLY_ALWAYS:
        evidence, belief = f"{done} of {answered} answered reminders were done.", f"{user} seldom skips a reminder."
        yield Finding("follows", "Following through", belief, evidence, done / answered >= NEARLY_ALWAYS)


def steps(week: Stretch) -> Iterator[Step]:
    """The weightiest first: a rating is the only sign that the user means as one."""
    if (ratings := week.total("ratings")) >= FEWEST_RATINGS:
        mean = week.total("points") / ratings
        evidence = f"{ratings:,} ratings averaged {round(mean, 1):g} of 10."
        if mean >= PLEASED_FROM:
            yield Step("enthusiasm", 2 if mean >= DELIGHTED_FROM else 1, evidence)
        elif mean <= DISPLEASED_UP_TO:
            yield from (Step("precision", 2, evidence), Step("enthusiasm", -1, evidence))
            yield Step("playfulness", -1, evidence)
            return
    if (dismissed := week.total("dismissed")) >= FEWEST_SIGNS:
        yield Step("energy", -1, f"{dismissed} nudges were dismissed.")
    if (laughs := week.total("laughs")) >= FEWEST_SIGNS:
        yield Step("playfulness", 1, f"{laughs} messages had a laugh or a smile in them.")
    if (thanks := week.total("thanks")) >= FEWEST_SIGNS:
        yield Step("warmth", 1, f"{thanks} messages said thank you.")
    for name, trait in (("short", "directness"), ("long", "expressiveness")):
        if (found := week.length(name)) and found[0] >= MOSTLY:
            yield Step(trait, 1, found[1])
    if (done := week.total("done")) >= FEWEST_ANSWERS and not week.total("skipped"):
        yield Step("optimism", 1, f"{done} reminders were done, and none was skipped.")
    if len(week.themes) >= MANY_TOPICS:
        yield Step("curiosity", 1, f"{len(week.themes)} different topics came up.")
    if week.late_days >= FEWEST_SIGNS:
        yield Step("composure", 1, f"Active after {LATE}:00 on {week.late_days} days.")


def lessons(before: Held, after: Held) -> Iterator[Addition]:
    """Only as it becomes confident, so that one that the user has removed stays away."""
    if before.confidence < CONFIDENT <= after.confidence:
        evidence = f"Seen in {after.evidence_count} weeks. {after.evidence}"
        for field, text in _LESSONS.get(after.key, ()):
            yield Addition(field, text, evidence, round(after.confidence, 2))


def _hours(week: Stretch, user: str, known: Collection[str]) -> Iterator[Finding]:
    days = [hours for page in week.pages if len(hours := [each for each in page.tally.hours if each >= DAWN]) > 1]
    if len(days) < FEWEST_DAYS:
        return
    start, end = median_low(each[0] for each in days), median_high(each[-1] for each in days) + 1
    evidence = f"On {len(days)} days, activity typically ran from {start:02}:00 to {end:02}:00."
    spans = [(int(key[6:8]), int(key[9:])) for key in known if key.startswith("hours:")]
    alike = [span for span in spans if abs(span[0] - start) <= HOURS_ALIKE and abs(span[1] - end) <= HOURS_ALIKE]
    for first, last in [*spans, *([] if alike else [(start, end)])]:
        belief = f"{user} is usually around from {first:02}:00 to {last:02}:00."
        yield Finding(f"hours:{first:02}-{last:02}", "Hours", belief, evidence, (first, last) in (*alike, (start, end)))


def _themes(week: Stretch, user: str, known: Collection[str]) -> Iterator[Finding]:
    """A single word that rules picked from a message is a weaker sign than a title, or a topic that a model named."""
    spelt = {topic.casefold(): topic for page in week.pages for topic in page.words.topics}
    picked = {word.casefold() for page in week.pages if not page.prose for word in page.plain.talked_of}
    room = MOST_THEMES
    for folded, days in week.themes.most_common():
        key, topic = state.key_of(THEME, folded), spelt[folded]
        enough = days >= (DAYS_FOR_A_WORD if folded in picked and key not in known else FEWEST_SIGNS)
        if enough and (key in known or (room := room - 1) >= 0):
            belief = f"{user} keeps coming back to {quoted(topic)}."
            yield Finding(key, topic[0].upper() + topic[1:], belief, f"It came up on {days} days.")
