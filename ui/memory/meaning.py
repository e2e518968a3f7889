"""How search works now, and the choice of a model that lets it go by meaning."""

from PySide6.QtWidgets import QWidget

from ui.window.desk import Desk


class Meaning(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
