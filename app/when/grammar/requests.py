"""Requests about the tasks that there already are, and telling a question or a remark from a reminder."""

from collections.abc import Sequence
from typing import Any, Literal

from app.when.grammar.phrases import Phrase
from app.when.grammar.said import CLOCK_SLOTS, DAY_SLOTS, REPEAT_SLOTS, has
from app.when.grammar.sentence import Sentence
from app.when.grammar.spelling import words
from app.when.grammar.verbs import CHORES, is_past
from app.when.reading import Request

_TASKS = words("reminder reminders alarm alarms timer timers task tasks notification notifications alert alerts")
_DIARY = _TASKS | words(
    "calendar schedule agenda diary appointment appointments meeting meetings event events plans planned scheduled"
    " todo todos due overdue upcoming"
)
_WHOLE_DIARY = words("reminders alarms tasks events meetings appointments")
_DIARY_ITSELF = words("schedule calendar plans diary agenda")
_FILLERS = words("the my a an that this it me about of to for from on as with please named back ive i set s")
_LINKS = words("to until for by at back forward")
_DIRECTIONS = words("earlier later up")
_ENDS = words("cancel dismiss stop")
_NAMES_NOTHING = _DIARY | words("any anything something next first last up coming there have supposed ring go off left")
_NO_OBJECT = {"", ".", "!", ",", "me", "you", "us", "yourself", "it", "that", "care", "away", "ahead", "on"}
_OF_A_STATEMENT = words("is are was were isnt wasnt")
_SERVICES = words("subscription membership trial insurance contract order account")
_SUBJECTS = words(
    "i im ive id ill we weve you youre he she they theyre it its that there theres hes shes this who"
    " hell shell youll theyll itll thats"
)
_COPULAS = words("is are isnt arent will would should might must can cant wont has have does doesnt seems looks feels")
_PAST_COPULAS = words("was were wasnt werent had been didnt")
_SMALL_TALK = words("weather forecast temperature rain raining snow snowing sunny news horoscope")
_GONE = words("removed deleted cancelled canceled erased cleared gone")
_DONE = words("done complete completed finished")


def request_in(sentence: Sentence) -> Request | None:
    found = sentence.parser.longest("request", sentence.opening)
    asking = sentence.asking
    if found is None or (asking and asking.start <= sentence.opening and asking.end > found[0]):
        return _wanted_gone(sentence) or _finding(sentence) or _listing(sentence) or _reported_done(sentence)
    after, verb = found
    rest = {token.text for token in sentence.tokens[after:]}
    times = [phrase._replace(start=max(phrase.start, after)) for phrase in sentence.phrases if phrase.end > after]
    timed = any(not phrase.weak for phrase in times)
    if asking and asking.start > after and asking.kind in ("remind", "set"):
        return None
    if verb in ("move", "perhaps move", "bring forward", "snooze"):
        return _moving(sentence, after, verb, times)
    if verb == "undo":
        return Request("undo")
    if verb in ("pause", "resume"):
        return _pausing(sentence, after, verb, times)
    if verb.startswith("perhaps") and timed and not rest & (_DIARY | {"everything"}):
        return None
    if verb == "cancel" and timed and rest & _SERVICES:
        return None
    if verb == "mark" and not rest & (_DONE | {"off"}):
        return None
    if verb == "done" and any(_is_ahead(phrase) for phrase in times):
        return None
    return _ending(sentence, after, "done" if verb == "mark" else verb.removeprefix("perhaps "), times)


def asked_again(sentence: Sentence) -> Request | None:
    """The snooze that "remind me again in 5 minutes" is, if something has rung."""
    asking, said = sentence.asking, [token.text for token in sentence.tokens]
    if asking is None or asking.kind not in ("remind", "tell") or "again" not in said:
        return None
    # In "remind me to try again" it is the message's word.
    if "to" in said[asking.end : said.index("again")]:
        return None
    times = [phrase for phrase in sentence.phrases if "vague" not in phrase.said or "parts" in phrase.said]
    if any(has(phrase.said, REPEAT_SLOTS) for phrase in times):
        return None
    times = [phrase for phrase in times if not phrase.weak or "delay" in phrase.said]
    gone = {*range(asking.end), said.index("again"), *sentence.timed}
    subject = _named(sentence, [at for at in range(len(said)) if at not in gone])
    return Request("snooze", subject, sentence.between(times[0].start, times[-1].end) if times else "")


