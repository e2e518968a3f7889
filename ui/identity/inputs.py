"""The kinds of input that the identity editor is made of. Each holds one value, as the identity's data has it."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from datetime import datetime, tzinfo
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QCheckBox, QColorDialog, QLineEdit, QWidget

from app.base.zones import instant, wall
from app.identity.registry import COLOURS
from ui.theme.icons import MARK, icon
from ui.widgets.basic import Button
from ui.widgets.controls import Picker, TextBox
from ui.widgets.layout import STRETCH, clear, column, holding, row

Record = dict[str, Any]


class Input(QWidget):
    changed = Signal()

    def load(self, value: Any) -> None:
        raise NotImplementedError

    def value(self) -> Any:
        raise NotImplementedError

    def wrap(self, control: QWidget, *beside: QWidget) -> None:
        self.setFocusProxy(control)
        self.setLayout(row(control, *beside, gap=1, grows=control))

    def setAccessibleName(self, name: str) -> None:
        super().setAccessibleName(name)
        if control := self.focusProxy():
            control.setAccessibleName(name)


class Text(Input):
    def __init__(self, placeholder: str = "", *beside: QWidget) -> None:
        super().__init__()
        self.line = QLineEdit(placeholderText=placeholder)
        self.line.textChanged.connect(self.changed)
        self.wrap(self.line, *beside)

    def load(self, value: Any) -> None:
        self.line.setText("" if value is None else str(value))
        self.line.setCursorPosition(0)

    def value(self) -> Any:
        return self.line.text()


class Dollars(Text):
    def load(self, value: Any) -> None:
        """With its cents, as the budget is written."""
        super().load(f"{value:.2f}" if isinstance(value, float) and value == round(value, 2) else value)


class OptionalText(Text):
    def value(self) -> Any:
        return self.line.text().strip() or None


class Moment(OptionalText):
    """Shown and typed as a time on the wall. What is no time is passed on, for the schema to refuse."""

    def __init__(self, zone: Callable[[], tzinfo], placeholder: str) -> None:
        super().__init__(placeholder)
        self._zone = zone

    def load(self, value: Any) -> None:
        with suppress(ValueError, OverflowError):
            if (stored := datetime.fromisoformat(value or "")).tzinfo:
                value = f"{wall(stored, self._zone()):%Y-%m-%d %H:%M}"
        super().load(value)

    def value(self) -> Any:
        try:
            typed = datetime.fromisoformat(self.line.text().strip())
            return (typed if typed.tzinfo else instant(typed, self._zone())).isoformat()
        except (ValueError, OverflowError):
            return super().value()


class Colour(Text):
    def __init__(self) -> None:
        swatches = [Button("", partial(self.load, each), look="quiet", name=f"Colour {each}") for each in COLOURS]
        for swatch, colour in zip(swatches, COLOURS, strict=True):
            swatch.setIcon(icon(MARK, colour))
        super().__init__("#3B82F6", *swatches, Button("", self._pick, look="quiet", icon="more", name="Another colour"))

    def _pick(self) -> None:
        dialog = QColorDialog(QColor(self.value()), self)
        dialog.colorSelected.connect(lambda colour: self.load(colour.name().upper()))
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()


class Prose(Input):
    def __init__(self, lines: int = 3, placeholder: str = "") -> None:
        super().__init__()
        self.box = TextBox(lines, placeholder)
        self.box.textChanged.connect(self.changed)
        self.wrap(self.box)

    def load(self, value: Any) -> None:
        self.box.setPlainText(value or "")

    def value(self) -> Any:
        return self.box.toPlainText()


class Lines(Prose):
    def load(self, value: Any) -> None:
        super().load("\n".join(value))

    def value(self) -> Any:
        return [line for line in super().value().splitlines() if line.strip()]


class Tick(Input):
    def __init__(self, text: str) -> None:
        super().__init__()
        self.box = QCheckBox(text)
        self.box.toggled.connect(self.changed)
        self.wrap(self.box)

    def load(self, value: Any) -> None:
        self.box.setChecked(bool(value))

    def value(self) -> Any:
        return self.box.isChecked()


class OneOf(Input):
    def __init__(self, labels: Mapping[str, str]) -> None:
        super().__init__()
        self.picker = Picker(labels)
        self.picker.currentIndexChanged.connect(self.changed)
        self.wrap(self.picker)

    def load(self, value: Any) -> None:
        self.picker.choose(value)

    def value(self) -> Any:
        return self.picker.currentData()


class Records(Input):
    """A row of fields for each item of a list."""

    def __init__(self, noun: str, columns: Mapping[str, int]) -> None:
        """Takes each field's name with its share of the width."""
        super().__init__()
        self._noun, self._columns = noun, columns
        self.rows: list[dict[str, QLineEdit]] = []
        self._lines = column(gap=1)
        add = Button(f"Add {noun}", self._add, look="quiet", icon="plus")
        self.setLayout(column(self._lines, row(add, STRETCH), gap=1))

    def load(self, value: Sequence[Record]) -> None:
        clear(self._lines)
        self.rows = []
        for record in value:
            self._append(record)

    def value(self) -> list[Record]:
        records = [{name: line.text() for name, line in fields.items() if line.text().strip()} for fields in self.rows]
        return [record for record in records if record]

    def _add(self) -> None:
        next(iter(self._append({}).values())).setFocus()

    def _append(self, record: Record) -> dict[str, QLineEdit]:
        fields, layout = {}, row(gap=1)
        for name, share in self._columns.items():
            line = fields[name] = QLineEdit(str(record.get(name, "")), placeholderText=name.capitalize())
            line.setAccessibleName(f"{name.capitalize()} of {self._noun}")
            line.setCursorPosition(0)
            line.textChanged.connect(self.changed)
            layout.addWidget(line, share)
        holder = holding(layout)
        layout.addWidget(Button("", partial(self._remove, fields, holder), look="quiet", icon="close", name="Remove"))
        self.rows.append(fields)
        self._lines.addWidget(holder)
        return fields

    def _remove(self, fields: dict[str, QLineEdit], holder: QWidget) -> None:
        self.rows.remove(fields)
        holder.hide()
        holder.deleteLater()
        self.changed.emit()
