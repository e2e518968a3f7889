"""The Growth page: how the assistant has changed, and the user's hold on that."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QKeySequence, QResizeEvent, QShortcut
from PySide6.QtWidgets import QStackedWidget

from app.base.text import counted, one_line
from app.base.zones import wall
from app.growth.records import Standing
from app.identity.store import Assistant
from ui.growth.diary_tab import DiaryTab
from ui.growth.mood_tab import MoodTab
from ui.growth.opinions_tab import ADD_KEYS, OpinionsTab
from ui.growth.tab import ListTab
from ui.growth.timeline_tab import PIN_KEYS, TimelineTab
from ui.theme.tokens import GRID
from ui.widgets.basic import Button, key_name
from ui.widgets.controls import Picker
from ui.widgets.empty import Empty
from ui.widgets.form import Tabs
from ui.widgets.layout import holding, row
from ui.widgets.rows.view import Rows
from ui.window.desk import Desk
from ui.window.page import Page
from ui.wording import short_moment

GROW_KEYS, FREEZE_KEYS = "Ctrl+R", "Ctrl+Shift+F"
ROOMY = 100 * GRID


class GrowthPage(Page):
    def __init__(self, desk: Desk, show: Callable[[str], None]) -> None:
        super().__init__("Growth")
        self._desk, self._growth = desk, desk.engine.growth
        self._load = desk.jobs.repeatable(self._show_all, desk.complain)
        self._frozen = False
        self.timeline, self.diary, self.opinions = TimelineTab(desk), DiaryTab(desk), OpinionsTab(desk)
        self._tabs: dict[str, ListTab[Any] | MoodTab] = {
            "Timeline": self.timeline,
            "Diary": self.diary,
            "Opinions": self.opinions,
            "Mood": MoodTab(desk),
        }
        self.tabs = Tabs("Parts of growth", self._tabs)
        self.tabs.turned.connect(self.refresh)
        self.whose = Picker({})
        self.whose.setAccessibleName("Assistant")
        self.whose.currentIndexChanged.connect(self.refresh)
        self._freeze = Button("Freeze", self._toggle_freeze)
        self._grow = Button("Grow now", self._grow_now, icon="growth", name=f"Grow now ({key_name(GROW_KEYS)})")
        self._tools = holding(row(self.whose, self._freeze, self._grow))
        self._empty = Empty(Button("Meet your assistant", partial(show, "interview"), look="primary"))
        purpose = "Once it has a name, it keeps a diary, forms opinions and slowly changes. You can undo any of it."
        self._empty.say("growth", "There is no assistant to grow yet", purpose)
        self._stack = QStackedWidget()
        for each in (self.tabs, self._empty):
            self._stack.addWidget(each)
        keys: dict[str, Callable[[], object]] = {
            GROW_KEYS: self._grow.click,
            FREEZE_KEYS: self._freeze.click,
            PIN_KEYS: partial(self._in, "Timeline", self.timeline.pin),
            ADD_KEYS: partial(self._in, "Opinions", self.opinions.add),
            "Ctrl+F": partial(self._in, "Diary", self.diary.search.setFocus),
        }
        for name, press in keys.items():
            QShortcut(QKeySequence(name), self.tabs, press)
        self.lay_out(self._stack, self._tools)
        self.whose.hide()

    @property
    def rows(self) -> Rows[Any]:
        tab = self._tabs[self.tabs.current]
        return (tab if isinstance(tab, ListTab) else self.timeline).rows

    def turn_to(self, tab: str) -> None:
        if tab.capitalize() in self._tabs:
            self.tabs.turn_to(tab.capitalize())

    def opened(self) -> None:
        self.refresh()
        self._tabs[self.tabs.current].setFocus()

    def refresh(self) -> None:
        self._load()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.subtitle.setVisible(self.height() >= ROOMY)

    def _in(self, tab: str, act: Callable[[], object]) -> None:
        self._tabs[tab].da = self.whose.currentData()
        self.tabs.turn_to(tab)
        act()

    async def _show_all(self) -> None:
        everyone = await self._desk.engine.registry.everyone()
        self._stack.setCurrentWidget(self.tabs if everyone else self._empty)
        self._tools.setVisible(bool(everyone))
        if not everyone:
            self.subtitle.setText("")
            return
        assistant = self._chosen(everyone)
        self._show_standing(assistant, await self._growth.reins.standing(da=assistant.id))
        await self._tabs[self.tabs.current].show_for(assistant.id)

    def _chosen(self, everyone: list[Assistant]) -> Assistant:
        wanted, listed = self.whose.currentData(), [(one_line(each.name, width=20), each.id) for each in everyone]
        if listed != [(self.whose.itemText(place), self.whose.itemData(place)) for place in range(self.whose.count())]:
            with QSignalBlocker(self.whose):
                self.whose.clear()
                for name, its_id in listed:
                    self.whose.addItem(name, its_id)
                self.whose.setCurrentIndex(max(self.whose.findData(wanted), 0))
        self.whose.setVisible(len(everyone) > 1)
        return everyone[self.whose.currentIndex()]

    def _show_standing(self, assistant: Assistant, standing: Standing) -> None:
        context, self._frozen = self._desk.engine.here.context(), standing.frozen
        days = (wall(context.now, context.zone).date() - wall(assistant.created_at, context.zone).date()).days
        coming = f"grows next {short_moment(at, context, today_is='Today')}" if (at := standing.next_growth) else ""
        parts = (
            f"{counted(days, 'day')} together" if days > 0 else "You met today",
            counted(standing.interaction_count, "interaction") if standing.interaction_count else "",
            "frozen" if standing.frozen else coming if standing.enabled else "switched off",
        )
        self.subtitle.setText(" · ".join(filter(None, parts)))
        self._freeze.rename("Unfreeze" if standing.frozen else "Freeze")
        self._freeze.setToolTip(
            f"While frozen, the character and the opinions stay as they are ({key_name(FREEZE_KEYS)})"
        )
        self._grow.setEnabled(not standing.frozen)

    def _toggle_freeze(self) -> None:
        freeze, on = partial(self._growth.reins.freeze, da=self.whose.currentData()), not self._frozen

        async def toggle() -> None:
            await freeze(on=on)
            said = "Frozen. The character and the opinions stay as they are." if on else "It may grow again."
            self._desk.did(said, partial(freeze, on=not on))

        self._desk.jobs.attempt(toggle, self._desk.complain)

    def _grow_now(self) -> None:
        async def grow() -> None:
            self._desk.outcome.say("Weighing the diary…")
            events = await self._growth.weekly.run(da=self.whose.currentData())
            nothing = "Nothing new calls for a change. Today counts once its diary entry is written."
            self._desk.did(f"Growth made {counted(len(events), 'change')}." if events else nothing, None)

        self._desk.jobs.attempt(grow, self._desk.complain)
