"""Rows and columns, measured in steps of the grid."""

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QBoxLayout, QHBoxLayout, QLayout, QVBoxLayout, QWidget

from ui.theme.tokens import GRID

STRETCH = None
Part = QWidget | QLayout | None
Margins = int | tuple[int, int] | tuple[int, int, int, int]
"""All round; across and down; or left, top, right and bottom."""


def row(*parts: Part, gap: int = 2, margins: Margins = 0, grows: Part = None) -> QBoxLayout:
    return _filled(QHBoxLayout(), parts, gap, margins, grows)


def column(*parts: Part, gap: int = 2, margins: Margins = 0, grows: Part = None) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, gap, margins, grows)


def at_top(widget: QWidget) -> QBoxLayout:
    layout = column(widget)
    layout.setAlignment(Qt.AlignmentFlag.AlignTop)
    return layout


def holding(layout: QLayout) -> QWidget:
    """So that a group can be shown and hidden as one."""
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def needed_height(window: QWidget, width: int = 0) -> int:
    """At that width, or else its present one."""
    if not (layout := window.layout()):
        return 0
    # A changed label outdates the layouts around it only one level for each turn of the loop.
    for inner in reversed(_layouts_in(window)):
        inner.invalidate()
        inner.activate()
    return (
        layout.totalHeightForWidth(width or window.width())
        if layout.hasHeightForWidth()
        else layout.sizeHint().height()
    )


def clear(layout: QLayout) -> None:
    """Of a layout that holds only widgets."""
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()


def _layouts_in(part: QObject) -> list[QLayout]:
    """The outer ones first. What scrolls in a feed, of which there may be much, has no say in a window's height."""
    inner = [] if part.objectName() == "feed" else [each for child in part.children() for each in _layouts_in(child)]
    return [part, *inner] if isinstance(part, QLayout) else inner


def _filled(layout: QBoxLayout, parts: tuple[Part, ...], gap: int, margins: Margins, grows: Part) -> QBoxLayout:
    sides = ((margins,) if isinstance(margins, int) else margins) * 4
    layout.setContentsMargins(*(side * GRID for side in sides[:4]))
    layout.setSpacing(gap * GRID)
    for part in parts:
        if part is STRETCH:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part, part is grows)
        else:
            layout.addWidget(part, part is grows)
    return layout
