"""Every other service, through Apprise. It is large, so each message has a process of its own."""

import asyncio
import re

from app.base.children.apart import ChildBroke, in_child
from app.base.errors import KithError
from app.delivery.channel import Announcement
from app.delivery.phone import apprise_child
from app.delivery.phone.outgoing import MOST_PARTS, TRY_AGAIN, Outgoing, as_heading

SEND_SECONDS = 90
_MENTION = re.compile(r"(?<!\w)@(?=everyone|here|channel|room|all)|<(?=[@!#])")


class AppriseChannel(Outgoing):
    async def service_at(self, address: str) -> str:
        try:
            return await in_child(apprise_child.service_at, address)
        except ChildBroke:
            raise apprise_child.unknown_address() from None

    async def send(self, address: str, announcement: Announcement) -> None:
        title, body = _without_mentions(as_heading(announcement.title)), _without_mentions(announcement.body)
        try:
            async with asyncio.timeout(SEND_SECONDS):
                sent = await in_child(apprise_child.send, address, announcement.sender, title, body, MOST_PARTS)
        except TimeoutError:
            raise KithError("The service did not answer in time.", TRY_AGAIN) from None
        except ChildBroke:
            raise KithError("Apprise broke while sending.", "Check the address.") from None
        if sent.accepted:
            return
        if sent.status >= 300:
            raise self.refusal(sent.service, sent.status, sent.retry_after)
        if sent.login_refused:
            raise KithError(f"{sent.service} refused the password.", "Many providers want an app password here.")
        raise KithError(f"{sent.service} could not be reached, or refused it.", "Check the address and the network.")


def _without_mentions(text: str) -> str:
    """In a chat service they would alert other people."""
    return _MENTION.sub("\\g<0>\u200b", text)
