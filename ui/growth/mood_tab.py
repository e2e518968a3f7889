"""Mood and the relationship, and exactly what a model is told of them."""

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from ui.cost.chart import Meter
from ui.theme.icons import MARK
from ui.theme.tokens import GRID
from ui.widgets.basic import Button, Glyph, Label, Panel, capitalised, key_name
from ui.widgets.choice import choose
from ui.widgets.form import pane, side_by_side
from ui.widgets.layout import STRETCH, column, holding, row
from ui.window.desk import Desk

RESET_KEYS, RESET = "Ctrl+Shift+R", "Start afresh"
MEASURES = {
    "energy": "Rises as you talk, and settles within a day.",
    "familiarity": "Grows with each message.",
    "trust": "Follows your ratings and your approvals.",
}


class MoodTab(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk, self._keeping = desk, desk.engine.moods.keeping
        self.da: str | None = None
        self._mood, self._manner = Label(size="title", strong=True), Label(tone="muted", wraps=True)
        reset = Button(f"{RESET}…", self._reset, name=f"{RESET} ({key_name(RESET_KEYS)})")
        QShortcut(QKeySequence(RESET_KEYS), self, self._reset)
        words = column(self._mood, self._manner, gap=0)
        (card := Panel()).setLayout(row(Glyph(MARK, size=12 * GRID), words, reset, gap=4, margins=4, grows=words))
        self._measures = {name: (Label(strong=True), Meter(GRID + 2)) for name in MEASURES}
        measures = [
            column(row(Label(name.capitalize()), STRETCH, number), meter, _hint(MEASURES[name]), STRETCH, gap=1)
            for name, (number, meter) in self._measures.items()
        ]
        self._topics, self._jokes, self._prompt = Label(wraps=True), Label(wraps=True), _hint("")
        shared = [
            column(Label(title, strong=True), label, STRETCH, gap=1)
            for title, label in (("Shared topics", self._topics), ("Inside jokes", self._jokes))
        ]
        (note := Panel("note")).setLayout(row(self._prompt, margins=3))
        told = column(Label("What a model is told", strong=True), note)
        rows = [side_by_side(*map(holding, each)) for each in (measures, shared)]
        for each in rows:
            each.setSpacing(6 * GRID)
        self.setLayout(column(pane(card, *rows, told)))
        self.setFocusProxy(reset)

    async def show_for(self, da: str) -> None:
        self.da = da
        rapport = await self._keeping.standing(da=da)
        self._mood.say(rapport.mood.capitalize())
        self._manner.say(f"{capitalised(rapport.manner)}. A mood colours the tone, and nothing else.")
        for name, (number, meter) in self._measures.items():
            number.say(str(score := getattr(rapport, name)))
            meter.show_share(score / 100)
        topics, jokes = ", ".join(rapport.shared_topics), ", ".join(f"“{each}”" for each in rapport.inside_jokes)
        self._topics.say(topics or "None yet. Bring one up on three days.", "text" if topics else "muted")
        self._jokes.say(jokes or "None yet. Laugh about something on two days.", "text" if jokes else "muted")
        self._prompt.say(rapport.prompt or "Nothing, since `enabled` is false under [da] in the settings.")

    def _reset(self) -> None:
        async def reset() -> None:
            detail = "Mood, familiarity and trust go back to the first day's, and shared topics and jokes are dropped. "
            detail += "Memories, the diary and the character stay. This cannot be undone."
            if await choose(RESET, "Start the relationship afresh?", detail, RESET, "Keep it", parent=self) == RESET:
                await self._keeping.reset(da=self.da)
                self._desk.did("The mood and the relationship are as on the first day.", None)

        self._desk.jobs.attempt(reset, self._desk.complain)


def _hint(text: str) -> Label:
    return Label(text, tone="muted", size="small", wraps=True)
