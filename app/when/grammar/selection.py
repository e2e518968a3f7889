"""Which of a sentence's phrases say when to ring, and which belong to its message.

Phrases that stand side by side form a group. The group next to the asking counts first. Others add to it where they
agree with it, unless the words around them show that they describe something else: "Friday's review", "a table for 8pm".
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from app.when.grammar.phrases import BOUNDARY_WORDS, Phrase, counts_things
from app.when.grammar.said import (
    BOUND_SLOTS,
    CLOCK_SLOTS,
    DAY_SLOTS,
    PARTS,
    REPEAT_SLOTS,
    Holiday,
    Said,
    has,
    joined,
    without,
)
from app.when.grammar.sentence import CONNECTORS, Sentence
from app.when.grammar.spelling import words
from app.when.wording import MONTH_NAMES, WEEKDAY_NAMES

_GLUE = words(", on at for ( ) of - and ; the")
_ALSO = words("and ; , &")
_DETERMINERS = words("the my our your his her their a an 's")
_PREPOSITIONS = words("on at in every this next by before until starting after around between tomorrow today tonight")
_CLAUSE_WORDS = words("that i im ill we he she they is are will if whether its about")
_TIME_WORDS = words(
    "every except until before after next last other past half quarter am pm oclock minutes hours day days week weeks"
    " month months year years weekend unless or ago between twice holidays"
) | {name.lower() for name in (*WEEKDAY_NAMES, *MONTH_NAMES)}
_CHANGES_WHAT_FOLLOWS = words("every except other past half quarter or until after")
_CHANGES_WHAT_PRECEDES = words("every except excluding unless until ago am pm")
_REAL_TIME = DAY_SLOTS | CLOCK_SLOTS | REPEAT_SLOTS | {"deadline", "undated", "problem", "start"}


class Group(NamedTuple):
    start: int
    end: int
    clauses: tuple[Said, ...]
    weak: bool = False

    @property
    def said(self) -> Said:
        return self.clauses[-1]


class Selection(NamedTuple):
    clauses: tuple[Said, ...]
    used: tuple[Group, ...]
    passed_over: tuple[Group, ...] = ()
    """Times in the message that could have been the one meant."""


def groups_of(sentence: Sentence, *, all_time: bool = False) -> list[Group]:
    """With `all_time` there is no message, so every weak phrase counts."""
    return [group for run in _runs(sentence) for group in _grouped(run, sentence, all_time)]


def _runs(sentence: Sentence) -> Iterator[list[Phrase]]:
    run: list[Phrase] = []
    for phrase in sentence.phrases:
        gap = [sentence.word(at) for at in range(run[-1].end, phrase.start)] if run else []
        # "Tonight for Friday" brings in what the reminder is about.
        if run and (len(gap) > 2 or not _GLUE.issuperset(gap) or "the" in gap or sentence.word(phrase.end) == "'s"):
            yield run
            run = []
        run.append(phrase)
    if run:
        yield run


def _grouped(run: Sequence[Phrase], sentence: Sentence, all_time: bool) -> Iterator[Group]:
    groups: list[Group] = []
    for place, phrase in enumerate(run):
        if phrase.weak and not all_time and not _is_backed(place, run, sentence):
            yield Group(phrase.start, phrase.end, (phrase.said,), weak=True)
            continue
        last = groups[-1] if groups and groups[-1].end == run[place - 1].end else None
        gap = {sentence.word(at) for at in range(last.end, phrase.start)} if last else set()
        if last and ";" not in gap and (both := joined(last.said, phrase.said)) is not None:
            groups[-1] = Group(last.start, phrase.end, (*last.clauses[:-1], both))
        elif last and gap & _ALSO and _is_alternative(last.said, run[place:], gap):
            groups[-1] = Group(last.start, phrase.end, (*last.clauses, phrase.said))
        else:
            groups.append(Group(phrase.start, phrase.end, (phrase.said,)))
    yield from groups


def _is_alternative(said: Said, rest: Sequence[Phrase], gap: set[str]) -> bool:
    slots = frozenset(slot for phrase in rest[:3] for slot in phrase.said)
    named = DAY_SLOTS | REPEAT_SLOTS
    return has(said, named) and bool(slots & named) and (gap != {","} or has(said, CLOCK_SLOTS))


def _is_backed(place: int, run: Sequence[Phrase], sentence: Sentence) -> bool:
    """Whether the phrases beside a weak one make it a time too: "tomorrow 7", "5pm London"."""
    phrase, others = run[place], [*run[:place], *run[place + 1 :]]
    said, following = phrase.said, sentence.word(phrase.end)
    strong = [other for other in others if not other.weak]
    closes = place + 1 < len(run) or _is_boundary(phrase.end, sentence)
    if "zone" in said:
        timed = any(has(each, CLOCK_SLOTS) for other in run[:place] for each in _with_inner(other.said))
        return timed and (closes or len(sentence.word(phrase.start)) <= 4)
    if any(joined(said, other.said) is None for other in strong) or "length" in said:
        return False
    if not strong:
        return (
            any(
                has(other.said, CLOCK_SLOTS) != has(said, CLOCK_SLOTS)
                and "zone" not in other.said
                and "length" not in other.said
                for other in others
            )
            and not counts_things(sentence.tokens, run[-1].end)
            and (run[0].start == 0 or _is_boundary(run[-1].end, sentence))
        )
    if "clocks" not in said and "window" not in said:
        return closes or (place > 0 and ("parts" in said or run[0].start == 0) and following != "'s")
    if place > 0:
        return closes or (_leads(run[0].start, sentence) and not counts_things(sentence.tokens, phrase.end))
    plain_hour = (
        sentence.tokens[phrase.end - 1].kind == "NUMBER" and not said.get("clocks", said.get("window", ()))[0].minute
    )
    asked_for = sentence.word(phrase.start) == "for" and (sentence.asking is None or sentence.asking.kind != "remind")
    return not plain_hour or asked_for or _leads(phrase.start, sentence) or following == "," or "parts" in run[1].said


def _with_inner(said: Said) -> list[Said]:
    return [said, said.get("deadline", {}), said.get("start", {}), said.get("until", {})]


def _is_boundary(at: int, sentence: Sentence) -> bool:
    return at >= len(sentence.tokens) or sentence.tokens[at].kind == "MARK" or sentence.word(at) in BOUNDARY_WORDS


def _leads(at: int, sentence: Sentence) -> bool:
    """Whether nothing of the message comes before."""
    while sentence.word(at - 1) in (":", ",", "for", "at", "on", "-"):
        at -= 1
    return at <= sentence.opening or any(frame.start <= at <= frame.end for frame in sentence.frames)


class _Place(NamedTuple):
    """How a group stands in its sentence."""

    group: Group
    attached: bool
    """It is next to the asking."""
    connector: str
    """The word that opens the message in which it stands, if it does."""
    describes: bool
    """It qualifies a noun, or is the object of "for" or "about"."""
    embedded: bool
    """It is in a clause of the message's own."""


