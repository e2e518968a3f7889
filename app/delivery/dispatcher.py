"""Takes queued messages to their channels, and records truthfully what came of it."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from itertools import product

from app.base.clock import Clock
from app.base.database import Database, Transaction
from app.base.errors import BadInput, KithError, Unavailable
from app.base.events import Events, WindowWanted
from app.base.live_settings import LiveSettings, SettingsChanged
from app.base.work import Work
from app.delivery import holding, inbox, outbox, wording
from app.delivery.channel import Announcement, Button, Channel
from app.delivery.message import DESKTOP, VOICE, Delivery, Hushed, Message, Parcel, Queued, Settled
from app.delivery.offers import Offer as Offer
from app.identity.registry import Registry
from app.voice.line import Withheld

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
        self._events = events
        self._channels = {channel.name: channel for channel in channels}
        self._offers: list[Offer] = []
        self._under_way: dict[asyncio.Task[None], Bundle] = {}
        self._digests: dict[str, set[str]] = {}
        self._trouble: dict[str, KithError] = {}
        self._listening = False
        self._suppliers: list[Callable[[], Awaitable[None]]] = []
        self.work = Work()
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
        return tuple(name for name, channel in self._channels.items() if channel.remote)

    def add(self, channel: Channel) -> None:
        """For one that comes and goes with the settings."""
        self._channels[channel.name] = channel

    def remove(self, name: str) -> None:
        self._channels.pop(name, None)

    def supply(self, load: Callable[[], Awaitable[None]]) -> None:
        """`load` adds the remote channels that are set up. It is awaited once, before the first of them is needed."""
        self._suppliers.append(load)

    async def press(self, message_id: str, label: str) -> object:
        """For a button on a phone, which outlives this process. Returns what its action does."""
        message = await self._database.read(lambda tx: inbox.get(tx, message_id))
        for offer in self._offers:
            if offer.label == label and not offer.at_desk and offer.fits(message):
                return await offer.act(message_id)
        raise BadInput("That button no longer applies.")

    def offer(self, button: Offer) -> None:
        self._offers.append(button)

    def listen(self) -> None:
        """From now on announcements carry buttons, since this process stays to hear them pressed."""
        self._listening = True

    async def warm_up(self) -> None:
        for channel in self._channels.values():
            await _quietly(channel.watch(partial(self._retry, channel.name)))
            await _quietly(channel.warm_up())

    async def prepare(self, parcels: Sequence[Parcel], at: datetime) -> None:
        """Lets the channels get ready for what will probably be sent at that time."""
        going = [each for each in parcels if not holding.held(each, self._settings.now.notify, at, self._clock.zone())]
        for name, channel in self._channels.items():
            for bundle in wording.bundled([each for each in going if each.channel == name])[:MOST_PREPARED]:
                worded = self._worded(bundle, at)
                hushed = name == VOICE and await self._hushed(worded, at)
                await _quietly(channel.prepare(replace(worded, chime=True) if hushed else worded))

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
        for name, error in self._trouble.items():
            raise KithError(f"The last delivery by {name} failed: {error.title}", error.remedy)
        return "No delivery is failing."

    async def close(self, *, seconds: float) -> None:
        """What does not finish in time stays owed, for the next start."""
        self._listening = False
        await self.work.drain(seconds=seconds)
        for channel in self._channels.values():
            await _quietly(channel.close())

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
        for name in dict.fromkeys(parcel.channel for parcel in parcels):
            for bundle in wording.bundled([parcel for parcel in parcels if parcel.channel == name]):
                if len(bundle) > 1 and name != VOICE:
                    self._digests[wording.digest_key(bundle)] = {parcel.message.id for parcel in bundle}
                job = self.work.spawn(self._deliver(bundle))
                self._under_way[job] = bundle
                job.add_done_callback(self._under_way.pop)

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
        await self._database.record(lambda tx: self._record(tx, bundle, result, stand_in))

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
        result = await self._attempt(name, announcement)
        stand_in = next((each.name for each in self._channels.values() if each.stands_in_for == name), None)
        # Do-not-disturb swallows a notification and still confirms it, so what must be done takes both ways.
        if stand_in and (result.status != "delivered" or announcement.must_do):
            return result, await self._attempt(stand_in, announcement)
        return result, None

    async def _attempt(self, name: str, announcement: Announcement) -> Delivery:
        if name not in self._channels:
            return Delivery(name, "unavailable", "Kith was running without it.")
        try:
            detail = await self._channels[name].deliver(announcement)
        except Withheld as reason:
            return Delivery(name, "muted", reason.title)
        except Exception as error:
            problem = error if isinstance(error, KithError) else KithError(f"{type(error).__name__}: {error}")
            if name not in self._trouble:
                log.warning("The %s channel fails: %s", name, problem, exc_info=problem is not error)
            self._trouble[name] = problem
            return Delivery(name, "unavailable" if isinstance(error, Unavailable) else "failed", str(problem))
        if self._trouble.pop(name, None):
            log.info("The %s channel works again", name)
        return Delivery(name, "delivered", detail or "")

    def _record(self, tx: Transaction, bundle: Bundle, result: Delivery, stand_in: Delivery | None) -> None:
        if stand_in:
            outbox.hand_over(tx, bundle, stand_in)
        reached = "delivered" in (result.status, stand_in and stand_in.status)
        fleeting = result.channel not in self._channels or self._channels[result.channel].fleeting
        attempts = min(parcel.attempts for parcel in bundle)
        retries = not reached and result.status == "failed" and not (fleeting and attempts >= FLEETING_RETRIES)
        retry_at = self._clock.now() + RETRY_AFTER[min(attempts, len(RETRY_AFTER) - 1)] if retries else None
        outbox.record(tx, bundle, result, owed=retries or not (reached or fleeting), retry_at=retry_at)

    def _worded(self, bundle: Bundle, at: datetime) -> Announcement:
        messages = [parcel.message for parcel in bundle]
        return replace(
            wording.announcement(bundle, now=at, zone=self._clock.zone(), primary=self._registry.primary),
            background=all(each.source != "user" for each in messages),
            chime=all(holding.speech_of(each, self._settings.now.notify) == "chime" for each in messages),
            asked_for=any(map(holding.asked_for, messages)),
        )

    def _announcement(self, bundle: Bundle) -> Announcement:
        plain = self._worded(bundle, self._clock.now())
        message, remote = bundle[0].message, bundle[0].channel in self.remote
        plain = replace(plain, message_id=message.id if len(bundle) == 1 else None)
        if not (self._listening or remote):
            return plain
        window = WindowWanted("today" if message.kind == "reminder" else "inbox")
        offers = [offer for offer in self._offers if len(bundle) == 1 and offer.fits(message)]
        offers = [offer for offer in offers if not (remote and offer.at_desk)]
        buttons = tuple(Button(offer.label, partial(self._pressed, offer, bundle[0])) for offer in offers)
        return replace(plain, buttons=buttons, open=partial(self._events.publish, window))

    def _pressed(self, offer: Offer, parcel: Parcel) -> None:
        async def act() -> None:
            try:
                await offer.act(parcel.message.id)
            except KithError as error:
                self.alert(parcel.message.id, f"{offer.label} {offer.failure}", str(error))

        self.work.spawn(act())

    def _withdraw(self, keys: Sequence[str]) -> None:
        settled = set(keys)
        self._cancel(lambda parcel: parcel.message.id in settled and parcel.channel == VOICE)
        arriving = [job for job, bundle in self._under_way.items() if bundle[0].message.id in settled]
        keys = [*keys, *self._answered_digests(settled)]

        async def take_down() -> None:
            if arriving:
                await asyncio.wait(arriving)
            for channel, key in product(self._channels.values(), keys):
                await _quietly(channel.withdraw(key))

        self.work.spawn(take_down())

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


async def _quietly(step: Awaitable[None]) -> None:
    try:
        await step
    except Exception:
        log.warning("A channel failed outside a delivery", exc_info=True)
