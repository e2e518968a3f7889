"""What stands under a finished reply: its sources and memories, the buttons, and what it cost."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from app.base.text import one_line
from app.conversation.reply import Reply
from app.llm.wording import dollars
from app.memory.turn import Turn
from ui.chat.actions import BAD, GOOD, Actions
from ui.chat.markdown import CopyButton
from ui.chat.steps import Line
from ui.theme.style import font
from ui.widgets.basic import Button, Label
from ui.widgets.keyed import Keyed
from ui.widgets.layout import STRETCH, column, row
from ui.widgets.text import may_open, open_link

LISTED = 3
WIDTH = 300


class Footer(QWidget):
    def __init__(self, actions: Actions) -> None:
        super().__init__()
        self._actions = actions
        self._turns: Sequence[Turn] = ()
        self._memories: Sequence[tuple[str, str]] = ()
        self._lists_all = False
        self._cited = Keyed[Line](gap=0)
        self._copy = CopyButton("Copy", lambda: self.text)
        self._speak = Button("", self.speak, look="tool", icon="speak", name="Speak")
        self._good = Button("", partial(self.rate, GOOD), look="tool", icon="good", name="Good reply")
        self._bad = Button("", partial(self.rate, BAD), look="tool", icon="bad", name="Bad reply")
        self._retry = Button("Try again", self.retry, look="tool", icon="retry")
        self._undo = Button("Undo", self.undo, look="tool", icon="undo")
        self._cost = Label(tone="muted", size="small")
        for each in (self._retry, self._undo):
            each.setFont(font("small", strong=True))
        for each in (self._good, self._bad):
            each.setCheckable(True)
        tools = (self._retry, self._undo, self._copy, self._speak, self._good, self._bad)
        self.setLayout(column(self._cited, row(*tools, STRETCH, self._cost, gap=1), gap=0))

    @property
    def text(self) -> str:
        return "\n\n".join(turn.text for turn in self._said)

    def show_for(self, turns: Sequence[Turn], memories: Sequence[tuple[str, str]], *, may_retry: bool) -> None:
        """`memories` has the id and the words of each."""
        self._turns, self._memories = turns, memories
        said, changes, reply = self._said, self._actions.changes, Reply("", turns=tuple(turns))
        speaking, rating = self._actions.speaking == turns[0].id, said[-1].rating if said else None
        for each in (self._copy, self._speak):
            each.setVisible(bool(said))
        self._speak.show_as(*(("stop", "accent") if speaking else ("speak", "muted")))
        self._speak.setAccessibleName("Stop speaking" if speaking else "Speak")
        self._speak.setToolTip(self._speak.accessibleName())
        for each, icon, chosen in ((self._good, "good", (rating or 0) > 5), (self._bad, "bad", 0 < (rating or 0) <= 5)):
            each.setVisible(bool(said) and reply.by_model)
            each.setChecked(chosen)
            each.show_as(icon, "accent" if chosen else "muted")
        self._retry.setVisible(may_retry)
        self._undo.setVisible(self._key in changes)
        self._undo.setEnabled(changes.get(self._key) is not None)
        self._undo.setText("Undo" if self._undo.isEnabled() else "Undone")
        self._cost.setText(dollars(reply.cost) if reply.cost else "")
        self._cite()

    def copy(self) -> None:
        self._copy.click()

    def speak(self) -> None:
        self._actions.speak(self._turns[0].id, self.text)

    def rate(self, rating: int) -> None:
        if not self._good.isHidden():
            self._actions.rate(self._said[-1], rating)

    def retry(self) -> None:
        if not self._retry.isHidden():
            self._retry.hide()
            self._actions.retry(self._turns[0].conversation_id)

    def undo(self) -> None:
        self._actions.undo(self._key)

    @property
    def _said(self) -> list[Turn]:
        return [turn for turn in self._turns if turn.role == "assistant" and turn.text]

    @property
    def _key(self) -> tuple[str, int]:
        return self._turns[0].conversation_id, self._turns[0].exchange

    def _cite(self) -> None:
        sources = filter(may_open, Reply("", turns=tuple(self._turns)).sources)
        lines: list[tuple[str, str, str, Callable[[], object]]] = [
            *((each, each, "link", partial(open_link, each)) for each in sources),
            *((key, words, "memory", partial(self._actions.show, f"memory/{key}")) for key, words in self._memories),
        ]
        if len(lines) > LISTED + 1 and not self._lists_all:
            lines[LISTED:] = [("", f"{len(lines) - LISTED} more", "more", self._list_all)]
        self._cited.keep([key for key, *_ in lines])
        for key, words, icon, press in lines:
            self._cited.at(key, partial(Line, press, icon)).say(one_line(words, width=WIDTH))

    def _list_all(self) -> None:
        self._lists_all = True
        self._cite()