def select(sentence: Sentence, *, prefer: int | None = None) -> Selection:
    """`prefer` is the token at which the group starts that the user chose."""
    places = [_place(group, sentence) for group in groups_of(sentence)]
    places.sort(
        key=lambda at: (
            at.group.start != prefer,
            not at.attached,
            at.describes,
            at.embedded,
            at.group.weak,
            at.group.start,
        )
    )
    clauses: tuple[Said, ...] = ({},)
    used: list[_Place] = []
    passed: list[Group] = []
    for place in places:
        said = _as_meant(place, clauses[-1], sentence)
        if said is None:
            continue
        wanted = place.group.start == prefer or _adds(place, said, clauses[-1], used, sentence)
        both = _merged(clauses[-1], said) if wanted else None
        if both is not None:
            clauses = (*clauses[:-1], *place.group.clauses[:-1], both)
            used.append(place)
        elif wanted and _rivals(place, used):
            named = " and ".join(f"“{sentence.between(at.group.start, at.group.end)}”" for at in (used[0], place))
            return Selection(
                ({"problem": f"That names two times, {named}. Which should I use?"},), (used[0].group, place.group)
            )
        elif not place.group.weak and has(said, DAY_SLOTS | {"clocks"}):
            passed.append(place.group)
    groups = tuple(sorted(place.group for place in used))
    if unused := _unused(sentence, groups):
        problem = f"I could not make sense of “{sentence.between(unused.start, unused.end)}”. When should I remind you?"
        return Selection((*clauses[:-1], {**clauses[-1], "problem": problem}), (*groups, unused))
    return Selection(clauses, groups, tuple(passed))


