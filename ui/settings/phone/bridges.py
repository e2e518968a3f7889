"""Telegram and Matrix."""

from PySide6.QtWidgets import QWidget

from ui.window.desk import Desk


class ChatApps(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()

    def refresh(self) -> None:
        """The settings or the stored data may have changed."""
