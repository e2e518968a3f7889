"""The ways in which people ask Kith to remember, to forget, and what it remembers. Pure functions."""

import re
from dataclasses import dataclass
from typing import Literal

from app.base.database import ID_LENGTH, ID_LETTERS
from app.memory.words import telling
from app.when.grammar.spelling import words
from app.when.grammar.verbs import CHORES, ONLY_VERBS, is_past
from app.when.read import read
from app.when.reading import MAX_TEXT, Context

Verb = Literal[
    "remember",
    "remember that",
    "forget that",
    "forget it",
    "forget about",
    "forget all about",
    "forget statement",
    "forget everything",
    "purge",
    "list",
    "recall",
    "promises",
]
"""The two that end in "that" point at what was just said. `recall` is a question, such as "remember when we met?"."""


@dataclass(frozen=True, slots=True)
class Phrase:
    verb: Verb
    subject: str = ""
    explicit: bool = False
    """Whether it names memory outright, and so cannot be about a task."""


def _whole(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE | re.DOTALL)


_LEAD_IN = (
    r"(?:(?:hey|hi|ok|okay|oh|and|also|so|now|well|actually|please|pls|just|btw|by the way|no|wait|oops|sorry|kith"
    r"|never ?mind|{name}|i (?:want|need|would like)(?: for)? you to|i'd like you to"
    r"|(?:can|could|would|will) you|you (?:can|should))[,!.:]? )*"
)
_THANKS = _whole(r"(?:,? (?:please|pls|for me|thanks|thank you|ok|okay|will you))+$")
_KEEP = r"(?:always )?(?:remember|rember|remeber|memori[sz]e|(?:keep|bear) in mind)"
_NOTE = (
    r"(?:don'?t|do not|never) forget|note(?: down)?|(?:make|take) a (?:mental )?note|for future reference"
    r"|for the record|(?:save|add) (?:this |that |it )?to (?:your )?memory"
)
_REMEMBER = _whole(
    rf"(?:(?P<keep>{_KEEP})|{_NOTE})"
    r"(?P<link>(?: this| that| the following| for later)? ?[:,\u2014\u2013] ?| - | that(?: |$)| )(?P<rest>.*)"
)
_POINTS_BACK = (
    rf"(?:{_KEEP} (?:this|that)(?: for later)?|(?:keep|bear) (?:this|that) in mind|don'?t forget (?:this|that))"
)
_AFTERWARDS = _whole(rf"(?P<rest>.+?)(?:[.!,;]| -| \u2014) (?:so |please )*{_POINTS_BACK}")
_ID = f"[{ID_LETTERS}]{{{ID_LENGTH}}}"
_FORGET = _whole(
    rf"(?:forget|(?:delete|erase|remove|wipe|clear)(?= (?:\w+ ){{0,2}}memor(?:y|ies)(?:$| (?:about|of|that) | {_ID}$)"
    r"| what (?:i|you) |.* from (?:your )?memory$)) (?P<rest>.+?)(?P<named> from (?:your )?memory)?"
)
_SAID = r"(?:that )?(?:i(?:'ve| have)? (?:just )?(?:said|told you)|you (?:know|remember))"
_FORGETTING: tuple[tuple[Verb, bool, re.Pattern[str]], ...] = (
    ("forget it", False, _whole(r"(?:about )?it")),
    ("forget that", False, _whole(r"(?:about )?(?:that|this)(?: one| again)?")),
    (
        "forget that",
        True,
        _whole(
            r"(?:that|this|the last|my last) (?:memory|fact|message)|what i (?:just )?(?:said|told you)"
            r"|(?:that )?i (?:ever |just )?(?:said|told you|mentioned) (?:that|this|it)"
        ),
    ),
    (
        "forget everything",
        True,
        _whole(
            rf"(?:everything|all|it all|what)(?: {_SAID})?(?: about me)?|(?:all )?(?:your |my )?memor(?:y|ies)"
            r"|(?:this|our|the) (?:whole |entire )?(?:conversation|chat)"
        ),
    ),
    (
        "forget all about",
        True,
        _whole(rf"(?:everything|all (?:your )?memories|all(?= {_SAID}))(?: {_SAID})? about (.+)"),
    ),
    ("forget about", True, _whole(rf"(?:what {_SAID}|(?:the|your|my|that) memor(?:y|ies)) (?:about|of) (.+)")),
    ("forget statement", True, _whole(rf"(?:that|the (?:fact|memory) that|(?:the )?memory(?= {_ID}$)) (.+)")),
    ("forget about", False, _whole(r"(?:(?:all )?about )?(.+)")),
)
_PURGE = _whole(r"purge (?:the |my |all |all the )?backups")
_LIST = _whole(
    r"(?:tell me |show me )?(?:what|what else|what all|everything) (?:do |can )?you "
    r"(?:remember|recall|know(?= about me$))(?: (?:about|of|regarding) (?P<a>.+))?"
    r"|what have i (?:told you|asked you to remember)(?: about (?P<b>.+))?"
    r"|what did i ask you to remember(?: about (?P<c>.+))?"
    r"|(?:list|show(?: me)?|what are) (?:all )?(?:my |your )?memories(?: (?:about|of) (?P<d>.+))?"
)
_RECALL = _whole(
    r"(?:(?:do|did|don't) you (?:still )?)(?:remember|recall) (?!to )(?P<a>.+)"
    r"|(?:you )?(?:remember|recall) (?P<b>(?:when|where|what|who|how|why|which|whether|if|th(?:e|at) time)\b.+)"
    r"|what (?:do you know|did i (?:say|tell you)) about (?P<c>.+)"
)
_PROMISES = _whole(
    r"(?:what|which|did|have|do|any|list|show|tell me|remind me (?:of )?what)\b.{0,30}?"
    r"\b(?:you(?:'ve)? (?:\w+ )?promised?|your (?:\w+ )?promises|promises (?:did|have|do) you|open promises)\b"
    r"(?P<rest>.*)"
)
_ABOUT_TASKS = _whole(r"\b(?:reminders?|alarms?|timers?|tasks?)\b")
_ALSO_A_REMINDER = _whole(r"\b(?:remind|wake|alert|ping) (?:me|us)\b|\bset (?:a|an|the) (?:reminder|alarm|timer)\b")
_OWES = _whole(
    r"(?:i|we)(?:'ve| have| still| also| really)* "
    r"(?:(?:have|need|got|ought|want|(?:am|are) supposed) to|gotta|must|should) (\w+)"
)
_OPENS_A_CLAUSE = _whole(r"(?:the|my|our|his|her|their|all|\w+'s) \S+ \S+")
_HAS_PLANS = _whole(r"(?:i|we)(?: have|'ve got| have got) (?!had |been )")
_SAYS_SO = re.compile(
    r"[:=]\s*\D|\b(?:[Ii]t|[Hh]e|[Ss]he|[Tt]hat)'s |\w's (?:in|on|at|a|the) |[^\x00-\u2e7f]"
    r"|\b(?:number|code|pin|PIN|password) \S*\d|^[A-Z]\w+ [a-z]{3,}(?:s|ed) (?!at |on |tomorrow|today)\w"
)
_SUBJECTS = words("i im ive id ill we weve he she they it its there theres you")
_FINITE = words(
    "is are was were am has have had will would can cant cannot does doesnt do dont isnt arent wont means costs"
    " lives works likes loves hates prefers needs takes uses expires opens closes starts ends goes wears drinks eats"
    " owes owns speaks plays gets comes keeps runs leaves wants"
)
_ITS_VERB = _whole(rf"\b(?:{'|'.join(sorted(_FINITE))}|in|at|on)\b")
_QUESTION = _whole(
    r"(?:what|where|when|who|whom|whose|which|why|how|do|does|did|is|are|was|were|am|have|has)(?:'?s|'re)?\b"
    r"|(?:tell|remind) me (?:again )?(?:what|where|when|who|which|why|how|about|my)\b|.*\?$"
)


