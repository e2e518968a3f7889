"""The settings page. It has no Save button: each change is written to `config.toml` and applies at once."""

from collections.abc import Callable

from PySide6.QtCore import Qt

from app.base.errors import KithError
from ui.quick_key import QuickKey
from ui.settings.advanced import AdvancedTab
from ui.settings.fields import LiveField
from ui.settings.file import MISTAKE, open_file
from ui.settings.general import GeneralTab
from ui.settings.heartbeat.tab import HeartbeatTab
from ui.settings.keys import KeysTab
from ui.settings.models.tab import ModelsTab
from ui.settings.notifications import NotificationsTab
from ui.settings.phone.tab import PhoneTab
from ui.settings.sources.tab import SourcesTab
from ui.settings.tab import Status, Surroundings, Tab
from ui.settings.tools.tab import ToolsTab
from ui.settings.voice import VoiceTab
from ui.widgets.basic import Button, Panel
from ui.widgets.form import Tabs
from ui.widgets.layout import column, holding, row
from ui.window.desk import Desk
from ui.window.page import Page

TABS: tuple[type[Tab], ...] = (
    GeneralTab,
    NotificationsTab,
    PhoneTab,
    VoiceTab,
    ModelsTab,
    ToolsTab,
    SourcesTab,
    HeartbeatTab,
    KeysTab,
    AdvancedTab,
)


class SettingsPage(Page):
    def __init__(self, desk: Desk, key: QuickKey, show: Callable[[str], None]) -> None:
        super().__init__("Settings")
        # A click anywhere else then leaves a field, which saves it.
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._settings, self._outcome = desk.engine.settings, desk.outcome
        around = Surroundings(desk, key, show)
        self._panes = {kind.title: kind(around) for kind in TABS}
        self.tabs = Tabs("Groups of settings", self._panes)
        self.tabs.turned.connect(lambda title: self._panes[title].opened())
        self._mistake, card = Status(), Panel()
        card.setLayout(row(self._mistake, margins=3))
        self._banner = holding(column(card, margins=(3, 1, 3, 0)))
        edit = Button("Open config.toml", lambda: desk.jobs.attempt(self._open_file, desk.complain))
        self.lay_out(holding(column(self._banner, self.tabs, grows=self.tabs)), edit)

    def turn_to(self, tab: str) -> None:
        self.tabs.turn_to(tab)

    def opened(self) -> None:
        self._settings.refresh()
        self.refresh()
        self.setFocus()
        self._panes[self.tabs.current].opened()

    def refresh(self) -> None:
        if problem := self._settings.problem:
            where = str(problem).replace(f"{self._settings.path}, line", "Line")
            self._mistake.complain(KithError(MISTAKE, where))
        self._banner.setVisible(problem is not None)
        self.subtitle.setText("Changes are not saved" if problem else "Changes apply at once")
        for tab in self._panes.values():
            tab.refresh()
        for field in self.findChildren(LiveField):
            field.refresh()

    async def _open_file(self) -> None:
        await open_file(self._settings.path)
        # On Linux, Qt reports success as soon as it has started xdg-open.
        self._outcome.say(f"If no editor opens, the file is {self._settings.path}")
