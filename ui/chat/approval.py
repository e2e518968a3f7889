"""An action that waits for the user's leave, shown whole, and the strip of those that wait elsewhere."""

from collections.abc import Sequence
from functools import partial

import shiboken6
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QWidget

from app.autonomy.approval import Approval
from app.base.text import counted, unmasked
from ui.chat.actions import Actions
from ui.widgets.basic import Button, Glyph, Label, Panel
from ui.widgets.keyed import Keyed
from ui.widgets.layout import at_top, column, row
from ui.widgets.snug import Snug
from ui.widgets.text import exact
from ui.wording import distance, short_moment


class _Approve(Button):
    """Neither an Enter meant for the composer nor the second half of a double click may land on it."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        pass


class ApprovalCard(Panel):
    def __init__(self, approval: Approval, actions: Actions) -> None:
        super().__init__("asking")
        self.approval, self._actions = approval, actions
        self._expires = Label(tone="muted", size="small", wraps=True)
        self.deny = Button("Deny", partial(self._decide, approved=False))
        self._approve = _Approve("Approve", partial(self._decide, approved=True), look="primary")
        title, well = Label(f"{approval.title}?", strong=True, wraps=True), Panel("well")
        well.setLayout(column(exact("The exact action", unmasked(approval.detail)), margins=(3, 2)))
        self.setLayout(
            column(
                row(at_top(Glyph("shield", "caution")), title, grows=title),
                well,
                Label(approval.reason, tone="muted", size="small", wraps=True),
                row(self._expires, self.deny, self._approve, grows=self._expires),
                margins=3,
            )
        )
        well.setHidden(not approval.detail)
        self.setAccessibleName(f"Approval: {approval.title}")
        self.refresh()

    def refresh(self) -> None:
        context, at = self._actions.engine.here.context(), self.approval.expires_at
        left = distance(at, context.now, to_the_second=False)
        self._expires.setText(f"Expires {left} ({short_moment(at, context)}). Silence is a no.")

    def _decide(self, *, approved: bool) -> None:
        deciding = self._actions.decide(self.approval.id, approved=approved)
        self.setEnabled(False)
        deciding.add_done_callback(lambda _: self.setEnabled(True) if shiboken6.isValid(self) else None)


class Strip(QWidget):
    def __init__(self, actions: Actions) -> None:
        super().__init__()
        self._actions = actions
        self._count = Label(tone="caution", size="small", strong=True, wraps=True)
        self.cards = Keyed[ApprovalCard]()
        self.scroller = Snug(column(self.cards))
        self.setLayout(column(self._count, self.scroller, gap=1))
        self.hide()

    def show_all(self, approvals: Sequence[Approval]) -> None:
        """One at a time, so that each is read."""
        self.setVisible(bool(approvals))
        self.cards.keep([each.id for each in approvals[:1]])
        for each in approvals[:1]:
            self.cards.at(each.id, partial(ApprovalCard, each, self._actions)).refresh()
        first = " This is the oldest." * (len(approvals) > 1)
        self._count.setText(f"{counted(len(approvals), 'approval')} from elsewhere.{first}")
