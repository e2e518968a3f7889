"""Past conversations: opening, summarising and forgetting them."""

import asyncio
from collections.abc import Callable

from app.base.text import counted
from app.memory.past import Listed
from ui.memory.dialogs import Confirmation
from ui.memory.faces import conversation_face
from ui.memory.listing import FORGET_KEYS, OPEN_KEYS, Listing
from ui.widgets.basic import Button, Label, Panel
from ui.widgets.layout import column, holding, row
from ui.widgets.rows.model import Batch, Group, Verb
from ui.window.desk import Desk

PURPOSE = "What you say is kept here, to search and to draw memories from."


class ConversationsTab(Listing[Listed]):
    def __init__(self, desk: Desk, show: Callable[[str], None]) -> None:
        super().__init__("Conversations", desk, show, conversation_face, Button("Open the chat", lambda: show("chat")))
        self._summarising: asyncio.Task[None] | None = None
        self._waiting = 0
        self._status, card = Label(wraps=True), Panel()
        self._button = Button("Summarise", self._summarise_or_stop)
        card.setLayout(row(self._status, self._button, margins=(3, 2, 2, 2), grows=self._status))
        self._banner = holding(column(card, margins=(3, 1)))
        self._banner.hide()
        open_ = Verb[Listed]("Open", "chat", OPEN_KEYS, lambda each: show(f"chat/{each.id}"), inline=True)
        summarise = Verb[Listed](
            "Summarise", "memory", ("Ctrl+S",), lambda each: self._summarise(each.id), _waits, inline=True
        )
        self.rows.offer(
            [summarise, open_, Verb("Forget…", "erase", FORGET_KEYS, self._forget, inline=True)], opens=open_
        )
        self.lay_out(self._banner)

    async def fetch(self, offset: int, limit: int) -> Batch[Listed]:
        total, found = await self.memories.past.page(offset=offset, limit=limit, search=self.words)
        self._waiting = await self.memories.reviewing.waiting() if self.desk.engine.gateway.connected else 0
        self._show_status()
        self.describe(total, counted(total, "conversation"), "chat", "No conversation yet", PURPOSE)
        return Batch([Group("", total)], found)

    def _show_status(self) -> None:
        waits = (
            f"{counted(self._waiting, 'conversation')} {'has' if self._waiting == 1 else 'have'} not been summarised."
        )
        self._status.say("Summarising…" if self._summarising else waits)
        self._button.rename("Stop" if self._summarising else "Summarise now")
        self._banner.setVisible(bool(self._summarising or self._waiting))

    def _summarise_or_stop(self) -> None:
        if self._summarising:
            self._summarising.cancel()
        else:
            self._summarise(None)

    def _summarise(self, conversation_id: str | None) -> None:
        async def summarise() -> None:
            new = sum(each.remembered for each in await self.memories.reviewing.summarise(conversation_id))
            drawn = f"{new:,} new {'memory' if new == 1 else 'memories'}" if new else "Nothing new to remember"
            self.desk.did(f"Summarised. {drawn}.", None)

        def ended(_: object) -> None:
            self._summarising = None
            self._show_status()

        if not self._summarising:
            self._summarising = self.desk.jobs.attempt(summarise, self.desk.complain)
            self._summarising.add_done_callback(ended)
            self._show_status()

    def _forget(self, listed: Listed) -> None:
        async def ask() -> None:
            at_stake = len(await self.memories.past.memories_at_stake(listed.id))
            backups = await self.memories.forgetting.backups()
            detail = "All that was said in it is erased. Your reminders stay. That cannot be undone."
            title = conversation_face(listed, self.desk.engine.here.context()).title
            dialog = Confirmation(self.desk, self, "Forget this conversation?", detail, quoting=title)
            drawn = "the memory" if at_stake == 1 else f"the {at_stake:,} memories"
            along = dialog.option(f"Also forget {drawn} drawn from it", on=True) if at_stake else None

            async def forget() -> str:
                keeps = along is not None and not along.isChecked()
                gone = await self.memories.forgetting.conversation(listed.id, keep_memories=keeps)
                stay = f" Memories drawn from it that stay: {gone.kept:,}." if gone.kept else ""
                return f"Forgot the conversation{f', and {drawn} drawn from it' if gone.memories else ''}.{stay}"

            dialog.ask_to_forget(backups, forget)

        self.desk.jobs.attempt(ask, self.desk.complain)


def _waits(listed: Listed) -> bool:
    return not (listed.summarised or listed.off_record or listed.kind == "job") and listed.exchanges > 0
