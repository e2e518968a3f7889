"""The Routines page."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from ui.window.desk import Desk
from ui.window.page import Page


class RoutinesPage(Page):
    def __init__(self, desk: Desk, show: Callable[[str], None]) -> None:
        super().__init__("Routines")
        self.lay_out(QWidget())
