"""Where the money went, by one kind of thing."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from app.base.text import counted
from app.llm.costs import Spend
from app.llm.wording import dollars
from ui.cost.chart import Meter
from ui.widgets.basic import Label
from ui.widgets.layout import STRETCH, clear, column, holding, row

MOST_LINES = 8
Line = tuple[str, int, float]


class Breakdown(QWidget):
    def __init__(self, title: str) -> None:
        super().__init__()
        self._shown: list[Line] = []
        self._lines = column(gap=3)
        self.setAccessibleName(title)
        self.setLayout(column(Label(title, strong=True), self._lines, STRETCH, gap=3))

    def show_spends(self, spends: Sequence[tuple[str, Spend]]) -> None:
        """The shares are of the cost or, where all was free, of the calls."""
        lines = [(name, spend.calls, spend.cost) for name, spend in spends]
        if len(lines) > MOST_LINES:
            rest = lines[MOST_LINES - 1 :]
            lines[MOST_LINES - 1 :] = [
                (f"{len(rest)} more", sum(each[1] for each in rest), sum(each[2] for each in rest))
            ]
        if lines == self._shown:
            return
        self._shown = lines
        clear(self._lines)
        all_calls, total = sum(each[1] for each in lines), sum(each[2] for each in lines)
        for name, calls, cost in lines:
            meter, label = Meter(), _Elided(name)
            meter.show_share(cost / total if total else calls / all_calls)
            figures = [Label(counted(calls, "call"), tone="muted", size="small")]
            figures += [Label(dollars(cost) if cost else "Free")] if total else []
            self._lines.addWidget(holding(column(row(label, *figures, grows=label), meter, gap=1)))


class _Elided(Label):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._whole = text
        self.setAccessibleName(text)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.setText(self.fontMetrics().elidedText(self._whole, Qt.TextElideMode.ElideMiddle, self.width()))
