"""The words that say where a reminder goes: "text me on Telegram at 5", but not "remind me to text Sam on Signal"."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from app.when.grammar.sentence import Sentence
from app.when.grammar.spelling import words

PHONE = "phone"
MOST_NAMINGS = 3
BRANDS = {
    name.lower(): name
    for name in ("Telegram", "Matrix", "ntfy", "Discord", "Signal", "Slack", "WhatsApp", "Pushover", "Gotify", "SMS")
}
_MEANINGS = {
    PHONE: r"(?:my )?(?:(?:cell ?|mobile |smart|i)?phone|mobile|cell)|text(?: message)?|push(?: notification)?",
    "email": r"(?:my )?e-?mail",
    **{name: f"(?:my )?{name}" for name in BRANDS},
}
_SERVICE = rf"(?:{'|'.join(_MEANINGS.values())})(?![\w'\u2019-]|\.\w)"
_BY = r"(?:on|via|by|over|through|in|to)"
_WAY = rf"{_BY} {_SERVICE}(?:(?:,? and|,|,? &) (?:{_BY} )?{_SERVICE}){{0,4}}"
_VERB = (
    r"(?:(?:text|message|e-?mail|sms|whatsapp|telegram) (?:it to )?me"
    rf"|(?:send|shoot) me an? (?:(?:{_SERVICE} )?message|{_SERVICE}(?: (?:reminder|notification|alert))?))"
)
_ALSO = r"(?:(?:and|also|please|then) )*"
_SEND_IT = rf"(?:send|push|forward) (?:it|this|that|the reminder)(?: to me)?(?: also)? {_WAY}"
_END = r"(?: too| as well)?(?=(?:,? please|,? thanks)?[ .!]*$)"
# These are compiled when a sentence first needs them, and so not at every start.
_HINT = rf"\b(?:{_SERVICE}|message\b|via )"
_OPENING = rf"\b(?:(?P<verb>{_VERB})|{_SEND_IT}|(?:and |also )?{_WAY})\b(?: too| as well)?"
_AFTERTHOUGHT = (
    rf"(?:(?: ?[,.;]| -| and) {_ALSO}(?P<asks>{_SEND_IT}|{_VERB}(?: {_WAY})?)|(?: ?[,;]| -) {_ALSO}{_WAY}){_END}"
)
_LAST_WORDS = rf" (?!to |in ){_WAY}{_END}"
_FILLERS = words("at on for in and also please me a an the every")
# With one of these in the message, the service is where the user is to do it.
_USES_A_SERVICE = words(
    "text message dm email mail e call ring phone send reply answer respond write ask tell ping contact remind invite"
    " post share forward check read look open join meet meeting chat talk speak thank wish congratulate follow update"
    " install delete block add find submit file pay book order confirm cancel notify let get reach turn switch put set"
    " charge backup back stream watch play standup interview rsvp apply vote game"
)
_ASKS_FOR_A_JOB = r"^remind me: .*\b(?:send|give|tell|write|brief|update) me\b"
"""As `read_errand` puts it: "every morning send me the news on Telegram"."""


class Naming(NamedTuple):
    channels: tuple[str, ...]
    rest: str
    """The sentence without those words, with all else in its place."""


def channels_in(text: str, own_names: Collection[str] = ()) -> Naming | None:
    """A name of the user's own could be any word, so it counts only after "via"."""
    own = rf"\bvia (?P<own>{'|'.join(map(re.escape, own_names))})(?![\w-])" if own_names else ""
    if not re.search(_HINT, _folded(text)):
        return None
    channels: list[str] = []
    rest, texts, asks = text, False, False
    for _ in range(MOST_NAMINGS):
        if not (found := next(_namings(rest, own), None)):
            break
        parts = found.groupdict()
        named = [parts["own"]] if "own" in parts else _meant(found[0])
        # "Text me on Telegram" is for Telegram alone.
        if parts.get("verb") and named in ([], [PHONE]):
            texts = True
        else:
            channels += named or [PHONE]
        rest, asks = _without(rest, found), asks or bool(parts.get("asks"))
    if not (channels or texts) or not (asks or Sentence(rest).asking):
        return None
    return Naming(tuple(dict.fromkeys(channels or [PHONE])), rest)


def _namings(text: str, own: str) -> Iterator[re.Match[str]]:
    folded = _folded(text)
    for pattern in filter(None, (_OPENING, own)):
        if (found := re.search(pattern, folded)) and _precedes_the_message(text, found):
            yield found
    found = re.search(_AFTERTHOUGHT, folded)
    # "Find the photo and send it to my phone" is all the user's to do.
    if found and not (found[0].startswith(" and") and _uses_a_service(Sentence(text[: found.start()]))):
        yield found
    if own and (found := re.search(own + _END, folded)):
        yield found
    if (found := re.search(_LAST_WORDS, folded)) and _is_no_part_of_the_message(text, found):
        yield found


def _precedes_the_message(text: str, found: re.Match[str]) -> bool:
    sentence = Sentence(_without(text, found))
    around = {*sentence.timed, *range(sentence.opening), *(at for frame in sentence.frames for at in frame.own)}
    before = [(at, token) for at, token in enumerate(sentence.tokens) if token.start < found.start()]
    if not all(at in around or token.kind == "MARK" or token.text in _FILLERS for at, token in before):
        return False
    if found.groupdict().get("verb"):
        return True
    # In "remind me to email Sam" and "a reminder on my phone bill" the word belongs to what follows it.
    after = len(before)
    ends = after in around or sentence.word(after) in ("", "to", "that", "about", "at", "on", "in", "and", "please")
    is_a_verb = found[0].startswith("to ") and not found[0].startswith("to my ")
    return (ends or sentence.tokens[after].kind == "MARK") and not is_a_verb


def _is_no_part_of_the_message(text: str, found: re.Match[str]) -> bool:
    """As in "take my pills at 8 on Telegram", where it follows the time and the message has no use for it."""
    if re.search(_ASKS_FOR_A_JOB, _folded(text)):
        return True
    sentence = Sentence(text[: found.start()])
    of_an_event = sentence.word(sentence.opener or 0) in ("about", "of", "that")
    return len(sentence.tokens) - 1 in sentence.timed and not (of_an_event or _uses_a_service(sentence))


def _uses_a_service(sentence: Sentence) -> bool:
    framed = {at for frame in sentence.frames for at in frame.own}
    return any(token.text in _USES_A_SERVICE for at, token in enumerate(sentence.tokens) if at not in framed)


def _meant(said: str) -> list[str]:
    services = [each[0] for each in re.finditer(rf"\b{_SERVICE}", said)]
    if said.lstrip(" ,.;-").startswith("push "):
        del services[:1]
    names = [next(name for name, pattern in _MEANINGS.items() if re.fullmatch(pattern, each)) for each in services]
    # A verb that says only "text" gives way to the service that follows it.
    return names[1:] if len(names) > 1 and re.search(r"\btext (it to )?me\b", said) else names


def _without(text: str, found: re.Match[str]) -> str:
    """Blanks keep every other word where it was typed. A verb leaves one that asks as much, and fits its place."""
    width = found.end() - found.start()
    verb = "tell me" if width >= len("tell me") else "remind"
    return text[: found.start()] + (verb if found.groupdict().get("verb") else "").ljust(width) + text[found.end() :]


def _folded(text: str) -> str:
    """Of the same length, which `lower` alone does not promise."""
    return "".join(" " if each.isspace() else each.lower()[0] for each in text)
