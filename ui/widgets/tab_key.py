"""The Tab key, in the order of the layout. Qt goes by when a control was made, so one added later would come last."""

from collections.abc import Iterator

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QScrollArea, QWidget


def step_focus(window: QWidget, *, forward: bool) -> bool:
    """False if the keyboard is on nothing that a layout holds."""
    controls = list(_controls_in(window.layout()))
    if (focused := window.focusWidget()) not in controls:
        return False
    following = controls[(controls.index(focused) + (1 if forward else -1)) % len(controls)]
    following.setFocus(Qt.FocusReason.TabFocusReason if forward else Qt.FocusReason.BacktabFocusReason)
    for scroller in window.findChildren(QScrollArea):
        if (content := scroller.widget()) and content.isAncestorOf(following):
            scroller.ensureWidgetVisible(following)
    return True


def _controls_in(part: QWidget | QLayout | None) -> Iterator[QWidget]:
    if isinstance(part, QLayout):
        for item in filter(None, map(part.itemAt, range(part.count()))):
            yield from _controls_in(item.widget() or item.layout())
    elif part is not None and part.isVisible() and part.isEnabled():
        if part.focusPolicy() & Qt.FocusPolicy.TabFocus and not part.focusProxy():
            yield part
        yield from _controls_in(part.widget() if isinstance(part, QScrollArea) else part.layout())
