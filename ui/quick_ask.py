"""Quick-ask: one line to type in, and beneath it exactly what Enter will do, or a model's reply."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QHideEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QWidget

from app.base.errors import KithError
from app.base.text import one_line
from app.conversation.exchange import Stepped, Streamed
from app.conversation.reply import Reply
from app.delivery import channel
from app.engine import Engine
from app.llm.errors import ModelError
from app.memory.turn import Turn
from app.schedule.change import Change
from app.voice.spoken import speakable
from ui.chat.answer import Answer
from ui.chat.changes import Changes
from ui.desktop.focus import Activation, bring_forward
from ui.jobs import Jobs
from ui.popups import Popups
from ui.theme.icons import MARK
from ui.theme.style import font
from ui.theme.tokens import GRID
from ui.widgets.basic import Button, Glyph, Label, key_cap, key_name, rule
from ui.widgets.bounded import Bounded
from ui.widgets.floating import Floating
from ui.widgets.layout import STRETCH, clear, column, holding, needed_height, row
from ui.widgets.preview import Preview
from ui.widgets.sentence import Sentence

if TYPE_CHECKING:
    from app.conversation.requests import Plan

TITLE = "Kith quick-ask"
WIDTH = 680
FROM_THE_TOP = 0.2
PROMPT = "Remind me…"
EXAMPLES = "in 20 minutes to check the oven\nevery weekday at 8:30 to take my pills\nwhat reminders do I have?"
RECEIPT, REPLY = "receipt", "reply"
CONNECT = "To talk about anything else, connect a model in Settings."
TO_THE_MODEL = {"reader": "model"}
ANSWER_SHARE = 0.55


class QuickAsk(Floating):
    window_wanted = Signal(str)

    def __init__(self, engine: Engine, jobs: Jobs, popups: Popups, changes: Changes) -> None:
        super().__init__(TITLE, WIDTH)
        self._engine, self._jobs, self._popups = engine, jobs, popups
        self._asked_about = self._prompt = ""
        self._sending = self._warm = self._unseen = False
        self._changes = changes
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
        self._model_hint = self._hint("Ask", "Ctrl+Return", partial(self._send, TO_THE_MODEL))
        self._connect = Button("Connect a model", partial(self._leave_for, "settings/Models"), look="choice")
        self.answer = Answer(engine, jobs, changes, self._complain)
        self.answer.changed.connect(self._fit)
        self.answer.decided.connect(self.sentence.setFocus)
        self.answer.went_on.connect(lambda text: self._tell_if_closed(self.answer.turn, text))
        self.answer.window_wanted.connect(self._leave_for)
        self._build()
        for each in (self._undo_hint, self._model_hint, self._connect, self.answer, self._off_record):
            each.hide()
        self._show_examples()
        self._rehearse()

    def open(self, activation: Activation) -> None:
        if not (self.isVisible() or self._unseen or self.answer.waits):
            self.answer.clear()
        self._unseen = False
        self._popups.take_down(REPLY)
        self.answer.refresh()
        room = self.room()
        self.move(room.center().x() - self.width() // 2, room.top() + int(room.height() * FROM_THE_TOP))
        bring_forward(self, activation)
        self.sentence.setFocus()
        self.sentence.selectAll()
        self._read()
        self._jobs.attempt(self._mark_record, self._complain)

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
            self._send(TO_THE_MODEL if event.modifiers() & Qt.KeyboardModifier.ControlModifier else None)
        elif event.key() in (Qt.Key.Key_PageUp, Qt.Key.Key_PageDown) and self.answer.transcript:
            self.answer.transcript.turn_page(1 if event.key() == Qt.Key.Key_PageDown else -1)
        elif event.key() == Qt.Key.Key_Down:
            self.focusNextChild()
        elif event.key() == Qt.Key.Key_Escape:
            self._jobs.attempt(self._engine.voices.stop, self._complain)
            self._stop_or_close()
        elif event.matches(QKeySequence.StandardKey.Open):
            self._open_window()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and not self.isActiveWindow():
            self.hide()

    def hideEvent(self, event: QHideEvent) -> None:
        """A question that is left unanswered gives back the sentence that raised it."""
        self._unseen = self._unseen or self.answer.busy
        if self._asked_about and not self._sending:
            self.sentence.setText(self._asked_about)
            self._set_question("", about="")
            self._jobs.attempt(self._engine.conversation.drop_question, self._complain)

    def _build(self) -> None:
        self._off_record = Label("Off the record", tone="caution", size="small", strong=True)
        entry = row(Glyph(MARK, size=7 * GRID), self.sentence, self._off_record, gap=3)
        self._open_hint = self._hint("Open", "Ctrl+O", self._open_window)
        self._close_hint = self._hint("Close", "Esc", self._stop_or_close)
        connect = row(self._connect, STRETCH, margins=(7, 0, 0, 0))
        self._body = Bounded(column(self._preview, connect, self._options, margins=(5, 4)))
        hints = (self._open_hint, STRETCH, self._undo_hint, self._model_hint, self._enter_hint, self._close_hint)
        self.setLayout(
            column(
                column(self._question, entry, gap=3, margins=4),
                rule(),
                self._body,
                self.answer,
                rule(),
                row(*hints, gap=3, margins=(3, 1, 4, 1)),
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
            self._warm = False
            self.sentence.mark(())
            self._show_examples()
            return
        plan = await self._engine.conversation.preview(text, choices)
        if text == self.sentence.text():
            self.sentence.mark(() if plan.for_model else plan.reading.spans)
            self._show_plan(plan)

    async def _mark_record(self) -> None:
        thread = await self._engine.history.current()
        self._off_record.setVisible(bool(thread and thread.off_record))

    def _show_examples(self) -> None:
        if self._asked_about:
            self._preview.show_text(f"You said: {one_line(self._asked_about, width=200)}", "ask", "muted")
        else:
            self._preview.show_text(EXAMPLES, "ask", "muted", title="Say what and when, in your own words")
        self._offer("", needs_room=bool(self._asked_about))

    def _show_plan(self, plan: "Plan") -> None:
        connected, name = self._engine.gateway.connected, one_line(self._engine.registry.name, width=20)
        if plan.for_model:
            self._preview.show_text(f"Enter asks {name}.", MARK, "muted")
            self._offer(f"Ask {name}", needs_room=False)
            self._warm_up()
        elif plan.unread and not plan.question:
            title = "That does not read as a reminder yet"
            self._preview.show_text(EXAMPLES, "ask", "muted", title=title, detail=CONNECT)
            self._offer("", connect=True)
        else:
            self._preview.show_plan(plan, self._engine.here.context())
            saves = plan.reading.kind != "none"
            verb = "Answer" if plan.question else "" if not plan.act else "Save" if saves else "Do it"
            self._offer(verb, to_model=connected)

    def _warm_up(self) -> None:
        if not self._warm:
            self._warm = True
            self._jobs.spawn(self._engine.conversation.warm_up())
            self._jobs.spawn(self.answer.prepare())

    def _offer(self, verb: str, *, needs_room: bool = True, to_model: bool = False, connect: bool = False) -> None:
        """Beside a model's reply, the preview shows only where it `needs_room`."""
        self._enter.rename(verb)
        self._enter_hint.setVisible(bool(verb))
        self._model_hint.setVisible(to_model)
        self._connect.setVisible(connect)
        self._body.setVisible(needs_room or self.answer.turn is None)
        self._fit()

    def _fit(self) -> None:
        answer, room = self.answer, int(self.room().height() * (1 - FROM_THE_TOP))
        usual = (
            "Ask a follow-up…" if answer.turn else "Remind me, or ask…" if self._engine.gateway.connected else PROMPT
        )
        self.sentence.setPlaceholderText(self._prompt or usual)
        name = one_line(self._engine.registry.name, width=20)
        _button_of(self._open_hint).rename("Continue in chat" if answer.turn else f"Open {name}")
        _button_of(self._close_hint).rename("Stop" if answer.busy else "Close")
        answer.setFixedHeight(min(answer.needed_height, int(room * ANSWER_SHARE)))
        self.setFixedHeight(needed_height(self) if self._body.isHidden() else self._body.window_height(room))

    def _send(self, choices: Mapping[str, str] | None = None) -> None:
        if self.sentence.text().strip() and not self._sending:
            self._sending = True
            wanted = {**self.sentence.choices, **(choices or {})}
            self._jobs.attempt(partial(self._take_turn, self.sentence.text(), wanted), self._complain)

    async def _take_turn(self, text: str, choices: Mapping[str, str]) -> None:
        begun: list[Turn] = []

        def watch(news: Streamed | Stepped) -> None:
            if isinstance(news, Stepped) and not begun:
                begun.append(news.turn)
                self._begin_answer(text, news.turn)

        try:
            reply = await self._engine.conversation.ask_watched(text, choices, watch=watch)
        except ModelError as error:
            if not begun:
                raise
            self._tell_if_closed(begun[0], str(error))
            return
        finally:
            self._sending = self._sending and bool(begun)
        self.answer.note(reply)
        if not begun:
            self._show_own_reply(text, reply)
            return
        if reply.change and not self.sentence.text():
            self._may_undo((reply.change, text))
        if not (reply.stopped or reply.approval_ids):
            self._tell_if_closed(begun[0], reply.text)

    def _begin_answer(self, text: str, turn: Turn) -> None:
        """The sentence is stored by now, and the line is free for a follow-up."""
        self._sending, self._unseen = False, not self.isVisible()
        self.answer.show_reply(turn)
        self.sentence.setText(self.sentence.text().removeprefix(text))
        self._may_undo(None)
        self._set_question("", about="")

    def _tell_if_closed(self, turn: Turn | None, text: str) -> None:
        """Unless the user has gone on to the chat page, where it is in view."""
        if text and turn and not self.isVisible() and self.answer.turn is turn:
            self._unseen = True
            go_on = channel.Button("Continue in chat", self._open_window)
            self._popups.say(REPLY, self._engine.registry.name, speakable(text) or text, go_on, stays=True)

    def _stop_or_close(self) -> None:
        self.answer.hush()
        if self.answer.busy:
            self._jobs.attempt(self._engine.conversation.stop, self._complain)
        else:
            self.hide()

    def _show_own_reply(self, text: str, reply: Reply) -> None:
        about = self._asked_about or text
        if not (self.answer.busy or self.answer.waits):
            self.answer.clear()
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
            self._offer("", connect=self._connect.isVisible())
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
        self._prompt = "Type a number, or click" if options else "Your answer" if question else ""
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
            self._changes.undone(change)
            self.sentence.setText(self.sentence.text() or sentence)
            self._popups.say(RECEIPT, "Undone", one_line(change.task.description))

        self._jobs.attempt(undo, self._popups.complain)

    def _open_window(self) -> None:
        turn = self.answer.turn
        self.answer.clear()
        self._leave_for(f"chat/{turn.conversation_id}" if turn else "today")

    def _leave_for(self, page: str) -> None:
        self.hide()
        self.window_wanted.emit(page)

    def _complain(self, error: KithError) -> None:
        self.sentence.mark(())
        self._preview.show_text(str(error), "alert", "danger")
        self._offer("")
        if not self.isVisible():
            self._popups.complain(error)


def _button_of(hint: QWidget) -> Button:
    return cast(Button, hint.findChild(Button))
