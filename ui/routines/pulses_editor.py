"""Writing a new pulse."""

import asyncio
from collections.abc import Callable, Mapping

from PySide6.QtWidgets import QLineEdit, QWidget

from app.base.errors import BadInput, KithError
from app.base.text import quoted
from app.base.validation import BadField
from app.routines.pulses.timing import in_words, schedule_of
from ui.widgets.basic import Label, capitalised
from ui.widgets.controls import Picker, TextBox
from ui.widgets.form import Field
from ui.widgets.layout import column
from ui.window.desk import Desk
from ui.window.sheet import Sheet

WIDTH = 520
FORMS = "Such as “every weekday at 8am”, “every 2h” or “manual”."
JOB_HINT = "Give it one job, say what it may not do, and ask for a short result."


class NewPulse(Sheet):
    def __init__(self, desk: Desk, parent: QWidget, workers: Mapping[str, str], added: Callable[[], None]) -> None:
        """`workers` has the name for each id."""
        super().__init__(desk, parent, "New pulse", WIDTH)
        self._added = added
        self.name = QLineEdit(placeholderText="Train check")
        self.schedule = QLineEdit(placeholderText="every weekday at 7:30am")
        self.job = TextBox(5, "Look for delays on my line, and tell me only if I should leave early.")
        self.owner = Picker({"": desk.engine.registry.name, **workers})
        self._reading = Label(FORMS, tone="muted", size="small", wraps=True)
        self._fields = {
            "title": Field("Title", self.name),
            "schedule": Field("When", self.schedule),
            "job": Field("What to do", self.job, JOB_HINT),
        }
        title, when, job = self._fields.values()
        body = column(title, column(when, self._reading, gap=1), job, gap=3)
        if workers:
            body.addWidget(Field("Who does it", self.owner))
        self.lay_out(body, "Create", self._create)
        # Qt does not keep alive what it is connected to.
        self._read_again = desk.jobs.repeatable(self._read, self.complain)
        self.schedule.textChanged.connect(self._read_again)
        self._open = True
        self.finished.connect(lambda: setattr(self, "_open", False))
        self.grow()
        self.name.setFocus()

    def complain(self, error: KithError) -> None:
        problems = error.problems if isinstance(error, BadField) else {}
        for name, field in reversed(self._fields.items()):
            field.complain(problem := problems.get((name,), ""))
            if problem:
                field.control.setFocus()
        self._reading.setHidden(("schedule",) in problems)
        self.error.say("" if problems else str(error))
        self.grow()

    async def _read(self) -> None:
        if not self._open:
            return
        text, context = self.schedule.text(), self.desk.engine.here.context()
        try:
            read = await asyncio.to_thread(schedule_of, text, context)
            words = capitalised(in_words(read, context))
        except BadInput:
            words = ""
        if self._open and not self._saving:
            self._fields["schedule"].complain("")
            self._reading.say(words or FORMS, "accent" if words else "muted")

    async def _create(self) -> None:
        keeper, da = await self.desk.engine.pulses.loaded(), self.owner.currentData() or None
        pulse = await keeper.create(self.name.text(), self.schedule.text(), self.job.toPlainText(), da)
        lacking = " It runs once a model is connected." * pulse.needs_model
        self.desk.did(f"Created {quoted(pulse.title)}: {pulse.schedule}.{lacking}", None)
        self._added()
