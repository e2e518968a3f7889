"""The buttons that higher parts put on messages."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial

from app.base.database import Database
from app.base.errors import BadInput, KithError
from app.base.work import Work
from app.delivery import inbox
from app.delivery.channel import Button
from app.delivery.message import Message


@dataclass(frozen=True, slots=True)
class Offer:
    """A button that a higher part puts on the messages that it `fits`."""

    label: str
    fits: Callable[[Message], bool]
    act: Callable[[str], Awaitable[object]]
    """Takes the id of the message."""
    failure: str = "was not saved"
    at_desk: bool = False
    """Whether it opens something on this machine, and so is of no use on a phone."""


class Offers:
    def __init__(self, database: Database, work: Work, alert: Callable[[str, str, str], None]) -> None:
        self._database = database
        self._work = work
        self._alert = alert
        self._offers: list[Offer] = []

    def add(self, offer: Offer) -> None:
        self._offers.append(offer)

    def buttons(self, message: Message, *, remote: bool) -> tuple[Button, ...]:
        offers = self._fitting(message, remote=remote)
        return tuple(Button(offer.label, partial(self._pressed, offer, message.id)) for offer in offers)

    async def press(self, message_id: str, label: str) -> object:
        message = await self._database.read(lambda tx: inbox.get(tx, message_id))
        for offer in self._fitting(message, remote=True):
            if offer.label == label:
                return await offer.act(message_id)
        raise BadInput("That button no longer applies.")

    def _fitting(self, message: Message, *, remote: bool) -> list[Offer]:
        return [offer for offer in self._offers if not (remote and offer.at_desk) and offer.fits(message)]

    def _pressed(self, offer: Offer, message_id: str) -> None:
        async def act() -> None:
            try:
                await offer.act(message_id)
            except KithError as error:
                self._alert(message_id, f"{offer.label} {offer.failure}", str(error))

        self._work.spawn(act())