def is_a_chore(sentence: Sentence) -> bool:
    """Whether it is something to do, with no word that asks for a reminder: "buy milk"."""
    verb, following = sentence.word(sentence.opening), sentence.word(sentence.opening + 1)
    asks = sentence.text.rstrip().endswith("?") or "you" in map(sentence.word, range(sentence.opening))
    if sentence.parser.matches("pleasantry", sentence.opening) or sentence.parser.matches("question", sentence.opening):
        return False
    said = {token.text for token in sentence.tokens}
    return verb in CHORES and following not in _NO_OBJECT and not asks and not said & _OF_A_STATEMENT


def is_talk(sentence: Sentence) -> bool:
    """Whether it is a question or a remark, whatever times it holds."""
    parser, asking, opening = sentence.parser, sentence.asking, sentence.opening
    if asking and asking.kind in ("remind", "tell") and parser.matches("recalling", asking.end):
        return True
    if parser.matches("time_in_a_place", opening) and not (asking and asking.start > opening):
        return True
    if asking and asking.kind == "tell":
        return not _tells_later(sentence, asking.start, asking.end)
    if asking and asking.start <= opening and asking.kind != "noun":
        return False
    if parser.matches("question", opening):
        return not (asking and asking.kind in ("remind", "set") and sentence.starts_clause(asking.start))
    if asking and asking.kind in ("remind", "set", "enter"):
        return False
    if asking and asking.kind == "noun" and asking.start <= opening:
        return sentence.text.rstrip().endswith("?") and sentence.word(opening) not in ("a", "an")
    return _is_remark(sentence)


def _tells_later(sentence: Sentence, start: int, after: int) -> bool:
    """Tell me "at 5", "to go" or "when it's 3" is for later; "the time" or "today's date" is for now."""
    timed = [phrase for phrase in sentence.phrases if not phrase.weak and sentence.word(phrase.end) != "'s"]
    if sentence.word(after) == "when":
        return sentence.word(after + 1) in ("it", "its") or after + 1 in sentence.timed
    if sentence.word(after) == "to" or _ends_with_a_lead_time(sentence):
        return True
    return any(after == phrase.start or phrase.end in (start, after - 2) for phrase in timed)


def _ends_with_a_lead_time(sentence: Sentence) -> bool:
    """As in "tell me about the meeting at 9, an hour before"."""
    if not sentence.phrases or (last := sentence.phrases[-1]).said.keys() != {"offset"}:
        return False
    return last.said["offset"].seconds < 0 and all(token.kind == "MARK" for token in sentence.tokens[last.end :])


def _is_remark(sentence: Sentence) -> bool:
    timed = {at for phrase in sentence.phrases if not phrase.weak for at in range(phrase.start, phrase.end)}
    plain = [at for at in range(sentence.opening, len(sentence.tokens)) if at not in timed]
    plain = [at for at in plain if sentence.tokens[at].kind != "MARK"]
    said = [sentence.word(at) for at in plain]
    if not said:
        return False
    if sentence.parser.matches("pleasantry", plain[0]) or (_SMALL_TALK.intersection(said) and not sentence.asking):
        return True
    if sentence.parser.matches("plan", plain[0]):
        return bool(_PAST_COPULAS.intersection(said[:3]))
    if said[0] in _SUBJECTS or (sentence.text.rstrip().endswith("?") and not sentence.asking):
        return True
    for at, word in zip(plain[:6], said, strict=False):
        if word in ("to", "if", "that", "about", "whether", "and") or word in _SUBJECTS:
            break
        if word in _PAST_COPULAS or (is_past(word) and at > plain[0] and said[0] in ("the", "my", "our")):
            return True
        if word in _COPULAS and (at > plain[0] or word in ("is", "are", "will")):
            return not sentence.parser.matches("set_for", at) or at == plain[0]
    return False


