"""Phrases that stand side by side, put together: "on Friday", "at 5" and "London time" are one time."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from app.when.grammar.modifiers import is_season
from app.when.grammar.phrases import BOUNDARY_WORDS, Phrase, counts_things
from app.when.grammar.said import CLOCK_SLOTS, DAY_SLOTS, REPEAT_SLOTS, Said, has, joined
from app.when.grammar.sentence import Sentence
from app.when.grammar.spelling import words
from app.when.grammar.verbs import ONLY_VERBS

GLUE = words(", on at for ( ) of - and ; @ :")
_LONGEST_ZONE_CODE = 4
_COASTS = words("pacific eastern")
_FOR_PEOPLE = words("table reservation booking seats tickets")
_ALSO = words("and ; , &")


class Group(NamedTuple):
    start: int
    end: int
    clauses: tuple[Said, ...]
    """More than one where it lists alternatives: "weekdays at 7 and weekends at 9"."""
    weak: bool = False

    @property
    def said(self) -> Said:
        return self.clauses[-1]


def groups_of(sentence: Sentence, *, all_time: bool = False) -> list[Group]:
    """With `all_time` there is no message, so every weak phrase counts."""
    return [group for run in _runs(sentence) for group in _grouped(run, sentence, all_time)]


def is_boundary(at: int, sentence: Sentence) -> bool:
    return at >= len(sentence.tokens) or sentence.tokens[at].kind == "MARK" or sentence.word(at) in BOUNDARY_WORDS


def leads(at: int, sentence: Sentence) -> bool:
    """Whether nothing of the message comes before."""
    while sentence.word(at - 1) in (":", ",", "for", "at", "on", "-"):
        at -= 1
    return at <= sentence.opening or any(frame.start <= at <= frame.end for frame in sentence.frames)


def _runs(sentence: Sentence) -> Iterator[list[Phrase]]:
    run: list[Phrase] = []
    for phrase in sentence.phrases:
        gap = [sentence.word(at) for at in range(run[-1].end, phrase.start)] if run else []
        if run and (len(gap) > 2 or not GLUE.issuperset(gap) or sentence.word(phrase.end) == "'s"):
            yield run
            run = []
        run.append(phrase)
    if run:
        yield run


def _grouped(run: Sequence[Phrase], sentence: Sentence, all_time: bool) -> list[Group]:
    groups: list[Group] = []
    for place, phrase in enumerate(run):
        if phrase.weak and not all_time and not _is_backed(place, run, sentence):
            groups.append(Group(phrase.start, phrase.end, (phrase.said,), weak=True))
            continue
        last = groups[-1] if groups and not groups[-1].weak else None
        gap = {sentence.word(at) for at in range(last.end, phrase.start)} if last else set()
        if last and gap & _ALSO and _is_alternative(last.said, run[place:], gap):
            groups[-1] = Group(last.start, phrase.end, (*last.clauses, phrase.said))
        elif last and (both := joined(last.said, phrase.said)) is not None:
            groups[-1] = Group(last.start, phrase.end, (*last.clauses[:-1], both))
        else:
            groups.append(Group(phrase.start, phrase.end, (phrase.said,)))
    return groups


def _is_alternative(said: Said, rest: Sequence[Phrase], gap: set[str]) -> bool:
    slots = frozenset(slot for phrase in rest[:3] for slot in phrase.said)
    named = DAY_SLOTS | REPEAT_SLOTS
    if not (has(said, named) and slots & named):
        return False
    both_timed = has(said, CLOCK_SLOTS) and bool(slots & CLOCK_SLOTS)
    return ";" in gap or both_timed or (gap != {","} and joined(said, rest[0].said) is None)


def _is_backed(place: int, run: Sequence[Phrase], sentence: Sentence) -> bool:
    """Whether the phrases beside a weak one make it a time too: "tomorrow 7", "5pm London"."""
    phrase, others = run[place], [*run[:place], *run[place + 1 :]]
    if is_season(phrase, sentence.phrases, sentence.tokens):
        return False
    said, strong = phrase.said, [other.said for other in others if not other.weak]
    closes = place + 1 < len(run) or is_boundary(phrase.end, sentence)
    if "zone" in said:
        timed = any(_holds_a_clock(other.said) for other in run[:place])
        asked = sentence.asking is not None and leads(run[0].start, sentence)
        if sentence.word(phrase.start) == "in" and len(sentence.word(phrase.start + 1)) > _LONGEST_ZONE_CODE:
            # "Lunch at 1 in Paris" is where, not whose clock.
            return timed and asked and sentence.opener == run[-1].end
        if sentence.word(phrase.start - 1) in ("of", "for") and sentence.names_a_thing(phrase.end):
            # "At 5 for London trip".
            return timed and sentence.word(phrase.end - 1) == "time"
        # In "9am Pacific buy milk" no noun follows for the name to qualify.
        closes = closes or sentence.word(phrase.end) in ONLY_VERBS or sentence.word(phrase.start) in _COASTS
        return timed and (closes or asked or len(sentence.word(phrase.start)) <= _LONGEST_ZONE_CODE)
    beside = [other.said for other in run[max(place - 1, 0) : place + 2] if other is not phrase and not other.weak]
    if sentence.word(phrase.start) in ("am", "pm") and (place == 0 or any(map(_holds_a_clock, strong))):
        return False
    if "length" in said or "delay" in said or any(joined(said, other) is None for other in beside):
        return False
    if not strong:
        return _back_each_other(said, others) and (leads(run[0].start, sentence) or is_boundary(run[-1].end, sentence))
    if "clocks" in said or "window" in said:
        return _is_an_hour(place, run, sentence, closes)
    return closes or (place > 0 and ("parts" in said or leads(run[0].start, sentence)))


def _back_each_other(said: Said, others: Sequence[Phrase]) -> bool:
    """A day or a part of it, with an hour: "sat 10", "evening 7"."""
    telling = [other.said for other in others if other.said.keys().isdisjoint({"zone", "length", "delay"})]
    return any(("clocks" in other) != ("clocks" in said) for other in telling)


def _is_an_hour(place: int, run: Sequence[Phrase], sentence: Sentence, closes: bool) -> bool:
    """A bare number is one in "tomorrow 9 call Sam", and is none in "buy 2 tomorrow" or "a table for 4 tonight"."""
    phrase = run[place]
    if any("clocks" in other.said and not other.weak for other in run) and len(run) < 4:
        return False
    if sentence.word(phrase.start) == "for" and not leads(run[0].start, sentence):
        sets = sentence.asking is not None and sentence.asking.kind not in ("remind", "tell")
        return sets and (sentence.word(phrase.start - 1) not in _FOR_PEOPLE or phrase.end - phrase.start > 2)
    if place > 0:
        return closes or (leads(run[0].start, sentence) and not counts_things(sentence.tokens, phrase.end))
    plain_number = phrase.end - phrase.start == 1 and sentence.tokens[phrase.start].kind == "NUMBER"
    return (
        not plain_number or leads(phrase.start, sentence) or sentence.word(phrase.end) == "," or "parts" in run[1].said
    )


def _holds_a_clock(said: Said) -> bool:
    inner = (said.get("deadline", {}), said.get("start", {}), said.get("until", {}))
    return any(has(each, CLOCK_SLOTS) for each in (said, *inner))
