"""The hotkey, the look, start at login, and the user's name and hours."""

import asyncio
import re
from importlib import import_module

from PySide6.QtWidgets import QCheckBox

from app.base.errors import BadInput, KithError
from app.base.text import one_line
from ui.desktop.autostart import set_start_at_login, starts_at_login
from ui.settings.fields import Choice, LiveField, Text, Typed
from ui.settings.hotkey import HotkeyField
from ui.settings.tab import Surroundings, Tab, half, note
from ui.widgets.basic import Button
from ui.widgets.form import group, side_by_side
from ui.widgets.layout import STRETCH, column, holding, row
from ui.window.desk import Desk

THEMES = {"system": "As the system", "light": "Light", "dark": "Dark"}
DATE_ORDERS = {"locale": "As the system", "day-first": "3 April", "month-first": "March 4"}
HOURS = {"morning": "Morning", "afternoon": "Afternoon", "evening": "Evening", "night": "Tonight"}
WHY_AT_LOGIN = (
    "Kith rings only while it runs and the computer is awake. Started at login, it also comes back after a crash."
)


class GeneralTab(Tab):
    title = "General"

    def __init__(self, around: Surroundings) -> None:
        super().__init__(around)
        desk = self.desk
        self._named = holding(half(_UserName(desk)))
        meet = Button("Meet your assistant", lambda: around.show("interview"))
        self._no_name = holding(column(row(meet, STRETCH), note("A two-minute interview asks your name."), gap=1))
        hours = side_by_side(*(Text(desk, f"time.{key}", name) for key, name in HOURS.items()))
        hotkey = HotkeyField(desk, around.key, "ui.hotkey", "Hotkey", "Opens quick-ask anywhere.")
        self.lay_out(
            column(
                side_by_side(hotkey, Choice(desk, "ui.theme", "Theme", THEMES)),
                _AtLogin(desk),
                gap=3,
            ),
            group("You", self._named, self._no_name),
            group(
                "Your hours and dates",
                column(hours, note("What “tomorrow evening” means. A date with no time rings in the morning."), gap=1),
                side_by_side(Choice(desk, "time.date_order", "3/4 means", DATE_ORDERS), _Languages(desk)),
            ),
        )

    def refresh(self) -> None:
        met = self.engine.registry.primary is not None
        self._named.setVisible(met)
        self._no_name.setVisible(not met)


class _AtLogin(LiveField):
    def __init__(self, desk: Desk) -> None:
        self._box = QCheckBox("Start Kith at login")
        super().__init__(desk, "", self._box, WHY_AT_LOGIN)
        self._box.clicked.connect(self._switch)

    def refresh(self) -> None:
        self._box.setChecked(starts_at_login())

    def _switch(self, on: bool) -> None:
        try:
            set_start_at_login(on)
            self.complain("")
        except KithError as error:
            self.complain(str(error))
        self.refresh()


class _UserName(Typed):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, "What your assistant calls you", placeholder="Your name")

    def stored(self) -> str:
        primary = self.desk.engine.registry.primary
        return primary.relationship.principal if primary else ""

    async def save(self, text: str) -> None:
        if text != self.stored():
            await self.desk.engine.identities.name_user(text)


class _Languages(Text):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, "time.languages", "Other languages for dates", placeholder="Such as de, fr")

    async def save(self, text: str) -> None:
        """One code that the reader does not know would silence the others."""
        codes = []
        if words := re.findall(r"[^\s,;]+", text.lower()):
            reader = await asyncio.to_thread(import_module, "dateparser.data")
            known = {code.lower(): code for code in reader.language_order}
            # Of de_AT, the language is enough.
            codes = [known.get(word) or known.get(re.split("[-_]", word)[0]) for word in words]
        if None in codes:
            unknown = one_line(words[codes.index(None)], width=20)
            raise BadInput(f"“{unknown}” is not a language's code, as de is for German.")
        await self.desk.engine.settings.change({"time.languages": list(dict.fromkeys(codes))})
