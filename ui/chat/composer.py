"""Where the user writes: a box that grows, with the reading of a reminder above it before Enter."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QKeySequence, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit

from app.base.errors import KithError
from app.conversation.turns import MAX_SAID
from app.engine import Engine
from app.when.reading import MAX_TEXT
from ui.chat.choices import TO_THE_MODEL
from ui.dictation.control import Dictation, joined
from ui.jobs import Jobs
from ui.theme.style import tokens
from ui.theme.tokens import GRID
from ui.widgets.basic import Button, Label, Panel, key_name, restyle, rule
from ui.widgets.layout import column, holding, row
from ui.widgets.preview import Preview
from ui.widgets.sentence import MARK_OPACITY, Spans, utf16_length
from ui.widgets.snug import Snug

MOST_LINES = 8
COUNTS_FROM = 0.8
_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


class Box(QPlainTextEdit):
    entered = Signal(bool)
    """Whether it is for the model, whatever it reads like."""
    undo_wanted = Signal()

    def __init__(self, earlier: Callable[[], list[str]]) -> None:
        super().__init__(tabChangesFocus=True)
        self._earlier, self._recalled = earlier, 0
        self._most_lines = MOST_LINES
        self.setObjectName("bare")
        self.setAccessibleName("Message")
        self.document().setDocumentMargin(GRID)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        self._fit()

    def put(self, text: str) -> None:
        self.setPlainText(text)
        self.moveCursor(QTextCursor.MoveOperation.End)

    def limit(self, height: int) -> None:
        self._most_lines = max(min(height // self.fontMetrics().lineSpacing(), MOST_LINES), 1)
        self._fit()

    def mark(self, spans: Spans) -> None:
        text, colour, marks = self.toPlainText(), QColor(tokens().accent), []
        colour.setAlphaF(MARK_OPACITY)
        for start, end in spans:
            mark, cursor = QTextEdit.ExtraSelection(), QTextCursor(self.document())
            cursor.setPosition(utf16_length(text[:start]))
            cursor.setPosition(utf16_length(text[:end]), QTextCursor.MoveMode.KeepAnchor)
            mark.cursor = cursor
            mark.format.setBackground(colour)
            marks.append(mark)
        self.setExtraSelections(marks)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, held = event.key(), event.modifiers()
        if key in _ENTER and held & Qt.KeyboardModifier.ShiftModifier:
            self.insertPlainText("\n")
            self.ensureCursorVisible()
        elif key in _ENTER:
            self.entered.emit(bool(held & Qt.KeyboardModifier.ControlModifier))
        elif key in (Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
            event.ignore()
        elif event.matches(QKeySequence.StandardKey.Undo) and self._is_untouched():
            self.undo_wanted.emit()
        elif not (key in (Qt.Key.Key_Up, Qt.Key.Key_Down) and self._recall(1 if key == Qt.Key.Key_Up else -1)):
            super().keyPressEvent(event)

    def _is_untouched(self) -> bool:
        return self.document().isEmpty() and not (
            self.document().isUndoAvailable() or self.document().isRedoAvailable()
        )

    def _recall(self, step: int) -> bool:
        """Never over a draft, nor over a recalled message that has been edited."""
        said, text = ["", *reversed(self._earlier())], self.toPlainText()
        place = self._recalled if text else 0
        move = QTextCursor.MoveOperation.Up if step > 0 else QTextCursor.MoveOperation.Down
        if (
            said[place : place + 1] != [text]
            or self.textCursor().movePosition(move)
            or not 0 <= place + step < len(said)
        ):
            return False
        self._recalled = place + step
        self.put(said[self._recalled])
        return True

    def _fit(self) -> None:
        lines = min(max(int(self.document().size().height()), 1), self._most_lines)
        self.setFixedHeight(lines * (self.fontMetrics().lineSpacing() + 1) + 3 * GRID + 1)


class Composer(Panel):
    sent = Signal(str, dict, bool)
    """With the choices made about it, and whether it was dictated."""

    def __init__(self, engine: Engine, jobs: Jobs, earlier: Callable[[], list[str]], stop: Callable[[], None]) -> None:
        super().__init__("composer")
        self._engine, self._jobs = engine, jobs
        self._choices: dict[str, str] = {}
        self._marked: list[str] = []
        self._warm = False
        self._read = jobs.repeatable(self._show_reading, self._cannot_read)
        self.box, self._preview = Box(earlier), Preview()
        self.dictation = Dictation(engine, jobs, margins=(1, 1))
        self._send = Button("", self._enter, look="primary", icon="send", name="Send")
        self._stop = Button("", stop, icon="stop", name="Stop")
        self._stop.setToolTip(f"Stop ({key_name('Esc')})")
        self._count, self._instead = Label(tone="muted", size="small"), Label(tone="muted", size="small", wraps=True)
        self._scroller = Snug(column(self._preview, self._instead, gap=1, margins=(1, 2)))
        self._reading = holding(column(self._scroller, rule(), gap=0, margins=(0, 0, 0, 1)))
        buttons = row(self._count, self.dictation.button, self._stop, self._send, gap=1)
        line = row(self.box, buttons, grows=self.box)
        line.setAlignment(buttons, Qt.AlignmentFlag.AlignBottom)
        self.setLayout(column(self.dictation, self._reading, line, gap=1, margins=2))
        for each in (self._send, self._stop):
            each.setObjectName("round")
        for part in (self._reading, self._stop, self._count):
            part.hide()
        self.setFocusProxy(self.box)
        self.box.installEventFilter(self)
        self.box.entered.connect(self._enter)
        self.box.textChanged.connect(self._edited)
        self.dictation.heard.connect(self._take_down)
        self._preview.chosen.connect(self._choose)
        self._edited()

    @property
    def draft(self) -> str:
        return self.box.toPlainText()

    def show_state(self, *, busy: bool, off_record: bool) -> None:
        name = self._engine.registry.name
        wanted = f"Message {name}" if self._engine.gateway.connected else "Set a reminder, or say what to remember"
        self.box.setPlaceholderText("Off the record" if off_record else wanted)
        self._stop.setVisible(busy)
        self._send.setVisible(not busy or bool(self.draft))
        if off_record != bool(self.property("unrecorded")):
            restyle(self, "unrecorded", off_record)

    def limit(self, height: int) -> None:
        """Of the box, and again of the reading."""
        self.box.limit(height)
        self._scroller.limit(height)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.FocusIn, QEvent.Type.FocusOut):
            restyle(self, "focused", event.type() == QEvent.Type.FocusIn)
        return False

    def _most(self) -> int:
        return MAX_SAID if self._engine.gateway.connected else MAX_TEXT

    def _edited(self) -> None:
        self.dictation.follow_draft(self.draft)
        self.dictation.dismiss()
        length, most = len(self.draft), self._most()
        count = f"{length:,} of {most:,}" if length >= most * COUNTS_FROM else ""
        self._count.say(count, "danger" if length > most else "muted")
        self._send.setEnabled(bool(self.draft.strip()) and length <= most)
        self._send.setVisible(self._stop.isHidden() or bool(length))
        self._read()

    def _enter(self, to_the_model: bool = False) -> None:
        if self.dictation.take:
            self.dictation.take.finish()
        elif self._send.isEnabled():
            spoken = self.dictation.spoken
            text, choices = self.draft, self._choices | (TO_THE_MODEL if to_the_model else {})
            self._choices = {}
            self.box.put("")
            self.box.setFocus()
            self.sent.emit(text, choices, spoken)

    def _take_down(self, text: str) -> None:
        cursor, document = self.box.textCursor(), self.box.document()
        before = document.characterAt(cursor.selectionStart() - 1) if cursor.selectionStart() else ""
        self.box.insertPlainText(joined(before, text, document.characterAt(cursor.selectionEnd())))
        self.box.setFocus()

    def _choose(self, key: str, value: str) -> None:
        self._choices[key] = value
        self.box.setFocus()
        self._read()

    async def _show_reading(self) -> None:
        if len(text := self.draft) > self._most():
            raise KithError(f"That is over the limit of {self._most():,} characters.", "Shorten it.")
        plan = await self._engine.conversation.preview(text, dict(self._choices)) if text.strip() else None
        if text != self.draft:
            return
        self._warm = self._warm and plan is not None
        if plan and plan.for_model and not self._warm:
            self._warm = True
            self._jobs.spawn(self._engine.conversation.warm_up())
        shown = plan if plan and not plan.for_model and (plan.act or plan.reading.kind != "none") else None
        spans = shown.reading.spans if shown else ()
        self.box.mark(spans)
        before, self._marked = self._marked, [text[start:end] for start, end in spans]
        if self._choices and before != self._marked:
            self._choices = {}
            self._read()
        if shown:
            self._preview.show_plan(shown, self._engine.here.context())
            instead = f"{key_name('Ctrl+Return')} asks {self._engine.registry.name} instead"
            self._instead.say(instead if self._engine.gateway.connected else "")
        self._reading.setVisible(shown is not None)

    def _cannot_read(self, error: KithError) -> None:
        self._preview.show_text(str(error), "alert", "danger")
        self._instead.hide()
        self._reading.show()
