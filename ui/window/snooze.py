"""Snoozing until a time that the user types."""

from PySide6.QtWidgets import QWidget

from app.base.errors import BadInput
from app.conversation import replies
from app.schedule.board import Line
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
        self.when = Sentence("How long, or until when", "2 hours, or tomorrow at 9")
        self._preview = Preview()
        self.when.changed.connect(self._read)
        body = column(
            Label(f"Snooze {replies.named(line.task)}", strong=True, wraps=True), self.when, self._preview, gap=3
        )
        self.lay_out(body, "Snooze", lambda: desk.engine.answers.snooze(line.task.id, self.when.text()))
        self._read()

    def _read(self) -> None:
        engine, text = self.desk.engine, self.when.text()
        self.error.hide()
        try:
            reading = engine.here.read_moment(text.strip() or f"{engine.settings.now.notify.snooze_minutes} minutes")
        except BadInput as error:
            self._preview.show_text(str(error), "question", "caution")
        else:
            said = f"For {length_in_words(reading.length)}" if reading.length else f"Until {reading.summary}"
            self._preview.show_text(said, "snooze", "accent", detail="; ".join(each.text for each in reading.assumed))
        self.grow()
