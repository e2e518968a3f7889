"""Turning a sentence about a personality into trait scores, with a word list."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from statistics import fmean

from resources import character

MIDDLE, POINTS_A_STEP, LOWEST, HIGHEST = 50, 17, 3, 97
PLAINLY = 1.25
LONGEST_PHRASE = 3
# "Not funny" says less than "serious" does, and "not too funny" less again.
DENIED, HALF_DENIED = -0.8, -0.4
_STRENGTH = {
    **dict.fromkeys(("very", "really", "extremely", "super", "highly", "incredibly", "always", "lots", "high"), 1.35),
    **dict.fromkeys(("bit", "slightly", "somewhat", "little", "touch", "mildly", "occasionally", "occasional"), 0.5),
    **dict.fromkeys(("hint", "sometimes", "fairly", "kinda"), 0.5),
}
_DENIALS = {"not", "no", "never", "without", "zero", "less", "low", "hardly", "avoid", "avoids", "skip", "skips", "nor"}
_EXCESS = {"too", "overly", "very", "excessively"}
_BREAKS = {",", ".", ";", "!", "but", "and", "yet", "though", "just", "with", "who"}
_ENDINGS = (
    ("ily", "y"),
    ("iness", "y"),
    ("ness", ""),
    ("ally", ""),
    ("ly", ""),
    ("ing", ""),
    ("ing", "e"),
    ("s", ""),
    ("th", ""),
)

Moves = Mapping[str, float]


@dataclass(frozen=True, slots=True)
class Described:
    scores: Mapping[str, int]
    """Only of the traits that the sentence speaks of."""
    understood: tuple[str, ...]


def described(sentence: str, starting: Mapping[str, int] | None = None) -> Described:
    """With no `starting` scores, each trait starts in the middle."""
    steps: defaultdict[str, list[float]] = defaultdict(list)
    understood = []
    for words, moves, weight in _mentions(_tokens(sentence)):
        understood.append(f"not {words}" if weight < 0 else words)
        # Denying a word says something only of its main trait: "not sarcastic" does not ask for evasion.
        for trait in list(moves)[: 1 if weight < 0 else None]:
            steps[trait].append(moves[trait] * weight)
    scores = {trait: _moved((starting or {}).get(trait, MIDDLE), _together(all_)) for trait, all_ in steps.items()}
    return Described(scores, tuple(dict.fromkeys(understood)))


def _moved(score: int, step: float) -> int:
    """A hint moves a score part of the way. A plain word goes all the way, but never against its own sense."""
    target = min(max(round(MIDDLE + POINTS_A_STEP * step), LOWEST), HIGHEST)
    if abs(step) < PLAINLY:
        return round(score + (target - score) * abs(step) / PLAINLY)
    return max(score, target) if step > 0 else min(score, target)


def _together(steps: list[float]) -> float:
    """Words that agree do not water each other down."""
    return max(steps, key=abs) if min(steps) >= 0 or max(steps) <= 0 else fmean(steps)


def _tokens(sentence: str) -> list[str]:
    plain = re.sub(
        r"\b\w+n['\u2019]t\b|\b(?:dont|doesnt|isnt|non)\b|\b(?:rather|instead) (?:than|of)\b", ", not", sentence.lower()
    )
    return re.findall(r"[a-z]+|[,.;!]", re.sub(r"\b(?:kind|sort) of\b", "kinda", plain))


def _mentions(tokens: list[str]) -> Iterator[tuple[str, Moves, float]]:
    place, strength, denial = 0, 1.0, 0.0
    while place < len(tokens):
        token = tokens[place]
        length, moves = _phrase_at(tokens, place)
        if moves:
            yield " ".join(tokens[place : place + length]), moves, denial or strength
            strength = 1.0
        elif token in _BREAKS:
            strength, denial = 1.0, 0.0
        elif token in _DENIALS:
            denial = DENIED
        elif denial and token in _EXCESS:
            denial = HALF_DENIED
        else:
            strength = _STRENGTH.get(token, strength)
        place += length


def _phrase_at(tokens: list[str], place: int) -> tuple[int, Moves]:
    for length in range(LONGEST_PHRASE, 0, -1):
        phrase = " ".join(tokens[place : place + length])
        forms = (phrase, *(phrase.removesuffix(end) + stem for end, stem in _ENDINGS if phrase.endswith(end)))
        if moves := next(filter(None, map(_word_list().get, forms)), None):
            return length, moves
    return 1, {}


@cache
def _word_list() -> dict[str, Moves]:
    return {word: group["moves"] for group in character("words")["groups"] for word in group["words"]}
