"""Reading mood and the relationship, catching up with what has happened, and starting afresh."""

from dataclasses import replace
from datetime import date, datetime

from app.base.clock import Clock
from app.base.database import Database, Transaction
from app.base.live_settings import LiveSettings
from app.base.zones import wall
from app.growth.mood import signs, store
from app.growth.mood.companion import Remark, is_due, remark
from app.growth.mood.rules import Feeling, Rapport, faded, moved, rapport
from app.growth.mood.store import INSTANT
from app.identity import store as assistants
from app.identity.registry import named
from app.identity.store import Assistant
from app.memory import lately

SIGNS_AT_ONCE = 300
"""So that a long backlog never holds the writer for long."""


class Keeping:
    def __init__(self, database: Database, clock: Clock, settings: LiveSettings) -> None:
        self._database, self._clock, self._settings = database, clock, settings

    async def for_prompt(self, assistant_id: str) -> str:
        """Messages count from the next reply on, but a rating or a refusal counts at once."""
        now = self._clock.now()

        def read(tx: Transaction) -> str:
            kept = store.find(tx, assistant_id)
            verdicts = signs.verdicts(tx, kept.through, now + INSTANT) if kept else []
            if kept and not verdicts:
                return self._shown(tx, assistant_id, kept.feeling, now).prompt
            if not (assistant := _with_id(tx, assistant_id)):
                return ""
            if not kept:
                kept = store.of(tx, assistant)
                verdicts = signs.verdicts(tx, kept.through, now + INSTANT)
            its = sorted((at, sign) for at, whose, sign in verdicts if store.is_for(assistant, whose))
            return self._shown(tx, assistant_id, moved(kept.feeling, its), now).prompt

        return await self._database.read(read, urgent=True)

    async def catch_up(self, assistant_id: str) -> bool:
        """False while a reply is under way, which may yet turn out to be about something private."""
        now, zone = self._clock.now(), self._clock.zone()

        def look(tx: Transaction) -> tuple[Assistant | None, list[datetime] | None]:
            if not (assistant := _with_id(tx, assistant_id)) or lately.replying(tx, now):
                return assistant, None
            return assistant, [at for at, _ in store.news(tx, assistant, store.of(tx, assistant).through, now)[0]]

        assistant, times = await self._database.read(look)
        if assistant and times:
            for before in (*times[SIGNS_AT_ONCE::SIGNS_AT_ONCE], now):
                await self._database.write(lambda tx, end=before: store.take_in(tx, assistant, end, zone))  # type: ignore[misc]
        return not assistant or times is not None

    async def standing(self, *, da: str | None = None) -> Rapport:
        assistant, on = await self._database.read(lambda tx: named(tx, da)), self._settings.now.da.enabled
        if on:
            await self.catch_up(assistant.id)
        now = self._clock.now()

        def read(tx: Transaction) -> Rapport:
            kept = store.of(tx, assistant)
            latest = store.news(tx, assistant, kept.through, now + INSTANT)[0] if on else []
            return self._shown(tx, assistant.id, moved(kept.feeling, latest), now)

        shown = await self._database.read(read)
        return shown if on else replace(shown, prompt="")

    async def reset(self, *, da: str | None = None) -> Rapport:
        """As on the first day. What happened before never counts again."""
        await self._database.write(lambda tx: store.reset(tx, named(tx, da), self._clock.now() + INSTANT))
        return await self.standing(da=da)

    async def remark(self) -> Remark | None:
        """What the primary's companion has to say today, if anything."""
        assistant, kept = await self._database.read(lambda tx: (one := named(tx, None), store.of(tx, one)))
        companion, today = assistant.identity.companion, self._today
        age = (today - wall(assistant.created_at, self._clock.zone()).date()).days
        if not (companion and is_due(age)) or kept.hushed_on == today:
            return None
        return remark(companion, (await self.standing()).mood, age)

    async def hush(self) -> None:
        await self._database.write(
            lambda tx: store.save(tx, replace(store.of(tx, named(tx, None)), hushed_on=self._today))
        )

    @property
    def _today(self) -> date:
        return wall(self._clock.now(), self._clock.zone()).date()

    def _shown(self, tx: Transaction, assistant_id: str, feeling: Feeling, now: datetime) -> Rapport:
        topics, jokes = (store.shared(tx, assistant_id, kind, self._today) for kind in (signs.TOPIC, signs.JOKE))
        return rapport(faded(feeling, now), topics, jokes)


def _with_id(tx: Transaction, assistant_id: str) -> Assistant | None:
    return next((each for each in assistants.everyone(tx) if each.id == assistant_id), None)
