"""The tools that look at the user's calendars and mail. A hosted model sees only those that it has been allowed."""

from collections.abc import Sequence
from datetime import datetime, time, timedelta
from typing import Annotated, TypeVar

from pydantic import Field

from app.autonomy.action import Action
from app.base.errors import BadInput
from app.base.live_settings import LiveSettings
from app.base.text import one_line
from app.base.zones import instant
from app.conversation.tools.tool import Intent, Result, Scene, Tool, tool
from app.llm.gateway import Gateway
from app.schedule.here import Here
from app.sources.items import Event, Kind, Mail
from app.sources.service import Sources
from app.when.read import read_days

MOST_EVENTS, MOST_MAIL = 60, 25
Item = TypeVar("Item", Event, Mail)


class SourceTools:
    def __init__(self, settings: LiveSettings, here: Here, gateway: Gateway, sources: Sources) -> None:
        self._settings = settings
        self._here = here
        self._gateway = gateway
        self._sources = sources
        self._calendar, self._mail = tool(self.calendar), tool(self.unread_mail)

    def offered(self) -> list[Tool]:
        now = self._settings.now
        return [each for each, set_up in ((self._calendar, now.calendars), (self._mail, now.mailboxes)) if set_up]

    async def calendar(self, scene: Scene, *, days: Annotated[str, Field(max_length=100)]) -> Intent:
        """The user's events on days such as "today", "next week" or "5 May", up to two months ahead."""
        context = self._here.context()
        if not (span := read_days(days, context)):
            raise BadInput("Those days could not be read.", 'Try "tomorrow" or "5 May".')
        since, until = (
            instant(datetime.combine(day, time.min), context.zone) for day in (span[0], span[1] + timedelta(1))
        )

        def line(event: Event) -> str:
            start, end = event.start.astimezone(context.zone), event.end.astimezone(context.zone)
            hours = "all day" if event.all_day else f"{start:%H:%M}-{end:%H:%M}"
            return one_line(
                f"{start:%a %d %b} {hours}: {event.title} {event.location and f'({event.location})'}", width=200
            )

        async def look() -> Result:
            found = await self._sources.events(since, until)
            return await self._result(
                "calendar", [line(each) for each in self._visible(found)], len(found), MOST_EVENTS
            )

        return Intent(Action("calendar", "Look at your calendar", one_line(days), ("routine_checks",)), look)

    async def unread_mail(self, scene: Scene) -> Intent:
        """The senders and subjects of the newest unread mail."""

        def line(mail: Mail) -> str:
            at = mail.at.astimezone(self._here.context().zone)
            return one_line(f"{at:%a %d %b %H:%M} {mail.sender} <{mail.address}>: {mail.subject}", width=200)

        async def look() -> Result:
            found = [each for each in await self._sources.mail(unread=True) if each.vip or not each.bulk]
            return await self._result("mailbox", [line(each) for each in self._visible(found)], len(found), MOST_MAIL)

        return Intent(Action("unread_mail", "Look at your unread mail", "", ("routine_checks",)), look)

    def _visible(self, found: Sequence[Item]) -> list[Item]:
        return [each for each in found if each.hosted_model or not self._gateway.hosted]

    async def _result(self, kind: Kind, lines: list[str], found: int, most: int) -> Result:
        stale = any(each.stale for each in await self._sources.standing(kind=kind))
        notes = (
            len(lines) > most and f"{len(lines) - most} more are left out.",
            found > len(lines)
            and f"{found - len(lines)} are kept from hosted models; the user can allow it in Settings.",
            stale and f"A {kind} could not be read lately, so this may be incomplete.",
        )
        text = "\n".join([*lines[:most], *(note for note in notes if note)])
        return Result(text or "There is none.", outside=bool(lines))
