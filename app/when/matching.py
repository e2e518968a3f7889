"""Which task a few words mean. Every word that matters must be in it, as a near miss could be another medicine."""

import re
from collections.abc import Sequence

from app.when.grammar.spelling import words
from app.when.grammar.verbs import PRESENT_OF

_WORD = re.compile(r"[^\W_]+")
_CLITIC = re.compile(r"['\u2019](?:s|ve|d|ll|m|re)\b")
_FILLERS = words("a an the my our your his her their i we me it this that to of for about with on at in and some one")
_SUFFIXES = ("ing", "ies", "ied", "ed", "es", "s", "e", "y")
_SHORTEST_STEM = 3
_INITIALS_IN_PLURAL = re.compile(r"[b-df-hj-np-tv-z]{2}s|ids")


def stem(word: str) -> str:
    """Always the start of the word's present form, so that it can be searched for."""
    word = PRESENT_OF.get(word, word)
    if word in ("going", "goes", "doing", "does") or _INITIALS_IN_PLURAL.fullmatch(word):
        return word[:2]
    for _ in range(2):
        fitting = (end for end in _SUFFIXES if word.endswith(end) and len(word) - len(end) >= _SHORTEST_STEM)
        word = word.removesuffix(next(fitting, ""))
    return word[:-1] if len(word) > _SHORTEST_STEM and word[-1] == word[-2] and word.isalpha() else word


_GENERAL = frozenset(map(stem, words("reminder task alarm appointment event thing just already up out off do go")))


def _stems(text: str) -> frozenset[str]:
    found = _WORD.findall(_CLITIC.sub("", text.lower()))
    # A last "a" is a name, as in "vitamin A".
    kept = [word for word in found if word not in _FILLERS] + ["a"] * (found[-1:] == ["a"])
    return frozenset(map(stem, kept))


def _needed(subject: str) -> frozenset[str]:
    named = _stems(subject)
    return named - _GENERAL or named


def best_matches(subject: str, descriptions: Sequence[str]) -> list[int]:
    """Those that say exactly the same; failing that, all that hold the subject's words."""
    named, needed = _stems(subject), _needed(subject)
    holding = {place: has for place, has in enumerate(map(_stems, descriptions)) if needed and needed <= has}
    exact = [place for place, has in holding.items() if has in (named, needed)]
    return exact or [place for place, has in holding.items() if named <= has] or list(holding)


def stems(subject: str) -> list[str]:
    """Any description that matches holds one of these. They are ASCII, which is all that LIKE folds the case of."""
    longest = max(sorted(_needed(subject)), key=len, default="")
    forms = [longest, *(past for past in PRESENT_OF if stem(past) == longest)]
    return [max(re.findall("[a-z0-9]+", form), key=len, default="") for form in forms]
