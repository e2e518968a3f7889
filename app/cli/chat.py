"""The lasting conversation in a terminal or a pipe, for `kith chat` and for `kith` with no display."""

import asyncio
import json
import os
import sys
import threading
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress

from app.api.client import TurnFailed
from app.base.errors import BadInput, KithError
from app.base.text import decoded, printable
from app.cli.link import Link
from app.cli.replying import Replying, in_plain_words
from app.cli.running import run_interruptibly
from app.cli.session import Session

LEAVING = ("quit", "exit")
# More than any message that the engine takes, so that a longer line is refused and not cut.
LONGEST_LINE_BYTES = 2**18
GREETING = "/help lists the commands. Ctrl+D leaves."
NOT_RINGING = "Kith is not running, so reminders are saved but ring only once you start `kith`."


def run_chat(session: Session) -> int:
    return run_interruptibly(_chat(session))


async def _chat(session: Session) -> int:
    link, status = Link(session.home), None
    try:
        if session.at_a_terminal:
            from app.cli.chat_screen import ChatScreen

            await ChatScreen(link).run(GREETING if await link.rings() else f"{GREETING}\n{NOT_RINGING}")
            status = 0
        else:
            status, _ = await piped_chat(link, as_json=session.as_json)
        return status
    finally:
        await link.close(settled=status is not None)


async def piped_chat(link: Link, *, as_json: bool) -> tuple[int, bool]:
    """One turn for each line. Returns the exit status, and whether a line said to leave."""
    status = 0
    async with aclosing(_lines()) as lines:
        async for line in lines:
            if line.strip().lower() in LEAVING:
                return status, True
            if not line.strip():
                continue
            replying = Replying(drawn=False)
            try:
                result = await link.follow("ask", replying.tell, text=line)
            except KithError as error:
                status = 2 if isinstance(error, BadInput) and status != 1 else 1
                _complain(error, as_json=as_json)
            else:
                said = json.dumps(result, ensure_ascii=False) if as_json else in_plain_words(result, replying)
                print(said, flush=True)
    return status, False


def _complain(error: KithError, *, as_json: bool) -> None:
    again = " Your message is kept: `kith chat retry` sends it again." if isinstance(error, TurnFailed) else ""
    print(printable(f"{error}{again}"), file=sys.stderr, flush=True)
    if as_json:
        print(json.dumps({"error": str(error)}, ensure_ascii=False), flush=True)


async def _lines() -> AsyncGenerator[str, None]:
    loop, lines = asyncio.get_running_loop(), asyncio.Queue[bytes]()

    def read() -> None:
        with suppress(RuntimeError):
            # Unbuffered, because a thread that waits inside a buffered stream makes Python abort on its way out.
            with suppress(OSError), os.fdopen(os.dup(0), "rb", buffering=0) as stream:
                while rest := stream.readline(LONGEST_LINE_BYTES):
                    loop.call_soon_threadsafe(lines.put_nowait, rest)
                    while len(rest) == LONGEST_LINE_BYTES and not rest.endswith(b"\n"):
                        rest = stream.readline(LONGEST_LINE_BYTES)
            loop.call_soon_threadsafe(lines.put_nowait, b"")

    threading.Thread(target=read, daemon=True).start()
    while line := await lines.get():
        yield decoded(line)
