"""A reading that takes its time from the user's day. The grammar gets a clock time in place of those words."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import timedelta

from app.base.errors import BadInput
from app.base.zones import wall
from app.when.fires import fires
from app.when.grammar.anchors import MOST_OFFSET_MINUTES, Mention, anchors_in
from app.when.grammar.requests import is_a_chore
from app.when.grammar.said import CLOCK_SLOTS, has
from app.when.grammar.selection import select
from app.when.grammar.sentence import Sentence
from app.when.reading import Context, Reading
from app.when.resolution.moments import WHEN
from app.when.resolution.resolve import reading_of
from app.when.resolution.setting import Guesses
from app.when.schedule import Anchor, Once, Recurring, Schedule
from app.when.wording import hours_and_minutes

WHOLE_DAY = 24 * 60
STILL_MEANT = timedelta(hours=3)
"""So long after bedtime, "before bed" is still tonight."""
_WEEKLY = r"\d+ \d+ \* \* \S+"
_WORK_DAYS = r"\bwork(?:ing)? ?days?\b"


def with_anchor(
    text: str, context: Context, choices: Mapping[str, str], read: Callable[[str], Reading], *, all_time: bool = False
) -> Reading:
    """Where the text has a time of its own, as in "at 9pm to stretch before bed", the words stay in the message."""
    plain = read(text)
    if plain.request or not (mentions := list(anchors_in(text))):
        return plain
    mention = mentions[0]
    usual = next(each for each in context.habits.anchors if each.anchor == mention.anchor)
    anchor = replace(usual, offset_minutes=mention.offset_minutes)
    # As a summary ends, so that it reads back.
    echo = rf" \((?:by )?{hours_and_minutes(anchor.minute + anchor.offset_minutes)}\)"
    if found := re.match(echo, text[mention.end :]):
        mention = mention._replace(end=mention.end + found.end())
    rest = Sentence(_with(text, mention, ""))
    if _has_a_clock(rest, or_a_deadline=all_time):
        return plain
    if len(mentions) > 1:
        return _asking(plain, "That names two moments of your day. Which should I use?") if plain.schedule else plain
    guesses = Guesses(choices)
    minute = _minute(anchor, guesses)
    reading = read(_with(text, mention, _clock(minute)))
    wanted = all_time or reading.asked or plain.kind != "none" or is_a_chore(rest)
    if not (wanted and any(start < mention.end and mention.start < end for start, end in reading.spans)):
        return plain
    alone = all(mention.start <= start and end <= mention.end for start, end in reading.spans)
    is_an_alarm = mention.anchor == "wake" and reading.description in ("Alarm", "Wake up")
    if reading.kind == "none" or is_an_alarm or (alone and mention.loose):
        return plain
    reading = replace(reading, spans=_joined(reading.spans, mention))
    try:
        if abs(mention.offset_minutes) > MOST_OFFSET_MINUTES:
            raise BadInput(f"That is over {MOST_OFFSET_MINUTES // 60} hours from that moment of your day.", WHEN)
        if reading.schedule is None:
            return reading
        schedule = _schedule(reading, anchor, minute, context, alone=alone and not all_time)
        if isinstance(schedule, Anchor) and schedule.usual_days and re.search(_WORK_DAYS, rest.text, re.IGNORECASE):
            schedule = replace(schedule, weekdays=())
        timed = reading_of(schedule, context)
    except BadInput as question:
        return _asking(reading, str(question))
    assumed = reading.assumed if isinstance(schedule, Anchor) else (*guesses.made.values(), *reading.assumed)
    return replace(reading, schedule=timed.schedule, next=timed.next, summary=timed.summary, assumed=assumed)


def _asking(reading: Reading, question: str) -> Reading:
    return replace(reading, kind="ask", schedule=None, next=(), summary=question, assumed=())


def _has_a_clock(sentence: Sentence, *, or_a_deadline: bool) -> bool:
    slots = CLOCK_SLOTS - {"parts", "same_time"} | {"step", *["deadline"] * or_a_deadline}
    return any(has(said, slots) or ("delay" in said and said["delay"].elapsed) for said in select(sentence).clauses)


def _minute(anchor: Anchor, guesses: Guesses) -> int:
    usual = anchor.minute + anchor.offset_minutes
    by_label = {hours_and_minutes(each % WHOLE_DAY): each for each in (usual, usual - 30, usual + 30)}
    return by_label[guesses.pick("anchor", "from your day in the settings: {}", {label: label for label in by_label})]


def _within_the_day(minute: int) -> int:
    """A bedtime after midnight belongs to the day that was named."""
    return min(max(minute, 1), WHOLE_DAY - 1)


def _clock(minute: int) -> str:
    hour, minute = divmod(_within_the_day(minute), 60)
    return f"at {hour % 12 or 12}:{minute:02}{'am' if hour < 12 else 'pm'}"


def _with(text: str, mention: Mention, words: str) -> str:
    """Blanks keep every other word where it was typed."""
    width = mention.end - mention.start
    return text[: mention.start] + (words if len(words) <= width else words[3:]).ljust(width) + text[mention.end :]


def _joined(spans: tuple[tuple[int, int], ...], mention: Mention) -> tuple[tuple[int, int], ...]:
    touching = [span for span in spans if span[0] < mention.end and mention.start < span[1]]
    whole = (min(mention.start, touching[0][0]), max(mention.end, touching[-1][1]))
    return tuple(sorted({*spans} - {*touching} | {whole}))


def _schedule(reading: Reading, anchor: Anchor, minute: int, context: Context, *, alone: bool) -> Schedule:
    """`alone` says that no day was named."""
    schedule, beyond = reading.schedule, timedelta(minutes=minute - _within_the_day(minute))
    if isinstance(schedule, Once):
        return _next_time(anchor, minute, context) if alone else replace(schedule, at=schedule.at + beyond)
    assert isinstance(schedule, Recurring)
    endless = Recurring(cron=schedule.cron[:1], tz=schedule.tz)
    if schedule.cron and schedule == endless and re.fullmatch(_WEEKLY, schedule.cron[0]):
        from app.base.sections.day import DAYS, days_named

        days = schedule.cron[0].split()[-1]
        weekdays = () if days == "*" else tuple(map(DAYS.index, days_named(days)))
        return replace(anchor, weekdays=weekdays, tz=schedule.tz)
    if beyond:
        raise BadInput("That falls on the other side of midnight.", "At what time should it ring?")
    return schedule


def _next_time(anchor: Anchor, minute: int, context: Context) -> Once:
    """Someone who speaks of the end of work is at work, whatever day it is."""
    days = anchor.usual_days if anchor.anchor == "work_start" else ()
    daily = replace(anchor, minute=minute, offset_minutes=0, usual_days=days)
    ends_the_day = anchor.anchor in ("bedtime", "work_end")
    at = next(fires(daily, after=context.now - STILL_MEANT * ends_the_day, zone=context.zone))
    if at <= context.now:
        raise BadInput(f"That was at {wall(at, context.zone):%H:%M}, by your settings.", WHEN)
    return Once(wall(at, context.zone))
