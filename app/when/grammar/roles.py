"""How a group of phrases stands in its sentence, which tells whether it says when to ring."""

from typing import NamedTuple

from app.when.grammar.groups import Group, groups_of, is_boundary, leads
from app.when.grammar.sentence import Sentence
from app.when.grammar.spelling import words
from app.when.grammar.verbs import CHORES

_DETERMINERS = words("the my our your his her their a an 's")
_PREPOSITIONS = words("on at in every this by before until starting after around between today tonight for from")
_NEVER_ADJECTIVES = _PREPOSITIONS | words("next tomorrow twice")
_CONDITIONS = words("if whether")
_CLAUSE_WORDS = words("that i im ill we he she they is are will if whether its about")


class Role(NamedTuple):
    group: Group
    attached: bool
    """It is next to the asking."""
    connector: str
    """The word that opens the message in which it stands, if it does."""
    describes: bool
    """It qualifies a noun, or is the object of "for" or "about"."""
    embedded: bool
    """It is in a clause of the message's own."""


def roles_of(sentence: Sentence) -> list[Role]:
    """The likeliest to say when comes first."""
    roles: list[Role] = []
    for group in groups_of(sentence):
        role = _role(group, sentence)
        adjoins = (
            bool(roles)
            and roles[-1].attached
            and group.start - roles[-1].group.end <= (sentence.word(group.start - 1) in ("and", "or"))
        )
        roles.append(role._replace(attached=True) if adjoins and not (group.weak or role.describes) else role)
    return sorted(roles, key=lambda role: (not role.attached, role.group.weak, role.describes, role.embedded))


def _role(group: Group, sentence: Sentence) -> Role:
    opener = sentence.opener
    set_apart = sentence.word(group.start - 1) in (",", ".", "-", ";") and group.end >= len(sentence.tokens) - 1
    if opener is None or group.start < opener or set_apart:
        describes = _qualifies(group, sentence) or _begins_an_object(group, sentence)
        return Role(group, not describes and _is_attached(group, sentence), "", describes, embedded=False)
    connector = sentence.word(opener)
    between = {sentence.word(at) for at in range(opener + 1, group.start)}
    describes = _qualifies(group, sentence) or _is_object(group, sentence)
    earlier = min((phrase.end for phrase in sentence.phrases if phrase.start > opener and not phrase.weak), default=0)
    purpose = earlier > 0 and any(sentence.word(at) in ("to", "for") for at in range(earlier, group.start - 1))
    return Role(group, False, connector, describes, connector == "that" or purpose or bool(between & _CLAUSE_WORDS))


def _is_attached(group: Group, sentence: Sentence) -> bool:
    asking = sentence.asking
    if asking is None:
        return group.start <= sentence.opening
    if sentence.opener is not None and asking.end <= group.start < sentence.opener:
        return True
    frames = [frame for frame in sentence.frames if frame.kind != "calendar" and not frame.must_do] or [asking]
    if group.start > sentence.opening:
        return leads(group.start, sentence) or (group.start == 1 and sentence.word(0) == "for")
    return any(frame.start <= group.end + 1 for frame in frames) or sentence.starts_clause(group.end + 1)


def _qualifies(group: Group, sentence: Sentence) -> bool:
    if any(frame.start < group.start < frame.end for frame in sentence.frames):
        return False
    if sentence.word(group.end) == "'s":
        return True
    after_determiner = sentence.word(group.start - 1) in _DETERMINERS
    names_a_thing = not is_boundary(group.end, sentence) or sentence.word(group.start - 1) in ("my", "our")
    return after_determiner and sentence.word(group.start) not in _PREPOSITIONS and names_a_thing


def _begins_an_object(group: Group, sentence: Sentence) -> bool:
    """With no "remind me to", only a time elsewhere shows that "watch Saturday Night Live" has none."""
    before = sentence.word(group.start - 1)
    if (before not in CHORES and before not in _CONDITIONS) or not group.said.keys() <= {"weekdays", "parts"}:
        return False
    if any(group.start - 1 in frame.own for frame in sentence.frames):
        return False
    elsewhere = any(not (phrase.weak or group.start <= phrase.start < group.end) for phrase in sentence.phrases)
    return elsewhere and _is_object(group, sentence)


def _is_object(group: Group, sentence: Sentence) -> bool:
    """In a message: "about Friday", "a table for 8pm", "the notes from Monday", "buy Sunday roast"."""
    before, first, asking = sentence.word(group.start - 1), sentence.word(group.start), sentence.asking
    if before == "for":
        # In "set a reminder to call Sam for 5pm" it belongs to the reminder.
        has_its_time = asking is None or any(0 <= phrase.start - asking.end <= 1 for phrase in sentence.phrases)
        return has_its_time or (asking is not None and asking.kind == "remind")
    if before in ("about", "of", "re", "since", "to", *_CONDITIONS) or (first == "from" and "window" not in group.said):
        return before != "to" or group.start - 1 != sentence.opener
    can_qualify = first not in _NEVER_ADJECTIVES and group.said.keys().isdisjoint({"days", "offset"})
    return can_qualify and not is_boundary(group.end, sentence)
