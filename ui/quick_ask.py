"""Quick-ask: one line to type in, and beneath it exactly what Enter will do."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import cast

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QHideEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QWidget

from app.base.errors import KithError
from app.base.text import one_line
from app.conversation.requests import Plan
from app.delivery import channel
from app.engine import Engine
from app.schedule.change import Change
from ui.desktop.focus import Activation, bring_forward
from ui.jobs import Jobs
from ui.popups import Popups
from ui.theme.icons import MARK
from ui.theme.style import font
from ui.theme.tokens import GRID
from ui.widgets.basic import Button, Glyph, Label, key_cap, key_name, rule
from ui.widgets.bounded import Bounded
from ui.widgets.floating import Floating
from ui.widgets.layout import STRETCH, clear, column, holding, row
from ui.widgets.preview import Preview
from ui.widgets.sentence import Sentence

TITLE = "Kith quick-ask"
WIDTH = 680
FROM_THE_TOP = 0.2
PROMPT = "Remind me…"
EXAMPLES = "in 20 minutes to check the oven\nevery weekday at 8:30 to take my pills\nwhat reminders do I have?"
RECEIPT = "receipt"


class QuickAsk(Floating):
    window_wanted = Signal()

    def __init__(self, engine: Engine, jobs: Jobs, popups: Popups) -> None:
        super().__init__(TITLE, WIDTH)
        self._engine, self._jobs, self._popups = engine, jobs, popups
        self._asked_about = ""
        self._sending = False
        self._last: tuple[Change, str] | None = None
        self._read = jobs.repeatable(self._show_reading, self._complain)

        self.sentence = Sentence("What should Kith do?", PROMPT)
        self.sentence.setObjectName("bare")
        self.sentence.setFont(font("title"))
        self.sentence.changed.connect(self._read)
        # From the first key on, Ctrl+Z is about the typing.
        self.sentence.textEdited.connect(lambda: self._may_undo(None))
        self.sentence.installEventFilter(self)
        self._question = Label(tone="caution", wraps=True)
        self._question.hide()
        self._preview, self._options = Preview(), column(gap=1)
        self._preview.chosen.connect(self.sentence.choose)
        self._enter = Button("", self._send, look="quiet")
        self._enter.setFont(font("small", strong=True))
        self._enter.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._enter_hint = holding(row(self._enter, key_cap("Enter"), gap=0))
        self._undo_hint = self._hint("Undo", "Ctrl+Z", self._undo_last)
        self._undo_hint.hide()
        self._build()
        self._show_examples()
        self._rehearse()

    def open(self, activation: Activation) -> None:
        _button_of(self._open_hint).rename(f"Open {one_line(self._engine.registry.name, width=20)}")
        room = self.room()
        self.move(room.center().x() - self.width() // 2, room.top() + int(room.height() * FROM_THE_TOP))
        bring_forward(self, activation)
        self.sentence.setFocus()
        self.sentence.selectAll()
        self._read()

    def toggle(self, activation: Activation) -> None:
        if self.isVisible() and self.isActiveWindow():
            self.hide()
        else:
            self.open(activation)

    def eventFilter(self, watched: object, event: QEvent) -> bool:
        undoes = isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Undo)
        if undoes and event.type() == QEvent.Type.KeyPress and self._undo_hint.isVisible():
            self._undo_last()
            return True
        return False

    def keyPressEvent(self, event: QKeyEvent) -> None:

        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._send()
        elif event.key() == Qt.Key.Key_Down:
            self.focusNextChild()
        elif event.key() == Qt.Key.Key_Escape:
            self._jobs.attempt(self._engine.voices.stop, self._complain)
            self.hide()
        elif event.matches(QKeySequence.StandardKey.Open):
            self._open_window()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and not self.isActiveWindow():
            self.hide()

    def hideEvent(self, event: QHideEvent) -> None:
        """A question that is left unanswered gives back the sentence that raised it."""
        if self._asked_about and not self._sending:
            self.sentence.setText(self._asked_about)
            self._set_question("", about="")
            self._jobs.attempt(self._engine.conversation.drop_question, self._complain)

    def _build(self) -> None:
        entry = row(Glyph(MARK, size=7 * GRID), self.sentence, gap=3)
        self._open_hint = self._hint("Open", "Ctrl+O", self._open_window)
        self._body = Bounded(column(self._preview, self._options, margins=(5, 4)))
        hints = (self._open_hint, STRETCH, self._undo_hint, self._enter_hint)
        self.setLayout(
            column(
                column(self._question, entry, gap=3, margins=4),
                rule(),
                self._body,
                rule(),
                row(*hints, self._hint("Close", "Esc", self.hide), gap=3, margins=(3, 1, 4, 1)),
                gap=0,
                grows=self._body,
            )
        )
        self.sentence.setFocus()

    def _hint(self, text: str, keys: str, press: Callable[[], object]) -> QWidget:
        button = Button(text, press, look="quiet")
        button.setFont(font("small"))
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        return holding(row(button, key_cap(key_name(keys)), gap=0))

    def _rehearse(self) -> None:
        """The native window and the glyphs are made now, so that the first hotkey is as quick as the rest."""
        self.winId()
        self.grab()

    async def _show_reading(self) -> None:
        text, choices = self.sentence.text(), self.sentence.choices
        if not text.strip():
            self.sentence.mark(())
            self._show_examples()
            return
        plan = await self._engine.conversation.preview(text, choices)
        if text == self.sentence.text():
            self.sentence.mark(plan.reading.spans)
            self._show_plan(plan)

    def _show_examples(self) -> None:
        if self._asked_about:
            self._preview.show_text(f"You said: {one_line(self._asked_about, width=200)}", "ask", "muted")
        else:
            self._preview.show_text(EXAMPLES, "ask", "muted", title="Say what and when, in your own words")
        self._offer("")

    def _show_plan(self, plan: Plan) -> None:
        reading = plan.reading
        if reading.kind != "none":
            self._preview.show_reading(reading, self._engine.here.context(), note=plan.note)
        elif plan.question:
            self._preview.show_text(plan.text, "question", "text")
        elif plan.greets:
            self._preview.show_text(plan.text, MARK, "text")
        elif reading.request:
            self._preview.show_text(plan.text, "done" if plan.act else "tasks", "text", assumed=reading.assumed)
        else:
            self._preview.show_text(EXAMPLES, "ask", "muted", title="That does not read as a reminder yet")
        self._offer("Answer" if plan.question else "" if not plan.act else "Do it" if reading.request else "Save")

    def _offer(self, verb: str) -> None:
        self._enter.setText(verb)
        self._enter.setAccessibleName(verb or "Save")
        self._enter_hint.setVisible(bool(verb))
        self.setFixedHeight(self._body.window_height(int(self.room().height() * (1 - FROM_THE_TOP))))

    def _send(self) -> None:
        if self.sentence.text().strip() and not self._sending:
            self._sending = True
            self._jobs.attempt(self._take_turn, self._complain)

    async def _take_turn(self) -> None:
        text = self.sentence.text()
        try:
            reply = await self._engine.conversation.ask(text, self.sentence.choices)
        finally:
            self._sending = False
        about = self._asked_about or text
        if reply.change or reply.asks or self._asked_about:
            # Whatever was typed while it was being saved stays.
            self.sentence.setText(self.sentence.text().removeprefix(text))
            question = (reply.prompt or reply.text) if reply.asks else ""
            self._set_question(question, about=about if reply.asks else "", options=reply.options)
        if reply.change:
            self._may_undo((reply.change, about))
            self.hide()
            self._popups.say(RECEIPT, reply.text, "", channel.Button("Undo", partial(self._undo, reply.change, about)))
        elif not reply.asks:
            self._preview.show_text(reply.text, MARK, "text")
            self._offer("")
            self.sentence.selectAll()

    def _pick(self, number: int) -> None:
        self.sentence.setText(str(number))
        self.sentence.setFocus()
        self._send()

    def _set_question(self, question: str, *, about: str, options: Sequence[str] = ()) -> None:
        self._asked_about = about
        clear(self._options)
        for number, label in enumerate(options, 1):
            button = Button(f"{number}   {one_line(label, width=80)}", partial(self._pick, number), look="option")
            self._options.addWidget(button)
            button.show()
        self._question.say(question)
        self.sentence.setPlaceholderText(
            "Type a number, or click" if options else "Your answer" if question else PROMPT
        )
        self._read()

    def _may_undo(self, last: tuple[Change, str] | None) -> None:
        self._last = last
        self._undo_hint.setVisible(last is not None)
        if last:
            _button_of(self._undo_hint).rename(f"Undo “{one_line(last[0].task.description, width=24)}”")

    def _undo_last(self) -> None:
        if self._last:
            self._undo(*self._last)

    def _undo(self, change: Change, sentence: str) -> None:
        """The sentence comes back as the draft, so that an undo can be undone."""

        async def undo() -> None:
            self._may_undo(None)
            await self._engine.tasks.undo(change)
            self.sentence.setText(self.sentence.text() or sentence)
            self._popups.say(RECEIPT, "Undone", one_line(change.task.description))

        self._jobs.attempt(undo, self._popups.complain)

    def _open_window(self) -> None:
        self.hide()
        self.window_wanted.emit()

    def _complain(self, error: KithError) -> None:
        self.sentence.mark(())
        self._preview.show_text(str(error), "alert", "danger")
        self._offer("")
        if not self.isVisible():
            self._popups.complain(error)


def _button_of(hint: QWidget) -> Button:
    return cast(Button, hint.findChild(Button))
