"""Snoozing until a time that the user types."""

from PySide6.QtWidgets import QWidget

from app.base.errors import BadInput
from app.conversation import replies
from app.schedule.board import Line
from app.schedule.change import Change
from app.when.read import read_time
from app.when.reading import Reading
from app.when.summary import length_in_words
from ui.widgets.basic import Label
from ui.widgets.layout import column
from ui.widgets.preview import Preview
from ui.widgets.sentence import Sentence
from ui.window.desk import Desk
from ui.window.sheet import Sheet

WIDTH = 440


class SnoozeUntil(Sheet):
    def __init__(self, desk: Desk, parent: QWidget, line: Line) -> None:
        super().__init__(desk, parent, "Snooze", WIDTH)
        self._engine, self._line, self._task = desk.engine, line, line.task
        self.when = Sentence("How long, or until when", "2 hours, or tomorrow at 9")
        self._preview = Preview()
        self._preview.chosen.connect(self.when.choose)
        self.when.changed.connect(self._show_reading)
        title = Label(f"Snooze {replies.named(line.task)}", strong=True, wraps=True)
        self.lay_out(column(title, self.when, self._preview, gap=3), "Snooze", self._snooze)
        self._show_reading()

    def _reading(self) -> Reading:
        """Raises `BadInput` where the text is no single moment."""
        text = (
            self.when.text()
            if self.when.text().strip()
            else f"{self._engine.settings.now.notify.snooze_minutes} minutes"
        )
        self._engine.here.read_moment(text)
        reading = read_time(text, self._engine.here.context(), self.when.choices)
        if not reading.next:
            raise BadInput(reading.summary)
        return reading

    def _show_reading(self) -> None:
        self.error.hide()
        try:
            reading = self._reading()
        except BadInput as error:
            self._preview.show_text(str(error), "question", "caution")
            self.when.mark(())
        else:
            said = f"For {length_in_words(reading.length)}" if reading.length else f"Until {reading.summary}"
            line, context = self._line, self._engine.here.context()
            until = line.at + reading.length if line.at and reading.length else reading.next[0]
            warning = replies.left_out(replies.passed(line, until, context), context).strip()
            self._preview.show_text(said, "snooze", "accent", detail=warning, assumed=reading.assumed)
            self.when.mark(reading.spans if self.when.text().strip() else ())
        self.grow()

    async def _snooze(self) -> Change:
        if (reading := self._reading()).length:
            return await self._engine.answers.snooze(self._task.id, self.when.text())
        return await self._engine.answers.snooze_until(self._task.id, reading.next[0])
