"""What a user or a script may ask of `delivery`."""

from app.base.clock import Clock
from app.base.database import Database, Transaction, new_id
from app.base.errors import BadInput, KithError
from app.base.text import printable
from app.base.validation import Limit
from app.delivery import inbox
from app.delivery.dispatcher import Dispatcher
from app.delivery.message import DESKTOP, VOICE, Message, State
from app.delivery.quiet import Quiet, quiet_at, set_switch
from app.identity.registry import at_work
from app.identity.store import Assistant
from app.when.reading import MAX_TEXT


class Messages:
    def __init__(self, database: Database, clock: Clock, dispatcher: Dispatcher) -> None:
        self._database = database
        self._clock = clock
        self._dispatcher = dispatcher

    async def newest(self, *, limit: Limit = None) -> list[Message]:
        return await self._database.read(lambda tx: inbox.newest(tx, limit=limit))

    async def page(self, *, offset: int, limit: int) -> tuple[int, list[Message]]:
        """How many there are in all, and those of the page, newest first."""
        return await self._database.read(lambda tx: (inbox.count(tx), inbox.newest(tx, offset=offset, limit=limit)))

    async def notify(self, text: str, *, da: str | None = None) -> Message:
        """Returns once the screen has been tried; the speech goes on."""
        sender = await self._sender(da)
        silent = sender and VOICE not in sender.channels
        return await self._send(text, (DESKTOP,) if silent else (DESKTOP, VOICE), "open", sender)

    async def say(self, text: str, *, da: str | None = None) -> Message:
        """Returns once it has been said."""
        if (sender := await self._sender(da)) and VOICE not in sender.channels:
            raise BadInput(f"{sender.name} does not have the voice channel.", "Give it that channel first.")
        message = await self._send(text, (VOICE,), "acknowledged", sender)
        [speech] = message.deliveries
        if speech.status in ("failed", "unavailable"):
            raise KithError(speech.detail)
        return message

    async def tell(self, text: str) -> None:
        """A notice of Kith's own, which waits for the end of quiet hours."""
        now = self._clock.now()
        notice = Message(new_id(), text, now, now, channels=(DESKTOP,), source="upkeep")
        await self._database.record(lambda tx: inbox.post(tx, [notice]))

    async def acknowledge_notices(self) -> None:
        def acknowledge(tx: Transaction) -> None:
            inbox.close(tx, inbox.open_notices(tx), "acknowledged", self._clock.now())

        await self._database.write(acknowledge)

    async def quiet(self) -> Quiet:
        return await self._database.read(lambda tx: quiet_at(tx, self._clock.now()))

    async def mute(self, *, on: bool) -> Quiet:
        return await self._database.write(lambda tx: set_switch(tx, "mute", on=on, now=self._clock.now()))

    async def _sender(self, da: str | None) -> Assistant | None:
        return None if da is None else await self._database.read(lambda tx: at_work(tx, da))

    async def _send(self, text: str, channels: tuple[str, ...], state: State, sender: Assistant | None) -> Message:
        if len(text) > MAX_TEXT:
            raise BadInput(f"The text has {len(text):,} characters, and the limit is {MAX_TEXT:,}.")
        if not (text := printable(text).strip()):
            raise BadInput("The text is empty.")
        now = self._clock.now()
        message = Message(
            new_id(), text, now, now, channels=channels, state=state, assistant_id=sender.id if sender else None
        )
        await self._database.write(lambda tx: inbox.post(tx, [message]))
        await self._dispatcher.delivered(message.id, channels[0])
        return await self._database.read(lambda tx: inbox.get(tx, message.id))
