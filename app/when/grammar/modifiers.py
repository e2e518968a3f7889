"""Time words that are part of a thing's name: "Sunday roast", "weekly report", "night shift", "second opinion"."""

from collections.abc import Sequence

from app.when.grammar.phrases import BOUNDARY_WORDS, Phrase
from app.when.grammar.said import (
    CLOCK_SLOTS,
    DAY_SLOTS,
    PARTS,
    REPEAT_SLOTS,
    Every,
    Holiday,
    Part,
    Said,
    has,
    names_its_day,
)
from app.when.grammar.spelling import words
from app.when.grammar.tokens import Token
from app.when.grammar.verbs import CHORES, ONLY_VERBS

_SETS_APART = words(", - : ; of")
_ON_THE_DAY = words("breakfast brunch lunch dinner supper party service mass parade")
_LAST_RANK = 5
_LONGEST_NAME = 2


def without_modifiers(phrases: Sequence[Phrase], tokens: Sequence[Token]) -> list[Phrase]:
    """A word before a noun is no time where the time beside that noun leaves it nothing to say."""
    modifiers = [phrase for phrase in phrases if is_modifier(phrase, phrases, tokens)]
    times = [phrase for phrase in phrases if not phrase.weak and phrase not in modifiers]
    return [phrase for phrase in phrases if phrase not in modifiers or not _gives_way(phrase, times, tokens)]


def is_modifier(phrase: Phrase, phrases: Sequence[Phrase], tokens: Sequence[Token]) -> bool:
    """Whether it is one word or a holiday, and the next could be the noun that it qualifies."""
    if not 0 < phrase.end < len(tokens):
        return False
    holiday = phrase.weak and isinstance(phrase.said.get("days", (0,))[0], Holiday)
    if phrase.end - phrase.start != 1 + (tokens[phrase.start].text == "the") and not holiday:
        return False
    noun = tokens[phrase.end]
    if noun.kind != "WORD" or noun.text in BOUNDARY_WORDS | {"of"} or any(each.start == phrase.end for each in phrases):
        return False
    word = tokens[phrase.end - 1]
    if phrase.said.keys() == {"positions"}:
        # "The 2nd dentist" and "15th dentist" are days.
        ranks = word.kind != "NUMBER" and (word.spelled or (phrase.weak and word.value <= _LAST_RANK))
        return ranks and noun.text not in ONLY_VERBS
    if holiday or phrase.said.keys() == {"weekdays"} or (phrase.weak and "weekdays" in phrase.said):
        return noun.text not in CHORES
    return phrase.said.keys() in ({"every"}, {"parts"})


def is_season(phrase: Phrase, phrases: Sequence[Phrase], tokens: Sequence[Token]) -> bool:
    """Christmas dinner is at Christmas, and Christmas shopping is not."""
    holiday = "days" in phrase.said and phrase.end - phrase.start == 1 and is_modifier(phrase, phrases, tokens)
    return holiday and tokens[phrase.end].text not in _ON_THE_DAY


def is_set_apart(phrase: Phrase, tokens: Sequence[Token]) -> bool:
    return phrase.start > 0 and tokens[phrase.start - 1].text in _SETS_APART


def _gives_way(modifier: Phrase, times: Sequence[Phrase], tokens: Sequence[Token]) -> bool:
    said = modifier.said
    if "positions" in said:
        return True
    beside = _before(modifier, times, tokens) + _after(modifier, times, tokens)
    others = [phrase.said.get("deadline", phrase.said) for phrase in beside]
    if "parts" in said:
        # In "Saturday morning practice at 8am" it goes with the day.
        of_a_day = any(
            phrase.end == modifier.start and phrase.said.keys() <= DAY_SLOTS - {"delay"} for phrase in beside
        )
        return not of_a_day and any(_settles_the_hour(other, PARTS[said["parts"][0]]) for other in others)
    if "every" in said:
        return any(_leaves_no_room(said["every"], other) for other in others)
    if modifier.weak and any(names_its_day(phrase.said) for phrase in times if phrase not in beside):
        return True
    # In "6 March Friday dentist" it only says the day again.
    restates = any(phrase.end == modifier.start and "days" in phrase.said for phrase in beside)
    return not restates and any(map(names_its_day, others))


def _before(modifier: Phrase, times: Sequence[Phrase], tokens: Sequence[Token]) -> list[Phrase]:
    found: list[Phrase] = []
    edge = modifier.start - is_set_apart(modifier, tokens)
    for phrase in reversed(times):
        if 0 <= edge - phrase.end <= bool(found):
            found.append(phrase)
            edge = phrase.start
    return found


def _after(modifier: Phrase, times: Sequence[Phrase], tokens: Sequence[Token]) -> list[Phrase]:
    later = [phrase for phrase in times if phrase.start > modifier.end]
    name = [token.text for token in tokens[modifier.end : later[0].start] if token.kind != "MARK"] if later else []
    if not later or len(name) > _LONGEST_NAME or not BOUNDARY_WORDS.isdisjoint(name):
        return []
    found = later[:1]
    for phrase in later[1:]:
        if phrase.start - found[-1].end <= 1:
            found.append(phrase)
    return [] if found[-1].end < len(tokens) and tokens[found[-1].end].text == "'s" else found


def _settles_the_hour(said: Said, part: Part) -> bool:
    """A bare hour still needs the part of the day: "at 7, morning run"."""
    if "clocks" in said:
        return all(each.half or not (part.holds(each.hour) or part.holds(each.hour + 12)) for each in said["clocks"])
    return has(said, CLOCK_SLOTS | {"step"}) or ("delay" in said and said["delay"].elapsed)


def _leaves_no_room(every: Every, said: Said) -> bool:
    """The time has a repeat of its own, or is counted from now. "Fortnightly call on Mondays" needs both."""
    if "every" in said or "step" in said or "delay" in said or said.get("days") == (0,):
        return True
    if every == Every("day"):
        return "positions" in said or (len(said.get("weekdays", ())) == 1 and not has(said, REPEAT_SLOTS))
    return every == Every("week") and "weekdays" in said and has(said, REPEAT_SLOTS)
