"""The traits over time, and every change with its evidence."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea, QSizePolicy

from app.base.text import one_line
from app.growth.records import EventType, GrowthEvent
from app.identity.schema import TRAITS
from ui.growth.cards import OfferCard
from ui.growth.chart import TraitChart
from ui.growth.dialogs import PinSheet
from ui.growth.faces import event_face, event_in_full
from ui.growth.tab import OPEN_KEYS, ListTab
from ui.theme.tokens import GRID
from ui.widgets.basic import Button, Label, key_name
from ui.widgets.controls import Picker
from ui.widgets.layout import STRETCH, column, holding, row
from ui.widgets.reader import Reader
from ui.widgets.rows.model import Batch, Group, Verb
from ui.window.desk import Desk

PIN_KEYS = "Ctrl+P"
KINDS: dict[str, Sequence[EventType]] = {
    "Everything": (),
    "Traits": ("trait_adjusted",),
    "Opinions": ("opinion_formed", "opinion_updated", "opinion_pruned"),
    "Preferences": ("preference_learned",),
    "Milestones": ("milestone",),
}


class TimelineTab(ListTab[GrowthEvent]):
    def __init__(self, desk: Desk) -> None:
        super().__init__("Changes", desk, event_face)
        self.chart, self._still = TraitChart(), Label(tone="muted", size="small", wraps=True)
        self._offer = OfferCard(desk)
        self.chart.pin_wanted.connect(self.pin)
        pin = Button("Pin a trait…", self.pin, look="quiet", icon="pin", name=f"Pin a trait ({key_name(PIN_KEYS)})")
        self.kinds = Picker({name: name for name in KINDS})
        self.kinds.setAccessibleName("Kind of change")
        self.kinds.setMinimumWidth(32 * GRID)
        self.kinds.currentIndexChanged.connect(lambda: self.rows.reload(from_the_top=True))
        read = Verb[GrowthEvent]("Read", "info", OPEN_KEYS, self._read, inline=True)
        undo = Verb[GrowthEvent]("Undo", "undo", ("Ctrl+U",), self._undo, lambda each: each.undoable, inline=True)
        self.rows.offer([read, undo], opens=read)
        heading = row(Label("Changes", strong=True), STRETCH, pin, self.kinds, margins=(3, 1, 3, 0))
        (changes := row(self.body)).addStrut(30 * GRID)
        parts = column(
            column(self._offer, self.chart, self._still, gap=1, margins=(3, 1, 3, 0), grows=self.chart),
            heading,
            changes,
            gap=1,
        )
        parts.setStretch(0, 5)
        parts.setStretch(2, 3)
        # The list takes what is left, and only a window too low for two rows scrolls as a whole.
        self.body.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._offer.hide()
        scroller = QScrollArea(widgetResizable=True)
        scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroller.setWidget(holding(parts))
        self.setLayout(column(scroller, margins=(0, 1, 0, 0)))

    async def show_for(self, da: str) -> None:
        await super().show_for(da)
        points, standing = await self.growth.log.traits(da=da), await self.growth.reins.standing(da=da)
        self._offer.show_offers(await self.growth.offers.waiting())
        clock = self.desk.engine.clock
        self.chart.show_points(points, standing.pins, clock.now(), clock.zone())
        still = ", ".join(f"{name}\u00a0{points[-1].traits[name]}" for name in self.chart.still)
        pins = ", ".join(f"{each.trait} {each.low} to {each.high}" for each in standing.pins)
        said = f"Unchanged: {still}." * bool(still) if self.chart.moved else "No trait has moved yet."
        self._still.say(f"{said} Pinned: {pins}.".strip() if pins else said)

    async def fetch(self, offset: int, limit: int) -> Batch[GrowthEvent]:
        kinds = KINDS[self.kinds.currentData()]
        total, events = await self.growth.log.page(da=self.da, kinds=kinds, offset=offset, limit=limit)
        purpose = "Each week's diary may move a trait a little. Every change shows here, and can be undone."
        self.empty.say("growth", "None of this kind yet" if kinds else "Nothing has grown yet", purpose)
        return Batch([Group("", total)], events)

    def pin(self) -> None:
        trait = self.chart.trait or (self.chart.moved or TRAITS)[0]

        async def open_() -> None:
            identity = await self.desk.engine.identities.show(da=self.da)
            pins = (await self.growth.reins.standing(da=self.da)).pins
            PinSheet(self.desk, self, self.da, dict(identity.personality.traits), pins, trait).open()

        self.desk.jobs.attempt(open_, self.desk.complain)

    def _read(self, event: GrowthEvent) -> None:
        title = one_line(event.subject[:1].upper() + event.subject[1:], width=60)
        reader = Reader(self, title, event_in_full(event, self.desk.engine.here.context()))
        if event.undoable:
            reader.offer("Undo this change", lambda: self._undo(event))
        reader.open()

    def _undo(self, event: GrowthEvent) -> None:
        async def undo() -> None:
            await self.growth.log.undo(event.id)
            self.desk.did("Undone." + " It will not be proposed again soon." * (event.by != "user"), None)

        self.desk.jobs.attempt(undo, self.desk.complain)
