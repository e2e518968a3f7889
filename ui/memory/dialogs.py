"""The dialogs of the Memory page: writing a memory, and confirming what cannot be undone."""

from collections.abc import Awaitable, Callable

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from app.base.errors import KithError
from app.base.text import counted, one_line
from app.conversation import replies
from app.memory.memory import CATEGORIES, MAX_MEMORY, Memory
from ui.memory.faces import ORIGINS, how_often
from ui.widgets.basic import Button, Glyph, Label, Panel, capitalised, literal
from ui.widgets.controls import Picker, TextBox
from ui.widgets.form import Field
from ui.widgets.layout import STRETCH, at_top, column, row
from ui.window.desk import Desk
from ui.window.sheet import Sheet

WIDTH = 520
QUOTE_WIDTH = 240


class Confirmation(Sheet):
    def __init__(self, desk: Desk, parent: QWidget, question: str, detail: str, *, quoting: str = "") -> None:
        super().__init__(desk, parent, question, WIDTH)
        self._words = column(Label(question, strong=True, wraps=True), gap=3)
        if quoting:
            card = Panel()
            card.setLayout(row(Label(one_line(quoting, width=QUOTE_WIDTH), wraps=True), margins=3))
            self._words.addWidget(card)
        self._words.addWidget(Label(detail, tone="muted", wraps=True))

    def option(self, label: str, *, on: bool = False) -> QCheckBox:
        self._words.addWidget(box := QCheckBox(literal(label)))
        box.setChecked(on)
        return box

    def ask(self, verb: str, step: Callable[[], Awaitable[None]]) -> None:
        body = row(at_top(Glyph("alert", "caution", 28)), self._words, gap=4, grows=self._words)
        self.offer(body, verb, step, for_good=True)
        self.open()

    def ask_to_forget(self, backups: int, forget: Callable[[], Awaitable[str]]) -> None:
        """And offers to purge the backups. `forget` says what it did."""
        held = f"Also replace {counted(backups, 'backup')} that may hold it with a fresh one"
        purge = self.option(held) if backups else None

        async def step() -> None:
            said = await forget()
            try:
                if purge and purge.isChecked():
                    await self.desk.engine.memories.forgetting.purge_backups()
                    said += " One fresh backup is all that is left."
            except KithError as error:
                self.desk.complain(KithError(f"{said} {error.title}", error.remedy))
            else:
                self.desk.did(said, None)

        self.ask("Forget", step)


class MemoryEditor(Sheet):
    def __init__(self, desk: Desk, parent: QWidget, memory: Memory | None = None) -> None:
        super().__init__(desk, parent, "Memory" if memory else "New memory", WIDTH)
        self._memory, self._keeping = memory, desk.engine.memories.keeping
        self.text = TextBox(4, "My passport is in the blue folder")
        self.text.setPlainText(memory.text if memory else "")
        self.text.moveCursor(self.text.textCursor().MoveOperation.End)
        unchosen = {} if memory else {"": "Go by its words"}
        self.category = Picker(unchosen | {each: capitalised(each) for each in CATEGORIES})
        self.category.choose(memory.category if memory else "")
        self.rationale = QLineEdit(memory.rationale if memory else "", maxLength=MAX_MEMORY)
        self.rationale.setCursorPosition(0)
        self._why = Field("Why it was decided", self.rationale)
        self.pinned = QCheckBox("Pin it, so that a model always has it in mind")
        self.pinned.setChecked(bool(memory and memory.pinned))
        self._links = row(STRETCH)
        body = column(
            Field("What to remember", self.text), Field("Category", self.category), self._why, self.pinned, gap=3
        )
        if memory:
            told = f"{ORIGINS[memory.origin]}, {replies.moment(memory.at, desk.engine.here.context())}."
            weight = f"{how_often(memory)}; importance {memory.importance:.0%}."
            body.addWidget(Label(f"{told} {weight}", tone="muted", size="small", wraps=True))
            body.addLayout(self._links)
        self.offer(body, "Save" if memory else "Remember", self._store)
        self.category.currentIndexChanged.connect(self._show_rationale)
        self._show_rationale()
        self.text.setFocus()

    def link(self, label: str, icon: str, go: Callable[[], object]) -> None:
        """It leaves the dialog, and saves what was changed in it first."""

        def leave() -> None:
            self.accepted.connect(lambda: go())
            self.save()

        self._links.insertWidget(self._links.count() - 1, Button(label, leave, icon=icon))
        self.grow()

    def _show_rationale(self) -> None:
        self._why.setHidden(self.category.currentData() != "decisions")
        self.grow()

    async def _store(self) -> None:
        old, text, category = self._memory, self.text.toPlainText(), self.category.currentData() or None
        rationale, pinned = self.rationale.text() * (category == "decisions"), self.pinned.isChecked()
        if old is None:
            new = await self._keeping.add(text, category=category, rationale=rationale, pinned=pinned)
            replaced = [each for each in await self._keeping.history(new.id) if each.superseded_by == new.id]
            said = f"Remembered, in place of “{one_line(replaced[0].text, width=80)}”." if replaced else "Remembered."
            self.desk.did("That was known already." if new.mentions > 1 else said, None)
            return
        unchanged = rationale == old.rationale
        new = await self._keeping.edit(old.id, text=text, category=category, rationale=None if unchanged else rationale)
        self._memory = new = await self._keeping.pin(new.id, on=pinned)

        async def undo() -> None:
            await (
                self._keeping.edit(old.id, category=old.category) if new.id == old.id else self._keeping.restore(old.id)
            )
            await self._keeping.pin(old.id, on=old.pinned)

        if new != old:
            self.desk.did("Changed the memory.", undo)
