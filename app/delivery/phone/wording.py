"""What a phone is told. It has no inbox to open, so it gets the whole text; and others carry it, so nothing private."""

from collections.abc import Sequence
from dataclasses import replace

from app.base.text import one_line, printable
from app.delivery.channel import Announcement
from app.delivery.message import Parcel
from app.delivery.wording import BODY_WIDTH, TITLE_WIDTH

MAX_BODY = 12_000
REST_IN_INBOX = "… The rest is in Kith's inbox."
PRIVATE_TITLE, PRIVATE_BODY = "A private message", "It waits in Kith's inbox."


def discreet(bundle: Sequence[Parcel]) -> tuple[Parcel, ...]:
    """What is kept from hosted models is kept from hosted messengers too."""
    return tuple(
        replace(each, message=replace(each.message, private=True)) if each.message.confidential else each
        for each in bundle
    )


def in_full(popup: Announcement, bundle: Sequence[Parcel]) -> Announcement:
    message = bundle[0].message
    if len(bundle) > 1:
        width = max(MAX_BODY // len(bundle) - len("• \n"), TITLE_WIDTH)
        lines = (f"• {one_line(each.message.public_text, width=width)}" for each in bundle)
        return replace(popup, body=_capped("\n".join(lines)))
    if message.private and message.kind == "reminder":
        return popup
    if message.private:
        # Nobody should approve what they cannot read.
        return replace(popup, title=PRIVATE_TITLE, body=PRIVATE_BODY, buttons=())
    first, _, rest = (text := printable(message.text).strip()).partition("\n")
    whole = text if len(first) > TITLE_WIDTH else rest.strip()
    body = whole if len(whole) > BODY_WIDTH else popup.body
    return replace(popup, body=f"{_capped(body)}\n{message.link or ''}".strip())


def _capped(body: str) -> str:
    return body if len(body) <= MAX_BODY else body[: MAX_BODY - len(REST_IN_INBOX)] + REST_IN_INBOX
