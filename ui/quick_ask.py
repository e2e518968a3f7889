"""Quick-ask: what becomes of a sentence, from its reading to the reply, the receipt and the undo."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent

from app.base.errors import KithError
from app.base.text import one_line
from app.conversation.exchange import Stepped, Streamed
from app.conversation.reply import Reply
from app.delivery import channel
from app.engine import Engine
from app.llm.errors import ModelError
from app.memory.turn import Turn
from app.voice.spoken import speakable
from ui.chat.answer import Answer
from ui.chat.changes import Changes
from ui.chat.choices import TO_THE_MODEL
from ui.desktop.focus import Activation
from ui.dictation.control import joined
from ui.jobs import Jobs
from ui.popups import Popups
from ui.quick_bar import QuickBar

if TYPE_CHECKING:
    from ui.chat.actions import Actions

TITLE = "Kith quick-ask"
RECEIPT, REPLY = "receipt", "reply"


class QuickAsk(QuickBar):
    window_wanted = Signal(str)

    def __init__(self, engine: Engine, jobs: Jobs, popups: Popups, changes: Changes) -> None:
        super().__init__(TITLE, engine, jobs, Answer(engine, jobs, changes, self._complain))
        self._jobs, self._popups, self._changes = jobs, popups, changes
        self._asked_about = ""
        self._sending = self._warm = self._unseen = False
        self._acts = ""
        """The sentence on show, if Enter will do something with it."""
        self._last: tuple[Reply, str] | None = None
        self._speech: Actions | None = None
        self._read = jobs.repeatable(self._show_reading, self._complain)
        self.sentence.changed.connect(self._read)
        # From the first key on, Ctrl+Z is about the typing.
        self.sentence.textEdited.connect(lambda: self._may_undo(None))
        self.sentence.textEdited.connect(self.dictation.dismiss)
        self.sentence.textChanged.connect(self.dictation.follow_draft)
        self.dictation.heard.connect(self._take_down)
        self.dictation.began.connect(self._hush)
        self.entered.connect(self._send)
        self.model_asked.connect(partial(self._send, TO_THE_MODEL))
        self.undo_wanted.connect(self._undo_last)
        self.open_wanted.connect(self._open_window)
        self.escaped.connect(self._stop_or_close)
        self.connect_wanted.connect(partial(self._leave_for, "settings/Models"))
        self.answer.went_on.connect(lambda text: self._tell_if_closed(self.answer.turn, text))
        self.answer.window_wanted.connect(self._leave_for)

    def open(self, activation: Activation) -> None:
        if not (self.isVisible() or self._unseen or self.answer.waits):
            self.answer.clear()
        if not self.isVisible():
            self.dictation.dismiss()
        self._unseen = False
        self._popups.take_down(REPLY)
        self.answer.refresh()
        self.come_up(activation)
        self._read()
        self._jobs.attempt(self._mark_record, self._complain)

    def toggle(self, activation: Activation) -> None:
        if self.isVisible() and self.isActiveWindow():
            self.hide()
        else:
            self.open(activation)

    def talk(self, activation: Activation, *, held: bool) -> None:
        if not self.isVisible():
            self.open(activation)
        self.dictation.press(held=held)

    def hideEvent(self, event: QHideEvent) -> None:
        """A question that is left unanswered gives back the sentence that raised it."""
        self._unseen, self.key_is_down = self._unseen or self.answer.busy, False
        if self._asked_about and not self._sending:
            self.sentence.setText(self._asked_about)
            self._set_question("", about="")
            self._jobs.attempt(self._engine.conversation.drop_question, self._complain)

    async def _show_reading(self) -> None:
        text, choices = self.sentence.text(), self.sentence.choices
        if not text.strip():
            self._warm = False
            self.sentence.mark(())
            self.show_examples(said=self._asked_about)
            return
        plan = await self._engine.conversation.preview(text, choices)
        if text == self.sentence.text():
            self._acts = text if plan.act else ""
            self.show_plan(plan)
            if plan.for_model:
                self._warm_up()

    def _take_down(self, text: str) -> None:
        """As if it were typed: over a draft that is still selected, and otherwise at the cursor."""
        line = self.sentence
        if line.hasSelectedText():
            line.del_()
        draft, place = line.text(), line.cursorPosition()
        line.insert(joined(draft[:place], text, draft[place:]))
        line.setFocus()

    async def _answer_aloud(self, reply: Reply) -> None:
        from ui.chat.actions import Actions
        from ui.dictation.aloud import answer_aloud

        if self._speech is None:
            self._speech = Actions(self._engine, self._jobs, self._changes, self._leave_for, self._complain)
        await answer_aloud(self._speech, reply)

    async def _mark_record(self) -> None:
        thread = await self._engine.history.current()
        self.show_off_record(bool(thread and thread.off_record))

    def _warm_up(self) -> None:
        if not self._warm:
            self._warm = True
            self._jobs.spawn(self._engine.conversation.warm_up())
            self._jobs.spawn(self.answer.prepare())

    def _send(self, choices: Mapping[str, str] | None = None) -> None:
        if self.dictation.take:
            self.dictation.take.finish()
        elif self.sentence.text().strip() and not self._sending:
            self.dictation.dismiss()
            self._sending = True
            wanted = {**self.sentence.choices, **(choices or {})}
            self._jobs.attempt(partial(self._take_turn, self.sentence.text(), wanted), self._complain)

    async def _take_turn(self, text: str, choices: Mapping[str, str]) -> None:
        begun: list[Turn] = []
        spoken = self.dictation.spoken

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
        if spoken:
            self._jobs.attempt(partial(self._answer_aloud, reply), self._complain)
        if not begun:
            self._show_own_reply(text, reply)
            return
        if reply.change and not self.sentence.text():
            self._may_undo((reply, text))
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

    def _hush(self) -> None:
        self.answer.hush()
        if self._speech:
            self._speech.hush()

    def _stop_or_close(self) -> None:
        if self.dictation.cancel():
            return
        self._jobs.attempt(self._engine.voices.stop, self._complain)
        self._hush()
        if self.answer.busy:
            self._jobs.attempt(self._engine.conversation.stop, self._complain)
        else:
            self.hide()

    def _show_own_reply(self, text: str, reply: Reply) -> None:
        about = self._asked_about or text
        if not (self.answer.busy or self.answer.waits):
            self.answer.clear()
        undoable = reply.change or reply.undoing
        if undoable or reply.asks or self._asked_about:
            # Whatever was typed while it was being saved stays.
            self.sentence.setText(self.sentence.text().removeprefix(text))
            question = (reply.prompt or reply.text) if reply.asks else ""
            self._set_question(question, about=about if reply.asks else "", options=reply.options)
        if undoable:
            self._may_undo((reply, about))
            self.hide()
            self._popups.say(RECEIPT, reply.text, "", channel.Button("Undo", partial(self._take_back, reply, about)))
        elif not reply.asks and text == self._acts:
            # Left in the line, "forget that" would be one more Enter away from forgetting something else.
            self.sentence.setText(self.sentence.text().removeprefix(text))
            self.hide()
            self._popups.say(RECEIPT, reply.text)
        elif not reply.asks:
            self.show_words(reply.text)

    def _set_question(self, question: str, *, about: str, options: Sequence[str] = ()) -> None:
        self._asked_about = about
        self.show_question(question, options)
        self._read()

    def _may_undo(self, last: tuple[Reply, str] | None) -> None:
        self._last = last
        self.show_undo(_subject(*last) if last else "")

    def _undo_last(self) -> None:
        if self._last:
            self._take_back(*self._last)

    def _take_back(self, reply: Reply, sentence: str) -> None:
        """The sentence comes back as the draft, so that an undo can be undone."""

        async def undo() -> None:
            self._may_undo(None)
            if reply.change:
                await self._engine.tasks.undo(reply.change)
                self._changes.undone(reply.change)
            elif reply.undoing:
                await self._engine.conversation.take_back(reply.undoing)
            self.sentence.setText(self.sentence.text() or sentence)
            self._popups.say(RECEIPT, "Undone", one_line(_subject(reply, sentence)))

        self._jobs.attempt(undo, self._popups.complain)

    def _open_window(self) -> None:
        turn = self.answer.turn
        self.answer.clear()
        self._leave_for(f"chat/{turn.conversation_id}" if turn else "today")

    def _leave_for(self, page: str) -> None:
        self.hide()
        self.window_wanted.emit(page)

    def _complain(self, error: KithError) -> None:
        self.show_error(error)
        if not self.isVisible():
            self._popups.complain(error)


def _subject(reply: Reply, sentence: str) -> str:
    return reply.change.task.description if reply.change else sentence
