"""Adding, testing and removing channels. One is tested before it is saved, and its address enters no file."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from typing import Any

from pydantic import ValidationError

from app.base import keychain
from app.base.clock import Clock
from app.base.database import Database
from app.base.errors import BadInput, KithError, Unavailable
from app.base.live_settings import LiveSettings
from app.base.sections.phone import OWN_CHANNELS, Kind, PhoneChannel, secret_of
from app.base.settings import MAX_ENTRIES
from app.base.text import counted, quoted
from app.base.validation import Limit, first_problem
from app.delivery.channel import Announcement
from app.delivery.phone import held
from app.delivery.phone.ntfy import NtfyChannel
from app.delivery.phone.outgoing import TRY_AGAIN, Outgoing
from app.delivery.phone.service import Phone

TRIAL = Announcement("trial", "A test from Kith", "Your reminders can reach you here.", "")


@dataclass(frozen=True, slots=True)
class Draft:
    kind: Kind
    address: str = field(repr=False)
    """Empty where the variable of that name holds it."""
    name: str = ""
    """Empty to name it after its service."""
    hand_ahead: bool = False


@dataclass(frozen=True, slots=True)
class Tested:
    name: str
    failure: str = ""
    remedy: str = ""


@dataclass(frozen=True, slots=True)
class Standing:
    name: str
    kind: str
    service: str
    secret: str
    """The name of the one that holds its address."""
    follows: bool
    hand_ahead: bool
    handed: int
    """How many reminders its server holds for later."""
    failure: str
    remedy: str


class Setup:
    def __init__(self, phone: Phone, database: Database, clock: Clock, settings: LiveSettings) -> None:
        self._phone = phone
        self._database = database
        self._clock = clock
        self._settings = settings

    async def standing(self, *, limit: Limit = None) -> list[Standing]:
        holds = await self._database.read(lambda tx: held.counts(tx, self._clock.now()))
        troubles, listed = self._phone.handing_trouble | self._phone.dispatcher.roster.trouble, []
        for each in self._settings.now.channels[:limit]:
            problem = troubles.get(each.name) or KithError("")
            what = (each.name, each.kind, each.known_as, secret_of(each.name), each.follows, each.hand_ahead)
            listed.append(Standing(*what, holds[each.name], problem.title, problem.remedy))
        return listed

    async def add(self, draft: Draft, saving: Callable[[], object] = lambda: None) -> PhoneChannel:
        """It may be cancelled until it calls `saving`."""
        entry = _entry(name=draft.name.strip() or draft.kind, kind=draft.kind, hand_ahead=draft.hand_ahead)
        variable = keychain.in_environment(secret_of(entry.name))
        address = variable.value if variable and not draft.address else keychain.as_pasted(draft.address)
        service = await self._phone.made(entry).service_at(address)
        name = entry.name if draft.name.strip() or not draft.address else self._free_name(service)
        entry = entry.model_copy(update={"name": name, "service": "" if service == draft.kind else service})
        self._check_room(entry)
        if (variable := keychain.in_environment(secret_of(name))) and variable.value != address:
            raise BadInput(f"The variable {variable.source} holds another address.", "Unset it, or use another name.")
        await _try(self._phone.made(entry, address))
        saving()
        if not variable:
            await keychain.store(secret_of(name), address)
        self._check_room(entry)
        await self._write([*self._settings.now.channels, entry])
        return entry

    async def test(self, name: str | None = None) -> list[Tested]:
        """Sends a message through that channel, or through each."""
        self._phone.follow_settings()
        if not (channels := [self._phone.named(name)] if name else list(self._phone.channels.values())):
            raise BadInput("No channel is set up.", "Add one with `kith phone add ntfy`.")
        return [await self._tested(channel) for channel in channels]

    async def change(self, name: str, *, follows: bool | None = None, hand_ahead: bool | None = None) -> Standing:
        self._settings.refresh()
        channel, given = self._phone.named(name), {"follows": follows, "hand_ahead": hand_ahead}
        entry = _entry(**channel.entry.model_dump() | {key: on for key, on in given.items() if on is not None})
        if hand_ahead and isinstance(channel, NtfyChannel):
            await channel.check_takes_back()
        await self._write([entry if each.name == entry.name else each for each in self._settings.now.channels])
        return next(each for each in await self.standing() if each.name == entry.name)

    async def remove(self, name: str) -> Tested:
        """With its secret. The failure tells of reminders that its server still holds."""
        self._settings.refresh()
        channel, outcome = self._phone.named(name), Tested(name)
        await self._write([each for each in self._settings.now.channels if each.name != channel.name])
        async with self._phone.handing_turn:
            try:
                if isinstance(channel, NtfyChannel):
                    await held.bring_in_line(channel, {}, self._database, self._clock)
            except KithError as error:
                failure = f"What was handed to it ahead of time may still ring. {error.title}"
                outcome = Tested(channel.name, failure, "Unsubscribe from the topic on your phone.")
            await self._database.write(partial(held.forget_all, channel.name))
        # With no keyring there is nothing to forget.
        with suppress(Unavailable):
            await keychain.forget(secret_of(channel.name))
        return outcome

    async def _tested(self, channel: Outgoing) -> Tested:
        channel.doubt()
        try:
            await _try(channel)
        except KithError as error:
            return Tested(channel.name, error.title, error.remedy)
        self._phone.dispatcher.remove(channel.name)
        if self._phone.channels.get(channel.name) is channel:
            # It starts afresh, with what it owes.
            self._phone.dispatcher.add(channel)
        return Tested(channel.name)

    def _free_name(self, service: str) -> str:
        taken = {*OWN_CHANNELS, *(each.name for each in self._settings.now.channels)}
        return next(name for number in count(1) if (name := service + f"-{number}" * (number > 1)) not in taken)

    def _check_room(self, entry: PhoneChannel) -> None:
        self._settings.refresh()
        names = [each.name for each in self._settings.now.channels]
        if entry.name in names:
            raise BadInput(f"There is a channel {quoted(entry.name)} already.", "Remove it, or use another name.")
        if len(names) >= MAX_ENTRIES:
            raise BadInput(f"There is room for only {counted(MAX_ENTRIES, 'channel')}.", "Remove one first.")

    async def _write(self, entries: Sequence[PhoneChannel]) -> None:
        await self._settings.change({"channels": [each.model_dump() for each in entries]})


def _entry(**fields: Any) -> PhoneChannel:
    try:
        return PhoneChannel.model_validate(fields)
    except ValidationError as error:
        raise BadInput(first_problem(error)[1]) from None


async def _try(channel: Outgoing) -> None:
    try:
        await channel.deliver(TRIAL)
        if isinstance(channel, NtfyChannel) and channel.entry.hand_ahead:
            await channel.check_takes_back()
    except KithError as error:
        raise KithError(error.title, "Try again later." if error.remedy == TRY_AGAIN else error.remedy) from None
