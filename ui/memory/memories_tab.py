"""The memories: by category, with all that can be done to one."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QWidget

from app.base.text import counted
from app.memory.memory import CATEGORIES, Category, Memory
from ui.memory.dialogs import Confirmation, MemoryEditor
from ui.memory.faces import CATEGORY_ICONS, memory_face
from ui.memory.listing import FORGET_KEYS, OPEN_KEYS, Listing
from ui.memory.versions import Versions
from ui.theme.style import font
from ui.widgets.basic import Button, capitalised, key_name
from ui.widgets.layout import STRETCH, holding, row
from ui.widgets.rows.model import Batch, Group, Verb
from ui.window.desk import Desk

PURPOSES: dict[Category | None, str] = {
    None: "Say “remember that my passport is in the blue folder”,\nand ask for it whenever you like.",
    "decisions": "What you have settled on is kept here, with the reason.",
    "preferences": "What you like, and what you cannot stand.",
    "projects": "What you are working on.",
    "facts": "Where things are, who is who, and what else is worth knowing.",
}


class MemoriesTab(Listing[Memory]):
    def __init__(self, desk: Desk, show: Callable[[str], None]) -> None:
        super().__init__("Memories", desk, show, memory_face, Button("Add a memory", self.add, look="primary"))
        self._keeping = self.memories.keeping
        self._category: Category | None = None
        self._chips = {category: self._chip(category, place) for place, category in enumerate((None, *CATEGORIES), 1)}
        self._chips[None].setChecked(True)
        self._filters = holding(row(*self._chips.values(), STRETCH, gap=1, margins=(3, 1, 0, 0)))
        self._offer_verbs()
        self.lay_out(self._filters)

    def add(self) -> None:
        MemoryEditor(self.desk, self).open()

    def open_by_id(self, memory_id: str) -> None:
        async def open_() -> None:
            memory = await self._keeping.get(memory_id)
            (self._show_history if memory.superseded_by else self._edit)(memory)

        self.desk.jobs.attempt(open_, self.desk.complain)

    async def fetch(self, offset: int, limit: int) -> Batch[Memory]:
        category = self._category
        found = await self._keeping.page(offset=offset, limit=limit, category=category, search=self.words)
        total = found.pinned + found.others
        count = f"{total:,} {'memory' if total == 1 else 'memories'}" if not category else counted(total, category[:-1])
        title = f"No {category} yet" if category else "Nothing is remembered yet"
        self.describe(total, count, CATEGORY_ICONS[category or "facts"], title, PURPOSES[category])
        self._filters.setVisible(bool(total or category or self.words))
        groups = [Group("Pinned", found.pinned), Group("Others" if found.pinned else "", found.others)]
        return Batch(groups, found.memories)

    def _chip(self, category: Category | None, place: int) -> Button:
        label, keys = capitalised(category or "all"), f"Alt+{place}"
        chip = Button(label, partial(self._filter, category), look="choice", name=f"{label} ({key_name(keys)})")
        chip.setFont(font("small"))
        chip.setCheckable(True)
        QShortcut(QKeySequence(keys), self, chip.click)
        return chip

    def _filter(self, category: Category | None) -> None:
        self._category = category
        for each, chip in self._chips.items():
            chip.setChecked(each == category)
        self.rows.reload(from_the_top=True)

    def _offer_verbs(self) -> None:
        edit = Verb[Memory]("Edit", "edit", OPEN_KEYS, self._edit, inline=True)
        verbs = [
            Verb[Memory]("Show the conversation", "chat", ("Ctrl+G",), self._jump, _has_source, inline=True),
            Verb[Memory]("Pin or unpin", "pin", ("Ctrl+P",), self._pin, inline=True),
            edit,
            Verb[Memory]("History", "history", ("Ctrl+H",), self._show_history),
            Verb[Memory]("Copy", "copy", ("Ctrl+C",), lambda memory: QApplication.clipboard().setText(memory.text)),
            Verb[Memory]("Forget…", "erase", FORGET_KEYS, partial(self._forget, self), inline=True),
        ]
        self.rows.offer(verbs, opens=edit)

    def _edit(self, memory: Memory) -> None:
        editor = MemoryEditor(self.desk, self, memory)
        if _has_source(memory):
            editor.link("Conversation", "chat", partial(self._jump, memory))
        editor.link("History", "history", partial(self._show_history, memory))
        editor.open()

    def _jump(self, memory: Memory) -> None:
        self.go("/".join(filter(None, ("chat", memory.conversation_id, memory.turn_id))))

    def _show_history(self, memory: Memory) -> None:
        Versions(self.desk, self, memory.id, self._forget).open()

    def _pin(self, memory: Memory) -> None:
        async def pin() -> None:
            await self._keeping.pin(memory.id, on=not memory.pinned)
            said = "Unpinned." if memory.pinned else "Pinned. A model will always have it in mind."
            self.desk.did(said, lambda: self._keeping.pin(memory.id, on=memory.pinned))

        self.desk.jobs.attempt(pin, self.desk.complain)

    def _forget(self, over: QWidget, memory: Memory) -> None:
        async def forget() -> str:
            gone = await self.memories.forgetting.memory(memory.id)
            return "Forgotten." + f" Its words were taken out of {counted(gone.exchanges, 'exchange')}." * bool(
                gone.exchanges
            )

        async def ask() -> None:
            older = 0 if memory.superseded_by else len(await self._keeping.history(memory.id)) - 1
            along = f", with {counted(older, 'older version')}," if older else ""
            detail = f"It is erased{along} and cut out of the conversations that hold it. That cannot be undone."
            backups = await self.memories.forgetting.backups()
            Confirmation(self.desk, over, "Forget this memory?", detail, quoting=memory.text).ask_to_forget(
                backups, forget
            )

        self.desk.jobs.attempt(ask, self.desk.complain)


def _has_source(memory: Memory) -> bool:
    return memory.conversation_id is not None
