"""A conversation on show: which part of it is loaded, and keeping that in step with the store and the stream."""

import asyncio
import time
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import partial
from typing import cast

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from app.autonomy.approval import Approval
from app.base.errors import NotFound
from app.base.events import Changed
from app.conversation.exchange import Streamed
from app.delivery.message import Message
from app.memory.turn import Thread, Turn
from ui.chat import markup
from ui.chat.actions import Actions
from ui.chat.approval import ApprovalCard
from ui.chat.entries import Exchange, Known, Unprompted
from ui.chat.feed import Feed
from ui.theme.tokens import GRID
from ui.widgets.basic import Label
from ui.wording import short_moment

PAGE, MOST_LOADED = 12, 48
"""Exchanges. Past the most, those at the far end are dropped, so that reading them again stays quick."""
PAUSE = timedelta(minutes=30)
FRAME_MILLISECONDS, REST_FACTOR = 50, 4
Entry = list[Turn] | Message | datetime


@dataclass(frozen=True, slots=True)
class Span:
    conversation: str | None = None
    """None for the lasting one, whichever that is."""
    first: int | None = None
    last: int | None = None
    """None goes on to the end."""
    turn: str = ""


class Transcript(Feed):
    loaded = Signal()

    def __init__(self, actions: Actions, *, alone: bool = False) -> None:
        """With `alone` it shows just the exchanges that it is given."""
        super().__init__(actions.jobs, actions.complain)
        self._actions, self._engine, self._alone = actions, actions.engine, alone
        self.conversation: Thread | None = None
        self.known, self.busy = Known(), False
        self._span, self._range = Span(), (1, 0)
        self._seeking = False
        self._entries: dict[Hashable, Entry] = {}
        self._cancels: list[Callable[[], None]] = []
        self.reload = actions.jobs.repeatable(self._load, actions.complain)
        self._frame = QTimer(self, singleShot=True, interval=FRAME_MILLISECONDS)
        self._frame.timeout.connect(self._show_stream)
        actions.changed.connect(self._redraw)
        self.reached_top.connect(partial(self._extend, -PAGE))
        self.reached_end.connect(partial(self._extend, PAGE))

    @property
    def exchanges(self) -> list[Exchange]:
        """Those near the view, the latest, and any that wait for the user."""
        return [each for each in self.built.values() if isinstance(each, Exchange)]

    @property
    def turns(self) -> list[Turn]:
        return [turn for entry in self._entries.values() if isinstance(entry, list) for turn in entry]

    @property
    def cards(self) -> list[ApprovalCard]:
        return [card for each in self.exchanges for card in each.findChildren(ApprovalCard) if card.isVisibleTo(each)]

    @property
    def waiting_elsewhere(self) -> list[Approval]:
        here = {card.approval.id for card in self.cards}
        return [each for each in self.known.waiting.values() if each.id not in here]

    def open(self, span: Span) -> None:
        self._span, self._seeking = span, bool(span.turn)
        Feed.follow(self)
        self.reload()

    def open_exchange(self, turn: Turn) -> None:
        self.set_entries(())
        self.open(Span(turn.conversation_id, turn.exchange, turn.exchange))

    def follow(self) -> None:
        if self._span.last is not None and not self._alone:
            self.open(Span(self._span.conversation))
        super().follow()

    def reveal_approval(self) -> None:
        """One that waits further up would not be seen."""
        if (cards := self.cards) and not self.known.marked and not self.exchanges[-1].isAncestorOf(cards[0]):
            self.reveal(cards[0])

    def lasts(self, key: Hashable) -> bool:
        return not isinstance(self._entries[key], datetime)

    def make(self, key: Hashable) -> QWidget:
        entry = self._entries[key]
        if isinstance(entry, list):
            made: QWidget = Exchange(self._actions)
        else:
            made = Unprompted(entry) if isinstance(entry, Message) else _caption()
        made.setParent(self.viewport())
        self._show(made, entry)
        return made

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        events = self._engine.events
        self._cancels = self._cancels or [
            events.subscribe(Streamed, self._streamed),
            events.subscribe(Changed, self.reload),
        ]

    def hideEvent(self, event: QHideEvent) -> None:
        while self._cancels:
            self._cancels.pop()()

    def _extend(self, by: int) -> None:
        first, last = self._range
        if by < 0:
            first = max(first + by, 1)
            last = min(last, first + MOST_LOADED - 1)
        else:
            last += by
            first = max(first, last - MOST_LOADED + 1)
        self.hold_still()
        self._span = replace(self._span, first=first, last=last)
        self.reload()

    async def _load(self) -> None:
        if not markup.parser.cache_info().currsize:
            await asyncio.to_thread(markup.parser)
        asked = self._span
        try:
            thread, span = await self._settle(asked)
        except NotFound:
            if asked is self._span and not self._alone:
                self.open(Span())
                raise
            thread, span = None, replace(asked, first=1, last=0)
        first, last = span.first or 1, span.last or (thread.exchanges if thread else 0)
        items: Sequence[Turn | Message] = ()
        if thread or not self._alone:
            before = span.last and span.last + 1
            page = await self._engine.history.transcript(
                thread.id if thread else None, before=before, exchanges=last - first + 1
            )
            items = page.items
        turns = [each for each in items if isinstance(each, Turn)]
        memories = await self._engine.memories.named([*{key for turn in turns for key in turn.memory_ids}])
        waiting = {each.id: each for each in await self._engine.approvals.waiting()}
        if asked is not self._span:
            return
        self._span, self._range, self.conversation = span, (first, last), thread
        self.known = Known(
            waiting, {each.id: each.text for each in memories}, _to_retry(thread, turns, last), span.turn
        )
        self.busy = _is_running(turns)
        if not self._alone:
            self.earlier.setVisible(first > 1)
            self.later.setVisible(span.last is not None)
        await self._lay_out(_entries_of(turns if self._alone else items, dated=not self._alone))
        self.loaded.emit()

    async def _settle(self, span: Span) -> tuple[Thread | None, Span]:
        """The span, with its first exchange known."""
        history = self._engine.history
        if span.conversation:
            thread = (await history.transcript(span.conversation, exchanges=0)).thread
        else:
            thread = await history.current()
            if span.first and (thread and thread.id) != (self.conversation and self.conversation.id):
                span = Span()
                Feed.follow(self)
        if self._alone:
            return thread, span
        if span.turn and not span.first:
            turn = await history.turn(span.turn)
            if turn and turn.conversation_id == span.conversation:
                span = replace(span, first=max(turn.exchange - PAGE // 2, 1), last=turn.exchange + PAGE // 2)
        if thread and (thread.kind, thread.state) == ("main", "open"):
            span = replace(span, conversation=None)
        end = thread.exchanges if thread else 0
        last = span.last if span.last and span.last < end else None
        first = min(span.first or end - PAGE + 1, end)
        if last is None and self.following:
            first = max(first, end - MOST_LOADED + 1)
        return thread, replace(span, first=max(first, 1), last=last)

    async def _lay_out(self, entries: dict[Hashable, Entry]) -> None:
        self._entries = entries
        said = {key: entry for key, entry in entries.items() if isinstance(entry, list)}
        waiting = [key for key, turns in said.items() if any(turn.state == "waiting" for turn in turns)]
        to_retry = [key for key, turns in said.items() if turns[0].exchange == self.known.to_retry]
        self.set_entries(list(entries), pinned={*list(said)[-1:], *waiting, *to_retry})
        for key, widget in self.built.items():
            self._show(widget, entries[key])
        for key, turns in said.items():
            if self._seeking and any(turn.id == self.known.marked for turn in turns):
                self.hold(key)
        self._seeking = False
        await self.build()

    def _show(self, widget: QWidget, entry: Entry) -> None:
        if isinstance(entry, datetime):
            cast(Label, widget).setText(short_moment(entry, self._engine.here.context(), today_is="Today"))
        elif isinstance(entry, Message):
            cast(Unprompted, widget).words.put(entry.text)
        else:
            cast(Exchange, widget).show_turns(self._as_streamed(entry), self.known)

    def _as_streamed(self, turns: Sequence[Turn]) -> Sequence[Turn]:
        if not _is_running(turns):
            return turns
        live = {each.id: each for each in self._engine.conversation.live(turns[0].conversation_id)}
        return [live.get(turn.id, turn) if turn.state == "running" else turn for turn in turns]

    def _redraw(self) -> None:
        for exchange in self.exchanges:
            exchange.show_turns(exchange.turns, self.known)

    def _streamed(self, news: Streamed) -> None:
        if self.conversation and news.conversation_id == self.conversation.id and not self._frame.isActive():
            self._frame.start()

    def _show_stream(self) -> None:
        """The longer a frame takes, the longer the rest before the next."""
        began = time.monotonic()
        for exchange in self.exchanges:
            if _is_running(exchange.turns):
                exchange.show_turns(self._as_streamed(exchange.turns), self.known)
        self._frame.setInterval(max(FRAME_MILLISECONDS, int((time.monotonic() - began) * 1000 * REST_FACTOR)))


def _is_running(turns: Sequence[Turn]) -> bool:
    return any(turn.state == "running" for turn in turns)


def _caption() -> QWidget:
    caption = Label(tone="muted", size="small")
    caption.setAlignment(Qt.AlignmentFlag.AlignHCenter)
    caption.setContentsMargins(0, GRID, 0, GRID)
    return caption


def _entries_of(items: Sequence[Turn | Message], *, dated: bool) -> dict[Hashable, Entry]:
    """With the time wherever there was a pause."""
    entries: dict[Hashable, Entry] = {}
    before = None
    for item in items:
        key, at = (
            ((item.conversation_id, item.exchange), item.at) if isinstance(item, Turn) else (item.id, item.sent_at)
        )
        if key not in entries and dated and (before is None or abs(at - before) >= PAUSE):
            entries["time", key] = at
        if isinstance(item, Turn):
            cast(list[Turn], entries.setdefault(key, [])).append(item)
        else:
            entries[key] = item
        before = at
    return entries


def _to_retry(thread: Thread | None, turns: Sequence[Turn], last: int) -> int | None:
    latest = next((turn for turn in reversed(turns) if turn.by_model), None)
    goes_on = thread and thread.kind == "main" and thread.state == "open" and thread.exchanges <= last
    return latest.exchange if goes_on and latest and latest.state in ("failed", "stopped") else None