def _place(group: Group, sentence: Sentence) -> _Place:
    asking, opener = sentence.asking, _message_opener(sentence)
    before, first = sentence.word(group.start - 1), sentence.word(group.start)
    inside = opener is not None and group.start > opener
    attached = (
        asking is not None
        and not inside
        and (
            _leads(group.start, sentence)
            or (opener is not None and group.start >= asking.end)
            or any(
                group.end <= frame.start <= group.end + 1 and sentence.word(group.end) != "."
                for frame in sentence.frames
                if frame.kind != "calendar"
            )
        )
    )
    if sentence.starts_clause(group.start) and group.end >= len(sentence.tokens) - 1 and before != ":":
        inside = False
    bare = first not in _PREPOSITIONS
    in_frame = any(frame.start < group.start < frame.end for frame in sentence.frames)
    takes_for = asking is None or asking.kind != "remind"
    describes = not in_frame and (
        sentence.word(group.end) == "'s"
        or (before in _DETERMINERS and first not in _PREPOSITIONS - {"next", "tomorrow"})
        or (inside and before in ("about", "of", "re", "since"))
        or (
            inside
            and (before == "for" or first == "from")
            and not (takes_for and before == "for" and not _has_for(sentence))
        )
        or (inside and bare and not _is_boundary(group.end, sentence))
    )
    between = {sentence.word(at) for at in range(opener or 0, group.start)} if inside else set()
    connector = sentence.word(opener) if opener is not None and inside else ""
    return _Place(
        group,
        attached and not describes,
        connector,
        describes,
        bool(between & (_CLAUSE_WORDS - {connector} | {"that"})),
    )


def _has_for(sentence: Sentence) -> bool:
    """Whether "set a reminder" already has its "for" or "at"."""
    return sentence.asking is not None and any(
        sentence.asking.end <= phrase.start <= sentence.asking.end + 1 for phrase in sentence.phrases
    )


def _message_opener(sentence: Sentence) -> int | None:
    """The "to" or "about" after the asking."""
    if sentence.asking is None or sentence.asking.kind not in ("remind", "set", "tell", "noun"):
        return None
    timed = {at for phrase in sentence.phrases for at in range(phrase.start, phrase.end)}
    starts = {phrase.start for phrase in sentence.phrases}
    for at in range(sentence.asking.end, len(sentence.tokens)):
        word = sentence.word(at)
        if at in timed:
            continue
        if word in CONNECTORS and not (word == "to" and at + 1 in starts and sentence.asking.kind != "remind"):
            return at
        if word in (":", ".") or (at == sentence.asking.end and word not in _TIME_WORDS | _GLUE | {"in", "please"}):
            break
    return None


def _as_meant(place: _Place, so_far: Said, sentence: Sentence) -> Said | None:
    """What the group says here. None where it is no time at all."""
    group, said, asking = place.group, place.group.said, sentence.asking
    if said.keys() == {"length"}:
        if has(so_far, REPEAT_SLOTS):
            return None if group.weak or not _outlasts_a_step(said, so_far) else said
        timer = asking is not None and asking.name == "Timer"
        wanted = place.attached and (_is_boundary(group.end, sentence) or group.end < (asking.end if asking else 0))
        alone = group.start == 0 and sentence.word(group.end) in ("", ":", ",", "-", "to")
        return {"delay": said["length"]} if (timer or wanted or alone) and not has(so_far, _REAL_TIME) else None
    if not group.weak:
        return said
    if "repeats" in said and len(said) == 1:
        return said if has(so_far, DAY_SLOTS) and place.connector != "to" else None
    if "zone" in said:
        return None
    if place.attached and (_is_boundary(group.end, sentence) or "weekdays" in said):
        return said
    if "delay" in said and group.end == len(sentence.tokens) and asking and not so_far:
        return said
    holiday = isinstance(said.get("days", (0,))[0], Holiday)
    return said if holiday and asking and not place.connector and not has(so_far, DAY_SLOTS) else None


