"""The Accounts tab: the calendars and mailboxes, and the way to add one."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QGridLayout

from ui.settings.tab import Surroundings, Tab, note
from ui.theme.tokens import GRID
from ui.widgets.basic import Button
from ui.widgets.form import group
from ui.widgets.layout import column, holding

if TYPE_CHECKING:
    from ui.settings.sources.card import SourceCard

PURPOSE = (
    "Kith shows your events beside your tasks, and can tell you of a meeting or of mail that matters. "
    "It only reads, and of mail only the headers."
)
_PROVIDERS = (("Google", "Microsoft", "iCloud"), ("Other calendar", "Other mailbox"))


class SourcesTab(Tab):
    title = "Accounts"

    def __init__(self, around: Surroundings) -> None:
        super().__init__(around)
        self._cards: dict[str, SourceCard] = {}
        self._list = column(gap=3)
        self._listed = holding(group("Calendars and mailboxes", self._list))
        buttons = QGridLayout()
        buttons.setSpacing(2 * GRID)
        for line, names in enumerate(_PROVIDERS):
            for place, name in enumerate(names):
                button = Button(name, partial(self._add, name))
                button.setAccessibleName(f"Add {name}")
                buttons.addWidget(button, line, place * (span := 6 // len(names)), 1, span)
        self.lay_out(self._listed, group("Add an account", note(PURPOSE), buttons))
        self._listed.hide()
        self._load = self.desk.jobs.repeatable(self._show_sources, self.desk.complain)

    def refresh(self) -> None:
        if self._cards or self.engine.sources.any:
            self._load()

    async def _show_sources(self) -> None:
        """Cards stay, so that a refresh takes neither the keyboard nor what is being typed."""
        from ui.settings.sources.card import SourceCard

        standing = {each.id: each for each in await self.engine.sources.standing()}
        for gone in self._cards.keys() - standing.keys():
            self._list.removeWidget(card := self._cards.pop(gone))
            card.hide()
            card.deleteLater()
        for place, each in enumerate(standing.values()):
            card = self._cards[each.id] = self._cards.get(each.id) or SourceCard(self.desk, self._listed, each)
            if self._list.indexOf(card) != place:
                self._list.insertWidget(place, card)
            card.show_standing(each)
        self._listed.setVisible(bool(standing))

    def _add(self, provider: str) -> None:
        from ui.settings.sources.dialog import SourceDialog
        from ui.settings.sources.providers import PROVIDERS

        SourceDialog(self.desk, self.window(), PROVIDERS[provider]()).open()
