"""The shape of the user's day, on which anchors, windows and routines hang."""

from PySide6.QtWidgets import QLayout

from app.base.errors import BadInput
from app.base.sections.day import DAYS
from app.when.wording import WEEKDAY_NAMES
from ui.settings.fields import LiveField, Text
from ui.settings.tab import note
from ui.theme.style import font
from ui.widgets.basic import Button
from ui.widgets.form import group, side_by_side
from ui.widgets.layout import STRETCH, holding, row
from ui.window.desk import Desk

WORK_DAYS = "day.work_days"
TIMES = {"wake": "Waking", "bedtime": "Bedtime", "work_start": "Work starts", "work_end": "Work ends"}
PURPOSE = (
    "Routines follow these, and so do repeats such as “every night 30 minutes before bed”. "
    "If Kith sees you up earlier, your morning starts then."
)


def day_group(desk: Desk) -> QLayout:
    times = side_by_side(*(Text(desk, f"day.{key}", name) for key, name in TIMES.items()))
    return group("Your day", times, _WorkDays(desk), note(PURPOSE))


class _WorkDays(LiveField):
    def __init__(self, desk: Desk) -> None:
        self._boxes = {day: Button(day.capitalize(), lambda: self.attempt(self._save), look="choice") for day in DAYS}
        super().__init__(desk, "Work days", holding(row(*self._boxes.values(), STRETCH, gap=1)))
        for box, name in zip(self._boxes.values(), WEEKDAY_NAMES, strict=True):
            box.setAccessibleName(f"Work on {name}")
            box.setCheckable(True)
            box.setFont(font("small"))

    def refresh(self) -> None:
        for day, box in self._boxes.items():
            box.setChecked(day in self.in_force(WORK_DAYS))

    async def _save(self) -> None:
        try:
            if not (days := [day for day, box in self._boxes.items() if box.isChecked()]):
                raise BadInput("Keep at least one work day.")
            await self.desk.engine.settings.change({WORK_DAYS: days})
        finally:
            self.refresh()
