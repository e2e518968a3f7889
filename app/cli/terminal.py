"""The engine with no windows: unattended, or with the chat in a terminal."""

import asyncio
import sys
from contextlib import redirect_stdout
from importlib import import_module
from typing import TYPE_CHECKING

from app.api.calls import Calls
from app.api.host import hosted, own_home, prepared_engine, stop_on_signals
from app.api.status import Mode
from app.base.settings import load_settings
from app.base.work import Work
from app.cli.session import Session, is_terminal
from app.delivery.channel import Announcement, Channel
from app.delivery.channels.terminal import TerminalChannel
from app.delivery.message import DESKTOP
from app.engine import Engine, usual_channels

if TYPE_CHECKING:
    from app.cli.chat_screen import ChatScreen

GREETINGS = {
    "terminal": "Type a reminder, such as “remind me in 10 minutes to stretch”. “quit” or Ctrl+D stops Kith.",
    "serve": "Kith is running with no windows. `kith quit` or Ctrl+C stops it.",
}
INVITATION = "To give your assistant a name, a character and a voice, run `kith interview`."
CHAT_FAILED = "The chat has failed; the log says why. Reminders still ring here, and Ctrl+C stops Kith."


class _BesideChat(TerminalChannel):
    """An approval that the chat is about to ask for is not announced as well."""

    chat: "ChatScreen | None" = None

    async def deliver(self, announcement: Announcement) -> None:
        if not (self.chat and announcement.approval_id and await self.chat.will_ask(announcement.approval_id)):
            await super().deliver(announcement)


def run_unattended(session: Session) -> None:
    asyncio.run(_run(session, "serve", usual_channels(session.home)))


def run_in_terminal(session: Session) -> None:
    printer, others = _BesideChat(), [each for each in usual_channels(session.home) if each.name != DESKTOP]
    asyncio.run(_run(session, "terminal", [printer, *others], printer))


async def _run(session: Session, mode: Mode, channels: list[Channel], printer: _BesideChat | None = None) -> None:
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
                if printer:
                    if engine.registry.primary is None:
                        print(INVITATION, file=sys.stderr, flush=True)
                    talk.spawn(_talk(engine, stopping, printer))
                await stopping.wait()
                await talk.drain(seconds=0)


async def _talk(engine: Engine, stopping: asyncio.Event, printer: _BesideChat) -> None:
    """The end of piped input does not stop Kith, since the reminders that it brought are still to ring."""
    from app.cli.chat import piped_chat
    from app.cli.link import Link

    link = Link(engine.home, Calls(engine))
    if is_terminal(sys.stdin) and is_terminal(sys.stdout):
        # The runner shares this loop, and a reminder must not wait for the libraries to load.
        chat = await asyncio.to_thread(import_module, "app.cli.chat_screen")
        try:
            printer.chat = screen = chat.ChatScreen(link, hosts=True)
            await screen.run("/help lists the commands.")
        except Exception:
            print(CHAT_FAILED, file=sys.stderr, flush=True)
            raise
        stopping.set()
    elif (await piped_chat(link, as_json=False))[1]:
        stopping.set()
