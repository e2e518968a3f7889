"""Which of a sentence's times say when to ring, and which belong to its message.

The time next to the asking counts first. Others add to it where they agree with it, unless the words around them show
that they describe something else: "Friday's review", "a table for 8pm".
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from app.when.grammar.groups import Group, is_boundary, leads
from app.when.grammar.modifiers import is_season
from app.when.grammar.phrases import Phrase
from app.when.grammar.roles import Role, roles_of
from app.when.grammar.said import (
    BOUND_SLOTS,
    CLOCK_SLOTS,
    DAY_SLOTS,
    PARTS,
    REPEAT_SLOTS,
    SPAN_SLOTS,
    Clock,
    Holiday,
    Said,
    has,
    joined,
    names_its_day,
    without,
)
from app.when.grammar.sentence import Sentence
from app.when.grammar.spelling import TIME_WORDS, words
from app.when.grammar.verbs import CHORES
from app.when.lengths import Length

_CHANGES_WHAT_FOLLOWS = words("every except other past half quarter or until")
_CHANGES_WHAT_PRECEDES = words("every except excluding unless until ago am pm or")
_REAL_TIME = DAY_SLOTS | CLOCK_SLOTS | REPEAT_SLOTS | {"deadline", "undated", "problem", "start"}
_MOST_LOOSE_WORDS = 4
_AND_ALSO = words("and then also again ; &")
_SIGNS_OF_A_BREAK = words("then off break pause rest gap")
_ATTENDS = words("attend join catch")
_LONGEST_RUN_UP = 5
_FIRST_BARE_AM = 7
_LAST_EARLY_HOUR = 9


class Selection(NamedTuple):
    clauses: tuple[Said, ...]
    used: tuple[Group, ...]
    passed_over: tuple[Group, ...] = ()
    """Times in the message that could have been the one meant."""
    incidental: bool = False
    """Every time in it only describes something, as in "today's date"."""


def select(sentence: Sentence, *, prefer: int | None = None) -> Selection:
    """`prefer` is the token at which the group starts that the user chose."""
    clauses: tuple[Said, ...] = ({},)
    used: list[Role] = []
    passed: list[Group] = []
    doubtful: list[Group] = []
    roles = roles_of(sentence)
    if two := _two_reminders(roles, sentence):
        return two
    for role in sorted(roles, key=lambda role: role.group.start != prefer):
        group, said = role.group, _as_meant(role, clauses[-1], sentence)
        if group.start == prefer and group.weak:
            said = group.said
        if said is None:
            doubtful += [group] if not role.connector and _could_be_the_day(group, sentence) else []
            continue
        wanted = group.start == prefer or _adds(role, said, clauses[-1], used, sentence)
        if wanted and (both := _merged(clauses[-1], said)) is not None:
            clauses = (*clauses[:-1], *group.clauses[:-1], both)
            used.append(role)
        elif wanted and prefer is None and _rivals(role, used):
            return _two_times(used, group, clauses[-1], sentence)
        elif not group.weak and has(said, DAY_SLOTS | {"clocks"}):
            passed.append(group)
    groups = tuple(sorted(role.group for role in used))
    if has(clauses[-1], REPEAT_SLOTS) and (rest := _break_in_repeat(sentence)):
        problem = (
            f"I can't repeat with breaks, as in {sentence.quoted(rest.start, rest.end)}, so nothing is saved yet. "
            "Give one stretch, such as “every day at 9 for 21 days”, and set each later one with “starting”."
        )
        return Selection((*clauses[:-1], {**clauses[-1], "problem": problem}), groups)
    if unused := _unused(sentence, groups):
        problem = f"I could not make sense of {sentence.quoted(unused.start, unused.end)}. When should I remind you?"
        return Selection((*clauses[:-1], {**clauses[-1], "problem": problem}), (*groups, unused))
    passed += [] if has(clauses[-1], DAY_SLOTS | REPEAT_SLOTS) else doubtful
    return Selection(clauses, groups, tuple(passed), all(role.describes for role in used))


def day_in_a_name(selection: Selection, sentence: Sentence) -> Group | None:
    """Nothing tells "at 2pm to book Ruby Tuesday" from "at 2pm to call Ruby Tuesday"."""
    if len(selection.used) != 2 or sentence.opener is None or "problem" in selection.clauses[-1]:
        return None
    hour, day = selection.used
    if day.end - day.start != 1 or day.said.keys() != {"weekdays"} or not hour.end <= sentence.opener < day.start - 1:
        return None
    capitals = all(sentence.between(at, at + 1).istitle() for at in (day.start - 1, day.start))
    return day if capitals and hour.said.keys() <= CLOCK_SLOTS else None


def _could_be_the_day(group: Group, sentence: Sentence) -> bool:
    """Of words that are a time only sometimes: a holiday, or a day with which the sentence opens."""
    if not group.weak:
        return False
    first = sentence.tokens[group.start]
    dated = "positions" in group.said and first.kind == "ORDINAL" and not first.spelled
    opens = group.start == sentence.opening and (dated or "weekdays" in group.said)
    return opens or isinstance(group.said.get("days", (0,))[0], Holiday)


def _names_only_a_clock(sentence: Sentence) -> bool:
    slots = {slot for phrase in sentence.phrases if not phrase.weak for slot in phrase.said}
    return bool(slots) and slots <= {"clocks", "window", "zone"}


def _two_reminders(roles: Sequence[Role], sentence: Sentence) -> Selection | None:
    """A time and a message, then "and" with another time and another message."""
    groups = sorted(role.group for role in roles if not (role.group.weak or role.describes))
    groups = [group for group in groups if has(group.said, DAY_SLOTS | CLOCK_SLOTS | REPEAT_SLOTS)]
    framed = {at for frame in sentence.frames for at in frame.own}
    for first, second in pairwise(groups):
        between = {sentence.word(at) for at in range(first.end, second.start) if at not in framed}
        link, opens = sentence.word(second.start - 1), sentence.word(second.end) in ("to", "about")
        if link == "," or second.start - 1 in framed:
            another = opens and sentence.word(first.end) in ("to", "about")
        else:
            another = link in _AND_ALSO and (opens or not is_boundary(second.end, sentence))
        if another and second.end not in framed and between - _AND_ALSO - {","}:
            named = f"{sentence.quoted(first.start, first.end)} and {sentence.quoted(second.start, second.end)}"
            problem = f"That is two reminders, {named}, and I take one at a time. Say the first on its own."
            return Selection(({"problem": problem},), (first,))
    return None


def _break_in_repeat(sentence: Sentence) -> Group | None:
    said = (at for at, token in enumerate(sentence.tokens) if token.text in _SIGNS_OF_A_BREAK)
    for at in dict.fromkeys(start for sign in said for start in range(max(sign - _LONGEST_RUN_UP, 0), sign + 1)):
        if found := sentence.parser.longest("break", at):
            return Group(at, found[0], ())
    return None


def _two_times(used: Sequence[Role], rival: Group, so_far: Said, sentence: Sentence) -> Selection:
    first, second = sorted((used[0].group, rival))
    named = f"{sentence.quoted(first.start, first.end)} and {sentence.quoted(second.start, second.end)}"
    if second.start == first.end + 1:
        first = first._replace(end=second.start)
    said: Said = {**so_far, "problem": f"That names two times, {named}. Which should I use?"}
    return Selection((said,), (first, second, *(role.group for role in used[1:])))


def _as_meant(role: Role, so_far: Said, sentence: Sentence) -> Said | None:
    """What the group says here. None where it is no time at all."""
    group, said, asking = role.group, role.group.said, sentence.asking
    if said.keys() == {"length"}:
        return _length_as_meant(role, so_far, sentence)
    if asking and asking.name == "Wake up" and said.keys() == {"until"} and "clocks" in said["until"] and not so_far:
        return said["until"]
    if "delay" in said and _is_a_title(group, sentence):
        return None
    if not group.weak:
        return without(said, {"length"}) if _is_how_long_it_takes(said, so_far) else said
    if said.keys() == {"repeats"}:
        return said if has(so_far, DAY_SLOTS) and role.connector != "to" else None
    phrase = Phrase(group.start, group.end, said, weak=True)
    if "zone" in said or is_season(phrase, sentence.phrases, sentence.tokens):
        return None
    if group.start == sentence.opening and _could_be_the_day(group, sentence) and _names_only_a_clock(sentence):
        # "Sat gym 10am" has its day, and "sun cream at 10" has none.
        return None if sentence.word(group.start) in ("sun", "weekend") else said
    if role.attached and asking and (is_boundary(group.end, sentence) or "weekdays" in said):
        return said
    last = group.end >= len(sentence.tokens) - (sentence.tokens[-1].kind == "MARK")
    after_words = asking is not None or ("delay" in said and sentence.tokens[group.start - 1].kind == "WORD")
    if last and after_words and not role.describes and ("delay" in said or "weekdays" in said or "undated" in said):
        return said if not has(so_far, DAY_SLOTS) and sentence.word(group.start - 1) != "the" else None
    if asking and not role.connector and sentence.word(group.start) == "for" and not has(so_far, CLOCK_SLOTS):
        return said if last and not has(so_far, _REAL_TIME) else None
    figure = sentence.tokens[group.start]
    if last and figure.kind == "ORDINAL" and not figure.spelled and group.start > 1 and not has(so_far, DAY_SLOTS):
        return said if not role.describes and not so_far else None
    holiday = isinstance(said.get("days", (0,))[0], Holiday)
    return said if holiday and asking and not role.connector and not has(so_far, DAY_SLOTS) else None


def _is_a_title(group: Group, sentence: Sentence) -> bool:
    """As in "watch 28 Days Later", where only those words have capitals."""
    typed = sentence.between(group.start, group.end)
    capitals = sum(word.istitle() for word in typed.split())
    follows = group.start > 0 and sentence.between(group.start - 1, group.start).islower()
    return (
        capitals > 1
        and typed.istitle()
        and follows
        and group.said.keys() == {"delay"}
        and not leads(group.start, sentence)
    )


def _length_as_meant(role: Role, so_far: Said, sentence: Sentence) -> Said | None:
    """It can be how long a repeat runs, how long to wait, or only how long the thing takes."""
    group, asking, length = role.group, sentence.asking, role.group.said["length"]
    if has(so_far, REPEAT_SLOTS):
        return (
            None
            if group.weak or sentence.word(group.end) == "off" or _is_how_long_it_takes(group.said, so_far)
            else group.said
        )
    if (
        has(so_far, CLOCK_SLOTS)
        and not length.elapsed
        and (role.attached or sentence.word(group.start + 2) == "next")
        and not group.weak
    ):
        return group.said
    if asking and group.end < asking.end and sentence.word(asking.end) in ("before", "prior", "ahead"):
        return {"offset": length.times(-1)}
    if has(so_far, _REAL_TIME - (frozenset() if length.seconds else CLOCK_SLOTS)):
        return None
    if asking is None:
        waits = group.start == 0 and sentence.word(group.end) in ("", ":", ",", "-", "to")
    else:
        waits = (
            asking.name == "Timer"
            or sentence.word(group.end) == "then"
            or (role.attached and (is_boundary(group.end, sentence) or group.end < asking.end))
        )
    return {"delay": length} if waits and not (asking and asking.kind == "enter") else None


def _is_how_long_it_takes(said: Said, so_far: Said) -> bool:
    """Ten days end a daily repeat, but "for 10 minutes" is how long to do the thing."""
    step = said.get("step") or so_far.get("step", 86399)
    return "length" in said and said["length"].roughly().total_seconds() <= step


def _adds(role: Role, said: Said, so_far: Said, used: Sequence[Role], sentence: Sentence) -> bool:
    """Whether a group is about when to ring, given what is known already."""
    another_day = role.describes and has(said, DAY_SLOTS | REPEAT_SLOTS) and names_its_day(so_far)
    if "offset" in so_far and not (has(so_far, DAY_SLOTS) and "clocks" in so_far) and not another_day:
        return True
    if _anchors(said, so_far):
        return True
    names_a_day = role.describes and has(said, DAY_SLOTS) and not has(said, REPEAT_SLOTS)
    verbs = {sentence.word(role.group.start - back) for back in (1, 2) if names_a_day}
    if verbs & _ATTENDS and not another_day and not any(each.attached for each in used):
        # "Attend the Friday meeting at 3" is on Friday. "Order the Sunday roast at 3" need not be on Sunday.
        return True
    if not role.connector:
        if names_a_day and (another_day or (verbs & CHORES and used)):
            return False
        named = role.describes and has(said, REPEAT_SLOTS) and sentence.word(role.group.start - 1) not in ("a", "an")
        return not named or (sentence.asking is not None and sentence.asking.kind == "enter")
    if role.describes:
        if has(so_far, REPEAT_SLOTS) and said.keys() <= BOUND_SLOTS:
            return True
        fills = "clocks" in said and not has(so_far, CLOCK_SLOTS | {"delay"}) and not has(said, DAY_SLOTS)
        return role.connector != "to" and not has(said, REPEAT_SLOTS) and (fills or not has(so_far, _REAL_TIME))
    if not has(so_far, _REAL_TIME):
        return True
    if "vague" in said or ("offset" in said and role.connector == "to"):
        return "parts" in said and not has(so_far, CLOCK_SLOTS | {"delay", "step"})
    if has(so_far, REPEAT_SLOTS) or not any(each.attached for each in used):
        return not (role.embedded and has(so_far, REPEAT_SLOTS) and has(said, DAY_SLOTS))
    vague_day = said.keys() <= SPAN_SLOTS | BOUND_SLOTS
    return not vague_day and not (role.embedded and has(said, DAY_SLOTS | REPEAT_SLOTS))


def _anchors(said: Said, so_far: Said) -> bool:
    """A yearly or monthly repeat with no day of its own takes the message's date, rather than today's."""
    if "every" not in so_far or has(so_far, DAY_SLOTS | {"start"}) or has(said, REPEAT_SLOTS):
        return False
    dated = not isinstance(said.get("days", (0,))[0], int)
    return {"year": dated, "month": dated or "positions" in said}.get(so_far["every"].unit, False)


def _merged(so_far: Said, said: Said) -> Said | None:
    """Stricter than for phrases side by side: "tomorrow ... Friday" are two days, and "tonight ... 8am" two times."""
    if "offset" in so_far and not so_far["offset"].seconds and has(so_far, CLOCK_SLOTS):
        if so_far["offset"] == Length() and "clocks" not in so_far and any(map(_is_early, said.get("clocks", ()))):
            problem = "That morning's usual time could be too late for it. At what time should I remind you?"
            so_far = {**so_far, "problem": problem}
        said = without(said, CLOCK_SLOTS)
    if _is_outside_part(so_far, said) or _is_outside_part(said, so_far):
        return None
    relative = ["delay" in each or isinstance(each.get("days", (None,))[0], int) for each in (so_far, said)]
    if relative[0] != relative[1] and has(so_far, DAY_SLOTS) and has(said, DAY_SLOTS):
        return None if not has({**so_far, **said}, REPEAT_SLOTS) else joined(so_far, said)
    return joined(so_far, said)


def _is_early(clock: Clock) -> bool:
    return clock.half != "pm" and (0 if clock.half else _FIRST_BARE_AM) <= clock.hour <= _LAST_EARLY_HOUR


def _is_outside_part(parted: Said, clocked: Said) -> bool:
    if "clocks" in parted or len(parted.get("parts", ())) != 1:
        return False
    clocks = clocked.get("clocks", ())
    hours = [{"am": each.hour % 12, "pm": each.hour % 12 + 12, "24": each.hour}.get(each.half) for each in clocks]
    return any(hour is not None and not PARTS[parted["parts"][0]].is_near(hour) for hour in hours)


def _rivals(role: Role, used: Sequence[Role]) -> bool:
    """Two times that disagree are a question, unless their places show which is meant."""
    if not used or role.describes or role.group.weak or "vague" in role.group.said:
        return False
    if not role.connector and has(role.group.said, DAY_SLOTS) and not has(used[0].group.said, DAY_SLOTS | REPEAT_SLOTS):
        # In "the exam is tomorrow at 9, remind me at 8" it could be either day.
        return True
    return used[0].attached == role.attached and used[0].embedded == role.embedded and not used[0].describes


def _unused(sentence: Sentence, groups: Sequence[Group]) -> Group | None:
    """Words about time that stand by the ones that were read, and would change them."""
    read = [(group.start, group.end) for group in groups]
    read += [(phrase.start, phrase.end) for phrase in sentence.phrases if not phrase.weak]
    known = {at for start, end in read for at in range(start, end)}.union(*(frame.own for frame in sentence.frames))
    asking, opener = sentence.asking, sentence.opener
    if asking and asking.kind == "remind" and opener is not None and not any("offset" in each.said for each in groups):
        loose = [at for at in range(asking.end, opener) if at not in known]
        odd = [at for at in loose if sentence.word(at) in TIME_WORDS or sentence.tokens[at].numbers]
        if odd and len(loose) <= _MOST_LOOSE_WORDS:
            return Group(odd[0], loose[-1] + 1, ())
    for group in groups:
        if group.start - 1 not in known and sentence.word(group.start - 1) in _CHANGES_WHAT_FOLLOWS:
            return Group(group.start - 1, group.end, ())
        after = group.end + (sentence.word(group.end) == ",")
        denied = [phrase.end for phrase in sentence.phrases if phrase.start == after + 1 and not phrase.weak]
        if denied and sentence.word(after) == "not" and after not in known:
            return Group(after, denied[0], ())
        changes = sentence.word(after) in _CHANGES_WHAT_PRECEDES
        if after not in known and changes and (sentence.word(after) != "or" or after + 1 in sentence.timed):
            return Group(after, min(after + 2, len(sentence.tokens)), ())
    return None
