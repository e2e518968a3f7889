"""The words that hang a time on the user's day: "when I wake up", "30 minutes before bed", "at the end of work"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from app.when.grammar.sentence import Sentence
from app.when.schedule import AnchorName

MOST_OFFSET_MINUTES = 720
BEFORE_WORK_MINUTES = 60
_I = r"i(?:['\u2019]?m| am|['\u2019]?ve| have)?(?: first)?"
_WORK = r"(?:work(?:ing)?(?: ?day)?|my (?:work ?day|shift))"
# What the user does, after "when"; and the name of that moment, after "at".
_MOMENTS: dict[AnchorName, tuple[str, str]] = {
    "wake": (
        r"(?:wake(?: ?up)?|get up)(?! (?:up|the|my|him|her|them)\b)|woken up|get out of bed|awake",
        r"waking(?: up)?|getting up",
    ),
    "bedtime": (r"go(?:ing)? to (?:bed|sleep)|sleep", r"(?:my )?bed ?time|going to (?:bed|sleep)"),
    "work_start": (rf"(?:start|begin) {_WORK}", rf"(?:the )?(?:start|beginning) of (?:the )?{_WORK}|starting work"),
    "work_end": (
        rf"(?:finish(?:ed)?|stop|end|done with) {_WORK}|(?:clock|knock) (?:off|out)",
        rf"(?:the )?end of (?:the )?{_WORK}|finishing work",
    ),
}
_BARE: dict[AnchorName, str] = {
    "wake": r"after waking(?: up)?",
    "bedtime": r"before (?:bed|sleep)",
    "work_start": r"before work(?: starts| begins)?|(?:when|after) work (?:starts|begins)",
    "work_end": r"after work(?: ends)?|(?:when|before) work (?:ends|finishes)",
}
_PLACES: dict[AnchorName, str] = {
    "work_start": r"(?:get (?:in ?)?to|arrive at) (?:work|the office)",
    "work_end": r"(?:leave|get off) (?:work|the office)",
}
_WHEN = r"when(?:ever)?|once|as soon as|before|after"
_NO_NOUN_FOLLOWS = (
    r"(?![\w'\u2019-]| (?:on (?:the|my|it|a)|routine|stor(?:y|ies)|drinks|snack|party|hours|from (?:a|my|the))\b)"
)
_HINT = r"wak|wok|get(?:ting)? up|bed|sleep|work|shift|office|[cn]l?ock o"
_LENGTH_WORDS = 6


class Mention(NamedTuple):
    anchor: AnchorName
    offset_minutes: int
    start: int
    end: int
    loose: bool
    """It could be any time around then, or is a place, so that alone it is no time."""


def anchors_in(text: str) -> Iterator[Mention]:
    if not re.search(_HINT, text, re.IGNORECASE):
        return
    for anchor, (doing, moment) in _MOMENTS.items():
        place = rf"|(?P<place>(?:{_WHEN}) {_I} (?:{_PLACES[anchor]}))" if anchor in _PLACES else ""
        ways = rf"(?:{_WHEN}) {_I} (?:{doing})|(?:at|upon|on|before|after) (?:{moment})|{_BARE[anchor]}{place}"
        pattern = rf"\b(?P<close>(?:right|just|first thing) )?(?P<words>{ways}){_NO_NOUN_FOLLOWS}"
        if found := re.search(pattern.replace(" ", r"\s"), text, re.IGNORECASE):
            yield _mention(anchor, found)


def _mention(anchor: AnchorName, found: re.Match[str]) -> Mention:
    words = found["words"].lower().split()
    sign = {"before": -1, "after": 1}.get(words[0])
    if sign and not found["close"] and (length := _length_ending(found.string[: found.start()])):
        return Mention(anchor, sign * length[1], length[0], found.end(), loose=False)
    vague = words[1:] == ["work"] and not found["close"]
    offset = -BEFORE_WORK_MINUTES if vague and sign == -1 else 0
    return Mention(anchor, offset, found.start(), found.end(), loose=vague or bool(found.groupdict().get("place")))


def _length_ending(text: str) -> tuple[int, int] | None:
    """Where it starts, and its minutes. "Read for 20 minutes before bed" has none, nor "every day before bed"."""
    for word in list(re.finditer(r"\S+", text))[-_LENGTH_WORDS:]:
        sentence = Sentence(f"{text[word.start() :]} before")
        for phrase in sentence.phrases:
            if (phrase.start, phrase.end) == (0, len(sentence.tokens)) and phrase.said.keys() == {"offset"}:
                length, before = phrase.said["offset"], text[: word.start()].lower().split()[-1:]
                if before in (["for"], ["every"]) or not (length.elapsed or word[0].isdigit()):
                    return None
                return word.start(), round(abs(length.roughly().total_seconds()) / 60)
    return None
