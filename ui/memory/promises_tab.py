"""What the assistant remembers of itself: its promises, and what it has tried."""

from collections.abc import Callable

from app.base.text import counted
from app.memory.memory import Promise, Strategy
from app.memory.recall.words import split
from ui.memory.dialogs import Confirmation
from ui.memory.faces import own_face
from ui.memory.listing import FORGET_KEYS, OPEN_KEYS, Listing
from ui.widgets.reader import Reader
from ui.widgets.rows.model import Batch, Group, Verb
from ui.window.desk import Desk

Own = Promise | Strategy
PURPOSE = (
    "What your assistant undertakes to do is kept here, with what it has learned about helping you.\n"
    "A promise with a deadline becomes a reminder."
)


class PromisesTab(Listing[Own]):
    def __init__(self, desk: Desk, show: Callable[[str], None]) -> None:
        super().__init__("Promises and strategies", desk, show, own_face)
        read = Verb[Own]("Show in full", "more", OPEN_KEYS, self._read)
        tick = Verb[Own]("Fulfilled", "check", ("Space",), self._fulfil, _is_open)
        verbs = [
            tick,
            Verb[Own](
                "Show the conversation",
                "chat",
                ("Ctrl+G",),
                lambda item: show(f"chat/{item.conversation_id}"),
                lambda item: item.conversation_id is not None,
                inline=True,
            ),
            read,
            Verb[Own]("Forget…", "erase", FORGET_KEYS, self._forget, inline=True),
        ]
        self.rows.offer(verbs, tick=tick, opens=read)
        self.lay_out()

    async def fetch(self, offset: int, limit: int) -> Batch[Own]:
        promises, strategies = await self.memories.own.promises(), await self.memories.own.strategies()
        sought = split(self.words)
        every: dict[str, list[Own]] = {
            "Open": [each for each in promises if _is_open(each)],
            "Strategies": [*strategies],
            "Past promises": [each for each in promises if not _is_open(each)],
        }
        groups = {title: [each for each in its if _holds(each, sought)] for title, its in every.items()}
        items = [each for its in groups.values() for each in its]
        self.describe(len(items), counted(len(every["Open"]), "open promise"), "done", "No promise yet", PURPOSE)
        return Batch([Group(title, len(its)) for title, its in groups.items()], items[offset : offset + limit])

    def _read(self, item: Own) -> None:
        note = own_face(item, self.desk.engine.here.context()).note
        Reader(self, type(item).__name__, _text(item), note if isinstance(item, Promise) else "").open()

    def _fulfil(self, item: Own) -> None:
        async def fulfil() -> None:
            await self.memories.own.settle(item.id)
            self.desk.did("Marked the promise fulfilled.", lambda: self.memories.own.settle(item.id, fulfilled=False))

        self.desk.jobs.attempt(fulfil, self.desk.complain)

    def _forget(self, item: Own) -> None:
        async def forget() -> str:
            await self.memories.forgetting.memory(item.id)
            return "Forgotten."

        async def ask() -> None:
            along = ", with any reminder that was made for it" if isinstance(item, Promise) and item.task_id else ""
            question, backups = f"Forget this {type(item).__name__.lower()}?", await self.memories.forgetting.backups()
            detail = f"It is erased{along}. That cannot be undone."
            Confirmation(self.desk, self, question, detail, quoting=_text(item)).ask_to_forget(backups, forget)

        self.desk.jobs.attempt(ask, self.desk.complain)


def _is_open(item: Own) -> bool:
    return isinstance(item, Promise) and item.state == "open"


def _text(item: Own) -> str:
    if isinstance(item, Promise):
        return f"I promised to {item.text}."
    return f"Situation: {item.situation}\nApproach: {item.approach}\nOutcome: {item.outcome}"


def _holds(item: Own, sought: list[str]) -> bool:
    said = " ".join(split(_text(item))) if sought else ""
    return all(word in said for word in sought)
