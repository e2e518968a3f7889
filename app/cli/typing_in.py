"""The keyboard of the chat: its prompt, its history, and the keys that stop a reply."""

import asyncio
import sys
from collections.abc import AsyncGenerator, Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from prompt_toolkit import PromptSession
from prompt_toolkit.application import get_app_session
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.filters import is_searching
from prompt_toolkit.history import DummyHistory
from prompt_toolkit.input.typeahead import clear_typeahead, store_typeahead
from prompt_toolkit.key_binding import KeyBindings, KeyPress, KeyPressEvent
from prompt_toolkit.keys import Keys
from prompt_toolkit.patch_stdout import patch_stdout
from prompt_toolkit.shortcuts import CompleteStyle

from app.cli.approvals import QUESTION

_STOP_TYPED = ("/stop\r", "/stop\n")


class _StoredHistory(DummyHistory):
    """Given anew for each prompt, so that what was forgotten is gone from it too."""

    newest_first: Sequence[str] = ()

    async def load(self) -> AsyncGenerator[str, None]:
        for said in self.newest_first:
            yield said


class _Commands(Completer):
    def __init__(self, commands: Iterable[str]) -> None:
        self._commands = commands

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterable[Completion]:
        if (typed := document.text).startswith("/"):
            yield from (Completion(name, -len(typed)) for name in self._commands if name.startswith(typed))


class Keyboard:
    def __init__(self, commands: Iterable[str], on_typing: Callable[[object], None]) -> None:
        self._ahead: list[KeyPress] = []
        self._history = _StoredHistory()
        self._prompt: PromptSession[str] = PromptSession(
            [("bold", "> ")],
            multiline=True,
            prompt_continuation="  ",
            history=self._history,
            completer=_Commands(commands),
            complete_while_typing=False,
            complete_style=CompleteStyle.READLINE_LIKE,
            key_bindings=_keys(),
        )
        self._prompt.default_buffer.on_text_insert += on_typing

    async def line(self, history: Sequence[str]) -> str | None:
        """None when the user leaves. The history is newest first."""
        self._history.newest_first = history
        store_typeahead(self._prompt.input, self._ahead)
        self._ahead = []
        try:
            with patch_stdout():
                return await self._prompt.prompt_async(handle_sigint=False)
        except (EOFError, KeyboardInterrupt):
            return None

    async def answer(self) -> str | None:
        """To an approval. None leaves it waiting."""
        try:
            with patch_stdout():
                return await verdict_prompt().prompt_async(handle_sigint=False)
        except (EOFError, KeyboardInterrupt):
            return None

    @contextmanager
    def stopping(self, job: asyncio.Task[object]) -> Iterator[None]:
        """Ctrl+C, Esc and /stop cancel the job. Whatever else is typed is kept for the next prompt."""
        keys, screen = self._prompt.input, self._prompt.output

        def read() -> None:
            pressed = [*keys.read_keys(), *keys.flush_keys()]
            if keys.closed or [each.key for each in pressed] == [Keys.Escape]:
                job.cancel()
                return
            for press in pressed:
                self._ahead.append(press)
                if press.key == Keys.ControlC or "".join(each.data for each in self._ahead[-6:]) in _STOP_TYPED:
                    self._ahead.clear()
                    job.cancel()

        screen.enable_bracketed_paste()
        screen.flush()
        try:
            with keys.raw_mode(), keys.attach(read):
                yield
        finally:
            screen.disable_bracketed_paste()
            screen.flush()


def verdict_prompt() -> PromptSession[str]:
    """Nothing that was typed before the action was shown may answer for it."""
    clear_typeahead(get_app_session().input)
    if sys.platform == "win32":
        get_app_session().input.read_keys()
    else:
        import termios

        termios.tcflush(sys.stdin, termios.TCIFLUSH)
    return PromptSession([("bold", QUESTION)])


def _keys() -> KeyBindings:
    keys = KeyBindings()

    @keys.add("enter", filter=~is_searching)
    def send(event: KeyPressEvent) -> None:
        event.current_buffer.validate_and_handle()

    @keys.add("escape", "enter")
    def new_line(event: KeyPressEvent) -> None:
        event.current_buffer.newline(copy_margin=False)

    @keys.add("c-c", filter=~is_searching)
    def clear_or_leave(event: KeyPressEvent) -> None:
        if event.current_buffer.text:
            event.current_buffer.reset()
        else:
            event.app.exit(exception=EOFError())

    return keys
