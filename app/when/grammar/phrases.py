"""Finding the phrases about time in a row of tokens."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import zip_longest
from typing import NamedTuple

from app.when.grammar import clocks, days, durations, frames, openings, places, repeats
from app.when.grammar.parser import Grammar, Parser
from app.when.grammar.said import Said
from app.when.grammar.spelling import words
from app.when.grammar.tokens import Token
from app.when.grammar.verbs import ONLY_VERBS

MAX_TIME_WORDS = 150
"""Past this many, a text is a list of figures and no sentence. It is not searched, so that reading stays quick."""

BOUNDARY_WORDS = words(
    "to that about with for and but or so at on in from please remind i we you my the a an is are was will if because"
    " then when before after until except every this next set make add wake alert notify tell ping nag thanks do"
    " sharp which as can could reminder alarm re regarding called named titled by starting works it its"
)
_LEAD_INS = words("me us reminder alarm , : .")
_SET_FOR = words("alarm reminder timer alert notification set one it")
_SINGULAR_ENDINGS = ("ss", "is", "us", "days", "thanks", "works", "wards", "mas", "perhaps", "unless", "always")
_EVERYWHERE = words(
    "WORD a an the to on at in for of and or but so with about from by as my our it i you we they this that is are was"
    " has have do if when up not all me make there where , . - : ' 's ( ) / & +"
)
_LONG_UNITS = words("day week month year")
_LONGEST_RUN_UP = 4
_LONGEST_TIME = 10
_WEAK_WORTH = 0.4
_PHRASE_COST = 0.1


class Phrase(NamedTuple):
    start: int
    end: int
    said: Said
    weak: bool = False
    """It is a time only beside another, or where a time is expected: "7", "sun", "morning", "London"."""


@cache
def grammar() -> Grammar:
    return Grammar(clocks.rules, durations.rules, days.rules, repeats.rules, places.rules, frames.rules, openings.rules)


@cache
def _telling() -> frozenset[str]:
    """Every phrase has one of these near its start, so the rest of a text need not be searched."""
    return grammar().vocabulary("phrase", "open_phrase", "weak_phrase") - _EVERYWHERE


def find_phrases(parser: Parser, tokens: Sequence[Token], text: str) -> list[Phrase]:
    """The phrases that, without overlapping, account for the most words."""
    worded = [0]
    for token in tokens:
        worded.append(worded[-1] + (token.kind != "MARK"))
    signs = _telling()
    telling = [at for at, token in enumerate(tokens) if token.text in signs or token.kind in signs]
    if len(telling) > MAX_TIME_WORDS:
        return [Phrase(0, 0, {"problem": "That holds too many numbers and times for me to choose one."})]
    starts = {start for at in telling for start in range(max(at - _LONGEST_RUN_UP, 0), at + 1)}
    starting = {at: _candidates(parser, tokens, at) for at in starts}
    best: list[tuple[float, tuple[Phrase, ...]]] = [(0, ())] * (len(tokens) + 1)
    for at in reversed(range(len(tokens))):
        best[at] = best[at + 1]
        for phrase in starting.get(at, ()):
            worth = (worded[phrase.end] - worded[at]) * (_WEAK_WORTH if phrase.weak else 1) - _PHRASE_COST
            score = round(worth + best[phrase.end][0], 2)
            if score >= best[at][0]:
                best[at] = (score, (phrase, *best[phrase.end][1]))
    return list(_with_zones(best[0][1], tokens, text))


def _with_zones(phrases: Sequence[Phrase], tokens: Sequence[Token], text: str) -> Iterator[Phrase]:
    """Adds the zones that no rule lists, which only their place after a time and their capitals give away."""
    for phrase, following in zip_longest(phrases, phrases[1:]):
        yield phrase
        if not phrase.weak and "clocks" in phrase.said:
            room = tokens[phrase.end : min(following.start if following else len(tokens), phrase.end + 5)]
            if found := places.unlisted_zone([text[token.start : token.end] for token in room]):
                yield Phrase(phrase.end, phrase.end + found[0], {"zone": found[1]})


def _candidates(parser: Parser, tokens: Sequence[Token], at: int) -> list[Phrase]:
    if tokens[at].text == "for" and at and tokens[at - 1].text in _SET_FOR and parser.matches("length", at + 1):
        return []
    if at and at + 1 in parser.matches("holiday_name", at - 1) and parser.matches("weekday", at):
        # Good Friday is not the coming Friday.
        return []
    found = {end: Phrase(at, end, said, weak=True) for end, said in parser.matches("weak_phrase", at).items()}
    for end, said in parser.matches("open_phrase", at).items():
        if _closes(parser, tokens, at, end, said):
            found[end] = Phrase(at, end, said)
    for end, said in parser.matches("phrase", at).items():
        dated = "days" in said and not parser.matches("times", end - 1)
        counts = tokens[end - 1].kind == "NUMBER" and not dated and counts_things(tokens, end)
        if not counts or (("clocks" in said or _opens_message(tokens, at, end)) and _leads(parser, tokens, at)):
            found[end] = Phrase(at, end, said)
    return [found[end] for end in sorted(found) if not _runs_into_message(found[end], parser, tokens)]


def _opens_message(tokens: Sequence[Token], at: int, end: int) -> bool:
    """Whether the word at `end` is the "of" of "remind me ... of the dentist"."""
    return tokens[end].text == "of" and any(token.text == "me" for token in tokens[:at])


def _runs_into_message(phrase: Phrase, parser: Parser, tokens: Sequence[Token]) -> bool:
    """Whether its end belongs to the noun after it: "at 5 a meeting", "for 3 month checkup", "Friday, March report"."""
    end = phrase.end
    if end - phrase.start < 2 or end == len(tokens) or tokens[end].text in BOUNDARY_WORDS:
        return False
    if tokens[end].kind != "WORD" or tokens[end].text == "'s":
        return tokens[end].text == "'s" and "days" in phrase.said and bool(parser.matches("month", end - 1))
    before, last = tokens[end - 2 : end]
    if len(phrase.said.get("clocks", ())) > 1 and before.text == "," and last.kind == "NUMBER":
        counted = counts_things(tokens, end) or tokens[end].text in _LONG_UNITS
        return counted and not parser.matches("phrase", end)
    if before.text == "," and last.spelled and end - phrase.start > 2:
        # A list that names days ends with "and": "on the 1st, last orders".
        listed = len(phrase.said.get("positions") or phrase.said.get("days", ())) > 1
        if listed and not parser.matches("phrase", end):
            return True
    if before.text in ("am", "pm", "noon") and "deadline" in phrase.said and tokens[end].text not in ONLY_VERBS:
        # "By 5pm Christmas shopping" is by 5pm.
        return bool(parser.matches("holiday", end - 1) or (last.spelled and parser.matches("place", end - 1)))
    if last.text == "a":
        return before.end < last.start and not parser.matches("phrase", end)
    if last.text in _LONG_UNITS and tokens[phrase.start].text == "for" and phrase.said.keys() == {"length"}:
        several = before.text == "-" or (before.kind == "NUMBER" and before.value > 1)
        return several and not parser.matches("phrase", end)
    # A list of months or parts of the day has its commas too.
    return before.text == "," and any(
        parser.matches(symbol, end - 1) and not parser.matches(symbol, end - 3) for symbol in ("month", "part")
    )


def _closes(parser: Parser, tokens: Sequence[Token], at: int, end: int, said: Said) -> bool:
    """Whether an open phrase ends here, and is not the start of "at 5 houses" or "on the 3rd shelf"."""
    if end == len(tokens) or tokens[end].kind == "MARK":
        return True
    # "Remind me about 2 tickets" and "about 5 a side" have no time.
    topic = tokens[at].text == "about"
    if (tokens[end].text in BOUNDARY_WORDS and not (topic and tokens[end].text == "a")) or parser.matches(
        "phrase", end
    ):
        return True
    if topic:
        return bool(parser.matches("weak_phrase", end) or parser.matches("open_phrase", end))
    if "clocks" in said:
        return not counts_things(tokens, end) or _leads(parser, tokens, at)
    if tokens[end].text == "of" and ("positions" in said or tokens[end - 1].numbers):
        return "positions" not in said and _opens_message(tokens, at, end) and _leads(parser, tokens, at)
    return bool(parser.matches("weak_phrase", end)) or _leads(parser, tokens, at)


def _leads(parser: Parser, tokens: Sequence[Token], at: int) -> bool:
    """Whether no message comes before, though other times may: "every Friday in November team meeting"."""
    reached: set[int] = set()
    for start in range(max(at - _LONGEST_TIME, 0), at + 1):
        if start == 0 or start in reached or tokens[start - 1].text in _LEAD_INS:
            reached.update((start,), parser.matches("phrase", start))
            if start and tokens[start - 1].text not in _LEAD_INS:
                reached.update(parser.matches("weak_phrase", start), parser.matches("open_phrase", start))
    return at in reached


def counts_things(tokens: Sequence[Token], end: int) -> bool:
    word = tokens[end].text if end < len(tokens) and tokens[end].kind == "WORD" else ""
    plural = len(word) > 3 and word.endswith("s") and not word.endswith(_SINGULAR_ENDINGS)
    return plural or word in ("of", "more", "other", "different", "new")
