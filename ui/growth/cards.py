"""Two cards: the offer that a habit has led to, and the companion's remark."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtGui import QKeySequence, QShortcut

from app.growth.records import HabitOffer
from ui.widgets.basic import Button, Glyph, Label, Panel, key_name
from ui.widgets.layout import column, row
from ui.window.desk import Desk

ACCEPT_KEYS, DECLINE_KEYS, HUSH_KEYS = "Alt+C", "Alt+L", "Alt+X"


class OfferCard(Panel):
    """Shows one at a time."""

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self._offer: HabitOffer | None = None
        self._text, self._evidence = Label(wraps=True), Label(tone="muted", size="small", wraps=True)
        change = Button("Change it", self._accept, look="primary", name=f"Change it ({key_name(ACCEPT_KEYS)})")
        leave = Button("Leave it", self._decline, name=f"Leave it ({key_name(DECLINE_KEYS)})")
        QShortcut(QKeySequence(ACCEPT_KEYS), self, self._accept)
        QShortcut(QKeySequence(DECLINE_KEYS), self, self._decline)
        words = column(self._text, self._evidence, gap=0)
        self.setLayout(row(words, leave, change, margins=(3, 2, 2, 2), grows=words))

    def show_offers(self, offers: Sequence[HabitOffer]) -> None:
        self._offer = offers[-1] if offers else None
        self.setVisible(bool(offers))
        if self._offer:
            self._text.say(self._offer.text)
            self._evidence.say(self._offer.evidence + f" {len(offers) - 1:,} more after this." * (len(offers) > 1))

    def _accept(self) -> None:
        async def accept(offer: HabitOffer) -> None:
            event = await (growth := self._desk.engine.growth).offers.accept(offer.id)
            self._desk.did(event.details, partial(growth.log.undo, event.id))

        if self._offer:
            self._desk.jobs.attempt(partial(accept, self._offer), self._desk.complain)

    def _decline(self) -> None:
        async def decline(offer: HabitOffer) -> None:
            await self._desk.engine.growth.offers.decline(offer.id)
            self._desk.did("It stays as it is, and you will not be asked again.", None)

        if self._offer:
            self._desk.jobs.attempt(partial(decline, self._offer), self._desk.complain)


class CompanionCard(Panel):
    """A remark that has been seen counts as made, so that it comes once on its day."""

    def __init__(self, desk: Desk) -> None:
        super().__init__("note")
        self._desk, self._fitting = desk, False
        self._words = Label(tone="muted", wraps=True)
        dismiss = Button("", self.hide, look="tool", icon="close", name=f"Dismiss the remark ({key_name(HUSH_KEYS)})")
        QShortcut(QKeySequence(HUSH_KEYS), self, self.hide)
        self.setLayout(row(Glyph("heart", "accent"), self._words, dismiss, margins=(3, 1, 2, 1), grows=self._words))
        self._look = desk.jobs.repeatable(self._show_remark, lambda _: self.hide())
        self.hide()

    def offer(self, fitting: bool) -> None:
        came, self._fitting = fitting and not self._fitting, fitting
        if came:
            self._look()
        elif not fitting:
            self.hide()

    async def _show_remark(self) -> None:
        moods = self._desk.engine.moods
        if (remark := await moods.remark()) and self._fitting:
            self._words.say(f"{remark.gesture} “{remark.words}”")
            self.show()
            await moods.keeping.hush()
