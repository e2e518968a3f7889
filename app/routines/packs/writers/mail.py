"""Mail, by its headers. What the heartbeat has announced is not listed again as news."""

import asyncio
from collections import Counter
from datetime import timedelta

from pydantic import BaseModel

from app.base.text import counted, one_line
from app.conversation.marking import marked
from app.llm.errors import Outage
from app.llm.request import Request, Said
from app.routines.packs.pen import Pen, Silence, Written, bullets
from app.routines.packs.scene import WEEK, arrived
from app.sources.items import Mail

PURPOSE = "routine"
RECENT = timedelta(days=4)
"""Reaches back over a long weekend."""
LEFT_FOR = timedelta(days=2)
MONTH = timedelta(days=30)
LEAST_IGNORED = 4
MOST_JUDGED = 30
WIDTH = 160
MAX_OUTPUT = 200
PATIENCE_SECONDS = 60


class _Picked(BaseModel):
    numbers: list[int]


async def unread(pen: Pen) -> Written:
    scene = pen.scene
    announced = await scene.announced()
    recent = [each for each in await scene.mail(unread=True) if scene.now - arrived(each) <= RECENT]
    senders: dict[str, list[Mail]] = {}
    for each in recent:
        if not (each.bulk or each.vip or each.id in announced) and pen.is_news(each.id):
            senders.setdefault(each.address, []).append(each)
    lines = [
        pen.mail(newest) + f" (and {len(older):,} more)" * bool(older)
        for newest, *older in sorted(senders.values(), key=len, reverse=True)
    ]
    return bullets("New mail that you have not read", lines, otherwise="no new mail from a person is unread")


async def wants_reply(pen: Pen) -> Written:
    """The model only picks numbers, so nothing that a sender writes can put words into the message."""
    scene, gateway = pen.scene, pen.scene.parts.gateway
    seen = (each for each in await _left_unread(pen) if not each.vip and (each.hosted_model or not gateway.hosted))
    mails: list[Mail] = []
    for each in seen:
        if len(mails) < MOST_JUDGED and pen.is_news(each.id):
            mails.append(each)
    if not mails:
        return Silence("no more mail has been left unread for two days")
    listing = (
        f"{place}. {one_line(f'{each.sender}: {each.subject}', width=WIDTH)}" for place, each in enumerate(mails, 1)
    )
    asked = (Said("user", marked("outside", "\n".join(listing))),)
    identity = scene.parts.registry.primary
    ceiling = identity.autonomy.cost_ceiling_per_action if identity else None
    request = Request(PURPOSE, pen.words, asked, max_output=MAX_OUTPUT, ceiling=ceiling)
    try:
        async with asyncio.timeout(PATIENCE_SECONDS):
            picked, _ = await gateway.structured(request, _Picked)
    except TimeoutError:
        raise Outage(f"The model gave no answer within {PATIENCE_SECONDS} seconds.") from None
    lines = [_since(pen, each) for place, each in enumerate(mails, 1) if place in picked.numbers]
    return bullets("These seem to wait for an answer", lines, otherwise="the model saw no mail that wants an answer")


async def ignored_lists(pen: Pen) -> Written:
    bulk = [each for each in await pen.scene.mail() if each.bulk and pen.scene.now - arrived(each) <= MONTH]
    opened, newest = {each.address for each in bulk if not each.unread}, {each.address: each for each in bulk[::-1]}
    lines = [
        f"{pen.quote(newest[address], newest[address].sender)}: {counted(count, 'mail')}, none opened"
        for address, count in Counter(each.address for each in bulk).most_common()
        if count >= LEAST_IGNORED and address not in opened and pen.is_news(address)
    ]
    return bullets("Lists that you could leave", lines, otherwise="no further list has sent four unopened mails")


async def vip_unread(pen: Pen) -> Written:
    lines = [_since(pen, each) for each in await _left_unread(pen) if each.vip and pen.is_news(each.id)]
    return bullets("Still unread, from your VIPs", lines, otherwise="no more VIP mail has been unread for two days")


async def _left_unread(pen: Pen) -> list[Mail]:
    mail = await pen.scene.mail(unread=True)
    return [each for each in mail if not each.bulk and LEFT_FOR <= pen.scene.now - arrived(each) <= 2 * WEEK]


def _since(pen: Pen, mail: Mail) -> str:
    return f"{pen.mail(mail)} (since {pen.day(arrived(mail))})"
