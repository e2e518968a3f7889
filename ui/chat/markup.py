"""A model's Markdown as pieces to show: code as it is, and prose as HTML in which every tag is Kith's own."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from html import escape
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from app.base.text import printable
from ui.theme.tokens import GRID
from ui.widgets.text import may_open

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

PIECE_LENGTH = 4000
"""Of HTML. Only the last piece is laid out again as a reply grows."""
READ_AT_ONCE = 2 * PIECE_LENGTH
TABLE_LENGTH = 4 * PIECE_LENGTH
INDENT = 6 * GRID
# The lines after which the start of a block can no longer turn out to be part of the one before.
_CERTAIN_AFTER = 2
_ADDRESS = re.compile(r"(https?://(?:\([^\s()]*\)|[^\s<>()])*(?:\([^\s()]*\)|[^\s<>().,;:!?'\"\u201d\u2019]))")
_INLINE = {"strong": "b", "em": "i", "s": "s"}
_TABLE = '<table width="100%" cellspacing="0">'
_QUOTE = '<table class="quote" width="100%" cellspacing="0"><tr><td class="quote">'


@dataclass(frozen=True, slots=True)
class Piece:
    source: str
    language: str | None = None
    """None for prose."""
    depth: int = 0
    """How many lists hold the code."""


@cache
def parser() -> "MarkdownIt":
    """Slow the first time, so it is called ahead on another thread."""
    from markdown_it import MarkdownIt

    made = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    made.parse("*ready*")
    return made


class Growing:
    """Reads a text that is getting longer, and only from where it may still change."""

    def __init__(self) -> None:
        self._settled_text = ""
        self._settled: list[Piece] = []

    def read_ahead(self, text: str) -> bool:
        """Settles some more of a long text. False once there is nothing to gain, and `pieces` should read the rest."""
        text = printable(text)
        done = len(self._settled_text) if text.startswith(self._settled_text) else 0
        if len(text) - done <= READ_AT_ONCE:
            return False
        self.pieces(text[: done + READ_AT_ONCE])
        return len(self._settled_text) > done

    def pieces(self, text: str) -> list[Piece]:
        text = printable(text)
        if not text.startswith(self._settled_text):
            self._settled_text, self._settled = "", []
        rest = text[len(self._settled_text) :]
        writer, lines, before = _Writer(parser().parse(rest)), rest.split("\n"), self._settled
        if certain := [cut for cut in writer.cuts if cut[0] + _CERTAIN_AFTER < len(lines)]:
            line, count = certain[-1]
            self._settled_text += "".join(f"{each}\n" for each in lines[:line])
            self._settled = before + writer.pieces[:count]
        return before + writer.pieces


def pieces_of(text: str) -> list[Piece]:
    return Growing().pieces(text)


def link(address: str, label: str = "") -> str:
    """`label` is HTML. One that is not the address is followed by where it really leads."""
    if not may_open(address := parser().normalizeLink(address)):
        return label or escape(address)
    parts, shown = urlsplit(address), escape(address)
    place = escape(parts.hostname or parts.path)
    real = "" if label in ("", shown, place) else f' <span class="aside">({place})</span>'
    return f'<a href="{shown}">{label or shown}</a>{real}'


@dataclass(slots=True, eq=False)
class _Holder:
    """A list or a quotation. Code cuts the prose in two, after which it must be opened again."""

    tag: str
    number: int = 1
    is_open: bool = False


class _Writer:
    def __init__(self, tokens: Sequence["Token"]) -> None:
        self.pieces: list[Piece] = []
        self.cuts: list[tuple[int, int]] = []
        """Lines at which reading can start afresh, each with the number of pieces before it."""
        self._html, self._in_item = "", False
        self._holders: list[_Holder] = []
        for token in tokens:
            begins = token.nesting >= 0 and token.level == 0
            if (begins or token.type == "list_item_open") and len(self._html) > PIECE_LENGTH:
                self._cut()
            if (begins or self._could_begin_a_list(token)) and token.map and not self._html:
                self.cuts.append((token.map[0], len(self.pieces)))
            self._write(token)
        self._cut()

    def _could_begin_a_list(self, token: "Token") -> bool:
        """An item of an outermost list that bears its true number, if it has one."""
        outermost = token.type == "list_item_open" and token.level == 1
        return outermost and token.info in ("", str(self._holders[-1].number))

    def _cut(self) -> None:
        if self._html:
            self.pieces.append(Piece(self._html))
        self._html, self._in_item = "", False
        for holder in self._holders:
            holder.is_open = False

    def _write(self, token: "Token") -> None:
        match token.type:
            case "fence" | "code_block":
                self._cut()
                language = token.info.strip().partition(" ")[0]
                self.pieces.append(Piece(token.content.removesuffix("\n"), language, self._depth()))
            case "inline":
                self._html += _inline(token.children or ())
            case "bullet_list_open" | "ordered_list_open" | "blockquote_open":
                self._holders.append(_Holder(token.tag, int(token.attrs.get("start", 1))))
            case "bullet_list_close" | "ordered_list_close" | "blockquote_close":
                if self._holders.pop().is_open:
                    self._html += "</td></tr></table>" if token.tag == "blockquote" else f"</{token.tag}>"
            case "list_item_open":
                self._open(self._holders)
                self._holders[-1].number += 1
                self._html, self._in_item = f"{self._html}<li>", True
            case "list_item_close":
                self._html, self._in_item = self._html + "</li>" * self._holders[-1].is_open, False
            case "paragraph_open" if self._in_item and self._html.endswith("<li>"):
                pass
            case _:
                self._write_block(token)

    def _write_block(self, token: "Token") -> None:
        match token.type:
            case "paragraph_close" if self._html.rfind("<li>") > self._html.rfind("<p "):
                pass
            case "paragraph_open":
                self._open(each for each in self._holders if each.tag == "blockquote")
                self._html += f'<p style="margin-left:{self._depth() * INDENT}px">'
            case "heading_open" | "heading_close":
                self._html += f'<p class="{token.tag}">' if token.nesting > 0 else "</p>"
            case "table_open":
                self._html += _TABLE
            case "tr_open" if len(self._html) > TABLE_LENGTH:
                self._cut()
                self._html = f"{_TABLE}<tr>"
            case "th_open" | "td_open":
                side = str(token.attrs.get("style", "left")).rpartition(":")[2]
                self._html += f'<{token.tag} class="cell" align="{side}">'
            case _:
                self._html += f"<{'/' * (token.nesting < 0)}{token.tag}>"

    def _depth(self) -> int:
        return sum(holder.tag != "blockquote" for holder in self._holders)

    def _open(self, holders: Iterable[_Holder]) -> None:
        # Qt takes twice as long for each table within a table, and a quotation is one.
        inner = [each for each in self._holders if each.tag == "blockquote"][1:]
        for holder in holders:
            if not (holder.is_open or holder in inner):
                self._html += {"blockquote": _QUOTE, "ul": "<ul>"}.get(holder.tag, f'<ol start="{holder.number}">')
                holder.is_open = True


def _inline(tokens: Sequence["Token"]) -> str:
    written, outside, address = "", "", None
    for token in tokens:
        match token.type:
            case "link_open":
                outside, written, address = written, "", str(token.attrs["href"])
            case "link_close":
                written, address = outside + link(address or "", written), None
            case "image":
                label = escape(f"Image: {token.content}" if token.content else "Image")
                written += label if address is not None else link(str(token.attrs["src"]), label)
            case "code_inline":
                written += f"<code>{escape(token.content)}</code>"
            case "softbreak" | "hardbreak":
                written += "<br>"
            case _ if token.tag in _INLINE:
                written += f"<{'/' * (token.nesting < 0)}{_INLINE[token.tag]}>"
            case _:
                parts = [token.content] if address is not None else _ADDRESS.split(token.content)
                written += "".join(link(part) if place % 2 else escape(part) for place, part in enumerate(parts))
    return written
