"""The tray icon, which shows whose it is and how things stand."""

import re
import sys
from collections.abc import Callable

from PySide6.QtWidgets import QApplication, QMenu, QSystemTrayIcon

from app.conversation import replies
from app.schedule.board import Glance
from app.when.reading import Context
from ui.theme.icons import mark
from ui.theme.style import tokens


class Tray:
    def __init__(self, icon: QSystemTrayIcon, menu: QMenu, open_window: Callable[[], None]) -> None:
        self._icon = icon
        icon.setContextMenu(menu)

        def clicked(reason: QSystemTrayIcon.ActivationReason) -> None:
            # On macOS a click opens the menu.
            if reason == QSystemTrayIcon.ActivationReason.Trigger and sys.platform != "darwin":
                open_window()

        icon.activated.connect(clicked)

    def show(self, name: str, glance: Glance, context: Context) -> None:
        QApplication.setWindowIcon(mark(tokens().fill))
        self._icon.setIcon(mark(tokens().fill, overdue=glance.overdue > 0, resting=glance.quiet.speechless))
        coming = f"next {replies.moment(glance.coming[0][0], context)}" if glance.coming else "nothing is scheduled"
        self.say(name, f"{glance.overdue:,} overdue" if glance.overdue else coming)

    def say(self, name: str, state: str) -> None:
        # Some trays read a tooltip as markup and some do not, so no escape would suit them all.
        self._icon.setToolTip(f"{re.sub('[<>&]', '', name)}: {state}")
