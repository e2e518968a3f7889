"""Telling the user when the runner cannot write, and so cannot tell them in the usual way."""

import logging
from contextlib import suppress

from sqlalchemy import select

from app.base.clock import Clock
from app.base.database import Database, Transaction
from app.base.errors import KithError
from app.base.text import one_line
from app.delivery.dispatcher import Dispatcher
from app.schedule.store import PUBLIC_DESCRIPTION, USERS_OWN, tasks

log = logging.getLogger(__name__)
ALERT = "outage"
NAMED_TASKS = 5


class Outage:
    """An outage is logged once and so is the recovery. The alert is renewed only when another task falls due."""

    def __init__(self, database: Database, clock: Clock, dispatcher: Dispatcher) -> None:
        self._database = database
        self._clock = clock
        self._dispatcher = dispatcher
        self._told = ""
        self.cause: KithError | None = None

    async def report(self, error: Exception) -> None:
        known = error if isinstance(error, KithError) else None
        if not self.cause:
            log.error("The runner cannot work: %s", known, exc_info=None if known else error)
        self.cause = known or KithError("Kith met an error of its own.", "The log has the details.")
        due: list[str] = []
        with suppress(KithError):
            due = await self._database.read(self._due)
        body = "\n".join([*(f"Due now: {text}" for text in due), f"{self.cause} Kith keeps trying."])
        if body != self._told:
            self._told = body
            self._dispatcher.alert(ALERT, "Kith cannot save", body)

    def end(self) -> None:
        if self.cause:
            log.info("The runner works again")
            self._dispatcher.end_alert(ALERT)
        self.cause, self._told = None, ""

    def _due(self, tx: Transaction) -> list[str]:
        query = select(PUBLIC_DESCRIPTION).where(tasks.c.next_fire <= self._clock.now(), USERS_OWN)
        latest = tx.execute(query.order_by(tasks.c.next_fire.desc()).limit(NAMED_TASKS)).scalars()
        return [one_line(description, width=80) for description in latest]
