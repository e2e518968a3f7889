"""The pulses."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from ui.window.desk import Desk


class PulsesTab(QWidget):
    def __init__(self, desk: Desk, show: Callable[[str], None]) -> None:
        super().__init__()

    def refresh(self) -> None:
        """The tab is in view, and something may have changed."""
