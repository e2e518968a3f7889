"""Previewing a pack or an item, and giving an item another time."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLayout, QLineEdit, QWidget

from app.base.errors import BadInput, KithError
from app.routines.packs.records import ItemState, Sample
from ui.widgets.basic import Button, Label, Panel, capitalised
from ui.widgets.bounded import Bounded
from ui.widgets.layout import STRETCH, column, holding, row
from ui.widgets.text import Text
from ui.window.desk import Desk

PREVIEW_WIDTH, RETIME_WIDTH = 520, 460


class _Dialog(QDialog):
    def __init__(self, parent: QWidget, title: str, width: int) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)
        self.setMinimumWidth(width)
        self.resize(width, 1)

    def lay_out(self, body: QLayout, buttons: QLayout) -> None:
        self.body = Bounded(column(body, STRETCH, gap=0, margins=(5, 5, 5, 0)))
        self.setLayout(column(self.body, column(buttons, margins=(5, 3, 5, 5)), gap=0, grows=self.body))


class PreviewDialog(_Dialog):
    def __init__(self, desk: Desk, parent: QWidget, name: str, title: str) -> None:
        super().__init__(parent, f"Preview of {title}", PREVIEW_WIDTH)
        self._desk, self._name = desk, name
        self._state = Label("Looking at your day…", tone="muted", wraps=True)
        self._samples = column(gap=4)
        close = Button("Close", self.accept)
        close.setDefault(True)
        heading = column(Label(title, size="title", strong=True), self._state, gap=1)
        self.lay_out(column(heading, self._samples, gap=4), row(STRETCH, close))
        loading = desk.jobs.attempt(self._load, lambda error: self._state.say(str(error), "danger"))
        self.finished.connect(lambda: loading.cancel())

    async def _load(self) -> None:
        samples = await self._desk.engine.packs.choosing.preview(self._name)
        self._state.say("What it would say now, from your own data. Nothing is sent.")
        for shown in (*(_said(each) for each in samples if each.text), *_silent(samples)):
            self._samples.addWidget(shown)
            shown.show()
        self.body.grow_window()


def _said(sample: Sample) -> QWidget:
    text, bubble = Text(sample.title), Panel("bubble")
    text.put(sample.text)
    bubble.setLayout(column(text, margins=(4, 3)))
    # A list has a heading of its own.
    title = [sample.title] * ("\n•" not in sample.text)
    caption = capitalised(" · ".join([*title, sample.when, *["spoken"] * sample.spoken]))
    return holding(column(Label(caption, tone="muted", size="small", wraps=True), bubble, gap=1))


def _silent(samples: Sequence[Sample]) -> list[QWidget]:
    lines = [
        Label(
            f"{each.title}: {each.silence}. {each.remedy}".strip(),
            tone="caution" if each.remedy else "muted",
            size="small",
            wraps=True,
        )
        for each in samples
        if not each.text
    ]
    return [holding(column(Label("Nothing to say now", strong=True), *lines, gap=1))] if lines else []


class RetimeDialog(_Dialog):
    def __init__(self, desk: Desk, parent: QWidget, item: ItemState) -> None:
        super().__init__(parent, f"Retime {item.title}", RETIME_WIDTH)
        self._desk, self._item, self._choosing = desk, item, desk.engine.packs.choosing
        self._saving = False
        self.when = QLineEdit(item.when)
        self.when.setAccessibleName("When")
        self.when.selectAll()
        self.when.textChanged.connect(self._show_reading)
        self._reading, self._caution = Label(wraps=True), Label(tone="caution", size="small", wraps=True)
        save = Button("Retime", lambda: self._save(self.when.text()), look="primary")
        save.setDefault(True)
        usual = Button("Its usual time", lambda: self._save("default"), look="quiet")
        title = Label(f"When should “{item.title}” come?", strong=True, wraps=True)
        lines = column(title, self.when, column(self._reading, self._caution, gap=1), gap=3)
        self.lay_out(lines, row(usual, STRETCH, Button("Cancel", self.reject), save))
        usual.setVisible(item.retimed)
        self._show_reading()

    def reject(self) -> None:
        """A save that is under way needs the dialog for its answer."""
        if not self._saving:
            super().reject()

    def _show_reading(self) -> None:
        try:
            when, caution = self._choosing.reading(self._item.id, self.when.text(), self._item.when)
        except BadInput as error:
            self._reading.say(error.title if self.when.text().strip() else "", "muted")
            self._caution.say(error.remedy, "muted")
        else:
            self._reading.say(capitalised(when), "accent")
            self._caution.say(caution, "caution")
        self.body.grow_window()

    def _save(self, text: str) -> None:
        item, retime = self._item, self._choosing.retime

        async def save() -> None:
            try:
                pack = await retime(item.id, text)
            finally:
                self._saving = False
            when = next(each.when for each in pack.items if each.id == item.id)
            # Days that a time leaves out would stay as they are now.
            before = item.when if " on " in item.when else f"{item.when} every day"
            self._desk.did(f"{item.title} comes {when}.", lambda: retime(item.id, before))
            self.accept()

        if not self._saving:
            self._saving = True
            self._desk.jobs.attempt(save, self._complain)

    def _complain(self, error: KithError) -> None:
        self._reading.say(error.title, "danger")
        self.body.grow_window()
