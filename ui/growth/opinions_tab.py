"""What the assistant believes, and how firmly."""

from collections.abc import Awaitable, Callable
from functools import partial

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from app.growth.arithmetic import CONFIDENT
from app.growth.records import Opinion
from ui.growth.dialogs import OpinionSheet
from ui.growth.faces import opinion_face, opinion_in_full
from ui.growth.tab import OPEN_KEYS, ListTab
from ui.theme.style import tokens
from ui.theme.tokens import ICON
from ui.widgets.basic import Button, Label, key_name
from ui.widgets.layout import column, row
from ui.widgets.reader import Reader
from ui.widgets.rows.model import Batch, Group, Verb
from ui.widgets.rows.painting import tick_area
from ui.widgets.rows.view import Rows
from ui.window.desk import Desk

ADD_KEYS = "Ctrl+M"
_TURN = 360 * 16


class _Gauged(Rows[Opinion]):
    """Each row's ring is filled as far as the opinion is sure."""

    def paint_row(self, painter: QPainter, area: QRect, row: int) -> None:
        super().paint_row(painter, area, row)
        if (opinion := self.content.item(row)) and (face := self.content.face(row)):
            (ring := QRectF(0, 0, ICON - 1.5, ICON - 1.5)).moveCenter(QRectF(tick_area(area)).center())
            for colour, share in ((tokens().line, 1), (tokens().tone(face.tone), opinion.confidence)):
                painter.setPen(QPen(QColor(colour), 3, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap))
                painter.drawArc(ring, _TURN // 4, -round(_TURN * share))


class OpinionsTab(ListTab[Opinion]):
    def __init__(self, desk: Desk) -> None:
        super().__init__("Opinions", desk, opinion_face, _Gauged)
        opinions = self.growth.opinions
        self._confirm, self._contradict = (
            partial(self._judge, each) for each in (opinions.confirm, opinions.contradict)
        )
        read = Verb[Opinion]("Read", "info", OPEN_KEYS, self._read)
        verbs = [
            read,
            Verb[Opinion]("That is right", "good", ("Ctrl+Up",), self._confirm, inline=True),
            Verb[Opinion]("That is wrong", "bad", ("Ctrl+Down",), self._contradict, _is_held, inline=True),
            Verb[Opinion]("Delete", "erase", ("Del", "Ctrl+Backspace"), self._delete, inline=True),
        ]
        self.rows.offer(verbs, opens=read)
        hint = Label(f"From {CONFIDENT:.0%} on, an opinion shapes the replies.", tone="muted", wraps=True)
        add = Button("Add", self.add, icon="plus", name=f"Add an opinion ({key_name(ADD_KEYS)})")
        self.empty.say("bulb", "No opinions yet", "They form week by week from what you do. You can also state one.")
        self.setLayout(column(row(hint, add, margins=(3, 3, 3, 0), grows=hint), self.body, grows=self.body))

    async def fetch(self, offset: int, limit: int) -> Batch[Opinion]:
        every = await self.growth.opinions.held(da=self.da, archived=True)
        held = sum(map(_is_held, every))
        return Batch([Group("", held), Group("Archived", len(every) - held)], every[offset : offset + limit])

    def add(self) -> None:
        OpinionSheet(self.desk, self, self.da).open()

    def _read(self, opinion: Opinion) -> None:
        reader = Reader(self, opinion.topic, opinion_in_full(opinion, self.desk.engine.here.context()))
        if _is_held(opinion):
            reader.offer("That is wrong", lambda: self._contradict(opinion))
        reader.offer("That is right", lambda: self._confirm(opinion))
        reader.open()

    def _judge(self, verdict: Callable[[str], Awaitable[Opinion]], opinion: Opinion) -> None:
        async def judge() -> None:
            after = await verdict(opinion.id)
            logged = [each for each in await self.growth.log.events(da=self.da, limit=1) if each.subject == after.topic]
            undo = partial(self.growth.log.undo, logged[0].id) if logged else None
            self.desk.did(f"{after.topic}: {after.confidence:.0%} sure, from {opinion.confidence:.0%}.", undo)

        self.desk.jobs.attempt(judge, self.desk.complain)

    def _delete(self, opinion: Opinion) -> None:
        async def delete() -> None:
            event = await self.growth.opinions.delete(opinion.id)
            self.desk.did(f"Deleted the opinion on “{opinion.topic}”.", partial(self.growth.log.undo, event.id))

        self.desk.jobs.attempt(delete, self.desk.complain)


def _is_held(opinion: Opinion) -> bool:
    return not opinion.archived
