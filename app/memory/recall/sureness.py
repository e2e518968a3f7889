"""Whether a hit is about the question in its own right. A wrong answer is worse than none."""

import re
from collections.abc import Collection
from itertools import pairwise, takewhile

from app.memory.recall import words
from app.memory.recall.question import Question

MOST_OF_IT = 0.66
SAME_MEANING, NEAR_MEANING = 0.55, 0.4
SHORT_QUESTION = 3
LETTERS_COMPARED = 5
LONGEST_READ = 2000

# "Where is my" and the like, in the languages that are most often typed beside English.
_NOT_ENGLISH = frozenset(
    words.sought(
        "wo wann wer ist sind mein meine der das où quand qui est sont mon ma mes le les"
        " dónde cuándo está mi mis el dove è mio mia il onde meu minha waar mijn het"
    )
)
_OF_ASKING = _NOT_ENGLISH.union(
    words.sought("put keep leave find get name called time thing things need want like user")
)
_NAMES_A_THING = re.compile(r"(?:where|what|who|when|which)(?:['\u2019]?s| is| are| was| were) ", re.IGNORECASE)


def is_sure(question: Question, text: str, held: Collection[str], likeness: float | None, *, memory: bool) -> bool:
    """`held` has the question's words that the text holds."""
    asked = [*question.words, *(question.speakers if memory else ())]
    needed = [word for word in asked if word not in _OF_ASKING] or asked
    # Which letters of a script without spaces make a word is not known, so a pair may straddle two.
    if pairs := [word for word in needed if words.is_unspaced(word) and len(word) > 1]:
        return 2 * sum(pair in held for pair in pairs) >= len(pairs)
    if not (missing := [word for word in needed if word not in held]):
        return bool(needed)
    said = _in_order(text[:LONGEST_READ])
    if _is_of_another(question, said, held):
        return False
    share = 1 - len(missing) / len(needed)
    # To an English model, any two sentences of another language are much alike.
    likeness = likeness if likeness and _NOT_ENGLISH.isdisjoint(asked) else 0
    if share >= MOST_OF_IT or (likeness >= SAME_MEANING and not share):
        return True
    if _NAMES_A_THING.match(question.text) and len(needed) < SHORT_QUESTION:
        return False
    if not (memory and share):
        return likeness >= SAME_MEANING
    return likeness >= NEAR_MEANING or len(needed) - len(missing) > 1 or _has_its_subject(needed, said)


def _in_order(text: str) -> list[str]:
    """With "" for each word that says nothing of the subject."""
    return ["".join(words.sought(word)[:1]) for word in words.split(text)]


def _is_of_another(question: Question, said: list[str], held: Collection[str]) -> bool:
    """The house key is not the car key."""
    for first, second in pairwise(_in_order(question.text)):
        if not (first and second) or (first in held) == (second in held) or {first, second} & _OF_ASKING:
            continue
        for one, other in pairwise(said):
            if second in held and one and one not in _OF_ASKING and _alike(second, other):
                return True
    return False


def _has_its_subject(needed: list[str], said: list[str]) -> bool:
    """That of "my spare key is with Ann" is the spare key."""
    start = next((place for place, word in enumerate(said) if word and word not in _OF_ASKING), len(said))
    subject = list(takewhile(bool, said[start:]))
    return bool(subject) and all(any(_alike(word, each) for each in needed) for word in subject)


def _alike(one: str, other: str) -> bool:
    return one.removesuffix("s")[:LETTERS_COMPARED] == other.removesuffix("s")[:LETTERS_COMPARED]
