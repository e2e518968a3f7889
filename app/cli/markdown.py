"""A model's Markdown for the terminal: every link shows its address, and nothing is hidden or obeyed."""

from collections.abc import Iterator
from functools import cache
from typing import ClassVar

from markdown_it import MarkdownIt
from markdown_it.token import Token
from rich import markdown
from rich.console import Console, ConsoleOptions, RenderResult
from rich.padding import Padding
from rich.syntax import Syntax
from rich.table import Table
from rich.theme import Theme

from app.cli.replying import harmless

# The terminal's own colours, which read on its background whether that is light or dark.
_THEME = Theme({"markdown.code": "cyan", "markdown.link": "none", "markdown.link_url": "underline blue"})
WIDEST = 100
DEEPEST = 18
"""The parser drops what is nested any deeper, so such a text is shown as it was written."""


def console() -> Console:
    return Console(theme=_THEME, markup=False, emoji=False, highlight=False)


class _Heading(markdown.Heading):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield self.text


class _Code(markdown.CodeBlock):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield Padding.indent(Syntax(str(self.text).rstrip(), self.lexer_name, theme=self.theme, word_wrap=True), 2)


class _Table(markdown.TableElement):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        """A cell that was cut short could lose the address of its link."""
        for table in super().__rich_console__(console, options):
            for column in table.columns if isinstance(table, Table) else ():
                column.overflow = "fold"
            yield table


class SafeMarkdown(markdown.Markdown):
    elements: ClassVar = markdown.Markdown.elements | {
        "heading_open": _Heading,
        "fence": _Code,
        "code_block": _Code,
        "table_open": _Table,
    }

    def __init__(self, text: str) -> None:
        super().__init__("", code_theme="ansi_dark", hyperlinks=False)
        self.parsed = _parser().parse(harmless(text))
        if any(block.level > DEEPEST for block in self.parsed):
            self.parsed = [Token("code_block", "code", 0, content=harmless(text))]
        for block in self.parsed:
            block.children = block.children and list(_plain(block.children))

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        return super().__rich_console__(console, options.update_width(min(options.max_width, WIDEST)))


def settled_length(text: str) -> int:
    """How much of a text that is still growing consists of blocks that nothing more can change."""
    lines = text.split("\n")[:-1]
    starts = [token.map[0] for token in _parser().parse("\n".join(lines)) if token.level == 0 and token.map]
    return sum(len(line) + 1 for line in lines[: starts[-1]]) if len(starts) > 1 else 0


@cache
def _parser() -> MarkdownIt:
    """HTML and the definition of a link would vanish, and an image's address with them, so they stay text."""
    return MarkdownIt("commonmark", {"html": False}).enable(["strikethrough", "table"]).disable(["image", "reference"])


def _plain(tokens: list[Token]) -> Iterator[Token]:
    for token in tokens:
        if token.type == "softbreak":
            token.type = "hardbreak"
        # An entity, or an address's escape, has only now become its character.
        token.content = harmless(token.content)
        if token.markup != "autolink":
            yield token
