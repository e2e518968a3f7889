"""A reminder that rings ahead of something still says when that is: "dentist 2:30pm, remind me an hour before"."""

from collections.abc import Collection
from datetime import timedelta

from app.base.zones import wall, zone_named
from app.when.grammar.groups import Group, leads
from app.when.grammar.phrases import Phrase
from app.when.grammar.said import CLOCK_SLOTS, DAY_SLOTS, REPEAT_SLOTS, Said, has, without
from app.when.grammar.sentence import Sentence
from app.when.lengths import Length
from app.when.reading import Context, Reading
from app.when.wording import date_in_words

_NAMES_THE_DAY = DAY_SLOTS | REPEAT_SLOTS | {"deadline"}
_OPEN_A_CHORE = ("to", "so")
_COUNTS_FROM_NOW = frozenset({"delay", "which", "period"})


def appointment_in(
    sentence: Sentence, used: Collection[Group], said: Said, reading: Reading, context: Context, answer: Said
) -> tuple[set[int], str]:
    """The tokens that stay in the message, and words to add where those do not say it. `answer` overrules them."""
    offset = said.get("offset")
    if offset is None or offset.roughly() > timedelta() or not reading.next:
        return set(), ""
    used = [group for group in used if group.clauses]
    lead = next((group for group in used if "offset" in group.said), None)
    wanted = CLOCK_SLOTS | {"delay"} if offset.seconds else _NAMES_THE_DAY
    # In "to call Bob 10 minutes before 5pm" the two only make one time.
    if lead is None or any(has(each.said, wanted) for each in _after_the_offset(lead, sentence)):
        return set(), ""
    if any(_stands_for_the_thing(group, sentence) for group in used):
        return set(), ""
    if has(lead.said, CLOCK_SLOTS):
        # Then an hour in the answer is when to ring.
        answer = without(answer, CLOCK_SLOTS)
    today = wall(context.now, context.zone).date()
    rings_today = reading.kind == "once" and wall(reading.next[0], context.zone).date() == today
    kept = [
        phrase
        for group in used
        if group is not lead and not leads(group.start, sentence) and _is_its_time(group, lead, offset)
        for phrase in _phrases(group, sentence)
        if not _goes_stale(phrase.said, rings_today=rings_today) and not _is_overruled(phrase.said, answer)
    ]
    tokens = {at for phrase in kept for at in range(phrase.start, phrase.end)}
    # With the commas and the "on" between them.
    tokens |= {at for at in range(min(tokens, default=0), max(tokens, default=0)) if at not in sentence.timed}
    told = any(has(phrase.said, wanted) for phrase in kept)
    return tokens, "" if told or sentence.word(lead.end) in _OPEN_A_CHORE else _in_words(offset, said, reading, context)


def _stands_for_the_thing(group: Group, sentence: Sentence) -> bool:
    """In "an hour before my 2pm to print", the message with that time in it would say to print at 2pm."""
    return sentence.word(group.start - 1) in ("my", "our") and sentence.word(group.end) in _OPEN_A_CHORE


def _phrases(group: Group, sentence: Sentence) -> list[Phrase]:
    return [phrase for phrase in sentence.phrases if group.start <= phrase.start < group.end]


def _after_the_offset(lead: Group, sentence: Sentence) -> list[Phrase]:
    phrases = _phrases(lead, sentence)
    return phrases[next((at for at, each in enumerate(phrases) if "offset" in each.said), 0) + 1 :]


def _is_its_time(group: Group, lead: Group, offset: Length) -> bool:
    """Days ahead, an hour that stands alone is when to ring, unless the lead time has its own."""
    its_hour = bool(offset.seconds) or has(lead.said, CLOCK_SLOTS)
    return has(group.said, _NAMES_THE_DAY) or (its_hour and has(group.said, CLOCK_SLOTS))


def _goes_stale(said: Said, *, rings_today: bool) -> bool:
    """Whether the words would mislead by the time that it rings, as "tomorrow" does."""
    said = said.get("deadline", said)
    relative = has(said, _COUNTS_FROM_NOW) or isinstance(said.get("days", (None,))[0], int)
    return "delay" in said or (relative and not rings_today)


def _is_overruled(said: Said, answer: Said) -> bool:
    return any(has(said, slots) and has(answer, slots) for slots in (_NAMES_THE_DAY, CLOCK_SLOTS))


def _in_words(offset: Length, said: Said, reading: Reading, context: Context) -> str:
    if offset == Length():
        return ""
    repeats = reading.kind == "recurring"
    if offset.elapsed:
        # A repeat in another zone keeps its hour only there.
        named = getattr(reading.schedule, "tz", None) if repeats else None
        at = wall(reading.next[0] - offset.roughly(), zone_named(named) if named else context.zone)
        return f"at {at:%H:%M}" + f" {named}" * bool(named)
    # Months and working days cannot be counted back for certain.
    if repeats or offset != Length(days=offset.days) or "zone" in said:
        return ""
    day = wall(reading.next[0], context.zone).date() - offset.roughly()
    return f"on {date_in_words(day, day)}"
