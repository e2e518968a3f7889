"""When Kith speaks in a room with other people, and when it has stepped back. Pure functions."""

import re
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Literal

Resume = Literal["", "mention", "explicit_resume", "silence_minutes", "user_request_help"]
"""What brings Kith back. Empty while it takes part."""

TAKES_PART_FOR = timedelta(minutes=10)
"""After the owner's last words. Whatever they say later is another talk, which Kith has not been asked into."""
USUAL_SILENCE, LONGEST_SILENCE = 30, 7 * 24 * 60
BACK = "I am back."

_STEP_BACK = re.compile(
    r"(?:please )?(?:[/!]handoff|hand ?off|step (?:back|aside)|(?:be|stay|keep) quiet|stay out(?: of (?:it|this))?)"
    r"(?P<until>$|[ ,]+(?:please|until|till|unless|for|mention|resume|explicit|silence|help|\d).*)"
)
_TAKES_IT = re.compile(r"\b(?:i|we)(?:'ll| will| can) (?:let you )?take it from here\b(?P<until>.*)")
_RESUME = re.compile(r"(?:please )?(?:[/!]?resume|come back|you can (?:come back|talk again|speak again))(?: now)?")
_ASKS_FOR_HELP = re.compile(r"^[/!]?help\b|\b(?:(?:can|could|would) you|please) help\b|\b(?:i|we) need (?:\w+ )?help\b")
_LENGTH = re.compile(r"\b(?:(\d{1,9}) ?(h?)|(half )?an (h)our)")


@dataclass(frozen=True, slots=True)
class Room:
    app: str
    room: str
    name: str = ""
    resume: Resume = "mention"
    minutes: int = 0
    heard_at: datetime | None = None


@dataclass(frozen=True, slots=True)
class Verdict:
    room: Room
    answers: bool = False
    says: str = ""
    """In place of an answer."""


def on_others(room: Room, at: datetime) -> Room:
    """They can neither send Kith away nor call it back. They only break a silence."""
    room = _as_of(room, at)
    return replace(room, heard_at=at) if room.resume == "silence_minutes" else room


def on_owner(room: Room, text: str, at: datetime, *, addressed: bool) -> Verdict:
    room, said = replace(_as_of(room, at), heard_at=at), _plain(text)
    told = _STEP_BACK.fullmatch(said) if addressed else None
    if told := told or (_TAKES_IT.search(said) if addressed or not room.resume else None):
        room = _stepped_back(room, told["until"])
        return Verdict(room, says=f"I'll let you take it from here, {until_in_words(room)}.")
    if addressed and _RESUME.fullmatch(said):
        return Verdict(replace(room, resume=""), says=BACK)
    called = (room.resume == "mention" and addressed) or (
        room.resume == "user_request_help" and _ASKS_FOR_HELP.search(said)
    )
    return Verdict(replace(room, resume=""), answers=True) if called or not room.resume else Verdict(room)


def on_reply(room: Room, text: str) -> Room:
    """The model may step back by itself."""
    return replace(room, resume="mention") if not room.resume and _TAKES_IT.search(_plain(text)) else room


def until_in_words(room: Room) -> str:
    return {
        "mention": "until you mention me",
        "explicit_resume": "until you tell me to resume",
        "silence_minutes": f"until this room has been silent for {room.minutes:,} min",
        "user_request_help": "until you ask for help",
    }[room.resume]


def _as_of(room: Room, at: datetime) -> Room:
    """No timer is needed: nothing depends on it until the next message."""
    if room.heard_at and room.resume == "silence_minutes" and at - room.heard_at >= timedelta(minutes=room.minutes):
        return replace(room, resume="", heard_at=at)
    if room.heard_at and not room.resume and at - room.heard_at > TAKES_PART_FOR:
        return replace(room, resume="mention")
    return room


def _stepped_back(room: Room, until: str) -> Room:
    if "help" in until:
        return replace(room, resume="user_request_help")
    if re.search(r"resume|explicit|\bsay\b|\btell\b|for good", until):
        return replace(room, resume="explicit_resume")
    if (length := _LENGTH.search(until)) or re.search("silen|quiet", until):
        count = int(length[1] or 1) if length else USUAL_SILENCE
        minutes = count * (30 if length[3] else 60) if length and (length[2] or length[4]) else count
        return replace(room, resume="silence_minutes", minutes=min(max(minutes, 1), LONGEST_SILENCE))
    return replace(room, resume="mention")


def _plain(text: str) -> str:
    return " ".join(text.casefold().replace("\u2019", "'").split()).rstrip(" .!")
