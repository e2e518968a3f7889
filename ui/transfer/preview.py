"""What an import brings and what it leaves out, as a list."""

from PySide6.QtCore import QModelIndex, Signal

from app.transfer.report import CAME_BEFORE, HERE_ALREADY, Imported, Refused, Report
from ui.jobs import Complain, Jobs
from ui.widgets.basic import capitalised
from ui.widgets.rows.model import Batch, Face, Group
from ui.widgets.rows.view import Rows

ICONS = {
    "assistant": "assistant",
    "user": "people",
    "task": "bell",
    "pulse": "repeat",
    "checklist": "mail",
    "instruction": "signpost",
    "memory": "memory",
    "conversation": "chat",
    "opinion": "bulb",
    "diary": "history",
    "growth": "growth",
    "routine": "repeat",
    "person": "person",
    "promise": "check",
    "strategy": "signpost",
    "work": "tasks",
    "quieted": "muted",
    "message": "inbox",
    "secret": "shield",
    "autonomy": "shield",
    "link": "link",
}
SHOWN_WHOLE = 40
"""Characters of a name that a row has room for."""
Line = Imported | Refused


class Preview(Rows[Line]):
    chosen = Signal(str)
    """All that there is to say of the current row, of which the row itself may show only the start."""

    def __init__(self, jobs: Jobs, complain: Complain) -> None:
        super().__init__("What the import brings", self._batch, _face, jobs, complain)
        self._groups: list[Group] = []
        self._lines: list[Line] = []

    def show_report(self, report: Report, *, done: bool) -> None:
        """What needs a look comes before the long tail of memories."""
        waiting = [each for each in report.imported if each.review]
        who = [each for each in report.imported if each.kind in ("assistant", "user")]
        rest = [each for each in report.imported if not each.review and each.kind not in ("assistant", "user")]
        left = [each for each in report.refused if each.reason not in (CAME_BEFORE, HERE_ALREADY)]
        before = [each for each in report.refused if each.reason == CAME_BEFORE]
        groups: dict[str, list[Imported] | list[Refused]] = {
            "Moved in" if done else "Moving in": who,
            "Paused for your review": waiting,
            "Left out": left,
            "Also imported" if done else "Ready to import": rest,
            "Imported before": before,
            "Here already": [each for each in report.refused if each.reason == HERE_ALREADY],
        }
        self._groups = [Group(title, len(lines)) for title, lines in groups.items() if lines]
        self._lines = [each for lines in groups.values() for each in lines]
        self.chosen.emit("")
        self.reload(from_the_top=True)

    def currentChanged(self, current: QModelIndex, previous: QModelIndex) -> None:  # type: ignore[override]
        super().currentChanged(current, previous)
        line = self.content.item(current.row()) if current.isValid() else None
        self.chosen.emit((_detail(line) or line.name * (len(line.name) > SHOWN_WHOLE)) if line else "")

    async def _batch(self, offset: int, limit: int) -> Batch[Line]:
        return Batch(self._groups, self._lines[offset : offset + limit])


def _detail(line: Line) -> str:
    return line.note if isinstance(line, Imported) else line.reason


def _face(line: Line) -> Face:
    kind, left = "Your name" if line.kind == "user" else capitalised(line.kind), isinstance(line, Refused)
    icon = "pause" if isinstance(line, Imported) and line.review else ICONS.get(line.kind, "skip")
    return Face(f"{line.kind} {line.name}", line.name, _detail(line), kind, icon, faded=left)
