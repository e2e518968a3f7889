"""An address in, the text that a reader would see there out."""

import asyncio
import re
from collections.abc import Collection
from dataclasses import dataclass

from yarl import URL

from app.base.errors import BadInput, KithError
from app.base.text import printable
from app.conversation.web.child import MAX_TEXT
from app.conversation.web.download import Download, download
from app.conversation.web.encoding import page_text
from app.conversation.web.link import in_child

_HTML = ("text/html", "application/xhtml+xml")
_PLAIN = re.compile(r"text/.*|application/(?:.*\+)?(?:json|xml|yaml|toml|x-ndjson)")
_OPENS_AS_HTML = re.compile(rb"[^<]{0,20}<(?:!doctype html|html|head|body)", re.IGNORECASE)
_BYTES_A_LETTER = 4


@dataclass(frozen=True, slots=True)
class Page:
    address: str
    title: str
    text: str
    cut: bool


async def read_page(url: URL, allowed: Collection[str]) -> Page:
    got = await download(url, allowed, wanted=lambda kind: kind in ("", *_HTML) or bool(_PLAIN.fullmatch(kind)))
    if got.kind in _HTML or (not got.kind and _OPENS_AS_HTML.match(got.body)):
        title, text = await in_child("extraction", got.charset, got.body)
    else:
        title, text = "", await asyncio.to_thread(_as_it_is, got)
    if not text.strip():
        raise KithError(f"{got.url} has no text to read.", "It may need JavaScript or a login.")
    return Page(str(got.url), title, printable(text[:MAX_TEXT]).strip(), got.cut or len(text) > MAX_TEXT)


def _as_it_is(got: Download) -> str:
    text = page_text(got.body[: (MAX_TEXT + 2) * _BYTES_A_LETTER], got.charset)
    if "\0" in text[:1000]:
        raise BadInput("The address holds no text. Only web pages, plain text and JSON can be read.")
    return text
