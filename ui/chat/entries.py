"""What a conversation is made of: an exchange, and something that Kith said unprompted."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from app.autonomy.approval import Approval
from app.base.text import one_line
from app.delivery.message import Message
from app.memory.turn import Turn
from ui.chat.actions import Actions
from ui.chat.footer import Footer
from ui.chat.markdown import Markdown
from ui.chat.steps import Step
from ui.theme.icons import MARK
from ui.theme.style import font, tokens
from ui.theme.tokens import GRID
from ui.widgets.basic import Button, Glyph, Label, Panel
from ui.widgets.keyed import Keyed
from ui.widgets.layout import STRETCH, at_top, column, holding, row
from ui.widgets.text import Text, may_open, open_link

AVATAR = 5 * GRID
SHOWN_AT_FIRST, LINES_AT_FIRST = 1200, 16


@dataclass(frozen=True, slots=True)
class Known:
    """What an exchange shows beside its turns."""

    waiting: Mapping[str, Approval] = field(default_factory=dict)
    memories: Mapping[str, str] = field(default_factory=dict)
    to_retry: int | None = None
    """The exchange that can be tried again."""
    marked: str = ""
    """The turn that the user came for."""


class _Long(QWidget):
    """Plain text, of which a great length shows only when it is asked for."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self._words, self._whole, self._text = "", False, Text(name)
        self._more = Button("Show all", self._show_all, look="line")
        self._more.setFont(font("small", strong=True))
        self.setLayout(column(self._text, self._more, gap=1))

    def put(self, words: str) -> None:
        start = "\n".join(words[:SHOWN_AT_FIRST].split("\n")[:LINES_AT_FIRST])
        self._words, is_cut = words, start != words and not self._whole
        self._text.put(f"{start}…" if is_cut else words)
        self._more.setVisible(is_cut)

    def _show_all(self) -> None:
        self._whole = True
        self.put(self._words)


class _Said(QWidget):
    def __init__(self, speaker: str | None) -> None:
        super().__init__()
        self.words, bubble = _Long("You said"), Panel("bubble")
        name = [Label(one_line(speaker, width=40), tone="muted", size="small")] if speaker else []
        bubble.setLayout(column(*name, self.words, gap=0))
        if layout := bubble.layout():
            layout.setContentsMargins(14, 10, 14, 7)
        self.setLayout(row(STRETCH, bubble, gap=0, margins=(16, 0, 0, 0)))


class Exchange(QWidget):
    """One thing that the user said, and all that came of it."""

    def __init__(self, actions: Actions) -> None:
        super().__init__()
        self._marked = False
        self._actions = actions
        self.turns: Sequence[Turn] = ()
        self._said, self.steps = Keyed[_Said](), Keyed[Step]()
        self.footer = Footer(actions)
        reply = column(self.steps, self.footer, gap=1)
        self._reply = holding(row(at_top(Glyph(MARK, size=AVATAR)), reply, gap=3, grows=reply))
        self.setLayout(column(self._said, self._reply, gap=4, margins=(3, 1, 0, 1)))
        self.footer.hide()

    def show_turns(self, turns: Sequence[Turn], known: Known) -> None:
        streamed = {turn.id: turn for turn in self.turns if turn.state == "running"}
        # A reply's words are stored a moment after they have stopped streaming.
        self.turns = turns = [
            streamed.get(each.id, each) if each.state == "running" and not (each.text or each.reasoning) else each
            for each in turns
        ]
        said, steps = [each for each in turns if each.role == "user"], list(filter(_is_a_step, turns))
        self._said.keep([each.id for each in said])
        for turn in said:
            self._said.at(turn.id, partial(_Said, turn.speaker or (turn.via and f"On {turn.via}"))).words.put(turn.text)
        self.steps.keep([each.id for each in steps])
        for turn in steps:
            self.steps.at(turn.id, partial(Step, self._actions)).show_turn(turn, known.waiting)
        self._said.setVisible(bool(said))
        self._reply.setVisible(bool(steps))
        self.footer.setVisible(finished := not any(each.state in ("running", "waiting") for each in turns))
        if finished:
            used = dict.fromkeys(key for turn in turns for key in turn.memory_ids if key in known.memories)
            memories = [(key, known.memories[key]) for key in used]
            self.footer.show_for(turns, memories, may_retry=known.to_retry == turns[0].exchange)
        if (marked := any(turn.id == known.marked for turn in turns)) != self._marked:
            self._marked = marked
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._marked:
            with QPainter(self) as painter:
                painter.fillRect(0, 0, 3, self.height(), QColor(tokens().accent))


def _is_a_step(turn: Turn) -> bool:
    """Unlike one that only holds the calls that follow it."""
    has_something = turn.text or turn.reasoning or turn.note or turn.state != "done"
    return turn.role == "tool" or (turn.role == "assistant" and bool(has_something))


class Unprompted(QWidget):
    def __init__(self, message: Message) -> None:
        super().__init__()
        kind = "Spoke up" if message.kind == "nudge" else "Result of a task"
        self.words = Markdown() if message.kind == "result" else _Long(kind)
        lines = column(Label(kind, tone="accent", size="small", strong=True), self.words, gap=1)
        if message.link and may_open(message.link):
            opens = Button(one_line(message.link, width=40), partial(open_link, message.link), look="line", icon="link")
            lines.addWidget(opens)
        self.setLayout(row(at_top(Glyph(MARK, size=AVATAR)), lines, gap=3, margins=(3, 1, 0, 3), grows=lines))
