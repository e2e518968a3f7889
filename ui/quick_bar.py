"""How quick-ask looks: one line to type in, and beneath it exactly what Enter will do, or a model's reply."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QWidget

from app.base.errors import KithError
from app.base.text import one_line
from app.engine import Engine
from ui.chat.answer import Answer
from ui.desktop.focus import Activation, bring_forward
from ui.dictation.control import KEYS, Dictation
from ui.jobs import Jobs
from ui.theme.icons import MARK
from ui.theme.style import font
from ui.theme.tokens import GRID
from ui.widgets.basic import Button, Glyph, Label, key_cap, key_name, rule
from ui.widgets.bounded import Bounded
from ui.widgets.floating import Floating
from ui.widgets.layout import STRETCH, clear, column, needed_height, row
from ui.widgets.preview import Preview
from ui.widgets.sentence import Sentence

if TYPE_CHECKING:
    from app.conversation.requests import Plan

WIDTH = 680
FROM_THE_TOP = 0.2
PROMPT = "Remind me…"
EXAMPLES = "in 20 minutes to check the oven\nevery weekday at 8:30 to take my pills\nwhat reminders do I have?"
CONNECT = "To talk about anything else, connect a model in Settings."
ANSWER_SHARE = 0.55
LEFT_AFTER_MILLISECONDS = 200
"""As a window opens, a window manager may hand the keyboard back to the one before it for a moment."""


class QuickBar(Floating):
    """It acts on nothing itself. Each signal stands for a key and for the hint that names it."""

    entered = Signal()
    model_asked = Signal()
    undo_wanted = Signal()
    open_wanted = Signal()
    escaped = Signal()
    connect_wanted = Signal()

    def __init__(self, title: str, engine: Engine, jobs: Jobs, answer: Answer) -> None:
        super().__init__(title, WIDTH)
        self._engine, self.answer = engine, answer
        self._prompt = self._verb = ""
        self._needs_room = self._idle = True
        self.key_is_down = False
        self._left = QTimer(self, singleShot=True, interval=LEFT_AFTER_MILLISECONDS)
        self._left.timeout.connect(self.hide)
        self.dictation = Dictation(engine, jobs, margins=(5, 4))
        self.dictation.changed.connect(self._fit)
        # Like the hints it has a key, and Tab leads straight to the choices.
        self.dictation.button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.sentence = Sentence("What should Kith do?", PROMPT)
        self.sentence.setObjectName("bare")
        self.sentence.setFont(font("title"))
        self.sentence.installEventFilter(self)
        self._question = Label(tone="caution", wraps=True)
        self._off_record = Label("Off the record", tone="caution", size="small", strong=True)
        self._preview, self._options = Preview(), column(gap=1)
        self._preview.chosen.connect(self.sentence.choose)
        self._enter = _Hint("", "Enter", self.entered.emit, strong=True)
        self._to_model = _Hint("Ask", "Ctrl+Return", self.model_asked.emit)
        self._undo = _Hint("Undo", "Ctrl+Z", self.undo_wanted.emit)
        self._open = _Hint("Open", "Ctrl+O", self.open_wanted.emit)
        self._close = _Hint("Close", "Esc", self.escaped.emit)
        self._connect = Button("Connect a model", self.connect_wanted.emit, look="choice")
        answer.changed.connect(self._fit)
        answer.decided.connect(self.sentence.setFocus)
        self._lay_out()
        for each in (self._question, self._undo, self._to_model, self._connect, answer, self._off_record):
            each.hide()
        self.show_examples()
        self._rehearse()

    def come_up(self, activation: Activation) -> None:
        self._left.stop()
        room = self.room()
        self.move(room.center().x() - self.width() // 2, room.top() + int(room.height() * FROM_THE_TOP))
        bring_forward(self, activation)
        self.sentence.setFocus()
        self.sentence.selectAll()

    def show_examples(self, *, said: str = "") -> None:
        """While a question is open, what was `said` to raise it stands in their place."""
        if said:
            self._preview.show_text(f"You said: {one_line(said, width=200)}", "ask", "muted")
        else:
            self._preview.show_text(EXAMPLES, "ask", "muted", title="Say what and when, in your own words")
        self._offer("", needs_room=bool(said), idle=not said)

    def show_plan(self, plan: "Plan") -> None:
        self.sentence.mark(() if plan.for_model else plan.reading.spans)
        connected, name = self._engine.gateway.connected, one_line(self._engine.registry.name, width=20)
        if plan.for_model:
            self._preview.show_text(f"Enter asks {name}.", MARK, "muted")
            self._offer(f"Ask {name}", needs_room=False)
        elif plan.unread and not plan.question:
            title = "That does not read as a reminder yet"
            self._preview.show_text(EXAMPLES, "ask", "muted", title=title, detail=CONNECT)
            self._offer("", connect=True)
        else:
            self._preview.show_plan(plan, self._engine.here.context())
            saves = plan.reading.kind != "none"
            verb = "Answer" if plan.question else "" if not plan.act else "Save" if saves else "Do it"
            self._offer(verb, to_model=connected)

    def show_words(self, text: str) -> None:
        self._preview.show_text(text, MARK, "text")
        self._offer("", connect=self._connect.isVisible())
        self.sentence.selectAll()

    def show_error(self, error: KithError) -> None:
        self.sentence.mark(())
        self._preview.show_text(str(error), "alert", "danger")
        self._offer("")

    def show_question(self, question: str, options: Sequence[str]) -> None:
        clear(self._options)
        for number, label in enumerate(options, 1):
            button = Button(f"{number}   {one_line(label, width=80)}", partial(self._pick, number), look="option")
            self._options.addWidget(button)
            button.show()
        self._question.say(question)
        self._prompt = "Type a number, or click" if options else "Your answer" if question else ""

    def show_undo(self, what: str) -> None:
        self._undo.setVisible(bool(what))
        if what:
            self._undo.rename(f"Undo “{one_line(what, width=24)}”")

    def show_off_record(self, off: bool) -> None:
        self._off_record.setVisible(off)

    def eventFilter(self, watched: object, event: QEvent) -> bool:
        # Of a hotkey whose modifiers were let go first, the letter would be typed again and again.
        if self.dictation.take and isinstance(event, QKeyEvent) and event.isAutoRepeat():
            return True
        undoes = isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Undo)
        if undoes and event.type() == QEvent.Type.KeyPress and self._undo.isVisible():
            self.undo_wanted.emit()
            return True
        return False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            (self.model_asked if event.modifiers() & Qt.KeyboardModifier.ControlModifier else self.entered).emit()
        elif event.key() in (Qt.Key.Key_PageUp, Qt.Key.Key_PageDown) and self.answer.transcript:
            self.answer.transcript.turn_page(1 if event.key() == Qt.Key.Key_PageDown else -1)
        elif event.key() == Qt.Key.Key_Down:
            self.focusNextChild()
        elif event.key() == Qt.Key.Key_Escape:
            self.escaped.emit()
        elif event.matches(QKeySequence.StandardKey.Open):
            self.open_wanted.emit()
        elif QKeySequence(event.keyCombination()) == QKeySequence(KEYS) and not event.isAutoRepeat():
            self.dictation.press()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() != QEvent.Type.ActivationChange:
            return
        # X11 takes the keyboard from every window for as long as a hotkey is down.
        if self.isActiveWindow() or self.key_is_down:
            self._left.stop()
        else:
            self._left.start()

    def _lay_out(self) -> None:
        entry = row(Glyph(MARK, size=7 * GRID), self.sentence, self._off_record, self.dictation.button, gap=3)
        connect = row(self._connect, STRETCH, margins=(7, 0, 0, 0))
        self._body = Bounded(column(self._preview, connect, self._options, margins=(5, 4)))
        hints = (self._open, STRETCH, self._undo, self._to_model, self._enter, self._close)
        self.setLayout(
            column(
                column(self._question, entry, gap=3, margins=4),
                rule(),
                self.dictation,
                self._body,
                self.answer,
                rule(),
                row(*hints, gap=3, margins=(3, 1, 4, 1)),
                gap=0,
                grows=self._body,
            )
        )
        self.sentence.setFocus()

    def _rehearse(self) -> None:
        """The native window and the glyphs are made now, so that the first hotkey is as quick as the rest."""
        self.winId()
        self.grab()

    def _offer(
        self, verb: str, *, needs_room: bool = True, to_model: bool = False, connect: bool = False, idle: bool = False
    ) -> None:
        """Beside a model's reply, the preview shows only where it `needs_room`. An `idle` one yields to dictation."""
        self._verb, self._needs_room, self._idle = verb, needs_room, idle
        self._to_model.setVisible(to_model)
        self._connect.setVisible(connect)
        self._fit()

    def _fit(self) -> None:
        answer, room = self.answer, int(self.room().height() * (1 - FROM_THE_TOP))
        usual = (
            "Ask a follow-up…" if answer.turn else "Remind me, or ask…" if self._engine.gateway.connected else PROMPT
        )
        take = self.dictation.take
        self.sentence.setPlaceholderText(self._prompt or usual)
        self._enter.rename(verb := "Finish" if take else self._verb)
        self._enter.setVisible(bool(verb))
        has_the_floor = take or (self._idle and not self.dictation.isHidden())
        self._body.setVisible((self._needs_room or answer.turn is None) and not has_the_floor)
        name = one_line(self._engine.registry.name, width=20)
        self._open.rename("Continue in chat" if answer.turn else f"Open {name}")
        self._close.rename("Cancel" if take else "Stop" if answer.busy else "Close")
        answer.setFixedHeight(min(answer.needed_height, int(room * ANSWER_SHARE)))
        self.setFixedHeight(needed_height(self) if self._body.isHidden() else self._body.window_height(room))

    def _pick(self, number: int) -> None:
        self.sentence.setText(str(number))
        self.sentence.setFocus()
        self.entered.emit()


class _Hint(QWidget):
    def __init__(self, text: str, keys: str, press: Callable[[], object], *, strong: bool = False) -> None:
        super().__init__()
        self._button = Button(text, press, look="quiet")
        self._button.setFont(font("small", strong=strong))
        self._button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setLayout(row(self._button, key_cap(key_name(keys)), gap=0))

    def rename(self, text: str) -> None:
        self._button.rename(text)
