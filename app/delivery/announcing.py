"""Making the announcement of a bundle, for the screen, the voice or a phone."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial

from app.base.clock import Clock
from app.base.events import Events, WindowWanted
from app.base.live_settings import LiveSettings
from app.delivery import holding, wording
from app.delivery.channel import Announcement
from app.delivery.message import Parcel
from app.delivery.offers import Offers
from app.delivery.phone.wording import discreet, in_full
from app.identity.registry import Registry


class Announcing:
    def __init__(
        self, clock: Clock, events: Events, settings: LiveSettings, registry: Registry, offers: Offers
    ) -> None:
        self._clock = clock
        self._events = events
        self._settings = settings
        self._registry = registry
        self._offers = offers

    def plain(self, bundle: Sequence[Parcel], at: datetime) -> Announcement:
        messages = [parcel.message for parcel in bundle]
        return replace(
            wording.announcement(bundle, now=at, zone=self._clock.zone(), primary=self._registry.primary),
            background=all(each.source != "user" for each in messages),
            chime=all(holding.speech_of(each, self._settings.now.notify) == "chime" for each in messages),
            asked_for=any(map(holding.asked_for, messages)),
            message_id=messages[0].id if len(messages) == 1 else None,
            approval_id=messages[0].subject if len(messages) == 1 and messages[0].kind == "approval" else None,
        )

    def with_buttons(self, bundle: Sequence[Parcel], at: datetime) -> Announcement:
        message = bundle[0].message
        window = WindowWanted("today" if message.kind == "reminder" else "inbox")
        buttons = self._offers.buttons(message, remote=False) if len(bundle) == 1 else ()
        return replace(self.plain(bundle, at), buttons=buttons, open=partial(self._events.publish, window))

    def for_phone(self, bundle: Sequence[Parcel], at: datetime) -> Announcement:
        buttons = self._offers.buttons(bundle[0].message, remote=True) if len(bundle) == 1 else ()
        return in_full(replace(self.plain(bundle := discreet(bundle), at), buttons=buttons), bundle)
