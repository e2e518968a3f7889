"""With a model connected: which sentences are for it. A plain reminder or a command about tasks never is."""

import re
from typing import Literal

from app.conversation.requests import Plan
from app.when.errand import is_errand, untimed
from app.when.grammar.spelling import words
from app.when.reading import Reading

Route = Literal["kith", "model", "rewording"]
"""`rewording` is for a reminder whose time the grammar cannot read."""

MOST_WORDS_UNASKED = 16
_ABOUT_TASKS = re.compile(r"\b(reminders?|alarms?|timers?|tasks?|snooze)\b", re.IGNORECASE)
_OF_A_LISTING = words(
    "a about active agenda ahead alarm alarms alert alerts all am an and any anything appointment appointments are at"
    " calendar can check coming could current currently diary display do does doing due else event events everything"
    " for give going got happening has have how i in is it left let like list look looks many me meeting meetings my"
    " need next notification notifications now of on open out overdue pending planned plans please read remaining"
    " reminded reminder reminders s schedule scheduled see set show still task tasks tell that the there things timer"
    " timers to todo todos up upcoming view we what whats which you"
)
_SEVERAL_SENTENCES = re.compile(r"\?|\n|[a-z]{3}[.!] +[A-Z]")
_CHAT_OPENING = re.compile(
    r"\W*(please )?(help me|explain|translate|draft|suggest|recommend|imagine|pretend|delegate"
    r"|(write|compose) an? (\w+ )?(poem|haiku|limerick|sonnet|story|joke))\b",
    re.IGNORECASE,
)
_POINTS_BACK = re.compile(r"\b(about|of|to do) (that|this|it|them|those)\W*$", re.IGNORECASE)
_NO_MESSAGE = re.compile(
    r"reminder|yes|yeah|yep|sure|ok|okay|no|maybe|please|make it|how about|then|instead", re.IGNORECASE
)
_UNREAD_TIME = re.compile(
    r"\bremind me (?!(to|about|that|of|again|later)\b)\w.*? (to|about|that) "
    r"|\b(from now|the day (after|before)|eve of)\b",
    re.IGNORECASE,
)


def route_of(text: str, plan: Plan) -> Route:
    reading = plan.reading
    if plan.unread or plan.greets:
        return "model"
    if plan.unmatched:
        return "kith" if _ABOUT_TASKS.search(text) else "model"
    if reading.request:
        return "model" if reading.request.verb == "list" and not _only_lists(text, reading) else "kith"
    if reading.kind == "none":
        return "kith"
    if not reading.asked:
        return "model" if reading.kind == "ask" or _is_talk(text, reading) else "kith"
    rest = untimed(text, reading)
    if _POINTS_BACK.search(rest) and len(reading.description.split()) <= 2:
        return "model"
    return "rewording" if reading.kind == "ask" and _UNREAD_TIME.search(rest) else "kith"


def _only_lists(text: str, reading: Reading) -> bool:
    """Unlike "tips for better meetings"."""
    time = reading.request.time if reading.request else ""
    return _OF_A_LISTING.issuperset(
        re.findall(r"[^\W\d]+", text.replace(time, " ").casefold() if time else text.casefold())
    )


def _is_talk(text: str, reading: Reading) -> bool:
    """For a sentence that has a time, and no word that asks for a reminder."""
    answers_the_model = not _NO_MESSAGE.sub("", reading.description).strip(" ,.!")
    wants_something_now = is_errand(text) or _CHAT_OPENING.match(text)
    long = len(text.split()) > MOST_WORDS_UNASKED or _SEVERAL_SENTENCES.search(text)
    return bool(answers_the_model or wants_something_now or long)
