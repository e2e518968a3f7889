"""The parts of a form: a named field with room for its error, a titled group, and tabs over scrolling panes."""

import re
from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QResizeEvent, QShortcut
from PySide6.QtWidgets import QComboBox, QLayout, QMenu, QScrollArea, QStackedWidget, QTabBar, QToolButton, QWidget

from ui.theme.tokens import GRID
from ui.widgets.basic import Button, Label, capitalised, literal, rule
from ui.widgets.layout import STRETCH, Part, column, holding, row


class Field(QWidget):
    def __init__(self, name: str, control: QWidget, hint: str = "", *beside: QWidget) -> None:
        """A checkbox names itself, so its `name` is empty."""
        super().__init__()
        self.control = control
        self.error = Label(tone="danger", size="small", wraps=True)
        self.error.hide()
        lines = column(row(control, *beside, grows=control), self.error, gap=1)
        if name:
            control.setAccessibleName(name)
            if isinstance(control, QComboBox) and (typed := control.lineEdit()):
                typed.setAccessibleName(name)
            lines.insertWidget(0, Label(name, tone="muted", size="small"))
        if hint:
            control.setAccessibleDescription(hint)
            lines.addWidget(Label(hint, tone="muted", size="small", wraps=True))
        lines.addStretch()
        self.setLayout(lines)

    def complain(self, text: str) -> None:
        """Empty text takes the complaint back."""
        self.error.say(text)


def without_path(problem: str, *, instead: str = "") -> str:
    """Beside its field, an error need not name it."""
    if not (found := re.match(r'"[\w.]+"(:?) ', problem)):
        return problem
    subject = instead + found[1] if instead else "" if found[1] else "This"
    return capitalised(f"{subject} {problem[found.end() :]}".strip())


def side_by_side(*fields: QWidget) -> QLayout:
    """In columns of equal width."""
    layout = row(gap=3)
    for field in fields:
        layout.addWidget(field, 1)
    return layout


def group(title: str, *parts: Part) -> QLayout:
    return column(Label(title, strong=True), *parts, gap=3)


class Tabs(QWidget):
    turned = Signal(str)

    def __init__(self, name: str, panes: Mapping[str, QWidget]) -> None:
        super().__init__()
        self._panes = dict(panes)
        self.bar, self._stack = QTabBar(), QStackedWidget()
        self.bar.setAccessibleName(name)
        self.bar.setDrawBase(False)
        self.bar.setExpanding(False)
        self._all, menu = Button("", lambda: None, look="quiet", icon="unfolded", name="All tabs"), QMenu(self)
        self._all.setMenu(menu)
        self.bar.setUsesScrollButtons(True)
        # The arrow keys reach every tab, and the bar's own scroll buttons are never seen.
        for each in (self._all, *self.bar.findChildren(QToolButton)):
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        for title, pane in panes.items():
            self.bar.addTab(literal(title))
            menu.addAction(literal(title), partial(self.turn_to, title))
            self._stack.addWidget(pane)
        self.bar.currentChanged.connect(self._turn)
        for keys, step in (("Ctrl+Tab", 1), ("Ctrl+Shift+Tab", -1)):
            QShortcut(QKeySequence(keys), self, lambda step=step: self._step(step))
        head = column(row(self.bar, self._all, gap=1, grows=self.bar), rule(), gap=0, margins=(3, 0))
        self.setLayout(column(head, self._stack, gap=0, grows=self._stack))
        self._all.hide()

    @property
    def current(self) -> str:
        return list(self._panes)[self.bar.currentIndex()]

    def turn_to(self, title: str) -> None:
        self.bar.setCurrentIndex(list(self._panes).index(title))

    def reveal(self, widget: QWidget) -> None:
        for title, pane in self._panes.items():
            if pane.isAncestorOf(widget):
                self.turn_to(title)
                if isinstance(pane, QScrollArea):
                    pane.ensureWidgetVisible(widget)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Where the tabs do not all fit, a menu lists them."""
        self._all.setVisible(self.bar.sizeHint().width() > self.width() - 6 * GRID)

    def _step(self, step: int) -> None:
        self.bar.setCurrentIndex((self.bar.currentIndex() + step) % self.bar.count())

    def _turn(self, place: int) -> None:
        self._stack.setCurrentIndex(place)
        self.turned.emit(self.current)


def pane(*parts: Part) -> QScrollArea:
    """Groups, one below the other."""
    scroller = QScrollArea(widgetResizable=True)
    scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    scroller.setWidget(holding(column(*parts, STRETCH, gap=6, margins=(3, 4))))
    return scroller
