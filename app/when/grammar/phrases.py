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
_LONGEST_RUN_UP = 4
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
    found = {end: Phrase(at, end, said, weak=True) for end, said in parser.matches("weak_phrase", at).items()}
    for end, said in parser.matches("open_phrase", at).items():
        if _closes(parser, tokens, at, end, said):
            found[end] = Phrase(at, end, said)
    for end, said in parser.matches("phrase", at).items():
        dated = "days" in said and not parser.matches("times", end - 1)
        if tokens[end - 1].kind != "NUMBER" or dated or not counts_things(tokens, end):
            found[end] = Phrase(at, end, said)
    return [found[end] for end in sorted(found)]


def _closes(parser: Parser, tokens: Sequence[Token], at: int, end: int, said: Said) -> bool:
    """Whether an open phrase ends here, and is not the start of "at 5 houses" or "on the 3rd shelf"."""
    if end == len(tokens) or tokens[end].kind == "MARK" or tokens[end].text in BOUNDARY_WORDS:
        return True
    if parser.matches("phrase", end):
        return True
    leads = at == 0 or tokens[at - 1].text in _LEAD_INS
    if "clocks" in said:
        return leads or not counts_things(tokens, end)
    return tokens[end].text != "of" and (leads or bool(parser.matches("weak_phrase", end)))


def counts_things(tokens: Sequence[Token], end: int) -> bool:
    word = tokens[end].text if end < len(tokens) and tokens[end].kind == "WORD" else ""
    plural = len(word) > 3 and word.endswith("s") and not word.endswith(_SINGULAR_ENDINGS)
    return plural or word in ("of", "more", "other", "different", "new")
