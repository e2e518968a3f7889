"""How a sentence was read: what, when, and each guess with the way to overrule it."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from app.base.text import one_line
from app.when.reading import Assumption, Context, Reading
from app.when.schedule import Manual
from app.when.summary import moment_in_words
from ui.theme.icons import MARK
from ui.theme.style import font
from ui.theme.tokens import GRID, Tone
from ui.widgets.basic import Button, Glyph, Label, capitalised
from ui.widgets.layout import STRETCH, at_top, clear, column, holding, row
from ui.wording import distance, short_moment

if TYPE_CHECKING:
    from app.conversation.requests import Plan

FIRES_SHOWN = 3
TITLE_WIDTH = 240
# What a window's margins and the icon take, and about what a button adds to its words.
AROUND, CHIP_PADDING = 24 * GRID, "mmm"


class Preview(QWidget):
    chosen = Signal(str, str)

    def __init__(self) -> None:
        super().__init__()
        self._glyph = Glyph("bell")
        self._title = Label(strong=True, wraps=True)
        self._main = Label(wraps=True)
        self._detail = Label(tone="muted", size="small", wraps=True)
        self._guesses = column(gap=1)
        self._assumed: Sequence[Assumption] = ()
        lines = column(self._title, self._main, self._detail, self._guesses, gap=1)
        self.setLayout(row(at_top(self._glyph), lines, gap=3, grows=lines))

    def show_plan(self, plan: "Plan", context: Context) -> None:
        """Of a sentence that Kith has understood."""
        reading = plan.reading
        if reading.kind != "none":
            self.show_reading(reading, context, note=plan.note)
        elif plan.question:
            self.show_text(plan.text, "question", "text")
        elif reading.request:
            self.show_text(plan.text, "done" if plan.act else "tasks", "text", assumed=reading.assumed)
        else:
            remembers = plan.act or plan.memory_ids or plan.unrecorded
            self.show_text(plan.text, "memory" if remembers and not plan.greets else MARK, "text")

    def show_reading(self, reading: Reading, context: Context, *, titled: bool = True, note: str = "") -> None:
        title = one_line(reading.description, width=TITLE_WIDTH) if titled else ""
        if reading.schedule is None:
            self.show_text(reading.summary, "question", "caution", title=title, detail=note)
            return
        icon = "repeat" if reading.kind == "recurring" else "bell"
        detail = f"{' · '.join(_details(reading, context))}\n{note}".strip()
        self.show_text(
            capitalised(reading.summary), icon, "accent", title=title, detail=detail, assumed=reading.assumed
        )

    def show_text(
        self, text: str, icon: str, tone: Tone, *, title: str = "", detail: str = "", assumed: Sequence[Assumption] = ()
    ) -> None:
        self._glyph.show_as(icon, "accent" if tone == "text" else tone)
        self._title.say(title)
        self._main.say(text, tone)
        self._detail.say(detail)
        if assumed != self._assumed:
            self._assumed = assumed
            clear(self._guesses)
            for assumption in assumed:
                self._guesses.addWidget(guess := self._guess(assumption))
                guess.show()

    def _guess(self, assumption: Assumption) -> QWidget:
        buttons = []
        for option in assumption.options:
            button = Button(option.label, partial(self.chosen.emit, assumption.key, option.value), look="choice")
            button.setFont(font("small"))
            button.setCheckable(True)
            # Qt's own exclusive buttons cannot be reached by Tab.
            button.clicked.connect(lambda _, button=button: button.setChecked(True))
            button.setChecked(option.value == assumption.chosen)
            buttons.append(button)
        text = Label(capitalised(assumption.text), tone="muted" if assumption.settled else "caution", size="small")
        options = row(*buttons, STRETCH, gap=1)
        words = "".join([assumption.text, *(f"{option.label}{CHIP_PADDING}" for option in assumption.options)])
        if text.fontMetrics().horizontalAdvance(words) < self.window().width() - AROUND:
            return holding(row(text, options, grows=options))
        text.setWordWrap(True)
        return holding(column(text, options, gap=1))


def _details(reading: Reading, context: Context) -> list[str]:
    words = partial(moment_in_words, now=context.now, zone=context.zone)
    details = []
    if isinstance(reading.schedule, Manual):
        details.append("It waits under Anytime, and does not ring")
    elif reading.kind == "recurring":
        details.append(
            "Next: " + " · ".join(short_moment(at, context, today_is="Today") for at in reading.next[:FIRES_SHOWN])
        )
    elif reading.next:
        here = f", which is {words(reading.next[0])} here" if reading.schedule and reading.schedule.tz else ""
        details.append(capitalised(distance(reading.next[0], context.now)) + here)
    if reading.deadline:
        details.append(f"Deadline {words(reading.deadline)}")
    if reading.must_do:
        details.append("Must do: it rings until you answer")
    return details
