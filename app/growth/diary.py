"""Writing and reading the diary. The plain entry is saved first, so that a model can only add to it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from functools import partial
from typing import Annotated

from pydantic import Field
from sqlalchemy import ColumnElement, bindparam, delete

from app.base.database import Transaction
from app.base.validation import Limit
from app.base.zones import wall
from app.growth import diary_store, state
from app.growth.day import Day, active_days, midnight, tallied
from app.growth.diary_store import Page
from app.growth.parts import DIARY, Parts
from app.growth.plain import MOST_MOMENTS, Words, plain_words, topic_list, user_of
from app.growth.records import DiaryEntry
from app.growth.tables import diary, work_notes
from app.identity import store
from app.identity.registry import named
from app.identity.store import Assistant
from app.schedule import habits, upkeep

A_DAY = timedelta(days=1)
ARCHIVED_AFTER = timedelta(days=90)
DAYS_AT_ONCE = 14
MOST_BY_MODEL = 3
"""For one assistant in one run, however many days were missed. The older ones stay plain."""
NOON = 12
MAX_SEARCH = 200
Search = Annotated[str, Field(max_length=MAX_SEARCH)]
Offset = Annotated[int, Field(ge=0, le=10**9)]
_DROP_WORK = delete(work_notes).where(work_notes.c.at < bindparam("before"))


@dataclass(frozen=True, slots=True)
class _Draft:
    """Some days as they were read, with nothing saved yet."""

    assistant: Assistant
    days: list[tuple[Day, Page]]
    through: datetime | None
    """None if the next run is to start where it would have."""
    erasures: int
    whole: bool
    """False if later days remain."""
    hidden: Sequence[str] = ()
    """The tasks that have been made private."""
    idle: bool = False
    """Whether saving it can wait."""


class Diary:
    def __init__(self, parts: Parts) -> None:
        self._parts, self._database, self._clock = parts, parts.database, parts.clock

    async def entries(
        self,
        *,
        da: str | None = None,
        search: Search = "",
        archived: bool | None = None,
        limit: Limit = None,
        offset: Offset = 0,
    ) -> list[DiaryEntry]:
        """Newest first. The archived ones are among them, unless `archived` says which are wanted."""
        if da is None and self._parts.registry.primary is None:
            return []

        def read(tx: Transaction) -> list[DiaryEntry]:
            pages = diary_store.fetch(tx, *self._wanted(tx, da, search, archived), limit=limit, offset=offset)
            return [page.entry(archived=page.date < today - ARCHIVED_AFTER) for page in pages]

        today = self._parts.today
        return await self._database.read(read)

    async def page(
        self, *, offset: int, limit: int, da: str | None = None, search: str = "", archived: bool | None = None
    ) -> tuple[int, list[DiaryEntry]]:
        """How many there are in all, and those of the page."""
        total = await self._database.read(lambda tx: diary_store.count(tx, *self._wanted(tx, da, search, archived)))
        return total, await self.entries(da=da, search=search, archived=archived, limit=limit, offset=offset)

    async def write(self, *, da: str | None = None) -> DiaryEntry | None:
        """Today's entry, as the day stands. None if nothing has happened."""
        assistant, today = await self._parts.registry.get(da), self._parts.today
        async with self._parts.lock:
            await self.bring_up(assistant, today, asked=True)
        pages = await self._database.read(lambda tx: diary_store.between(tx, assistant.id, today, today))
        return pages[0].entry(archived=False) if pages else None

    async def on_time(self) -> None:
        """A run that was missed, or comes in the small hours, leaves the day that has only begun."""
        now, zone = self._clock.now(), self._clock.zone()
        everyone, again = await self._database.read(lambda tx: (store.everyone(tx), upkeep.next_run(tx, DIARY)))
        here = wall(now, zone)
        ends = here.hour >= NOON and not (again and wall(again, zone).date() == here.date())
        async with self._parts.lock:
            for assistant in everyone:
                await self.bring_up(assistant, here.date() if ends else here.date() - A_DAY)

    async def bring_up(self, assistant: Assistant, last: date, *, asked: bool = False) -> None:
        """Writes every active day up to that one. The caller holds the lock."""
        wanted: list[tuple[Day, Page, int]] = []
        while True:
            draft = await self._database.read(partial(self._draft, assistant=assistant, last=last, asked=asked))
            saved = [] if draft.idle else await self._database.write(partial(self._save, draft=draft, asked=asked))
            wanted = [*wanted, *((day, page, draft.erasures) for day, page in saved or ())][-MOST_BY_MODEL:]
            if draft.whole and saved is not None:
                break
        for day, page, erasures in reversed(wanted if self._parts.gateway.connected else []):
            from app.growth.prose import prose_for

            if not (prose := await prose_for(self._parts.gateway, assistant, day, page)):
                break
            await self._database.write(
                partial(_add_prose, assistant=assistant, to=page, prose=prose, erasures=erasures)
            )

    def _wanted(self, tx: Transaction, da: str | None, search: str, archived: bool | None) -> list[ColumnElement[bool]]:
        old = diary.c.date < self._parts.today - ARCHIVED_AFTER
        age = [] if archived is None else [old if archived else ~old]
        return [diary.c.assistant_id == named(tx, da).id, *diary_store.matching(search[:MAX_SEARCH]), *age]

    def _draft(self, tx: Transaction, assistant: Assistant, last: date, asked: bool) -> _Draft:
        now, zone, standing = self._clock.now(), self._clock.zone(), state.of(tx, assistant)
        if not (assistant.enabled or asked):
            return _Draft(assistant, [], now, standing.erasures, whole=True)
        off = standing.switched_off or not self._parts.settings.now.da.enabled
        first = wall(now if off else min(standing.diary_through, now), zone).date()
        end = min(last, first + (DAYS_AT_ONCE - 1) * A_DAY)
        user = user_of(assistant.identity)
        days = [
            (day, Page(assistant.id, day.date, tallied(day), plain_words(day, user, zone)))
            for day in (active_days(tx, assistant, first, end, zone) if first <= end else ())
        ]
        through = min(now, midnight(end + A_DAY, zone))
        draft = _Draft(assistant, days, None if off else through, standing.erasures, whole=end == last)
        if assistant.role != "primary":
            # It must keep up, or on being made the primary it would write of days that were another's.
            return draft
        hidden = habits.made_private(tx, standing.diary_through)
        return replace(
            draft, hidden=hidden, idle=draft.whole and standing.diary_through <= now and not (days or hidden)
        )

    def _save(self, tx: Transaction, draft: _Draft, asked: bool) -> list[tuple[Day, Page]] | None:
        """Gives the days that a model should put into words, or None if something was forgotten meanwhile."""
        assistant, today = draft.assistant, self._parts.today
        if (standing := state.of(tx, assistant)).erasures != draft.erasures:
            return None
        if draft.hidden:
            from app.growth.erasing import hide_tasks

            hide_tasks(tx, draft.hidden)
        stored = diary_store.between(tx, assistant.id, draft.days[0][0].date, today) if draft.days else []
        before, wanted = {page.date: page for page in stored}, []
        for day, new in draft.days:
            old, by_hand = before.get(day.date), asked and day.date == today
            page = _updated(old, new, by_hand=by_hand)
            if page != old:
                diary_store.save(tx, page)
            if not page.prose and (by_hand or not (old and old.closed)) and (page.plain.moments or page.tally.talked):
                wanted.append((day, page))
        if draft.through:
            state.save(tx, replace(standing, diary_through=draft.through))
        if draft.through and assistant.role == "primary":
            tx.execute(_DROP_WORK, {"before": draft.through - 2 * A_DAY})
        return wanted


def _updated(old: Page | None, new: Page, *, by_hand: bool) -> Page:
    if not old:
        return replace(new, closed=not by_hand)
    page = replace(old, tally=new.tally, plain=new.plain, closed=old.closed or not by_hand)
    if not old.prose or (old.tally, old.plain) == (new.tally, new.plain):
        return page
    if by_hand or not old.closed:
        return replace(page, prose=None)
    # What came after the day's run is added in plain words, which spares a night owl a second call each day.
    topics = [each for each in new.plain.topics if each not in old.plain.topics]
    late = [each for each in new.plain.moments if each not in old.plain.moments][:1]
    moments = [*old.prose.moments[: MOST_MOMENTS - len(late)], *late]
    return replace(page, prose=replace(old.prose, topics=topic_list([*old.prose.topics, *topics]), moments=moments))


def _add_prose(tx: Transaction, assistant: Assistant, to: Page, prose: Words, erasures: int) -> None:
    if state.of(tx, assistant).erasures == erasures:
        for page in diary_store.between(tx, assistant.id, to.date, to.date):
            diary_store.save(tx, replace(page, prose=prose))
