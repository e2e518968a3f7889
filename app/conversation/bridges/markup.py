"""A model's Markdown as the little HTML that both apps show. Nothing in it is fetched, and no address is hidden."""

from collections.abc import Iterator, Sequence
from html import escape

from markdown_it import MarkdownIt
from markdown_it.token import Token

_PARSER = MarkdownIt("commonmark", {"html": False}).enable("strikethrough")
_TAGS = {"strong": "b", "em": "i", "s": "s"}


def as_html(markdown: str, *, line_end: str = "\n") -> str:
    parts: list[str] = []
    depth, gap = 0, ""
    for token in _PARSER.parse(markdown):
        if token.type.endswith(("_list_open", "_list_close")):
            depth += token.nesting
            gap = gap if depth else line_end * 2
        elif token.type == "list_item_open":
            parts.append(f"{gap}{'  ' * (depth - 1)}{token.info + '.' if token.info else '•'} ")
            gap = ""
        elif token.type in ("inline", "fence", "code_block"):
            inline = token.type == "inline"
            text = "".join(_inline(token.children or (), line_end)) if inline else _code("pre", token.content.rstrip())
            parts.append(gap + text)
            gap = line_end * (1 if depth else 2)
        elif token.type == "heading_close":
            parts[-1] = f"{line_end * 2 * (len(parts) > 1)}<b>{parts[-1].removeprefix(line_end * 2)}</b>"
    return "".join(parts) or escape(markdown, quote=False)


def _inline(tokens: Sequence[Token], line_end: str) -> Iterator[str]:
    address = ""
    for token in tokens:
        if token.tag in _TAGS:
            yield f"<{'/' * (token.nesting < 0)}{_TAGS[token.tag]}>"
        elif token.type == "link_open":
            address = "" if token.markup == "autolink" else str(token.attrs["href"])
        elif token.type == "link_close":
            yield escape(f" ({address})", quote=False) if address else ""
        elif token.type == "code_inline":
            yield _code("code", token.content)
        else:
            yield line_end if token.type.endswith("break") else escape(token.content, quote=False)


def _code(tag: str, text: str) -> str:
    return f"<{tag}>{escape(text, quote=False)}</{tag}>"
