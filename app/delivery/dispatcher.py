"""Takes queued messages to their channels, and records truthfully what came of it."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial

from app.base.clock import Clock
from app.base.database import Database, Transaction
from app.base.errors import KithError
from app.base.events import Events
from app.base.live_settings import LiveSettings, SettingsChanged
from app.base.work import Work
from app.delivery import holding, outbox, wording
from app.delivery.announcing import Announcing
from app.delivery.channel import Announcement, Channel
from app.delivery.message import DESKTOP, TERMINAL, VOICE, Delivery, Hushed, Parcel, Queued, Settled
from app.delivery.offers import Offer as Offer
from app.delivery.offers import Offers
from app.delivery.phone import relays
from app.delivery.phone.following import Following
from app.delivery.roster import Roster, quietly
from app.identity.registry import Registry

log = logging.getLogger(__name__)

RETRY_AFTER = tuple(timedelta(seconds=seconds) for seconds in (2, 5, 10, 20, 30, 60, 120, 300, 600, 1800, 3600))
FLEETING_RETRIES = 3
MOST_PREPARED = 2
MEETING_LOOKUP_SECONDS = 1
CHIMED = "A chime in place of words, as you were in a meeting."

Bundle = tuple[Parcel, ...]


class Dispatcher:
    def __init__(
        self,
        database: Database,
        clock: Clock,
        events: Events,
        channels: Sequence[Channel],
        settings: LiveSettings,
        registry: Registry,
    ) -> None:
        self._settings = settings
        self._registry = registry
        self._database = database
        self._clock = clock
        self._given = channels
        self.roster = Roster(clock, channels)
        self.following = Following(self.roster, settings)
        self._channels = self.roster.channels
        self._under_way: dict[asyncio.Task[None], Bundle] = {}
        self._digests: dict[str, set[str]] = {}
        self._listening = False
        self.work = Work()
        self._offers = Offers(database, self.work, self.alert)
        self.announcing = Announcing(clock, events, settings, registry, self._offers)
        self.in_meeting: Callable[[datetime], Awaitable[bool]] | None = None
        """Given by the part that knows the calendar."""
        events.subscribe(Queued, lambda event: self._send(list(event.parcels.values())))
        events.subscribe(Settled, lambda event: self._withdraw(event.message_ids))
        events.subscribe(Hushed, lambda _: self._cancel(lambda parcel: parcel.channel == VOICE))
        events.subscribe(SettingsChanged, self._follow_quiet_hours)

    @property
    def prepares(self) -> bool:
        return any(channel.prepares for channel in self._channels.values())

    @property
    def remote(self) -> tuple[str, ...]:
        return tuple(channel.name for channel in self.roster.remote)

    def add(self, channel: Channel) -> None:
        """For one that comes and goes with the settings. What it owes is tried again."""
        self._channels[channel.name] = channel
        if self._listening:
            self.work.spawn(quietly(channel.watch(partial(self._retry, channel.name))))
            self._retry(channel.name)

    def remove(self, name: str) -> None:
        self.roster.remove(name)

    def supply(self, load: Callable[[], Awaitable[None]]) -> None:
        """`load` adds the remote channels that are set up. It is awaited once, before the first of them is needed."""
        self.roster.supply(load)

    async def press(self, message_id: str, label: str) -> object:
        """For a button on a phone, which outlives this process. Returns what its action does."""
        return await self._offers.press(message_id, label)

    def offer(self, button: Offer) -> None:
        self._offers.add(button)

    def listen(self) -> None:
        """From now on announcements carry buttons, since this process stays to hear them pressed."""
        self._listening = True

    async def warm_up(self) -> None:
        for channel in self._given:
            await quietly(channel.watch(partial(self._retry, channel.name)))
            await quietly(channel.warm_up())

    async def prepare(self, parcels: Sequence[Parcel], at: datetime) -> None:
        """Lets the channels get ready for what will probably be sent at that time."""
        going = [each for each in parcels if not holding.held(each, self._settings.now.notify, at, self._clock.zone())]
        for name, channel in list(self._channels.items()):
            for bundle in wording.bundled([each for each in going if each.channel == name])[:MOST_PREPARED]:
                worded = self.announcing.plain(bundle, at)
                hushed = name == VOICE and await self._hushed(worded, at)
                await quietly(channel.prepare(replace(worded, chime=True) if hushed else worded))

    async def delivered(self, message_id: str, channel: str) -> None:
        """Waits until the attempt on that channel, if one is under way, has been recorded."""
        for job, bundle in list(self._under_way.items()):
            if any((parcel.message.id, parcel.channel) == (message_id, channel) for parcel in bundle):
                await asyncio.wait([job])

    def alert(self, key: str, title: str, body: str) -> None:
        """Goes to the screen and nowhere else: for when the inbox itself cannot be written."""
        plain = Announcement(key, title, body, title, "high", stays=True)
        self.work.spawn(self._reach(DESKTOP, wording.signed(plain, self._registry.primary)))

    def end_alert(self, key: str) -> None:
        self._withdraw([key])

    async def check(self) -> str:
        for name, error in self.roster.trouble.items():
            raise KithError(f"The last delivery by {name} failed: {error.title}", error.remedy)
        return "No delivery is failing."

    async def close(self, *, seconds: float) -> None:
        """What does not finish in time stays owed, for the next start."""
        self._listening = False
        await self.work.drain(seconds=seconds)
        for channel in list(self._channels.values()):
            await quietly(channel.close())

    def _retry(self, channel: str) -> None:
        if self._listening:
            self.work.spawn(self._database.record(lambda tx: outbox.retry_failed(tx, channel, self._clock.now())))

    def _follow_quiet_hours(self, change: SettingsChanged) -> None:
        if self._listening and change.before.notify.quiet_hours != change.after.notify.quiet_hours:
            self.work.spawn(self._database.record(lambda tx: outbox.retry_held(tx, self._clock.now())))

    def _send(self, parcels: Sequence[Parcel]) -> None:
        # Nags that come faster than they can be spoken must not pile up.
        spoken = {parcel.message.id for parcel in parcels if parcel.channel == VOICE}
        self._cancel(lambda parcel: parcel.channel == VOICE and parcel.message.id in spoken)
        parcels = self._not_held(parcels)
        known = {DESKTOP, VOICE, *self._channels}
        self._start([parcel for parcel in parcels if parcel.channel in known])
        if unknown := [parcel for parcel in parcels if parcel.channel not in known]:
            self.work.spawn(self._find_channels(unknown))

    def _start(self, parcels: Sequence[Parcel]) -> None:
        for name in dict.fromkeys(parcel.channel for parcel in parcels):
            for bundle in wording.bundled([parcel for parcel in parcels if parcel.channel == name]):
                if len(bundle) > 1 and name != VOICE:
                    self._digests[wording.digest_key(bundle)] = {parcel.message.id for parcel in bundle}
                job = self.work.spawn(self._deliver(bundle))
                self._under_way[job] = bundle
                job.add_done_callback(self._under_way.pop)

    async def _find_channels(self, parcels: Sequence[Parcel]) -> None:
        """Each names one that is not loaded yet, or several by a word such as "phone", or none that is set up."""
        await self.roster.complete()
        self._start([parcel for parcel in parcels if parcel.channel in self._channels])
        for word in {parcel.channel for parcel in parcels} - self._channels.keys():
            alike = [parcel for parcel in parcels if parcel.channel == word]
            names, now = self.roster.meant_by(word), self._clock.now()
            await self._database.record(partial(outbox.expand, parcels=alike, word=word, names=names, now=now))

    def _not_held(self, parcels: Sequence[Parcel]) -> list[Parcel]:
        if parcels:
            self._settings.refresh()
        settings, now, zone = self._settings.now.notify, self._clock.now(), self._clock.zone()
        sorted_: defaultdict[holding.Held | None, list[Parcel]] = defaultdict(list)
        for parcel in parcels:
            sorted_[holding.held(parcel, settings, now, zone)].append(parcel)
        for held, alike in sorted_.items():
            if held:
                note = partial(
                    outbox.record, parcels=alike, result=held.result, owed=bool(held.until), retry_at=held.until
                )
                self.work.spawn(self._database.record(note))
        return sorted_[None]

    async def _deliver(self, bundle: Bundle) -> None:
        announcement = self._announcement(bundle)
        if bundle[0].channel == VOICE and len(bundle) == 1 and (sender := bundle[0].message.assistant_id):
            # The primary speaks for one that has been removed since.
            with suppress(KithError):
                announcement = replace(announcement, voices=(await self._registry.get(sender)).identity.voice)
        hushed = bundle[0].channel == VOICE and await self._hushed(announcement, self._clock.now())
        result, stand_in = await self._reach(
            bundle[0].channel, replace(announcement, chime=announcement.chime or hushed)
        )
        if hushed and result.status == "delivered":
            result = replace(result, detail=f"{CHIMED} {result.detail}".strip())
        shown = any(each and each.status == "delivered" and each.channel != TERMINAL for each in (result, stand_in))
        followers = await self.following.of(bundle, shown=shown) if result.channel == DESKTOP else []

        def record(tx: Transaction) -> None:
            if followers:
                outbox.pass_on(tx, followers, instead_of=DESKTOP, now=self._clock.now())
            self._record(tx, bundle, result, stand_in)

        await self._database.record(record)

    async def _hushed(self, announcement: Announcement, at: datetime) -> bool:
        """Whether a meeting turns its words into a chime. No trouble with a calendar may hold up a reminder."""
        if not self.in_meeting or announcement.asked_for or announcement.chime:
            return False
        try:
            async with asyncio.timeout(MEETING_LOOKUP_SECONDS):
                return await self.in_meeting(at)
        except Exception as error:
            log.warning("Whether a meeting is under way cannot be told: %s", type(error).__name__)
            return False

    async def _reach(self, name: str, announcement: Announcement) -> tuple[Delivery, Delivery | None]:
        """The result on that channel, and on the one that stands in for it if that was needed."""
        excused = name in (DESKTOP, VOICE) and not announcement.asked_for and await self.following.replaces_desktop()
        result = await self.roster.attempt(name, announcement, excused=excused)
        stand_in = next((each.name for each in self._channels.values() if each.stands_in_for == name), None)
        # Do-not-disturb swallows a notification and still confirms it, so what must be done takes both ways.
        if stand_in and (result.status != "delivered" or announcement.must_do):
            return result, await self.roster.attempt(stand_in, announcement)
        return result, None

    def _record(self, tx: Transaction, bundle: Bundle, result: Delivery, stand_in: Delivery | None) -> None:
        name, now = result.channel, self._clock.now()
        if stand_in:
            outbox.hand_over(tx, bundle, stand_in)
        if result.status == "delivered" and self.roster.is_remote(name):
            relays.note(tx, list(outbox.still_owed(tx, bundle, name)), name, now)
        reached = "delivered" in (result.status, stand_in and stand_in.status) or result.status == "muted"
        fleeting = not (channel := self._channels.get(name)) or channel.fleeting
        attempts = min(parcel.attempts for parcel in bundle)
        retries = not reached and result.status == "failed" and not (fleeting and attempts >= FLEETING_RETRIES)
        retry_at = self.roster.rests_until(name) or now + RETRY_AFTER[min(attempts, len(RETRY_AFTER) - 1)]
        owed = retries or not (reached or fleeting)
        outbox.record(tx, bundle, result, owed=owed, retry_at=retry_at if retries else None)

    def _announcement(self, bundle: Bundle) -> Announcement:
        if self.roster.is_remote(bundle[0].channel):
            return self.announcing.for_phone(bundle, self._clock.now())
        return (self.announcing.with_buttons if self._listening else self.announcing.plain)(bundle, self._clock.now())

    def _withdraw(self, keys: Sequence[str]) -> None:
        settled = set(keys)
        self._cancel(lambda parcel: parcel.message.id in settled and parcel.channel == VOICE)
        for job, bundle in self._under_way.items():
            # Behind a slow service, a dose that was taken meanwhile would be asked for again.
            if job in self.roster.queued and all(parcel.message.id in settled for parcel in bundle):
                job.cancel()
        arriving = {job: bundle[0] for job, bundle in self._under_way.items() if bundle[0].message.id in settled}
        keys = [*keys, *self._answered_digests(settled)]

        async def take_down(channel: Channel) -> None:
            # A slow network must not keep a pop-up on the screen.
            route = channel.stands_in_for or channel.name
            if jobs := [job for job, parcel in arriving.items() if parcel.channel == route]:
                await asyncio.wait(jobs)
            for key in keys:
                await quietly(channel.withdraw(key))

        for channel in self._channels.values():
            self.work.spawn(take_down(channel))

    def _answered_digests(self, settled: set[str]) -> list[str]:
        for waiting in self._digests.values():
            waiting -= settled
        answered = [key for key, waiting in self._digests.items() if not waiting]
        for key in answered:
            del self._digests[key]
        return answered

    def _cancel(self, unwanted: Callable[[Parcel], bool]) -> None:
        for job, bundle in self._under_way.items():
            if all(map(unwanted, bundle)):
                job.cancel()