def _ending(sentence: Sentence, after: int, verb: Any, times: Sequence[Phrase]) -> Request:
    size = len(sentence.tokens)
    end = next((at for at in range(after, size) if sentence.parser.matches("for_good", at)), size)
    subject, time = _subject_and_time(sentence, after, times, end)
    if verb in ("skip", "done") and subject == time and time.lower() in ("today", "tonight", "for today", "this one"):
        subject = ""
    if time.lower() == "this time":
        return Request("skip" if verb in _ENDS else verb, "" if subject == time else subject)
    if verb in _ENDS and end < size:
        return Request("cancel", subject, time, for_good=True)
    if verb == "stop":
        verb = "skip" if time else "cancel" if subject else "dismiss"
    return Request(verb, subject, time)


def _pausing(
    sentence: Sentence, after: int, verb: Literal["pause", "resume"], times: Sequence[Phrase]
) -> Request | None:
    """With a time of its own it is a chore, as in "pause the subscription on Friday"."""
    rest = {token.text for token in sentence.tokens[after:]}
    lasts = any(phrase.said.keys() & {"until", "length", "period"} for phrase in times)
    if any(not phrase.weak for phrase in times) and not lasts and not rest & _TASKS:
        return None
    size = len(sentence.tokens)
    end = next((at for at in range(after + 1, size) if sentence.word(at) in ("hold", "pause")), size)
    return Request(verb, *_subject_and_time(sentence, after, times, end))


def _finding(sentence: Sentence) -> Request | None:
    parser, opening = sentence.parser, sentence.opening
    when = parser.longest("asking_when", opening)
    found = when or parser.longest("asking_whether", opening)
    if found is None or _creates(sentence, after=found[0]):
        return None
    plain = [at for at in range(found[0], len(sentence.tokens)) if at not in sentence.timed]
    subject = _named(sentence, [at for at in plain if sentence.word(at) not in _NAMES_NOTHING])
    about_diary = not _DIARY.isdisjoint(map(sentence.word, plain))
    return Request("find", subject) if subject and (when or about_diary) else None


def _is_ahead(phrase: Phrase) -> bool:
    return not phrase.weak and phrase.said.get("days") not in ((0,), (-1,)) and not has(phrase.said, CLOCK_SLOTS)


def _creates(sentence: Sentence, *, after: int = 0) -> bool:
    asking = sentence.asking
    return asking is not None and asking.kind != "noun" and asking.start >= after


def _wanted_gone(sentence: Sentence) -> Request | None:
    """The verb comes last: "I want the Friday meeting removed", "turn my alarm off"."""
    said = [token.text for token in sentence.tokens if token.kind != "MARK" and token.text != "please"]
    turned = sentence.word(sentence.opening) in ("turn", "switch") and _TASKS.intersection(said)
    wished = sentence.parser.longest("_wish", sentence.opening)
    if _creates(sentence) or not ((turned and said[-1] == "off") or (wished and said[-1] in _GONE)):
        return None
    start = wished[0] if wished else sentence.opening + 1
    return Request("cancel" if wished else "dismiss", *_subject_and_time(sentence, start, sentence.phrases))


def _listing(sentence: Sentence) -> Request | None:
    parser, opening = sentence.parser, sentence.opening
    plain = [at for at in range(opening, len(sentence.tokens)) if at not in sentence.timed]
    said = {sentence.word(at) for at in plain if sentence.tokens[at].kind != "MARK"} - {"'s"}
    asking = sentence.asking
    if asking and asking.kind in ("set", "enter") and asking.start <= opening:
        return None
    if asking and asking.kind == "tell" and _ends_with_a_lead_time(sentence):
        return None
    about_diary = parser.matches("showing", opening) and said & _DIARY
    names_diary = said & _WHOLE_DIARY or (said & _DIARY_ITSELF and ("my" in said or said <= {"agenda", "for"}))
    planned = _holds_clock(sentence) or any(has(phrase.said, REPEAT_SLOTS) for phrase in sentence.phrases)
    chore = _creates(sentence) or planned or parser.matches("plan", opening) or parser.matches("_entering", opening)
    if not (about_diary or (names_diary and not chore) or parser.matches("listing", opening)):
        return None
    days = [phrase for phrase in sentence.phrases if has(phrase.said, DAY_SLOTS)]
    return Request("list", time=sentence.between(days[0].start, days[-1].end) if days else "")


