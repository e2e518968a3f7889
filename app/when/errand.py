"""Telling a job for a model, "every Friday check the newsletter stats", from a reminder, "at 5 check the oven"."""

import re
from collections.abc import Mapping
from dataclasses import replace

from app.base.text import one_line
from app.when.read import read
from app.when.reading import MAX_TEXT, Context, Reading
from app.when.resolution.setting import Guesses

_REMINDING = re.compile(
    r"\b(remind(er)?|alarm|timer|nag|ping me|wake me|forget|remember|make sure|i (need|have|must|should|want) to"
    r"|me an? (\w+ )?(nudge|shout|ping|poke|buzz|ring|call|heads.up|alert|notification))\b",
    re.IGNORECASE,
)
_INFORMATION = (
    r"(https?://|www\.|\b(stats|statistics|analytics|metrics|news|headlines|weather|forecast|prices?|exchange rates?"
    r"|scores?|web|web ?sites?|web ?pages?|online|feeds?|stock market|shares|traffic|releases?|uptime|disk space)\b)"
)
_ERRAND = re.compile(
    r"(summari[sz]e|look up|find out|brief me|update me|(give|send|write) me (an?|the|my|some)"
    r"|(tell me|let me know) (the|an?|about|what|which|who|how|if|whether|something))\b"
    rf"|(check|get|fetch|search|research|monitor|scan)\b.*{_INFORMATION}",
    re.IGNORECASE,
)
_WRITTEN = (
    r"\b(summary|summaries|brief(ing)?|report|digest|overview|recap|rundown|review|update|status|list|plan|agenda"
    r"|calendar|schedule|tasks|e?mails?|inbox|my (day|week)|joke|poem|haiku|story|quote|fact|idea|tip|recipe|riddle"
    r"|word|question|suggestion|workout|horoscope)s?\b"
)
# A reminder that is taken for a job would wait for a model, so a job must name something that a model can supply.
_JOB = re.compile(
    r"(summari[sz]e|look up|find out|brief me|update me"
    r"|(tell me|let me know) (what|which|who|how|if|whether|something))\b"
    rf"|((give|send|write|tell) me|let me know)( about| of)?( (?!(?:to|that|is|are|for|about)\b)\S+){{0,4}}"
    rf" ({_INFORMATION}|{_WRITTEN})"
    rf"|(check(?! in\b)|get|fetch|search|research|monitor|scan)( for)?( (?!(?:for|to|from|with)\b)\S+)* {_INFORMATION}",
    re.IGNORECASE,
)
_POLITE = re.compile(r"^\W*((please|(can|could|would|will) you)\W+)*|\W+please\W*$", re.IGNORECASE)
_FRAME = "remind me: "
_DOERS = {"model": "I do it and report", "user": "I only remind you"}


def is_errand(words: str) -> bool:
    return bool(_ERRAND.match(_POLITE.sub("", words)))


def untimed(text: str, reading: Reading) -> str:
    """The text without the words that were taken as time."""
    ends = (0, *(at for span in reading.spans for at in span), len(text))
    return one_line(" ".join(text[start:end] for start, end in zip(ends[::2], ends[1::2], strict=True)))


def read_errand(text: str, context: Context, choices: Mapping[str, str] | None = None) -> Reading | None:
    """For where a model is connected. A single time must open the sentence: later on, it may be what is asked about."""
    if len(text) > MAX_TEXT - len(_FRAME) or _REMINDING.search(text) or not _ERRAND.search(text):
        return None
    reading = read(_FRAME + text, context, choices or {})
    spans = tuple((max(start - len(_FRAME), 0), end - len(_FRAME)) for start, end in reading.spans)
    if reading.schedule is None or not spans:
        return None
    reading = replace(reading, spans=spans)
    if reading.channels:
        text = _without_channels(text, context)
    job, before = _POLITE.sub("", untimed(text, reading)).strip(" ,:;"), text[: spans[0][0]]
    if not (is_errand(job) and _JOB.match(job)) or (reading.kind == "once" and _POLITE.sub("", before).strip()):
        return None
    guesses = Guesses(choices or {})
    errand = guesses.pick("doer", "took it as a job: {}", _DOERS) == "model"
    assumed = (*reading.assumed, *guesses.made.values())
    return replace(reading, description=job, errand=errand, assumed=assumed, asked=True)


def _without_channels(text: str, context: Context) -> str:
    """Kith sends the result there. A model that read "on Telegram" would try to."""
    from app.when.grammar.channels import channels_in

    naming = channels_in(_FRAME + text, context.channels or ())
    return naming.rest[len(_FRAME) :] if naming else text
