"""Reading Matrix's events. Anyone may have written one, so no field is taken to have its proper type."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from html import unescape
from typing import Any
from urllib.parse import unquote

from app.conversation.bridges.link import Heard, Privacy

Event = Mapping[str, Any]
WANTED = ("m.room.message", "m.reaction", "m.room.encrypted", "m.room.member", "m.sticker")
_QUOTED = re.compile(r"\A> (?:\* )?<@.*\n(?:>.*\n)*\n")
_PILL = re.compile(r'<a href="https://matrix\.to/#/([^"]{1,300})">([^<]{1,300})</a>')
_OLDEST = timedelta(days=3650)


def heard_in(room: str, events: Sequence[Event], me: str, now: datetime) -> list[Heard]:
    """What was said before Kith was invited was not said to it."""
    invited = [place for place, event in enumerate(events) if is_invitation(event, me)]
    others = (event for event in events[invited[-1] if invited else 0 :] if _text(event, "sender") not in (me, ""))
    return list(filter(None, (_heard(room, event, me, now) for event in others)))


def is_invitation(event: Event, me: str) -> bool:
    return (_text(event, "type"), _text(event, "state_key"), _text(event, "content", "membership")) == (
        "m.room.member",
        me,
        "invite",
    )


def privacy_of(state: Sequence[Event], me: str, owner: str) -> Privacy:
    """Someone who is only invited counts, as they may read all that is said from then on."""
    members = (event for event in state if event["type"] == "m.room.member")
    inside = {each["state_key"] for each in members if _text(each, "content", "membership") in ("join", "invite")}
    settings = {event["type"]: event for event in state if event["state_key"] == ""}
    if "m.room.encryption" in settings:
        return "encrypted"
    if me not in inside or owner not in inside:
        return "gone"
    closed = _text(settings.get("m.room.join_rules", {}), "content", "join_rule") in ("invite", "")
    readable = _text(settings.get("m.room.history_visibility", {}), "content", "history_visibility") == "world_readable"
    by_mail = any(event["type"] == "m.room.third_party_invite" and event.get("content") for event in state)
    return "private" if inside == {me, owner} and closed and not (readable or by_mail) else "shared"


def _heard(room: str, event: Event, me: str, now: datetime) -> Heard | None:
    kind, sender, relation = _text(event, "type"), _text(event, "sender"), _field(event, "content", "m.relates_to")
    name = sender.removeprefix("@").partition(":")[0]
    heard = Heard("text", _text(event, "event_id"), room, sender, _sent_at(event, now), sender_name=name)
    if kind == "m.reaction":
        return replace(heard, kind="reaction", text=_text(relation, "key"), about=_text(relation, "event_id"))
    if kind == "m.room.encrypted":
        return replace(heard, kind="encrypted")
    form = _text(event, "content", "msgtype") or (kind == "m.sticker" and kind)
    # A notice is what another bot says, and two bots must not answer each other.
    if kind == "m.room.member" or not form or form == "m.notice":
        return None
    if _text(relation, "rel_type") == "m.replace":
        return replace(heard, kind="unreadable", text="edited")
    if form not in ("m.text", "m.emote"):
        return replace(heard, kind="unreadable", text="attachment")
    about, body = _text(relation, "m.in_reply_to", "event_id"), _text(event, "content", "body")
    body = _QUOTED.sub("", body) if about else body
    shown = _text(event, "content", "formatted_body").rpartition("</mx-reply>")[2]
    names = [me, *(unescape(words) for who, words in _PILL.findall(shown) if unquote(who) == me)]
    mentioned = _field(event, "content", "m.mentions", "user_ids")
    addressed = any(name in body for name in names) or (isinstance(mentioned, list) and me in mentioned)
    words = re.sub(rf"\A(?:{'|'.join(map(re.escape, names))})[,:]? ", "", body)
    return replace(heard, text=words, about=about, addressed=addressed)


def _sent_at(event: Event, now: datetime) -> datetime:
    """Its age does not depend on the server's clock agreeing with this machine's."""
    if not isinstance(age := _field(event, "unsigned", "age"), int):
        stamp = _field(event, "origin_server_ts")
        age = round((now - datetime.fromtimestamp(0, UTC)).total_seconds() * 1000) - stamp if type(stamp) is int else 0
    return now - timedelta(milliseconds=min(max(age, 0), _OLDEST.total_seconds() * 1000))


def _field(value: object, *path: str) -> object:
    for name in path:
        value = value.get(name) if isinstance(value, Mapping) else None
    return value


def _text(value: object, *path: str) -> str:
    return found if isinstance(found := _field(value, *path), str) else ""
