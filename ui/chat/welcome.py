"""What the chat page shows before anything has been said."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QScrollArea

from app.base.zones import wall
from app.engine import Engine
from app.identity.manner import greeting
from ui.theme.icons import MARK
from ui.theme.tokens import GRID
from ui.widgets.basic import Button, Glyph, Label
from ui.widgets.keyed import Keyed
from ui.widgets.layout import STRETCH, column, holding, row

WIDTH, ROOMY = 120 * GRID, 85 * GRID
WITH_A_MODEL = (
    ("today", "Help me plan my day"),
    ("repeat", "Every Friday at 3pm, summarise the news"),
    ("memory", "Remember that I take my tea black"),
)
WITHOUT = (
    ("bell", "Remind me in 20 minutes to stretch"),
    ("tasks", "What reminders do I have?"),
    ("memory", "Remember that my passport is in the desk"),
)
NO_MODEL = "I keep your reminders and remember what you tell me. To talk about anything else, I need a model."
BLOCKED = "I keep your reminders and remember things. “Local only” is on, so I may not ask your hosted model."
OFF_RECORD = "This conversation is erased when you end it, or after half an hour of silence."


class Welcome(QScrollArea):
    def __init__(self, engine: Engine, suggest: Callable[[str], None], connect: Callable[[], None]) -> None:
        super().__init__(widgetResizable=True)
        self._engine, self._suggest = engine, suggest
        self._glyph = Glyph(MARK, size=11 * GRID)
        self._title, self._purpose = Label(size="title", strong=True, wraps=True), Label(tone="muted", wraps=True)
        for label in (self._title, self._purpose):
            label.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        self._connect, self._ideas = Button("Connect a model", connect, look="primary"), Keyed[Button]()
        step, ideas = row(STRETCH, self._connect, STRETCH), row(STRETCH, self._ideas, STRETCH, margins=(0, 2, 0, 0))
        words = holding(column(row(self._glyph), self._title, self._purpose, step, ideas, gap=3))
        words.setMaximumWidth(WIDTH)
        middle = row(STRETCH, STRETCH, gap=0)
        middle.insertWidget(1, words, 100)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setWidget(holding(column(STRETCH, middle, STRETCH, gap=0, margins=(3, 2))))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._glyph.setVisible(self.height() >= ROOMY)

    def refresh(self, *, off_record: bool) -> None:
        engine, context, connected = self._engine, self._engine.here.context(), self._engine.gateway.connected
        now, identity, model = wall(context.now, context.zone), engine.registry.primary, engine.settings.now.model
        blocked = model.local_only and model.provider != "none"
        hello = greeting(identity, now.time(), occasion=f"{now:%F %H}") if identity else "Hello."
        purpose = "Ask anything, or try one of these." if connected else BLOCKED if blocked else NO_MODEL
        self._glyph.show_as("unseen" if off_record else MARK, "muted")
        self._title.say("Off the record" if off_record else hello)
        self._purpose.say(OFF_RECORD if off_record else purpose)
        self._connect.rename("" if connected else "Model settings" if blocked else "Connect a model")
        ideas = () if off_record else WITH_A_MODEL if connected else WITHOUT
        self._ideas.keep(ideas)
        for icon, words in ideas:
            make = partial(Button, f" {words}", partial(self._suggest, words), look="option", icon=icon)
            self._ideas.at((icon, words), make)
