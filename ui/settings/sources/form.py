"""The frame of a provider's form, and the parts that it is made of."""

import re
from typing import Any, TypeVar

from pydantic import ValidationError
from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QCheckBox, QLayout, QLineEdit, QWidget

from app.base.errors import BadInput
from app.base.keychain import MAX_SECRET
from app.base.sections.sources import Calendar, Mailbox
from app.base.validation import first_problem
from app.sources.setup import Draft
from app.sources.source import Source
from ui.theme.tokens import GRID
from ui.widgets.basic import Button, Label
from ui.widgets.layout import STRETCH, Part, at_top, column, row

Entry = TypeVar("Entry", Calendar, Mailbox)


class Form(QWidget):
    title: str
    verb = "Test and add"

    def __init__(self, old: Source | None = None) -> None:
        super().__init__()
        self._old = old
        self.setLayout(column(*self.parts(), gap=3))

    def parts(self) -> tuple[Part, ...]:
        raise NotImplementedError

    def draft(self) -> Draft:
        """Raises `BadInput` for what is missing."""
        raise NotImplementedError

    def was(self, name: str) -> str:
        value = getattr(self._old.entry, name) if self._old else ""
        return ", ".join(value) if isinstance(value, tuple) else str(value or "")

    def entry(self, kind: type[Entry], **fields: Any) -> Entry:
        """An edit keeps the settings that the form does not show."""
        try:
            return kind.model_validate((self._old.entry.model_dump() if self._old else {}) | fields)
        except ValidationError as error:
            raise BadInput(first_problem(error)[1]) from None

    def drafted(self, *entries: Calendar | Mailbox, password: str = "") -> Draft:
        return Draft(entries, password, self._old.id if self._old else None)

    def password_line(self) -> QLineEdit:
        kept = self._old is not None and self._old.has_password
        return text_line(placeholder="Unchanged" if kept else "", hidden=True)


def listed(text: str) -> list[str]:
    """Of "Ada <ada@example.org>" only the address is kept."""
    parts = (part.strip() for part in re.split("[,;\n]", re.sub(r'"[^"]*"', "", text)))
    return [each for part in parts for each in re.findall("<([^<>]+)>", part) or part.split()]


class Halves(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._boxes = {"calendar": QCheckBox("Calendar"), "mailbox": QCheckBox("Mail")}
        for box in self._boxes.values():
            box.setChecked(True)
            box.setAccessibleName(box.text())
        self.setLayout(row(*self._boxes.values(), STRETCH, gap=5))

    def chosen(self) -> list[str]:
        if not (kinds := [kind for kind, box in self._boxes.items() if box.isChecked()]):
            raise BadInput("Choose the calendar, the mail, or both.")
        return kinds


def text_line(text: str = "", *, placeholder: str = "", hidden: bool = False) -> QLineEdit:
    echo = QLineEdit.EchoMode.Password if hidden else QLineEdit.EchoMode.Normal
    line = QLineEdit(text, placeholderText=placeholder, echoMode=echo, maxLength=MAX_SECRET + 1)
    line.setCursorPosition(0)
    return line


def needed(line: QLineEdit) -> str:
    if not (text := line.text().strip()):
        line.setFocus()
        raise BadInput(f"“{line.accessibleName()}” is empty.")
    return text


def heading(title: str, opens: str, page: str) -> QLayout:
    button = Button(opens, lambda: QDesktopServices.openUrl(QUrl(page)))
    button.setToolTip(page)
    return row(Label(title, strong=True), STRETCH, button)


def steps(*steps: str) -> QLayout:
    lines = []
    for number, step in enumerate(steps, 1):
        counter, words = Label(f"{number}.", tone="accent"), Label(step, wraps=True)
        counter.setFixedWidth(4 * GRID)
        lines.append(row(at_top(counter), words, gap=1, grows=words))
    return column(*lines, gap=1)
