"""The Routines page: the packs that come with Kith, and the user's own pulses."""

from collections.abc import Callable, Mapping

from PySide6.QtGui import QResizeEvent

from app.routines.packs.records import ItemState
from ui.routines.cards import Acts, PackCard
from ui.routines.dialogs import PreviewDialog, RetimeDialog
from ui.routines.pulses_tab import PulsesTab
from ui.theme.tokens import GRID
from ui.widgets.form import Tabs, pane
from ui.widgets.layout import column
from ui.window.desk import Desk
from ui.window.page import Page

ROOMY, WIDE = 100 * GRID, 130 * GRID


class RoutinesPage(Page):
    def __init__(self, desk: Desk, show: Callable[[str], None]) -> None:
        super().__init__("Routines")
        self._desk = desk
        self._load = desk.jobs.repeatable(self._show_packs, desk.complain)
        self.cards: dict[str, PackCard] = {}
        self._cards = column(gap=2)
        self.pulses = PulsesTab(desk, show)
        self.tabs = Tabs("Kinds of routine", {"Packs": pane(self._cards), "Pulses": self.pulses})
        self.tabs.turned.connect(self._turned)
        self.subtitle.setText("What Kith does by itself. Nothing runs until you switch it on.")
        self.lay_out(self.tabs)

    def turn_to(self, tab: str) -> None:
        if tab.capitalize() in ("Packs", "Pulses"):
            self.tabs.turn_to(tab.capitalize())

    def opened(self) -> None:
        self.refresh()
        (self.pulses.rows.enter if self.tabs.current == "Pulses" else self.tabs.bar.setFocus)()

    def refresh(self) -> None:
        (self.pulses.refresh if self.tabs.current == "Pulses" else self._load)()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.subtitle.setVisible(self.height() >= ROOMY)
        for card in self.cards.values():
            card.fit(narrow=self.width() < WIDE)

    def _turned(self) -> None:
        """The list's keys work at once, unless the arrows are moving along the tabs."""
        self.refresh()
        if self.tabs.current == "Pulses" and not self.tabs.bar.hasFocus():
            self.pulses.rows.enter()

    async def _show_packs(self) -> None:
        engine, acts = self._desk.engine, Acts(self._switch, self._preview, self._retime)
        for pack in await (await engine.packs.loaded()).listed():
            if pack.id not in self.cards:
                self._cards.addWidget(self.cards.setdefault(pack.id, PackCard(pack, acts)))
                self.cards[pack.id].fit(narrow=self.width() < WIDE)
            self.cards[pack.id].show_state(pack, engine.here.context())

    def _switch(self, title: str, wanted: Mapping[str, bool]) -> None:
        choosing = self._desk.engine.packs.choosing

        async def switch() -> None:
            try:
                await choosing.switch(wanted)
            finally:
                self._load()
            items = [item for pack in await choosing.listed() for item in pack.items if wanted.get(item.id)]
            notes = dict.fromkeys(item.note for item in items if item.note)
            note = " ".join(notes) if len(items) == 1 else "Some of it stays silent until you set up what it needs."
            said = f"{title} is on. {note if notes else ''}".strip() if items else f"{title} is off."
            self._desk.did(said, lambda: choosing.switch({item: not on for item, on in wanted.items()}))

        self._desk.jobs.attempt(switch, self._desk.complain)

    def _preview(self, name: str, title: str) -> None:
        PreviewDialog(self._desk, self.window(), name, title).open()

    def _retime(self, item: ItemState) -> None:
        RetimeDialog(self._desk, self.window(), item).open()
