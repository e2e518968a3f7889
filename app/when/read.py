"""Reading English: a reminder, the answer to a question about one, or a time on its own."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace
from datetime import date, datetime, timedelta
from types import MappingProxyType

from app.base.errors import BadInput
from app.base.text import one_line
from app.base.zones import wall
from app.when.appointment import appointment_in
from app.when.foreign import foreign_date
from app.when.grammar.groups import Group, groups_of, leads
from app.when.grammar.modifiers import is_modifier, is_set_apart
from app.when.grammar.occasions import with_occasion
from app.when.grammar.phrases import Phrase
from app.when.grammar.requests import asked_again, is_a_chore, is_talk, request_in
from app.when.grammar.said import BOUND_SLOTS, CLOCK_SLOTS, DAY_SLOTS, REPEAT_SLOTS, Said, has, joined, without
from app.when.grammar.selection import Selection, day_in_a_name, select
from app.when.grammar.sentence import Sentence
from app.when.grammar.spelling import words
from app.when.lengths import Length
from app.when.reading import MAX_TEXT, Context, Reading, Request
from app.when.resolution.days import candidates, whole_span
from app.when.resolution.resolve import reading_of, resolve
from app.when.resolution.setting import Guesses, Setting
from app.when.schedule import Recurring
from app.when.wording import MONTH_NAMES

_NO_CHOICES: Mapping[str, str] = MappingProxyType({})
_CRON = re.compile(r"@[a-z]{5,}|[\d*][\d*/,-]*\s+[\d*][\d*/,-]*(?:\s+\S+){1,5}", re.IGNORECASE)
_RULE = re.compile(r"\b(?:FREQ=|RRULE:|DTSTART\b)", re.IGNORECASE)
_AROUND_A_TIME = words(
    "at on for to until about around and the it its is 's make say lets let how what maybe please thanks ok okay yes"
    " yeah no actually um uh oh sorry i mean meant do try then works fine good would be instead just of by starts"
)
_HINTS = {
    "morning": words("wake woken awake breakfast sunrise"),
    "evening": words("dinner supper drinks bed bedtime sleep party movie concert sunset pub date gig theatre theater"),
}


def read(text: str, context: Context, choices: Mapping[str, str] = _NO_CHOICES) -> Reading:
    def anchored(text: str) -> Reading:
        return _with_anchor(text, context, choices, lambda rest: _read(rest, context, choices))

    return _with_channels(text, context, choices, anchored)


def _read(text: str, context: Context, choices: Mapping[str, str]) -> Reading:
    sentence = _sentence(text)
    if request := request_in(sentence):
        return Reading("none", request=request)
    if is_talk(sentence):
        return Reading("none")
    guesses = Guesses(choices)
    selection = _selected(sentence, guesses)
    if foreign := _foreign(sentence, selection, context, guesses):
        return foreign
    if not _wants_a_reminder(sentence, selection):
        return Reading("none")
    said = with_occasion(selection.clauses[-1], sentence)
    reading = resolve((*selection.clauses[:-1], said), context, guesses, hint=_hint(sentence, said))
    appointment = appointment_in(sentence, selection.used, said, reading, context, {})
    return _described(replace(reading, spans=_spans(sentence, selection.used)), sentence, selection, *appointment)


def read_chore(text: str, context: Context) -> Reading:
    """For what `read` makes nothing of, where a reminder is expected: "buy milk" lacks only its time."""
    sentence = _sentence(text)
    if not is_a_chore(sentence) or is_talk(sentence):
        return Reading("none")
    selection = _known(sentence)
    reading = resolve(selection.clauses, context, Guesses(_NO_CHOICES))
    if reading.schedule:
        return Reading("none")
    return _described(replace(reading, spans=_spans(sentence, selection.used)), sentence, selection)


def read_again(text: str) -> Request | None:
    """What a reminder such as "remind me again at 5" asks for instead, if something has rung."""
    return asked_again(_sentence(text)) if "again" in text.lower() else None


def read_shift(text: str) -> Length | None:
    """How far "an hour earlier" or "2 days later" moves something. Negative for earlier."""
    sentence = _sentence(text)
    said = _whole_time(sentence).clauses[-1]
    if said.keys() == {"delay"} and any(token.text == "later" for token in sentence.tokens):
        return said["delay"]
    return said["offset"] if said.keys() == {"offset"} else None


def read_answer(original: str, reply: str, context: Context, choices: Mapping[str, str] = _NO_CHOICES) -> Reading:
    """`original` as the reply completes it. Of kind "none" where the reply is no answer."""
    return _with_channels(original, context, choices, lambda rest: _answered(rest, reply, context, choices))


def _answered(original: str, reply: str, context: Context, choices: Mapping[str, str]) -> Reading:
    sentence, answer = _sentence(original), _sentence(reply)
    given = _whole_time(answer)
    if not given.used or "problem" in given.clauses[-1] or request_in(answer):
        return Reading("none")
    selection = _known(sentence)
    known = without(selection.clauses[-1], {"problem", "vague", "undated", "either"})
    for said in _completions(known, given.clauses[-1]):
        clauses = (*given.clauses[:-1], with_occasion(said, sentence))
        reading = resolve(clauses, context, Guesses(choices), hint=_hint(sentence, said))
        if reading.schedule:
            break
    appointment = appointment_in(sentence, selection.used, said, reading, context, given.clauses[-1])
    return _described(replace(reading, spans=_spans(answer, given.used)), sentence, selection, *appointment)


def read_time(
    text: str, context: Context, choices: Mapping[str, str] = _NO_CHOICES, *, like: datetime | None = None
) -> Reading:
    """Text that is only a time or a schedule. `like` lends the day or the time of day where the text has none."""
    return _with_anchor(text, context, choices, lambda rest: _time(rest, context, choices, like), all_time=True)


def _time(text: str, context: Context, choices: Mapping[str, str], like: datetime | None) -> Reading:
    sentence = _sentence(text)
    if written := _written_schedule(text.strip().strip("`\"'"), sentence):
        try:
            return replace(reading_of(written, context), spans=((0, len(text)),))
        except BadInput as fault:
            return Reading("ask", summary=str(fault))
    given = _whole_time(sentence)
    clauses, length = given.clauses, None
    if (not given.used or "problem" in clauses[-1]) and (foreign := foreign_date(text, context)):
        clauses = (foreign.said,) if text.strip() == text[foreign.start : foreign.end] else clauses
    elif clauses[-1].keys() == {"length"}:
        length, clauses = clauses[-1]["length"], ({"delay": clauses[-1]["length"], **_same_time(clauses[-1])},)
    evening = like is not None and wall(like, context.zone).hour >= 17 and not re.search(r"\d\d:\d\d", text)
    reading = resolve(clauses, context, Guesses(choices), hint="evening" * evening, like=None if length else like)
    taken = length.roughly() if length and reading.schedule else None
    return replace(reading, spans=_spans(sentence, given.used), length=taken)


def read_days(text: str, context: Context) -> tuple[date, date] | None:
    """The first and last of the days that the text names."""
    said = _whole_time(_sentence(f"in {text}" if text.strip().title() in MONTH_NAMES else text)).clauses[-1]
    setting = Setting(context, Guesses(_NO_CHOICES), context.zone)
    try:
        if "length" in said:
            return setting.today, max(said["length"].after(setting.today) - timedelta(days=1), setting.today)
        ends = [said["start"], said["until"]] if "start" in said and "until" in said else [said]
        days = [day for end in ends for day in whole_span(end, setting) or (run[0] for run in candidates(end, setting))]
    except (BadInput, OverflowError, ValueError):
        return None
    return (min(days), max(days)) if days and "problem" not in said else None


def _with_channels(text: str, context: Context, choices: Mapping[str, str], read: Callable[[str], Reading]) -> Reading:
    from app.when.resolution.channels import with_channels

    return with_channels(_short_enough(text), context, choices, read)


def _with_anchor(
    text: str, context: Context, choices: Mapping[str, str], read: Callable[[str], Reading], *, all_time: bool = False
) -> Reading:
    from app.when.resolution.anchors import with_anchor

    return with_anchor(_short_enough(text), context, choices, read, all_time=all_time)


def _sentence(text: str) -> Sentence:
    return Sentence(_short_enough(text))


def _short_enough(text: str) -> str:
    if len(text) > MAX_TEXT:
        raise BadInput(f"That is {len(text):,} characters long, and the limit is {MAX_TEXT:,}.", "Shorten it.")
    return text


def _wants_a_reminder(sentence: Sentence, selection: Selection) -> bool:
    """Without words that ask for one, it takes a time of its own, as in "dentist Friday at 5"."""
    if sentence.asking or sentence.parser.matches("need", sentence.opening):
        return True
    timed = any(without(said, {"vague", "offset", *BOUND_SLOTS} - {"start"}) for said in selection.clauses)
    return timed and (not selection.incidental or bool(sentence.parser.matches("plan", sentence.opening)))


def _known(sentence: Sentence) -> Selection:
    """What a sentence that lacks its time does say. Nothing, in "prepare for Thursday's review"."""
    selection = select(sentence)
    return Selection(({},), ()) if selection.incidental and not sentence.asking else selection


def _same_time(said: Said) -> Said:
    return {} if said["length"].seconds or said["length"].elapsed else {"same_time": True}


def _selected(sentence: Sentence, guesses: Guesses) -> Selection:
    selection = select(sentence)
    if name := day_in_a_name(selection, sentence):
        typed = sentence.quoted(name.start, name.end)
        labels = {"day": f"read {typed} as the day", "name": f"kept {typed} as part of a name"}
        if guesses.pick("name", "{}", labels) == "name":
            sentence.phrases = [phrase for phrase in sentence.phrases if phrase.start != name.start]
            selection = select(sentence)
    if not selection.used or not selection.passed_over:
        return selection
    labels = {"": " ".join(sentence.between(group.start, group.end) for group in selection.used)}
    labels |= {str(group.start): sentence.between(group.start, group.end) for group in selection.passed_over[:3]}
    chosen = guesses.pick("which time", "of the times named, went by “{}”", labels)
    return select(sentence, prefer=int(chosen)) if chosen else selection


def _foreign(sentence: Sentence, selection: Selection, context: Context, guesses: Guesses) -> Reading | None:
    """English has the say, unless all that it found is a time of day."""
    if not context.habits.languages or any(has(said, DAY_SLOTS | REPEAT_SLOTS) for said in selection.clauses):
        return None
    message = sentence.message(())
    found = foreign_date(message, context)
    if found is None:
        return None
    typed = message[found.start : found.end]
    labels = {"date": f"read “{typed}” as a date", "words": f"kept “{typed}” as words"}
    if guesses.pick("language", "{}", labels) != "date":
        return None
    rest = f"{message[: found.start]} {message[found.end :]}"
    for group in selection.used:
        rest = rest.replace(sentence.between(group.start, group.end), "")
    reading = resolve(({**selection.clauses[-1], **found.said},), context, guesses)
    start = sentence.text.find(typed)
    spans = ((start, start + len(typed)),) if start >= 0 else ()
    described = _described(replace(reading, spans=spans), sentence, selection)
    return replace(described, description=one_line(rest).strip(" ,:") or "Reminder")


def _described(
    reading: Reading, sentence: Sentence, selection: Selection, kept: Collection[int] = (), added: str = ""
) -> Reading:
    """`kept` are tokens of the time that the message has as well, and `added` goes at its end."""
    timed = {at for group in selection.used for at in range(group.start, group.end) if at not in kept}
    for group in selection.used:
        # "Take insulin 30 minutes before dinner" makes no sense without its lead time.
        is_lead_time = [said.keys() for said in group.clauses] == [{"offset"}]
        if is_lead_time and not leads(group.start, sentence) and sentence.names_a_thing(group.end):
            timed -= set(range(group.start, group.end))
            # With "at 18:00" after it, it would seem to say when to take it.
            added = ""
    for phrase in sentence.phrases:
        if phrase.start in timed and _is_also_message(phrase, sentence, selection):
            timed -= set(range(phrase.start, phrase.end))
    name = next((frame.name for frame in sentence.frames if frame.name != "Reminder"), "Reminder")
    must_do = any(frame.must_do for frame in sentence.frames)
    message = sentence.message(timed)
    description = f"{message} {added}".rstrip() if message else name
    return replace(reading, description=description, must_do=must_do, asked=bool(sentence.asking))


def _is_also_message(phrase: Phrase, sentence: Sentence, selection: Selection) -> bool:
    """The message needs it: "Friday, night shift", "walk for 20 minutes every day"."""
    if phrase.said.keys() == {"parts"}:
        return is_set_apart(phrase, sentence.tokens) and is_modifier(phrase, sentence.phrases, sentence.tokens)
    if phrase.said.keys() != {"length"} or phrase.weak or not phrase.said["length"].elapsed:
        return False
    said = selection.clauses[-1]
    ends_a_repeat = "step" in said and "length" in said
    return not ends_a_repeat and said.get("delay") != phrase.said["length"] and not leads(phrase.start, sentence)


def _spans(sentence: Sentence, groups: Iterable[Group]) -> tuple[tuple[int, int], ...]:
    spans: list[tuple[int, int]] = []
    for start, end in sorted(
        (sentence.tokens[each.start].start, sentence.tokens[each.end - 1].end)
        for each in groups
        if each.start < each.end
    ):
        if spans and start < spans[-1][1]:
            start, end = spans[-1][0], max(end, spans.pop()[1])
        spans.append((start, end))
    return tuple(spans)


def _hint(sentence: Sentence, time: Said) -> str:
    if "step" in time and "window" in time:
        # "Every hour from 9 to 5" is the working day, whatever it is for.
        return ""
    said = {token.text for token in sentence.tokens}
    if any(frame.name == "Wake up" for frame in sentence.frames):
        return "morning"
    hinted = next((part for part, signs in _HINTS.items() if said & signs), "")
    return hinted or "early morning" * any(frame.name == "Alarm" for frame in sentence.frames)


def _whole_time(sentence: Sentence) -> Selection:
    """All of the text as one time, with a problem where any of it is something else."""
    groups = groups_of(sentence, all_time=True)
    known = {at for group in groups for at in range(group.start, group.end)}
    known |= {at for frame in sentence.frames for at in frame.own}
    loose = [
        at
        for at, token in enumerate(sentence.tokens)
        if at not in known and token.kind != "MARK" and token.text not in _AROUND_A_TIME
    ]
    said = joined({}, *(group.said for group in groups))
    if loose:
        left = sentence.quoted(loose[0], loose[-1] + 1)
        said = {"problem": f"I could not read {left} as a time. Try “tomorrow at 9” or “every Friday at 3pm”."}
    elif said is None:
        said = {"problem": "That names two times. Which should I use?"}
    elif said.keys() == {"until"}:
        said = said["until"]
    return Selection((*(clause for group in groups for clause in group.clauses[:-1]), said), tuple(groups))


def _completions(known: Said, answer: Said) -> Iterable[Said]:
    """The ways to put an answer together with what was said before, from the one that keeps most."""
    if answer.keys() == {"length"} and not has(known, REPEAT_SLOTS):
        answer = {"delay": answer["length"]}
    if "undated" in answer or ("delay" in answer and answer["delay"].elapsed and not has(known, REPEAT_SLOTS)):
        return [answer]
    for slots in (DAY_SLOTS, CLOCK_SLOTS - {"parts"}, REPEAT_SLOTS):
        if has(answer, slots):
            known = without(known, slots)
    whole: Said = {**known, **answer}
    if has(known, REPEAT_SLOTS) or "offset" in known or has(answer, DAY_SLOTS):
        return [whole, {**without(known, {"zone", *BOUND_SLOTS}), **answer}]
    return [whole, answer]


def _written_schedule(text: str, sentence: Sentence) -> Recurring | None:
    if _RULE.search(text):
        return Recurring(rrule=(text,))
    lines = [line.strip() for line in re.split(r"[;\n]", text) if line.strip()]
    if (
        lines
        and all(map(_CRON.fullmatch, lines))
        and (
            "*" in text
            or "@" in text[0]
            or (len(lines[0].split()) == 5 and not any(not phrase.weak for phrase in sentence.phrases))
        )
    ):
        return Recurring(cron=tuple(lines))
    return None
