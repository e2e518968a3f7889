"""Opening a task: in the editor, or only to read if a routine keeps it."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from app.base.text import one_line
from app.schedule.board import Line
from ui.widgets.basic import Label, capitalised
from ui.widgets.layout import column
from ui.window.desk import Desk
from ui.window.editor import WIDTH, Editor
from ui.window.sheet import Sheet
from ui.window.story import Story
from ui.window.task_face import TITLE_WIDTH, timing


def open_task(desk: Desk, parent: QWidget, line: Line, show: Callable[[str], None]) -> None:
    (RoutineTask(desk, parent, line, show) if line.task.owner else Editor(desk, parent, line)).open()


class RoutineTask(Sheet):
    def __init__(self, desk: Desk, parent: QWidget, line: Line, show: Callable[[str], None]) -> None:
        super().__init__(desk, parent, "A routine's task", WIDTH)
        task, story = line.task, Story(desk, line.task)
        story.loaded.connect(self.grow)
        is_pulse = task.owner == "pulse"
        words = column(
            Label(one_line(task.description, width=TITLE_WIDTH), strong=True, wraps=True),
            Label(capitalised(timing(line, desk.engine.here.context())), wraps=True),
            Label(
                f"A {'pulse' if is_pulse else 'pack'} keeps this task. Change it, or switch it off, under Routines.",
                tone="muted",
                size="small",
                wraps=True,
            ),
            gap=1,
        )

        async def go() -> None:
            show("routines/pulses" if is_pulse else "routines/packs")

        self.lay_out(column(words, story, gap=3), "Open Routines", go, leave="Close")