def _holds_clock(sentence: Sentence) -> bool:
    return any("clocks" in phrase.said and not phrase.weak for phrase in sentence.phrases)


def _reported_done(sentence: Sentence) -> Request | None:
    if sentence.asking or any(map(_is_ahead, sentence.phrases)) or sentence.text.rstrip().endswith("?"):
        return None
    said = [token.text for token in sentence.tokens if token.kind != "MARK"]
    verb = max(sentence.parser.matches("_speaker", sentence.opening), default=sentence.opening)
    clocked = _holds_clock(sentence)
    yesterday = any(phrase.said.get("days") == (-1,) for phrase in sentence.phrases)
    opens_past = is_past(sentence.word(verb)) and (verb > sentence.opening or not clocked)
    if yesterday or sentence.parser.matches("question", sentence.opening):
        return None
    if not (opens_past or (len(said) > 1 and said[-1] in _DONE and not clocked)):
        return None
    return Request("done", *_subject_and_time(sentence, verb, sentence.phrases), in_passing=opens_past)


def _moving(sentence: Sentence, after: int, verb: str, times: Sequence[Phrase]) -> Request | None:
    size = len(sentence.tokens)
    linked = [
        phrase.start
        for phrase in times
        if sentence.word(phrase.start - 1) in ("to", "until", "by", "back", "forward")
        or sentence.word(phrase.start) in ("until", "by")
    ]
    # "From 3 to 4" and "Thursday to Friday" were read as spans.
    spanning = [phrase for phrase in times if "clocks" not in phrase.said]
    linked = linked or [at + 1 for each in spanning for at in range(each.start, each.end) if sentence.word(at) == "to"]
    rest = {token.text for token in sentence.tokens[after:]}
    shifts = bool(rest & _DIRECTIONS) and any(phrase.said.keys() & {"offset", "delay", "length"} for phrase in times)
    if verb == "perhaps move" and not (linked or shifts or rest & _TASKS):
        return None
    unlinked = [phrase.start for phrase in times if not phrase.weak or phrase.end == size]
    start = linked[-1] if linked else unlinked[0] if unlinked else size
    end = start
    while end > after and sentence.word(end - 1) in _LINKS | _DIRECTIONS:
        end -= 1
    links = {sentence.word(at) for at in range(end, start)}
    sooner = verb == "bring forward" or bool(links & {"earlier", "up"})
    start += sentence.word(start) in ("until", "by", "to")
    time = sentence.between(start, size).rstrip(".!? ")
    subject, _ = _subject_and_time(
        sentence, after, [each._replace(end=min(each.end, end)) for each in times if each.start < end], end
    )
    if verb == "snooze":
        return Request("snooze", subject, f"{time} minutes" if time.isdigit() and not linked else time)
    by_length = any(phrase.said.keys() == {"length"} and phrase.end > start for phrase in times)
    return Request("move", subject, f"{time} earlier" if sooner and by_length else time)


def _subject_and_time(
    sentence: Sentence, start: int, times: Sequence[Phrase], end: int | None = None
) -> tuple[str, str]:
    """A time stays in the subject where nothing else names the task, lest "my 3pm alarm" be taken for "it"."""
    end = len(sentence.tokens) if end is None else end
    times = [phrase for phrase in times if not phrase.weak]
    timed = {at for phrase in times for at in range(phrase.start, phrase.end)}
    idle = _TASKS | _DONE | _GONE | {"calendar", "list", "off", "is", "'s"}
    kept = [at for at in range(start, end) if at not in timed and sentence.word(at) not in idle]
    time = sentence.between(times[0].start, times[-1].end) if times else ""
    return _named(sentence, kept) or time, time


def _named(sentence: Sentence, kept: Sequence[int]) -> str:
    def fills(at: int) -> bool:
        # "The reminder called dentist" names it, and "I called Pat" says what was done.
        if sentence.word(at) == "called":
            return at > 0 and sentence.word(at - 1) not in ("i", "ive", "have", "just", "already", "we")
        return sentence.word(at) in _FILLERS or sentence.tokens[at].kind == "MARK"

    named = [at for at in kept if not fills(at)]
    return sentence.wording([at for at in kept if named[0] <= at <= named[-1]]) if named else ""
