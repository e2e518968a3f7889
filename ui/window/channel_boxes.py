"""Choosing the phone channels that a task also goes to."""

from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from app.base.settings import Settings
from app.delivery.channel import PHONE
from ui.theme.tokens import GRID
from ui.widgets.basic import capitalised, literal
from ui.wording import channel_name

COLUMNS, LETTERS_IN_A_ROW = 3, 66


class ChannelBoxes(QWidget):
    """One that the task names is listed even if it is not set up, so that saving keeps it."""

    def __init__(self, settings: Settings, named: tuple[str, ...]) -> None:
        super().__init__()
        apps = [name for name, app in (("telegram", settings.telegram), ("matrix", settings.matrix)) if app.set_up]
        set_up = [*apps, *(each.name for each in settings.channels)]
        known = {*set_up, *(each.known_as for each in settings.channels), *[PHONE] * bool(set_up)}
        self._named, self.boxes = named, dict[str, QCheckBox]()
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(2 * GRID)
        for name in dict.fromkeys((*set_up, *named)):
            label = "Every phone channel" if name == PHONE else capitalised(channel_name(name))
            self.boxes[name] = box = QCheckBox(literal(label + " (not set up)" * (name not in known)))
            box.setChecked(name in named)
        longest = max((len(box.text()) for box in self.boxes.values()), default=1)
        columns = max(min(LETTERS_IN_A_ROW // longest, COLUMNS), 1)
        for place, box in enumerate(self.boxes.values()):
            grid.addWidget(box, *divmod(place, columns))
        for place in range(columns):
            grid.setColumnStretch(place, 1)

    @property
    def chosen(self) -> tuple[str, ...]:
        return tuple(name for name in dict.fromkeys((*self._named, *self.boxes)) if self.boxes[name].isChecked())
