"""Drawing a model's reply as it comes. What is finished scrolls away, and only the last block is drawn again."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from rich.console import Console, ConsoleOptions, RenderResult
from rich.live import Live
from rich.padding import Padding
from rich.segment import Segment, SegmentLines
from rich.spinner import Spinner
from rich.text import Text

from app.api.client import News
from app.base.text import counted, one_line
from app.cli.markdown import SafeMarkdown, console, settled_length
from app.cli.replying import harmless
from app.cli.session import is_terminal

FRAMES_A_SECOND = 12
SPARE_LINES = 3
_ENDINGS = {
    "done": ("✓", "dim", ""),
    "failed": ("✗", "red", " (failed)"),
    "refused": ("✗", "dim", " (refused)"),
    "stopped": ("■", "dim", " (stopped)"),
    "waiting": ("?", "yellow", " (waits for approval)"),
}


def tool_line(title: str, detail: str, state: str) -> Text:
    mark, style, ending = _ENDINGS.get(state, ("…", "dim", ""))
    return Text(f"{mark} {_named(title, detail)}{ending}", style)


def folded(reasoning: str, *, in_chat: bool) -> Text:
    return Text(f"▸ Reasoning, {counted(len(reasoning.split()), 'word')}{' (/reasoning)' if in_chat else ''}", "dim")


def print_markdown(screen: Console, text: str) -> None:
    """Without the padding, which would be copied with the text, and fold when the terminal narrows."""
    lines = [Text.assemble(*((each.text, each.style or "") for each in line)) for line in _lines(screen, text)]
    for line in lines:
        line.rstrip()
    screen.print(Text("\n").join(lines), soft_wrap=True)


class LiveReply:
    def __init__(self, *, in_chat: bool) -> None:
        self._in_chat = in_chat
        self._screen = console()
        self._spinner = Spinner("dots", style="dim")
        self._doing = ""
        self._reasoning = self._printed = self._growing = ""
        self._drawing = ExitStack()
        if not in_chat:
            self._drawing.enter_context(_without_echo())
        live = Live(self, console=self._screen, transient=True, refresh_per_second=FRAMES_A_SECOND)
        self._drawing.enter_context(live)

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        if (growing := self._growing).strip():
            # Lines that have left the screen cannot be drawn again.
            height = max(console.height - SPARE_LINES, 1)
            lines = _lines(console, _tail(growing, height))[-height:]
            yield Padding(SegmentLines(lines, new_lines=True), (bool(self._printed), 0, 0, 0))
        else:
            self._spinner.update(text=Text(self._doing, "dim"))
            yield self._spinner

    def tell(self, news: News) -> None:
        match news["type"], news.get("state", ""):
            case "reasoning", _:
                self._reasoning, self._doing = self._reasoning + news["text"], "Thinking"
            case "text", _:
                self._grow(harmless(news["text"]))
            case "tool", "running":
                self._doing = _named(news["title"], news["detail"])
            case "tool", state if state != "waiting":
                self._doing = ""
                self._screen.print(tool_line(news["title"], news["detail"], state))
            case "step", state if state != "running":
                self._finish(harmless(news["text"]))

    def close(self) -> None:
        with self._drawing:
            self._finish(self._printed + self._growing)

    def _grow(self, more: str) -> None:
        self._fold()
        self._growing += more
        if "\n" in more and (length := settled_length(self._growing)):
            settled, self._growing = self._growing[:length], self._growing[length:]
            self._print(settled)

    def _finish(self, whole: str) -> None:
        """The stored text may differ from what was streamed, if that began with reasoning."""
        self._fold()
        self._growing = ""
        self._print(whole.lstrip().removeprefix(self._printed.strip()))
        self._printed = self._doing = ""

    def _fold(self) -> None:
        if self._reasoning.strip():
            self._screen.print(folded(self._reasoning, in_chat=self._in_chat))
        self._reasoning = ""

    def _print(self, text: str) -> None:
        if text.strip():
            if self._printed.strip():
                self._screen.line()
            print_markdown(self._screen, text)
        self._printed += text


@contextmanager
def _without_echo() -> Iterator[None]:
    """An echoed key, even the ^C, moves the cursor, and stale lines would stay on the screen."""
    if sys.platform == "win32" or not is_terminal(sys.stdin) or not _in_the_foreground():
        yield
        return
    import termios

    before, quiet = termios.tcgetattr(sys.stdin), termios.tcgetattr(sys.stdin)
    quiet[3] &= ~termios.ECHO
    termios.tcsetattr(sys.stdin, termios.TCSANOW, quiet)
    try:
        yield
    finally:
        with suppress(termios.error):
            termios.tcsetattr(sys.stdin, termios.TCSANOW, before)


def _in_the_foreground() -> bool:
    """A background job that changed the terminal would be suspended."""
    if sys.platform != "win32":
        with suppress(OSError):
            return os.tcgetpgrp(sys.stdin.fileno()) == os.getpgrp()
    return False


def _lines(screen: Console, text: str) -> list[list[Segment]]:
    """A list or a table brings a blank line of its own, which is left out."""
    lines = screen.render_lines(SafeMarkdown(text), pad=False)
    filled = [place for place, line in enumerate(lines) if any(each.text.strip() for each in line)]
    return lines[filled[0] : filled[-1] + 1] if filled else []


def _tail(block: str, height: int) -> str:
    """Enough to fill the screen, and the opening that makes it code or a table. The whole would be slow to draw."""
    lines = block.split("\n")
    if len(lines) <= 2 * height:
        return block
    opening = lines[:2] if block.startswith(("```", "~~~", "|")) else []
    return "\n".join([*opening, *lines[1 - 2 * height :]])


def _named(title: str, detail: str) -> str:
    return harmless(one_line(f"{title}: {detail}" if detail else title, width=100))
