"""The wizard's offer of routines. None is ticked, and a tick takes effect at once."""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QWidget

from app.engine import Engine
from ui.jobs import Complain, Jobs
from ui.theme.style import font
from ui.widgets.basic import Label, literal
from ui.widgets.form import pane
from ui.widgets.layout import column, holding


class RoutinesStep:
    def __init__(self, engine: Engine, jobs: Jobs, complain: Complain) -> None:
        self._packs, self._jobs, self._complain = engine.packs, jobs, complain
        self.boxes: dict[str, QCheckBox] = {}
        self._list = column(gap=3)
        heading = Label("Would you like any routines?", size="title", strong=True, wraps=True)
        note = Label("The Routines page previews them, and changes their times and items.", tone="muted", wraps=True)
        self.page: QWidget = pane(column(column(heading, note, gap=1), self._list, gap=5))
        jobs.attempt(self._fill, complain)

    async def _fill(self) -> None:
        for pack in await (await self._packs.loaded()).listed():
            box = self.boxes[pack.id] = QCheckBox(literal(pack.title))
            box.setFont(font(strong=True))
            box.setAccessibleDescription(about := f"{pack.about} {pack.note}".strip())
            box.setChecked(pack.enabled)
            box.clicked.connect(
                lambda on, name=pack.id: self._jobs.attempt(partial(self._switch, name, on), self._complain)
            )
            detail = column(Label(about, tone="muted", size="small", wraps=True), margins=(6, 0, 0, 0))
            self._list.addWidget(entry := holding(column(box, detail, gap=0)))
            entry.show()
        if self.page.isVisible():
            next(iter(self.boxes.values())).setFocus()

    async def _switch(self, name: str, on: bool) -> None:
        choosing = self._packs.choosing
        try:
            await (choosing.enable if on else choosing.disable)(name)
        except Exception:
            self.boxes[name].setChecked(not on)
            raise