def _outlasts_a_step(said: Said, so_far: Said) -> bool:
    """ "For 10 days" ends a daily repeat, but "for 10 minutes" is how long to do the thing."""
    return said["length"].roughly().total_seconds() > so_far.get("step", 86399)


def _adds(place: _Place, said: Said, so_far: Said, used: Sequence[_Place], sentence: Sentence) -> bool:
    """Whether a group is about when to ring, given what is known already."""
    if "offset" in so_far and not has(so_far, DAY_SLOTS | {"clocks"}):
        return True
    if not place.connector:
        return not (
            place.describes and has(said, REPEAT_SLOTS) and sentence.word(place.group.start - 1) not in ("a", "an")
        )
    if place.describes:
        if has(so_far, REPEAT_SLOTS) and said.keys() <= BOUND_SLOTS:
            return True
        fills = "clocks" in said and not has(so_far, CLOCK_SLOTS | {"delay"}) and not has(said, DAY_SLOTS)
        return place.connector != "to" and not has(said, REPEAT_SLOTS) and (fills or not has(so_far, _REAL_TIME))
    if not has(so_far, _REAL_TIME):
        return True
    if "vague" in said or ("offset" in said and place.connector == "to"):
        return "parts" in said and not has(so_far, CLOCK_SLOTS | {"delay", "step"})
    if not any(each.attached for each in used) or has(so_far, REPEAT_SLOTS):
        return not (place.embedded and has(so_far, REPEAT_SLOTS) and has(said, DAY_SLOTS))
    vague_day = said.keys() <= {"period", "months", "year"} | BOUND_SLOTS
    return not vague_day and not (place.embedded and has(said, DAY_SLOTS | REPEAT_SLOTS))


def _merged(so_far: Said, said: Said) -> Said | None:
    if "offset" in so_far and not so_far["offset"].seconds and has(so_far, CLOCK_SLOTS):
        said = without(said, CLOCK_SLOTS)
    for one, other in ((so_far, said), (said, so_far)):
        for clock in other.get("clocks", ()) if "clocks" not in one and len(one.get("parts", ())) == 1 else ():
            hour = {"am": clock.hour % 12, "pm": clock.hour % 12 + 12, "24": clock.hour}.get(clock.half)
            if hour is not None and not PARTS[one["parts"][0]].is_near(hour):
                return None
    differently_named = has(so_far, DAY_SLOTS) and has(said, DAY_SLOTS) and ("days" in so_far) != ("days" in said)
    relative = any(isinstance(day, int) for each in (so_far, said) for day in each.get("days", ()))
    return None if differently_named and (relative or "delay" in so_far or "delay" in said) else joined(so_far, said)


def _rivals(place: _Place, used: Sequence[_Place]) -> bool:
    """Two times that disagree are a question, unless their places show which is meant."""
    if not used or place.describes or place.group.weak or "vague" in place.group.said:
        return False
    return used[0].attached == place.attached and used[0].embedded == place.embedded and not used[0].describes


def _unused(sentence: Sentence, groups: Sequence[Group]) -> Group | None:
    """Words about time that stand by the ones that were read, and would change them."""
    timed = {
        at
        for phrase in (*groups, *(each for each in sentence.phrases if not each.weak))
        for at in range(phrase.start, phrase.end)
    }
    timed |= {at for frame in sentence.frames for at in frame.own}
    size, opener = len(sentence.tokens), _message_opener(sentence)
    anchored = any("offset" in group.said for group in groups)
    if groups and sentence.asking and sentence.asking.kind == "remind" and opener is not None and not anchored:
        loose = [at for at in range(sentence.asking.end, opener) if at not in timed]
        odd = [at for at in loose if sentence.word(at) in _TIME_WORDS or sentence.tokens[at].numbers]
        if odd and len(loose) <= 4:
            return Group(odd[0], loose[-1] + 1, ())
    for group in groups:
        if group.start - 1 not in timed and sentence.word(group.start - 1) in _CHANGES_WHAT_FOLLOWS - {"after"}:
            return Group(group.start - 1, group.end, ())
        after = group.end + (sentence.word(group.end) == ",")
        if after not in timed and sentence.word(after) in _CHANGES_WHAT_PRECEDES:
            return Group(after, min(after + 2, size), ())
    return None
