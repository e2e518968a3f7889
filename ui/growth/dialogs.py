"""The dialogs of the Growth page: stating an opinion, and pinning a trait."""

from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtWidgets import QLineEdit, QWidget

from app.growth.opinions import MAX_BELIEF, MAX_TOPIC
from app.growth.records import Pin
from ui.widgets.basic import Button, Label
from ui.widgets.controls import Picker, Slider, TextBox
from ui.widgets.form import Field
from ui.widgets.layout import STRETCH, column, row
from ui.window.desk import Desk
from ui.window.sheet import Sheet

WIDTH, USUAL_REACH = 460, 10


class OpinionSheet(Sheet):
    def __init__(self, desk: Desk, parent: QWidget, da: str | None) -> None:
        super().__init__(desk, parent, "Add an opinion", WIDTH)
        topic, belief = QLineEdit(placeholderText="Meetings"), TextBox(3, "The best ones end early.")

        async def add() -> str:
            opinion = await desk.engine.growth.opinions.add(topic.text(), belief.toPlainText(), da=da)
            return f"{opinion.topic}: {opinion.confidence:.0%} sure."

        fields = (
            Field("Topic", topic, f"Up to {MAX_TOPIC} characters."),
            Field("What to believe", belief, f"Up to {MAX_BELIEF} characters."),
        )
        self.offer(column(*fields, gap=3), "Add", add)
        topic.setFocus()


class PinSheet(Sheet):
    def __init__(
        self, desk: Desk, parent: QWidget, da: str | None, scores: Mapping[str, int], pins: Sequence[Pin], trait: str
    ) -> None:
        super().__init__(desk, parent, "Pin a trait", WIDTH)
        self._da, self._scores, self._pins = da, scores, {each.trait: each for each in pins}
        self.trait = Picker({name: f"{name.capitalize()} (now {score})" for name, score in scores.items()})
        self.low, self.high = Slider("Lowest", 0, 100), Slider("Highest", 0, 100)
        self._meaning, self._free = Label(tone="muted", wraps=True), Button("Unpin", partial(self.take, self._unpin))
        self.low.valueChanged.connect(lambda low: self.high.setValue(max(low, self.high.value())))
        self.high.valueChanged.connect(lambda high: self.low.setValue(min(high, self.low.value())))
        for slider in (self.low, self.high):
            slider.valueChanged.connect(self._explain)
        self._free.hide()
        fields = (Field("Trait", self.trait), Field("Lowest", self.low), Field("Highest", self.high))
        self.offer(column(*fields, self._meaning, row(self._free, STRETCH), gap=3), "Pin", self._pin)
        self.trait.choose(trait)
        self.trait.currentIndexChanged.connect(self._fill)
        self._fill()
        self.trait.setFocus()

    def _fill(self) -> None:
        score, pin = self._scores[name := self.trait.currentData()], self._pins.get(name)
        self.low.setValue(pin.low if pin else score - USUAL_REACH)
        self.high.setValue(pin.high if pin else score + USUAL_REACH)
        self._free.setVisible(pin is not None)
        self._explain()

    def _explain(self) -> None:
        name, low, high = self.trait.currentData(), self.low.value(), self.high.value()
        within = min(max(score := self._scores[name], low), high)
        at_once = f" It goes from {score} to {within} at once." * (within != score)
        self._meaning.say(f"Growth will keep {name} from {low} to {high}.{at_once}")
        self.grow()

    async def _pin(self) -> str:
        name, low, high = self.trait.currentData(), self.low.value(), self.high.value()
        await self.desk.engine.growth.reins.pin(name, low, high, da=self._da)
        return f"{name.capitalize()} stays from {low} to {high}."

    async def _unpin(self) -> str:
        await self.desk.engine.growth.reins.unpin(name := self.trait.currentData(), da=self._da)
        return f"{name.capitalize()} is free to move again."