def phrase_in(text: str, context: Context, *, name: str = "kith") -> Phrase | None:
    said = _bare(text, name)
    if _PURGE.fullmatch(said):
        return Phrase("purge")
    if found := _PROMISES.fullmatch(said):
        return Phrase("promises", found["rest"].strip())
    if found := _LIST.fullmatch(said):
        return Phrase("list", _group(found))
    if found := _RECALL.fullmatch(said):
        return Phrase("recall", _group(found))
    if found := _FORGET.fullmatch(said):
        return _forgetting(found["rest"], explicit=bool(found["named"]))
    if re.fullmatch(_POINTS_BACK, said, re.IGNORECASE):
        return Phrase("remember that")
    return None if _ALSO_A_REMINDER.search(said) else _remembering(said, text, context)


def is_question(text: str, *, name: str = "kith") -> bool:
    return _QUESTION.match(_bare(text, name) + "?" * text.rstrip().endswith("?")) is not None


def topic_of(statement: str) -> frozenset[str]:
    """The telling words before its verb."""
    return telling(_ITS_VERB.split(statement)[0])


def _bare(text: str, name: str) -> str:
    said = re.sub(r"[^\S\n]+", " ", text.replace("\u2019", "'")).strip()
    said = re.sub(f"^{_LEAD_IN.format(name=re.escape(name))}", "", said, flags=re.IGNORECASE)
    return _THANKS.sub("", said.rstrip(" .!?")).rstrip(" .!?")


