"""What a mail's headers say, however they are encoded or broken."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import datetime
from email.errors import HeaderParseError
from email.header import decode_header
from typing import NamedTuple

from app.base.text import one_line
from app.sources.digest import digest

MAX_TEXT = 300
MAX_FIELD = 4000
NO_SUBJECT = "(no subject)"
_MARKS_OF_BULK = ("list-id", "list-unsubscribe", "list-post", "x-campaign", "x-campaignid", "x-autoreply")
FIELDS = ("from", "subject", "message-id", "date", "precedence", "auto-submitted", *_MARKS_OF_BULK)
_ENCODED_RUN = re.compile(r"(?:=\?[^?\s]+\?[bq]\?[^?]*\?=(?:\s*(?==\?))?)+", re.IGNORECASE)
_NAMES = re.compile(r'"(?:[^"\\]|\\.)*"|\([^()]*\)|=\?[^?\s]+\?[bq]\?[^?]*\?=', re.IGNORECASE)
_TURNS_TEXT_AROUND = re.compile("[\u202a-\u202e\u2066-\u2069]")


class Header(NamedTuple):
    ref: str
    """What the server calls it."""
    id: str
    sender: str
    address: str
    subject: str
    at: datetime
    bulk: bool


def fields_in(block: bytes) -> dict[str, str]:
    """By their names in lower case. Of two with one name the first counts."""
    found: dict[str, str] = {}
    for line in re.split(rb"\r?\n(?![ \t])", block):
        name, _, value = line.partition(b":")
        found.setdefault(name.strip().lower().decode("latin-1"), " ".join(_text(value[:MAX_FIELD]).split()))
    return found


def header_from(ref: str, fields: Mapping[str, str], at: datetime) -> Header:
    name, address = _sender(fields.get("from", ""))
    return header(ref, fields, at, name=_words(name), address=address, subject=_words(fields.get("subject", "")))


def header(ref: str, fields: Mapping[str, str], at: datetime, *, name: str, address: str, subject: str) -> Header:
    address, subject = _line(address).lower(), _line(subject)
    named = re.sub(r"^[^<]*<|>.*", "", fields.get("message-id", "")).strip()
    identity = digest(named) if named else digest(address, subject, fields.get("date") or at.timestamp())
    return Header(ref, identity, _line(name) or address or "Someone", address, subject or NO_SUBJECT, at, _bulk(fields))


def is_vip(address: str, vips: Iterable[str]) -> bool:
    """A domain includes those below it."""
    domain = address.rpartition("@")[2] if "@" in address else ""
    for vip in vips:
        user, _, place = re.sub(r"^.*<|>.*$|^mailto:", "", vip.lower()).strip().rpartition("@")
        if user not in ("", "*"):
            if address == f"{user}@{place}":
                return True
        elif (place := place.lstrip("*.")) and (domain == place or domain.endswith(f".{place}")):
            return True
    return False


def _bulk(fields: Mapping[str, str]) -> bool:
    return (
        any(mark in fields for mark in _MARKS_OF_BULK)
        or fields.get("precedence", "").lower() in ("bulk", "list", "junk", "auto_reply")
        or not fields.get("auto-submitted", "no").lower().startswith("no")
    )


def _sender(text: str) -> tuple[str, str]:
    """The name is set aside first, so that one that looks like an address is never taken for the address."""
    bare = _NAMES.sub(lambda name: " " * len(name[0]), text)
    found = [*re.finditer(r"<\s*([^<>\s]*)\s*>", bare)][-1:] or [*re.finditer(r"([^\s,;<>]+@[^\s,;<>]+)", bare)][:1]
    if not found:
        return text, ""
    name = (text[: found[0].start()].strip() or text[found[0].end() :].strip()).strip(" ,")
    return re.sub(r"\\(.)", r"\1", re.sub(r'^"(.*)"$|^\((.*)\)$', r"\1\2", name)), found[0][1]


def _words(text: str) -> str:
    def plain(run: re.Match[str]) -> str:
        with suppress(HeaderParseError, UnicodeError):
            parts = decode_header(run[0])
            return "".join(_text(part, charset) if isinstance(part, bytes) else part for part, charset in parts)
        return run[0]

    return _ENCODED_RUN.sub(plain, text)


def _text(data: bytes, charset: str | None = None) -> str:
    # Mail that says Latin-1 or GB2312 is mostly written in the wider set that grew out of it.
    named = {"iso-8859-1": "cp1252", "gb2312": "gb18030", "ks_c_5601-1987": "cp949"}.get(charset or "", charset)
    for encoding in filter(None, (named and named.partition("*")[0], "utf-8")):
        with suppress(LookupError, ValueError):
            return data.decode(encoding)
    return data.decode("cp1252", errors="replace")


def _line(text: str) -> str:
    return one_line(_TURNS_TEXT_AROUND.sub("", text), width=MAX_TEXT)
