"""“Less like this”: the kinds and senders that the user no longer wants to hear of."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import delete, insert, select

from app.base.database import Transaction, new_id
from app.base.errors import BadInput, NotFound
from app.base.text import one_line, quoted
from app.base.validation import Limit
from app.delivery import inbox
from app.delivery.message import DESKTOP, Message
from app.heartbeat import nudge as nudges
from app.heartbeat.facts import Fact, Kind
from app.heartbeat.parts import Parts
from app.heartbeat.tables import quieted
from app.when.wording import listed

MAX_QUIETED = 500
MOST_NAMED = 3
NOTICE = "quieted:"
"""Starts the subject of the notice, and the ids follow."""


@dataclass(frozen=True, slots=True)
class Quieted:
    id: str
    kind: Kind
    about: str
    since: datetime
    text: str
    """What is no longer announced, such as "mail from ada@example.org"."""

    def covers(self, fact: Fact) -> bool:
        """Asking to be told of a sender afterwards overrules it."""
        alike = (fact.kind, fact.about.casefold()) == (self.kind, self.about.casefold())
        return alike and not (fact.wished_at and fact.wished_at > self.since)


def everything(tx: Transaction) -> list[Quieted]:
    rows = tx.execute(select(quieted).order_by(quieted.c.since.desc(), quieted.c.about))
    return [Quieted(row.id, row.kind, row.about, row.since, _in_words(row.kind, row.about)) for row in rows]


def in_a_sentence(added: list[Quieted]) -> str:
    names = [each.text for each in added[:MOST_NAMED]]
    names += [f"{len(added) - MOST_NAMED} more senders"] * (len(added) > MOST_NAMED)
    return f"No more nudges about {listed(names)}."


class Quieting:
    def __init__(self, parts: Parts) -> None:
        self._database, self._clock = parts.database, parts.clock

    async def all(self, *, limit: Limit = None) -> list[Quieted]:
        """Newest first."""
        return (await self._database.read(everything))[:limit]

    async def less_like(self, message_id: str) -> list[Quieted]:
        return await self._database.write(lambda tx: _quiet(tx, message_id.strip(), self._clock.now()))

    async def less_like_and_tell(self, message_id: str) -> None:
        """For a pop-up's button, whose only way to answer is another pop-up."""

        def quiet(tx: Transaction) -> None:
            added = _quiet(tx, message_id, now := self._clock.now())
            text = f"{in_a_sentence(added)}\nSettings, Heartbeat lists what is quieted."
            subject = NOTICE + " ".join(each.id for each in added)
            inbox.post(tx, [Message(new_id(), text, now, now, channels=(DESKTOP,), outside=True, subject=subject)])

        await self._database.write(quiet)

    async def undo(self, quieted_id: str) -> Quieted:
        def undo(tx: Transaction) -> Quieted:
            if not (found := [each for each in everything(tx) if each.id == quieted_id.strip()]):
                raise NotFound(f"Nothing is quieted as {quieted_id[:40]!r}.", "`kith heartbeat quieted` shows the ids.")
            _remove(tx, [found[0].id])
            return found[0]

        return await self._database.write(undo)

    async def undo_all(self, quieted_ids: Sequence[str]) -> None:
        await self._database.write(lambda tx: _remove(tx, quieted_ids))

    async def put_back(self, undone: Quieted) -> None:
        await self._database.write(lambda tx: _save(tx, undone))

    async def undo_notice(self, message_id: str) -> None:
        def undo(tx: Transaction) -> None:
            notice = inbox.get(tx, message_id)
            _remove(tx, (notice.subject or "").removeprefix(NOTICE).split())
            inbox.close(tx, [notice], "acknowledged", self._clock.now())

        await self._database.write(undo)


def _quiet(tx: Transaction, message_id: str, now: datetime) -> list[Quieted]:
    message = inbox.get(tx, message_id)
    if not (nudge := nudges.find(tx, message.id)):
        raise BadInput("That is no recent nudge of the heartbeat's, so there is nothing to quiet.")
    known = {(each.kind, each.about.casefold()): each.id for each in everything(tx)}
    wanted = {(fact.kind, fact.about.casefold()): fact for fact in nudge.facts}
    if len(known.keys() | wanted.keys()) > MAX_QUIETED:
        raise BadInput(f"At most {MAX_QUIETED} things can be quieted.", "Take some back under Settings, Heartbeat.")
    added = [
        Quieted(known.get(key) or new_id(), fact.kind, fact.about, now, _in_words(fact.kind, fact.about))
        for key, fact in wanted.items()
    ]
    for each in added:
        _save(tx, each)
    inbox.close(tx, [message] if message.live else [], "skipped", now)
    return added


def _save(tx: Transaction, one: Quieted) -> None:
    tx.execute(insert(quieted).prefix_with("OR REPLACE"), {name: getattr(one, name) for name in quieted.c.keys()})  # noqa: SIM118


def _remove(tx: Transaction, quieted_ids: Sequence[str]) -> None:
    tx.execute(delete(quieted).where(quieted.c.id.in_(quieted_ids)))


def _in_words(kind: Kind, about: str) -> str:
    return {
        "mail": f"mail from {one_line(about, width=80) or 'senders with no address'}",
        "meeting": f"meetings called {quoted(about)}",
        "work": "stalled work",
        "deadline": "missed deadlines",
    }[kind]