def _group(found: re.Match[str]) -> str:
    return next(filter(None, found.groups()), "")


def _forgetting(rest: str, *, explicit: bool) -> Phrase | None:
    for verb, names_memory, pattern in _FORGETTING:
        if found := pattern.fullmatch(rest):
            subject = _group(found)
            if verb == "forget statement" and rest.lower().startswith("that ") and not _is_statement(subject):
                # "Forget that dentist thing."
                verb, names_memory = "forget about", False
            if not (names_memory or explicit) and _ABOUT_TASKS.search(subject):
                return None
            return Phrase(verb, subject, explicit or names_memory)
    return None


def _remembering(said: str, text: str, context: Context) -> Phrase | None:
    if found := _AFTERWARDS.fullmatch(said):
        rest, firm, introduced = found["rest"], True, False
    elif found := _REMEMBER.fullmatch(said):
        rest, firm, introduced = found["rest"].strip(), bool(found["keep"]), found["link"] != " "
    else:
        return None
    if not rest:
        return Phrase("remember that")
    if text.rstrip().endswith("?") and not re.search(r"\b(?:can|could|would|will) you\b|, ok", text, re.IGNORECASE):
        return Phrase("recall", rest)
    if re.match(r"(?:to|about|not to) ", rest, re.IGNORECASE):
        return None
    timed = read(text[:MAX_TEXT], context).schedule is not None
    if ((owed := _OWES.match(rest)) and (timed or owed[1].lower() in CHORES)) or (timed and _HAS_PLANS.match(rest)):
        return None
    if _is_statement(rest) or (found.groupdict().get("link") == " that " and _OPENS_A_CLAUSE.match(rest)):
        # "Don't forget that the meeting is at 3" wants a ring.
        return Phrase("remember", _as_typed(rest, text)) if firm or not timed else None
    chore = rest.split()[0].lower() in ONLY_VERBS
    return Phrase("remember", _as_typed(rest, text)) if introduced and not (timed or chore) else None


def _is_statement(rest: str) -> bool:
    """Whether it has a verb of its own, unlike "the milk" and "call mum"."""
    if _SAYS_SO.search(rest) and rest.split()[0].lower() not in CHORES:
        return True
    first, *others = re.findall(r"[^\W_]+", rest.lower().replace("'", "")) or [""]
    if first in _SUBJECTS:
        return bool(others)
    clause = re.split(r"\b(?:to|if|that|which|before|after|when|i|we)\b", " ".join(others))[0].split()
    return first not in ONLY_VERBS and any(
        word in _FINITE or (is_past(word) and place < len(clause) - 1) for place, word in enumerate(clause)
    )


def _as_typed(rest: str, text: str) -> str:
    """A mark at the end of a password is part of it."""
    at = text.replace("\u2019", "'").find(rest)
    after = text[at + len(rest) :].rstrip() if at >= 0 else ""
    kept = after if after in ("!", "!!", "?") and re.search(r"\d\S*$|\bpass(?:word|code)", rest) else ""
    return (text[at : at + len(rest)] if at >= 0 else rest) + kept
