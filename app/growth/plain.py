"""A day in words that need no model, and that are true because they only repeat the record."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import tzinfo

from app.base.text import counted, one_line, quoted
from app.base.zones import wall
from app.growth.day import Day, Tally
from app.growth.records import DayMood
from app.identity.schema import Identity
from app.memory.words import topics_in
from app.when.wording import listed

POSITIVE_FROM, FRUSTRATED_UP_TO = 7, 4
REMARKABLE_FROM, REMARKABLE_UP_TO = 9, 3
MOST_TOPICS, LONGEST_TOPIC = 6, 40
MOST_MOMENTS, MOST_NAMED = 3, 3
FEWEST_WORDS = 4
"""A shorter message has no topic worth the name."""


@dataclass(frozen=True, slots=True)
class Words:
    topics: Sequence[str] = field(default_factory=list)
    moments: Sequence[str] = field(default_factory=list)
    learning: str | None = None
    talked_of: Sequence[str] = field(default_factory=list)
    """Those of the topics that come from conversation."""
    tasks: Mapping[str, str] = field(default_factory=dict)
    """The names that it may hold, by the task's id."""


def user_of(identity: Identity) -> str:
    return identity.relationship.principal or "The user"


def mood_of(tally: Tally) -> DayMood:
    if tally.mood:
        return tally.mood
    if (mean := tally.mean_rating) is None or FRUSTRATED_UP_TO < mean < POSITIVE_FROM:
        return "neutral"
    return "positive" if mean >= POSITIVE_FROM else "frustrated"


def summary_of(tally: Tally) -> str:
    verbs = {"set": tally.added, "done": tally.done, "snoozed": tally.snoozed, "skipped": tally.skipped}
    nudges = {"read": tally.nudges - tally.dismissed, "dismissed": tally.dismissed}
    mean = f"{round(tally.mean_rating or 0, 1):g}"
    rated = f"Rated {mean} of 10" if tally.ratings == 1 else f"{tally.ratings:,} ratings, {mean} on average"
    sentences = (
        tally.messages and counted(tally.messages, "message"),
        tally.jobs and counted(tally.jobs, "job"),
        _outcomes("reminder", verbs),
        _outcomes("nudge", nudges),
        tally.ratings and rated,
    )
    return " ".join(f"{each}." for each in sentences if each) or "Only the current work was set."


def topic_list(topics: Iterable[str]) -> list[str]:
    spelt: dict[str, str] = {}
    for topic in filter(None, (one_line(each, width=LONGEST_TOPIC) for each in topics)):
        spelt.setdefault(topic.casefold(), topic)
    return list(spelt.values())[:MOST_TOPICS]


def plain_words(day: Day, user: str, zone: tzinfo) -> Words:
    talked_of = list(topics_in(talk.said for talk in day.talks if len(talk.said.split()) >= FEWEST_WORDS))
    named = {act.task_id: act.name for act in day.acts if act.name}
    return Words(
        topic_list([*reversed(day.work), *talked_of]) or topic_list(named.values())[:MOST_NAMED],
        list(_moments(day, user, zone))[:MOST_MOMENTS],
        _learning(day, user, zone),
        talked_of,
        {task_id: one_line(name, width=80) for task_id, name in named.items()},
    )


def _outcomes(noun: str, verbs: Mapping[str, int]) -> str:
    some = [(number, verb) for verb, number in verbs.items() if number]
    parts = [f"{f'{number:,}' if place else counted(number, noun)} {verb}" for place, (number, verb) in enumerate(some)]
    return listed(parts) if parts else ""


def _names(names: Iterable[str]) -> str:
    different = list(dict.fromkeys(filter(None, names)))
    more = [f"{len(different) - MOST_NAMED:,} more"] * (len(different) > MOST_NAMED)
    return listed([*map(quoted, different[:MOST_NAMED]), *more]) if different else ""


def _moments(day: Day, user: str, zone: tzinfo) -> Iterator[str]:
    if day.work:
        phases = list(day.work.values())
        phase = f" ({phases[0]})" if len(phases) == 1 and phases[0] else ""
        yield f"{user} worked on {_names(day.work)}{phase}."
    if (worst := min(day.ratings, default=10)) <= REMARKABLE_UP_TO:
        yield f"{user} gave me only {worst} out of 10."
    elif (best := max(day.ratings, default=0)) >= REMARKABLE_FROM:
        yield f"{user} gave me {best} out of 10."
    if done := _names(act.name for act in day.acts if act.verb == "done"):
        yield f"{user} got {done} done."
    if snoozed := [act for act in day.acts if act.verb == "snoozed" and act.name]:
        last = snoozed[-1]
        end = last.until and wall(last.until, zone)
        until = "" if not end else f" until {end:%H:%M}" if end.date() == day.date else " to another day"
        yield f"{user} put off {quoted(last.name)}{until}."
    if added := _names(act.name for act in day.acts if act.verb == "added"):
        yield f"{user} had me schedule {added}."
    if skipped := _names(act.name for act in day.acts if act.verb == "skipped"):
        yield f"{user} skipped {skipped}."


def _learning(day: Day, user: str, zone: tzinfo) -> str | None:
    if any(day.nudges):
        return f"{user} does not want every kind of nudge."
    done = {act.task_id: act.at for act in day.acts if act.verb == "done"}
    for act in reversed(day.acts):
        if act.verb == "snoozed" and act.name and act.until and act.until <= done.get(act.task_id, act.at):
            return f"{user} got to {quoted(act.name)} once it was put off until {wall(act.until, zone):%H:%M}."
    return None
