"""A pack as a card, which unfolds to its items."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QMouseEvent, QShortcut
from PySide6.QtWidgets import QBoxLayout, QCheckBox, QWidget

from app.routines.packs.records import ItemState, PackState
from app.when.reading import Context
from ui.routines.switch import Switch
from ui.theme.tokens import GRID
from ui.widgets.basic import Button, Glyph, Label, Panel, capitalised, key_name, literal, rule
from ui.widgets.layout import column, holding, row
from ui.wording import short_moment

PREVIEW_KEYS, RETIME_KEYS = "Ctrl+P", "Ctrl+T"


@dataclass(frozen=True, slots=True)
class Acts:
    switch: Callable[[str, Mapping[str, bool]], None]
    """Takes a title, and the items that are to change."""
    preview: Callable[[str, str], None]
    retime: Callable[[ItemState], None]


def _tool(holder: QWidget, icon: str, name: str, keys: str, press: Callable[[], None]) -> Button:
    """Its key works while the focus is anywhere in `holder`."""
    button = Button("", press, look="quiet", icon=icon, name=name)
    button.setToolTip(f"{name} ({key_name(keys)})")
    QShortcut(QKeySequence(keys), holder, press).setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
    return button


class ItemRow(QWidget):
    def __init__(self, item: ItemState, acts: Acts) -> None:
        super().__init__()
        self._item = item
        self.box = QCheckBox(literal(item.title))
        self.box.setAccessibleDescription(item.about)
        self.box.clicked.connect(lambda on: acts.switch(item.title, {item.id: on}))
        self._when, self._note = Label(tone="muted", size="small", wraps=True), Label(size="small", wraps=True)
        self._count = Label(tone="accent", strong=True)
        self._streak = holding(row(Glyph("flame", "accent", 4 * GRID), self._count, gap=1, margins=(2, 0)))
        retime = _tool(self, "clock", f"Retime {item.title}", RETIME_KEYS, lambda: acts.retime(self._item))
        preview = _tool(
            self, "preview", f"Preview {item.title}", PREVIEW_KEYS, lambda: acts.preview(item.id, item.title)
        )
        below = column(Label(item.about, tone="muted", size="small", wraps=True), self._note, gap=0)
        below.setContentsMargins(6 * GRID + 2, 0, 0, 0)
        self._when.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        top = row(self.box, self._streak, self._when, row(retime, preview, gap=0), gap=1, grows=self._when)
        self.setLayout(column(top, below, gap=0))

    def show_state(self, item: ItemState) -> None:
        self._item = item
        self.box.setChecked(item.enabled)
        self._when.say(capitalised(item.when), "text" if item.enabled else "muted")
        silence = f"Last time it was silent: {item.last_silence}." if item.enabled and item.last_silence else ""
        self._note.say(item.note or silence, "caution" if item.note else "muted")
        self._streak.setVisible(bool(item.enabled and item.streak))
        self._count.setText(f"{item.streak or 0:,}")
        words = f"{item.streak} in a row, and the best is {item.best_streak}"
        self._streak.setToolTip(words)
        self._count.setAccessibleName(words)


class _Head(QWidget):
    def __init__(self, fold: Button) -> None:
        super().__init__()
        self._fold = fold

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._fold.click()


class PackCard(Panel):
    def __init__(self, pack: PackState, acts: Acts) -> None:
        super().__init__()
        self._pack, self._acts = pack, acts
        self.rows: dict[str, ItemRow] = {}
        self.switch = Switch(pack.title)
        self.switch.setAccessibleDescription(pack.about)
        self.switch.clicked.connect(self._switch)
        self._glyph, self._standing = Glyph(pack.icon, size=6 * GRID), Label(tone="accent", size="small", wraps=True)
        self._note = Label(tone="caution", size="small", wraps=True)
        self.fold = Button("", self._toggle, look="quiet", icon="folded", name=f"Items of {pack.title}")
        head = _Head(self.fold)
        preview = _tool(
            head, "preview", f"Preview {pack.title}", PREVIEW_KEYS, lambda: acts.preview(pack.id, pack.title)
        )
        title = Label(pack.title, strong=True)
        self._headline = row(title, self._standing, gap=3, grows=self._standing)
        words = column(
            self._headline,
            Label(pack.about, tone="muted", size="small", wraps=True),
            self._note,
            gap=0,
        )
        head.setLayout(row(self._glyph, words, row(preview, self.fold, self.switch, gap=1), gap=3, grows=words))
        self._items = column(rule(), gap=2)
        self._body = holding(self._items)
        self.setLayout(column(head, self._body, gap=3, margins=(4, 3, 3, 3)))
        self._body.hide()

    def show_state(self, pack: PackState, context: Context) -> None:
        self._pack, on = pack, [each for each in pack.items if each.enabled]
        self.switch.setChecked(pack.enabled)
        self._glyph.show_as(pack.icon, "accent" if on else "muted")
        coming = min((each.next_fire for each in on if each.next_fire and not each.note), default=None)
        share = f"{len(on)} of {len(pack.items)} on" if 0 < len(on) < len(pack.items) else ""
        soon = f"next: {short_moment(coming, context, today_is='Today')}" if coming else ""
        self._standing.say(capitalised(" · ".join(filter(None, (share, soon)))))
        self._note.say(pack.note, "caution" if on else "muted")
        for item in pack.items:
            if item.id in self.rows:
                self.rows[item.id].show_state(item)

    def fit(self, *, narrow: bool) -> None:
        self._headline.setDirection(QBoxLayout.Direction.TopToBottom if narrow else QBoxLayout.Direction.LeftToRight)
        self._headline.setSpacing(0 if narrow else 3 * GRID)
        self._items.setContentsMargins(0 if narrow else 9 * GRID, 0, 0, GRID)

    def _switch(self, on: bool) -> None:
        self._acts.switch(self._pack.title, {each.id: on for each in self._pack.items if each.enabled != on})

    def _toggle(self) -> None:
        """The rows are made when they are first wanted."""
        for item in (each for each in self._pack.items if each.id not in self.rows):
            self._items.addWidget(self.rows.setdefault(item.id, ItemRow(item, self._acts)))
            self.rows[item.id].show_state(item)
        self._body.setVisible(unfolds := self._body.isHidden())
        self.fold.show_as("unfolded" if unfolds else "folded")
