"""Handing must-do reminders to ntfy ahead of time. With no channel that asks for it, nothing more is loaded."""

from functools import cached_property
from typing import TYPE_CHECKING

from app.base.clock import Clock
from app.base.database import Database
from app.base.events import Changed, Events
from app.base.live_settings import LiveSettings, SettingsChanged
from app.base.work import Coalesced, Work
from app.delivery.phone.service import Phone
from app.schedule.runner import Runner

if TYPE_CHECKING:
    from app.schedule.handover import Handover

JOB = "handing"


class Handing:
    def __init__(
        self,
        *,
        database: Database,
        clock: Clock,
        events: Events,
        settings: LiveSettings,
        runner: Runner,
        work: Work,
        phone: Phone,
    ) -> None:
        self._database = database
        self._clock = clock
        self._settings = settings
        self._phone = phone
        self._unfinished = False
        """Whether a server may still hold something, even if no channel asks for that any more."""
        self._pass = Coalesced(self._make_pass, work)
        runner.register(JOB, self._due)
        # Not only once started: a command that cancels a reminder by itself must take it back too.
        events.subscribe(Changed, self._changed)
        events.subscribe(SettingsChanged, self._follow_settings)

    @cached_property
    def _handover(self) -> "Handover":
        from app.schedule.handover import Handover

        return Handover(self._database, self._clock, self._settings, self._phone, JOB)

    async def start(self) -> None:
        if any(each.kind == "ntfy" for each in self._settings.now.channels):
            self._pass.request()

    def _changed(self, _: Changed) -> None:
        if self._unfinished or any(each.hand_ahead for each in self._settings.now.channels):
            self._pass.request()

    def _follow_settings(self, change: SettingsChanged) -> None:
        before, after = change.before.channels, change.after.channels
        if before != after and any(each.hand_ahead for each in (*before, *after)):
            self._handover.hurry()
            self._pass.request()

    async def _due(self, _subject: str) -> None:
        self._handover.hurry()
        self._pass.request()

    async def _make_pass(self) -> None:
        async with self._phone.handing_turn:
            self._unfinished = await self._handover.make_pass()
