"""The watch list: mail that the user wants to hear of."""

from dataclasses import dataclass, replace
from datetime import datetime

from sqlalchemy import delete, insert, select

from app.base.database import Transaction, new_id
from app.base.errors import BadInput, NotFound
from app.base.text import one_line, quoted
from app.base.validation import Limit
from app.heartbeat.hearing import without_request
from app.heartbeat.parts import Parts
from app.heartbeat.tables import watches
from app.heartbeat.wishes import Wish, wish_in, words_of

MAX_WATCHES = 20
MAX_WATCH = 200


@dataclass(frozen=True, slots=True)
class Watch:
    id: str
    text: str
    since: datetime
    how: str
    """How it is watched for, as things are set up now."""


def wishes(tx: Transaction) -> dict[str, Wish]:
    """By their ids, oldest first."""
    rows = tx.execute(select(watches).order_by(watches.c.since, watches.c.text))
    return {row.id: replace(wish_in(row.text), since=row.since) for row in rows}


def put(tx: Transaction, text: str, now: datetime, *, watch_id: str | None = None) -> str:
    watch_id = watch_id or new_id()
    tx.execute(insert(watches).prefix_with("OR REPLACE"), {"id": watch_id, "text": text, "since": now})
    return watch_id


class Watches:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts

    async def all(self, *, limit: Limit = None) -> list[Watch]:
        return [self._watch(*each) for each in (await self._parts.database.read(wishes, urgent=True)).items()][:limit]

    async def add(self, text: str) -> Watch:
        """What is on the list already is not added again."""
        if len(text := one_line(text)) > MAX_WATCH:
            raise BadInput(f"That has {len(text):,} characters, and the limit is {MAX_WATCH}.", "Shorten it.")
        if not words_of(text := without_request(text)):
            raise BadInput("Say what to watch for.", 'Try "the landlord writes", or an address.')

        def add(tx: Transaction) -> Watch:
            known, now = wishes(tx), self._parts.clock.now()
            same = next((key for key, each in known.items() if each.text.casefold() == text.casefold()), None)
            if not same and len(known) >= MAX_WATCHES:
                raise BadInput(f"The watch list is full, with {MAX_WATCHES} entries.", "Remove one, or list VIPs.")
            return self._watch(put(tx, text, now, watch_id=same), replace(wish_in(text), since=now))

        return await self._parts.database.write(add)

    async def remove(self, watch_id: str) -> Watch:
        def remove(tx: Transaction) -> Watch:
            if not (wish := wishes(tx).get(key := watch_id.strip())):
                raise NotFound(f"The watch list has no entry {key[:40]!r}.", "`kith heartbeat watching` shows the ids.")
            tx.execute(delete(watches).filter_by(id=key))
            return self._watch(key, wish)

        return await self._parts.database.write(remove)

    def how(self, wish: Wish) -> str:
        settings, gateway = self._parts.settings.now, self._parts.gateway
        if not settings.mailboxes:
            return "No mailbox is set up yet, so nothing is watched. Add one under Settings, Accounts."
        if not settings.da.enabled:
            return "The heartbeat is off, so nothing is watched. Switch it on under Settings, Heartbeat."
        shown = not gateway.hosted or any(each.hosted_model for each in settings.mailboxes)
        judged = gateway.connected and shown and self._parts.registry.primary is not None
        signs = [f"{quoted(wish.sender)} in the sender"] * bool(wish.sender)
        signs += [f"{quoted(wish.topic)} in the subject"] * bool(wish.topic)
        if signs:
            return f"Kith looks for {' and '.join(signs)}{', and the model judges other mail' if judged else ''}."
        if judged:
            return "The model judges new mail by it."
        return "Only a model that may see your mail can tell, and there is none. Name a sender or an address instead."

    def _watch(self, watch_id: str, wish: Wish) -> Watch:
        return Watch(watch_id, wish.text, wish.since or self._parts.clock.now(), self.how(wish))
