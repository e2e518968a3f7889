"""The engine with no windows: unattended, or taking sentences in a terminal."""

import asyncio
import os
import sys
import threading
from collections.abc import AsyncGenerator
from contextlib import aclosing, redirect_stdout, suppress

from app.api.host import hosted, own_home, prepared_engine, stop_on_signals
from app.api.status import Mode
from app.base.errors import KithError
from app.base.settings import load_settings
from app.base.text import decoded, printable
from app.base.work import Work
from app.cli.session import Session
from app.delivery.channel import Channel
from app.delivery.channels.terminal import TerminalChannel
from app.delivery.message import DESKTOP
from app.engine import Engine, usual_channels

GREETINGS = {
    "terminal": "Type a reminder, such as “remind me in 10 minutes to stretch”. “quit” or Ctrl+D stops Kith.",
    "serve": "Kith is running with no windows. `kith quit` or Ctrl+C stops it.",
}
INVITATION = "To give your assistant a name, a character and a voice, run `kith interview`."
LEAVING = ("quit", "exit")
LONGEST_LINE_BYTES = 2**16


def run_unattended(session: Session) -> None:
    asyncio.run(_run(session, "serve", usual_channels(session.home)))


def run_in_terminal(session: Session) -> None:
    others = [each for each in usual_channels(session.home) if each.name != DESKTOP]
    asyncio.run(_run(session, "terminal", [TerminalChannel(), *others]))


async def _run(session: Session, mode: Mode, channels: list[Channel]) -> None:
    home, stopping, talk, output = session.home, asyncio.Event(), Work(), sys.stdout
    settings = load_settings(home.config)
    with redirect_stdout(sys.stderr if session.as_json else output):
        async with own_home(home, mode):
            stop_on_signals(stopping)
            engine = prepared_engine(home, settings, channels)
            async with hosted(engine, mode, stopping):
                if session.as_json:
                    print(home.instance.read_text(), file=output, flush=True)
                print(GREETINGS[mode], file=sys.stderr, flush=True)
                if mode == "terminal":
                    if engine.registry.primary is None:
                        print(INVITATION, file=sys.stderr, flush=True)
                    talk.spawn(_talk(engine, stopping))
                await stopping.wait()
                await talk.drain(seconds=0)


async def _talk(engine: Engine, stopping: asyncio.Event) -> None:
    """The end of piped input does not stop Kith, since the reminders that it brought are still to ring."""
    at_a_terminal = sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty()
    async with aclosing(_typed() if at_a_terminal else _piped()) as lines:
        async for line in lines:
            if line.strip().lower() in LEAVING:
                stopping.set()
                return
            if line.strip():
                try:
                    print(printable((await engine.conversation.ask(line)).text), flush=True)
                except KithError as error:
                    print(printable(str(error)), file=sys.stderr, flush=True)


async def _typed() -> AsyncGenerator[str, None]:
    from prompt_toolkit import PromptSession
    from prompt_toolkit.patch_stdout import patch_stdout

    prompt: PromptSession[str] = PromptSession("> ")
    with patch_stdout(), suppress(EOFError, KeyboardInterrupt):
        while True:
            yield await prompt.prompt_async(handle_sigint=False)
    yield LEAVING[0]


async def _piped() -> AsyncGenerator[str, None]:
    loop, lines = asyncio.get_running_loop(), asyncio.Queue[bytes]()

    def read() -> None:
        # Unbuffered, because a thread that waits inside a buffered stream makes Python abort on its way out.
        with suppress(OSError, RuntimeError), os.fdopen(os.dup(0), "rb", buffering=0) as stream:
            while line := stream.readline(LONGEST_LINE_BYTES):
                loop.call_soon_threadsafe(lines.put_nowait, line)

    threading.Thread(target=read, daemon=True).start()
    while True:
        yield decoded(await lines.get())
