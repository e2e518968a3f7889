"""The Chat page: the lasting conversation, or a past one to read."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QResizeEvent, QShortcut
from PySide6.QtWidgets import QStackedWidget

from app.autonomy.approval import Decision
from app.base.errors import KithError
from app.base.text import one_line
from app.conversation.exchange import Stepped, Streamed
from app.conversation.reply import Reply
from app.llm.errors import ModelError
from app.memory.turn import Thread
from ui.chat.actions import BAD, GOOD, Actions
from ui.chat.approval import Strip
from ui.chat.composer import Composer
from ui.chat.feed import READING_WIDTH
from ui.chat.footer import Footer
from ui.chat.steps import Line
from ui.chat.transcript import Span, Transcript
from ui.chat.welcome import Welcome
from ui.dictation.aloud import answer_aloud
from ui.dictation.control import KEYS
from ui.jobs import Job
from ui.widgets.basic import Button, Label, Panel, key_name
from ui.widgets.keyed import Keyed
from ui.widgets.layout import column, holding, row
from ui.widgets.snug import Snug
from ui.window.desk import Desk
from ui.window.page import Page
from ui.wording import short_moment

OFF_RECORD = "Off the record: nothing here is remembered."
NEW, UNRECORDED, END = "Ctrl+Shift+N", "Ctrl+Shift+O", "Ctrl+Shift+E"
_PAST = {"main": "A past conversation", "side": "Another conversation", "job": "A job", "imported": "Imported"}


class ChatPage(Page):
    def __init__(self, desk: Desk, show: Callable[[str], None]) -> None:
        super().__init__("Chat")
        self._desk, self._engine = desk, desk.engine
        self._actions = Actions(desk.engine, desk.jobs, desk.changes, show, desk.complain)
        self._answered_at = 0
        self._just_opened = False
        self.transcript, self.strip = Transcript(self._actions), Strip(self._actions)
        self.composer = Composer(desk.engine, desk.jobs, self._earlier, self._stop)
        self._welcome = Welcome(desk.engine, self._suggest, partial(show, "settings/Models"))
        self._passing, self._options = Label(wraps=True), Keyed[Line](gap=1)
        self._answer = Snug(column(self._passing, self._options))
        self._back, self._past = Button("Back to the chat", self._return), Panel()
        note = Label("This conversation can only be read.", tone="muted", wraps=True)
        self._past.setLayout(row(note, self._back, margins=(3, 2, 2, 2), grows=note))
        self._stack = QStackedWidget()
        self._stack.addWidget(self.transcript)
        self._stack.addWidget(self._welcome)
        self._foot = holding(column(self.strip, self._answer, self.composer, self._past, margins=(3, 0, 3, 1)))
        unrecorded = partial(self._begin, off_record=True)
        self._unrecorded = self._tool("Off the record", "Begin one off the record", UNRECORDED, unrecorded)
        self._end = self._tool("End", "End this conversation", END, self._close)
        new = self._tool("New", "New conversation", NEW, self._begin, icon="plus")
        self._tools = holding(row(self._unrecorded, self._end, new, gap=1))
        self.lay_out(holding(column(self._stack, self._foot, gap=1, grows=self._stack)), self._tools)
        for each in (self._past, self._answer, self.subtitle):
            each.hide()
        self.transcript.loaded.connect(self._show_state)
        self.composer.sent.connect(self._send)
        self.composer.dictation.began.connect(self._actions.hush)
        self.composer.box.undo_wanted.connect(partial(self._latest, Footer.undo))
        self._actions.decided.connect(self._focus)
        self._actions.went_on.connect(self._show_sequel)
        self._bind_keys()

    @property
    def unsaved(self) -> bool:
        return bool(self.composer.draft.strip())

    def turn_to(self, tab: str) -> None:
        """Takes a conversation's id, with a turn's after a slash."""
        conversation, _, turn = tab.partition("/")
        self.transcript.open(Span(conversation, turn=turn))

    def opened(self) -> None:
        self._just_opened = True
        self.refresh()
        self._focus()

    def refresh(self) -> None:
        self.transcript.reload()

    def left(self) -> None:
        if self._is_past and not self.window().isMinimized():
            self._return()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
            self.transcript.turn_page(1 if event.key() == Qt.Key.Key_PageDown else -1)
        elif event.text().strip() and event.text().isprintable() and self.composer.isVisible():
            self.composer.setFocus()
            self.composer.box.insertPlainText(event.text())
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        spare = max(self.width() - READING_WIDTH, 0) // 2
        self._foot.setContentsMargins(spare, 0, spare, 0)
        self.composer.limit(self.height() // 4)
        self._answer.limit(self.height() // 4)
        self.strip.scroller.limit(self.height() * 2 // 5)

    @property
    def _is_past(self) -> bool:
        thread = self.transcript.conversation
        return thread is not None and (thread.kind, thread.state) != ("main", "open")

    def _tool(self, text: str, name: str, keys: str, press: Callable[[], None], *, icon: str = "") -> Button:
        button = Button(text, press, look="plain" if icon else "quiet", icon=icon, name=f"{name} ({key_name(keys)})")
        QShortcut(QKeySequence(keys), button, press)
        return button

    def _bind_keys(self) -> None:
        on_the_latest: dict[str, Callable[[Footer], None]] = {
            "Ctrl+Shift+C": Footer.copy,
            "Ctrl+Shift+S": Footer.speak,
            "Ctrl+Shift+G": lambda footer: footer.rate(GOOD),
            "Ctrl+Shift+B": lambda footer: footer.rate(BAD),
        }
        keys: dict[str, Callable[[], None]] = {key: partial(self._latest, act) for key, act in on_the_latest.items()}
        for name, press in (keys | {"Esc": self._escape, "Ctrl+R": self._retry, "Ctrl+Shift+A": self._review}).items():
            QShortcut(QKeySequence(name), self, press)
        QShortcut(QKeySequence(KEYS), self.composer, self.composer.dictation.press).setAutoRepeat(False)

    def _show_state(self) -> None:
        transcript, thread, past = self.transcript, self.transcript.conversation, self._is_past
        off_record, empty = bool(thread and thread.off_record), transcript.is_empty
        if empty and not past:
            self._welcome.refresh(off_record=off_record)
        self._stack.setCurrentWidget(self._welcome if empty and not past else transcript)
        self.composer.show_state(busy=transcript.busy, off_record=off_record)
        turned = past == self._past.isHidden()
        self._past.setVisible(past)
        self.composer.setVisible(not past)
        self._tools.setVisible(not past)
        self._end.setVisible(bool(thread and (thread.exchanges or off_record)))
        self._unrecorded.setVisible(not off_record)
        self.subtitle.say(self._about(thread) if thread else "", "caution" if off_record else "muted")
        self.strip.show_all(transcript.waiting_elsewhere)
        if past or (thread and self._answered_at and thread.exchanges > self._answered_at):
            self._show_answer(Reply(""))
        if self._just_opened:
            transcript.reveal_approval()
        self._just_opened = False
        if turned and self.isVisible():
            self._focus()

    def _about(self, thread: Thread) -> str:
        if not self._is_past:
            return OFF_RECORD if thread.off_record else ""
        began = short_moment(thread.started_at, self._engine.here.context(), today_is="Today")
        return " · ".join(filter(None, (_PAST[thread.kind], began, one_line(", ".join(thread.topics), width=60))))

    def _send(self, text: str, choices: Mapping[str, str], spoken: bool = False) -> None:
        told: list[Streamed | Stepped] = []

        def watch(news: Streamed | Stepped) -> None:
            told[:] = [news]

        async def send() -> None:
            reply = await self._engine.conversation.ask_watched(text, choices, watch=watch)
            self._actions.note(reply)
            self._show_answer(reply)
            if spoken:
                self._actions.attempt(partial(answer_aloud, self._actions, reply))

        def complain(error: KithError) -> None:
            """A message that reached the model is in the conversation, with the reason beside it."""
            if not told:
                self.composer.box.put("\n".join(filter(None, (text, self.composer.draft))))
            if not (told and isinstance(error, ModelError)):
                self._desk.complain(error)

        self._show_answer(Reply(""))
        self.transcript.follow()
        self._desk.jobs.attempt(send, complain)

    def _show_answer(self, reply: Reply) -> None:
        """Its options, and its words if they are kept out of the conversation, as when something is forgotten."""
        self._answered_at = reply.turns[-1].exchange if reply.turns else 0
        self._passing.say("" if reply.turns else reply.prompt or reply.text)
        options = list(enumerate(reply.options, 1))
        self._options.keep(options)
        for number, label in options:
            line = self._options.at((number, label), partial(Line, partial(self._pick, number), "", look="option"))
            line.say(f"{number}   {one_line(label, width=200)}")
        self._answer.setVisible(bool(options or self._passing.text()))

    def _show_sequel(self, decision: Decision) -> None:
        """What came of an approval from elsewhere would otherwise be seen nowhere."""
        here = self.transcript.conversation
        if not (decision.sequel.told or (here and here.id == decision.approval.conversation_id)):
            self._show_answer(Reply(decision.sequel.reply))

    def _pick(self, number: int) -> None:
        self._focus()
        self._send(str(number), {})

    def _suggest(self, words: str) -> None:
        self.composer.box.put(words)
        self._focus()

    def _earlier(self) -> list[str]:
        return [turn.text for turn in self.transcript.turns if turn.role == "user"]

    def _focus(self) -> None:
        (self._back if self._is_past else self.composer).setFocus()

    def _latest(self, act: Callable[[Footer], None]) -> None:
        for exchange in self.transcript.exchanges[-1:]:
            if exchange.footer.isVisible() and exchange.footer.text:
                act(exchange.footer)

    def _retry(self) -> None:
        for exchange in self.transcript.exchanges:
            if exchange.turns[0].exchange == self.transcript.known.to_retry:
                exchange.footer.retry()

    def _review(self) -> None:
        for card in [*self.transcript.cards, *self.strip.cards.shown.values()][:1]:
            if self.transcript.isAncestorOf(card):
                self.transcript.reveal(card)
            card.deny.setFocus(Qt.FocusReason.TabFocusReason)

    def _escape(self) -> None:
        if self.composer.dictation.cancel():
            return
        self.composer.dictation.dismiss()
        if self._is_past and not self._actions.speaking:
            self._return()
        elif not self._is_past:
            self._stop()
        self._actions.hush()

    def _stop(self) -> None:
        if self.transcript.busy:
            self._actions.attempt(self._engine.conversation.stop)
        self._focus()

    def _return(self) -> None:
        self.transcript.open(Span())

    def _begin(self, *, off_record: bool = False) -> None:
        self._leave(lambda: self._engine.history.new(off_record=off_record))

    def _close(self) -> None:
        self._leave(self._engine.history.end)

    def _leave(self, how: Job) -> None:
        async def leave() -> None:
            if self.transcript.busy:
                await self._engine.conversation.stop()
            await how()

        self._show_answer(Reply(""))
        self._actions.attempt(leave)
        self._focus()
