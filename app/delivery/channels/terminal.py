"""Messages printed, where there is no display."""

from app.base.errors import Unavailable
from app.base.text import one_line
from app.delivery.channel import Announcement, Channel
from app.delivery.message import DESKTOP, TERMINAL


class TerminalChannel(Channel):
    name = TERMINAL
    stands_in_for = DESKTOP

    async def deliver(self, announcement: Announcement) -> None:
        lines = [f"» {announcement.title}", *(f"  {one_line(line)}" for line in announcement.body.splitlines())]
        try:
            print("\n".join(lines), flush=True)
        except OSError as error:
            raise Unavailable("The terminal has gone.", "Start Kith again.") from error
