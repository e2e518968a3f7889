"""A page's bytes as text, whatever it claims about them."""

import codecs
import re
from contextlib import suppress

from app.base.text import decoded

_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
_DECLARED = re.compile(rb"""<(?:meta[^>]{0,200}?charset|\?xml[^>]{0,50}?encoding)\s*=\s*["']?([\w-]+)""", re.IGNORECASE)
_HEAD_BYTES = 8192
_SAMPLE_BYTES = 2**16
# Pages that name the first use letters of the second, and browsers allow it.
_WIDER = {
    "ascii": "cp1252",
    "iso8859-1": "cp1252",
    "iso8859-9": "cp1254",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "shift_jis": "cp932",
    "euc_kr": "cp949",
    "big5": "big5hkscs",
}


def page_text(body: bytes, charset: str) -> str:
    """`charset` is the header's. Valid UTF-8 outranks it, as servers claim Latin-1 by default."""
    if body.startswith(_MARKS) or 0 in body[:2]:
        return decoded(body)
    if not charset.lower().startswith(("iso-2022", "utf-16")):
        # The limit on size may have cut the last letter in two.
        with suppress(UnicodeDecodeError):
            return codecs.getincrementaldecoder("utf-8")().decode(body)
    declared = (found[1].decode() for found in _DECLARED.finditer(body[:_HEAD_BYTES]))
    for name in (charset, *declared, "utf-8"):
        with suppress(LookupError, ValueError):
            name = codecs.lookup(name).name
            text = body.decode(_WIDER.get(name, name), errors="replace")
            if name != "utf-8" or _mostly_whole(text):
                return text
    return body.decode(_guessed(body[:_SAMPLE_BYTES]), errors="replace")


def _mostly_whole(text: str) -> bool:
    """Whether it is UTF-8 with a stray byte, rather than something else."""
    beyond_ascii = len(text) - len(text.encode("ascii", errors="ignore"))
    return 2 * text.count("\ufffd") <= beyond_ascii


def _guessed(sample: bytes) -> str:
    # Western text has its accents one at a time, and a detector takes them for another alphabet's.
    runs = re.findall(rb"[\x80-\xff]+", sample)
    if sum(map(len, runs)) <= 1.5 * len(runs):
        return "cp1252"
    from charset_normalizer import from_bytes

    best = from_bytes(sample).best()
    return best.encoding if best else "cp1252"
