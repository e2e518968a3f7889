"""The import as a window of its own."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QWidget

from app.engine import Engine
from app.transfer.places import usual_places
from ui.jobs import Jobs
from ui.transfer.step import ImportStep
from ui.widgets.layout import column

SIZE = QSize(640, 600)


class ImportDialog(QDialog):
    def __init__(self, engine: Engine, jobs: Jobs, parent: QWidget | None) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Import")
        self.resize(SIZE.boundedTo(self.screen().availableSize()))
        self.step = ImportStep(engine, jobs, usual_places(), first_run=False)
        self.step.finished.connect(self.accept)
        self.finished.connect(self.step.stop)
        self.setLayout(column(self.step, margins=(4, 5, 4, 1)))
        self.step.setFocus()
