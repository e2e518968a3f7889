"""Birthdays and anniversaries, which come round every year though nobody says so."""

from app.when.grammar.groups import is_boundary
from app.when.grammar.said import CLOCK_SLOTS, Date, Either, Every, Said, has
from app.when.grammar.sentence import Sentence
from app.when.grammar.spelling import words
from app.when.grammar.verbs import CHORES

_OCCASIONS = words("birthday bday anniversary")
_ONLY_A_DATE = CLOCK_SLOTS | {"days", "offset", "zone", "either"}
_PURPOSES = CHORES | words("for about as")
_READINGS: tuple[tuple[str, Said], ...] = (("every year", {"every": Every("year")}), ("one time only", {}))


def with_occasion(said: Said, sentence: Sentence) -> Said:
    """Yearly where the sentence states the date. An errand or a calendar entry for that day has it on offer."""
    days = said.get("days", ())
    if len(days) != 1 or not isinstance(days[0], Date) or days[0].year or not said.keys() <= _ONLY_A_DATE:
        return said
    at = next((at for at, token in enumerate(sentence.tokens) if token.text in _OCCASIONS), None)
    if at is None:
        return said
    follows = sentence.word(at + 1)
    states = follows in ("is", "'s", "falls")
    # A birthday party and a 90th birthday happen once.
    before = [each for each in range(max(at - 2, 0), at) if each not in sentence.timed]
    numbered = any(sentence.tokens[each].numbers or sentence.between(each, each + 1)[0].isdigit() for each in before)
    if numbered or not (states or at + 1 in sentence.timed or is_boundary(at + 1, sentence)):
        return said
    asking = sentence.asking
    # No repeat can be counted in months before its day.
    if (asking and asking.kind in ("enter", "calendar")) or ("offset" in said and said["offset"].months):
        states = False
    elif not states and (asking is None or asking.start > at):
        states = not has(said, CLOCK_SLOTS) and _PURPOSES.isdisjoint(map(sentence.word, range(at)))
    return {**said, "either": (*said.get("either", ()), Either("yearly", _READINGS if states else _READINGS[::-1]))}
