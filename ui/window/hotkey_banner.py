"""Where the hotkey cannot be had: the reason, and a way that works."""

from PySide6.QtWidgets import QApplication

from app.base.events import WindowWanted
from ui.desktop.command import command_line
from ui.desktop.gnome import is_gnome
from ui.desktop.hotkey.purpose import NO_PORTAL
from ui.quick_key import QuickKey
from ui.told import Told
from ui.widgets.basic import Button, Glyph, Label, Panel
from ui.widgets.layout import STRETCH, at_top, column, row
from ui.window.desk import Desk

ADVICE = "Bind the command “kith show quick-ask” to a key in your desktop's keyboard settings"


class HotkeyBanner(Panel):
    def __init__(self, desk: Desk, key: QuickKey, told: Told) -> None:
        super().__init__()
        self._desk, self._key, self._told = desk, key, told
        self.reason = Label(strong=True, wraps=True)
        self._advice = Label(tone="muted", wraps=True)
        self._another: Button | None = None
        buttons = [Button("Copy the command", self._copy)]
        if is_gnome():
            buttons.insert(
                0, Button("Add it to GNOME", self._add_to_gnome, look="primary", name="Add it to GNOME (Alt+G)")
            )
            buttons[0].setShortcut("Alt+G")
        else:
            self._another = Button("Choose another", lambda: desk.engine.events.publish(WindowWanted("settings")))
            buttons.append(self._another)
        words = column(self.reason, self._advice, row(*buttons, STRETCH))
        dismiss = Button("", self._dismiss, look="quiet", icon="close", name="Dismiss")
        self.setLayout(row(at_top(Glyph("keyboard", "caution")), words, at_top(dismiss), gap=3, margins=3, grows=words))
        self.hide()

    def refresh(self) -> None:
        reason = self._key.problem.title if self._key.problem else ""
        self.reason.say(reason)
        self._advice.say(f"{ADVICE}." if reason == NO_PORTAL else f"{ADVICE}, or choose another hotkey under Settings.")
        if self._another:
            self._another.setVisible(reason != NO_PORTAL)
        self.setVisible(bool(reason) and reason not in self._told)

    def _copy(self) -> None:
        QApplication.clipboard().setText(command_line("show", "quick-ask"))
        self._desk.outcome.say("Copied, with the full path that the desktop needs.")

    def _add_to_gnome(self) -> None:
        async def add() -> None:
            await self._key.leave_to_gnome()
            self._desk.outcome.say(f"{self._key.name} now opens quick-ask.")

        self._desk.jobs.attempt(add, self._desk.complain)

    def _dismiss(self) -> None:
        if self._key.problem:
            self._told.add(self._key.problem.title)
        self.hide()
