"""Connecting a model, for the Models tab and the interview. It contacts nothing until a button is pressed."""

import asyncio
from typing import Any

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QLineEdit, QScrollArea, QWidget

from app.base import keychain
from app.base.errors import KithError
from app.base.text import counted
from app.base.validation import BadField
from app.engine import Engine
from app.llm.errors import BadKey, NoPrice
from app.llm.kinds import KINDS, Kind, kind_of
from app.llm.route import USUAL_MODELS, WHERE, route_of
from app.llm.wording import abilities_in_words
from ui.jobs import Job, Jobs
from ui.settings.models.tiers import TierField
from ui.settings.tab import Status, note
from ui.theme.tokens import GRID
from ui.widgets.basic import Button
from ui.widgets.controls import Option, Options
from ui.widgets.form import Field, side_by_side, without_path
from ui.widgets.layout import STRETCH, column, holding, row

SETTLING_MILLISECONDS = 30
"""A changed label reaches the layouts around it over several turns of the loop."""


class ModelForm(QWidget):
    connected = Signal(str)
    """With what the test found."""

    def __init__(self, engine: Engine, jobs: Jobs, *beside: QWidget) -> None:
        super().__init__()
        self._engine, self._jobs = engine, jobs
        self._kind: Kind | None = None
        self._job: asyncio.Task[None] | None = None
        self._show_prices = jobs.repeatable(self._find_prices, lambda _: None)
        self.kinds = Options("Where the model runs")
        self.kinds.chosen.connect(lambda name: self._choose(KINDS[name]))
        self.kinds.chosen.connect(self._reveal_soon)
        self._url = QLineEdit(placeholderText="https://example.org/v1")
        self._secret = QLineEdit(echoMode=QLineEdit.EchoMode.Password, maxLength=keychain.MAX_SECRET + 1)
        self._address, self._key, self._help = Field("Address", self._url), Field("Key", self._secret), note("")
        self._tiers = {"smart": TierField("conversation"), "fast": TierField("small jobs")}
        self._own_prices = QCheckBox("Set the prices myself")
        self._unit = note("In US dollars for a million tokens. A model with a price counts as hosted.")
        self.status = Status()
        self._connect = Button("Test and connect", lambda: self._attempt(self._save), look="primary")
        self._list = Button("List models", lambda: self._attempt(self._find_models))
        self._stop = Button("Stop", self.stop)
        self._url.textEdited.connect(self._show_prices)
        self._own_prices.toggled.connect(self._ask_prices)
        for tier in self._tiers.values():
            tier.chosen.connect(self._show_prices)
        self._details = holding(
            column(
                column(side_by_side(self._address, self._key), self._help, gap=1),
                side_by_side(*self._tiers.values()),
                column(self._own_prices, self._unit, gap=1),
                row(self._connect, self._list, self._stop, STRETCH, *beside),
                self.status,
                gap=3,
            )
        )
        # Before they are laid out, so that the Tab key leads from the cards to the details.
        self._offer_kinds(None)
        self.setLayout(column(self.kinds, self._details, gap=4))
        self.setFocusProxy(self.kinds)
        self._stop.hide()
        self.load()

    def load(self) -> None:
        """Shows what is in force, and drops what was typed."""
        route = route_of(self._engine.settings.now.model)
        kind = kind_of(route.server) if route else next((each for each in KINDS.values() if each.offered_key), None)
        self._offer_kinds(kind)
        self._details.setVisible(kind is not None)
        self._kind = None
        if kind:
            self._choose(kind)

    def stop(self) -> None:
        if self._job and self._job.cancel():
            self.status.hide()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self._kind:
            self._connect.click()
        else:
            super().keyPressEvent(event)

    def _offer_kinds(self, chosen: Kind | None) -> None:
        cards = [
            Option(each.name, each.label, f"{each.detail}. A key was found" if each.offered_key else each.detail)
            for each in KINDS.values()
        ]
        self.kinds.fill(cards, chosen.name if chosen else "")

    def _choose(self, kind: Kind) -> None:
        if kind == self._kind:
            return
        self.stop()
        settings = self._engine.settings.now.model
        route = route if (route := route_of(settings)) and kind_of(route.server) == kind else None
        self._kind, variable = kind, kind.offered_key
        self._url.setText(settings.base_url if route else kind.address)
        self._address.setVisible(not kind.hosted or bool(self._url.text()))
        self._secret.setText("")
        self._secret.setEnabled(not variable)
        waiting = "Leave empty to keep it" if route else "Paste a key" if kind.hosted else "If it needs one"
        self._secret.setPlaceholderText(f"From {variable}" if variable else waiting)
        self._key.setVisible(not kind.address)
        kept = " It is kept in the system's keyring." if kind.hosted else ""
        self._help.say(
            f"Kith found a key in {variable}, and uses it only if you connect." if variable else kind.help + kept
        )
        fast, smart = USUAL_MODELS[kind.protocol] if kind.hosted else ("The same", "The server's first")
        for name, usual in (("smart", smart), ("fast", fast)):
            price = route.given_price(route.smart if name == "smart" else route.fast) if route else None
            self._tiers[name].fill(getattr(settings, name) if route else "", usual, price)
        self._own_prices.setChecked(bool(route and (route.given_price(route.smart) or route.given_price(route.fast))))
        self._ask_prices()
        self._clear_complaints()
        self.status.hide()
        self._details.show()
        self._show_prices()

    def _ask_prices(self) -> None:
        self._unit.setVisible(asked := self._own_prices.isChecked())
        for tier in self._tiers.values():
            tier.ask_price(asked)
        self._show_prices()

    def _server(self) -> dict[str, Any]:
        assert self._kind
        if not (self._kind.hosted or self._url.text().strip()):
            raise BadField({("base_url",): "Type the server's address."})
        return {"provider": self._kind.protocol, "base_url": self._url.text()}

    def _named(self) -> dict[str, str]:
        """The model that each tier would have."""
        smart, fast = (tier.model for tier in self._tiers.values())
        if self._kind and self._kind.hosted:
            usual = USUAL_MODELS[self._kind.protocol]
            return {"smart": smart or usual[1], "fast": fast or usual[0]}
        return {"smart": smart or fast, "fast": fast or smart}

    def _values(self) -> dict[str, Any]:
        named = self._named()
        prices = {named[name]: price for name, tier in reversed(self._tiers.items()) if (price := tier.own_price())}
        if "" in prices:
            raise BadField({("smart",): "Name the model that the price is for."})
        models = {name: tier.model for name, tier in self._tiers.items()}
        return self._server() | models | {"prices": [(model, *price) for model, price in prices.items()]}

    async def _find_prices(self) -> None:
        for name, model in self._named().items():
            words = ""
            try:
                if model and not self._own_prices.isChecked():
                    found = await self._engine.gateway.setup.priced(
                        self._server() | self._named() | {"prices": ()}, model
                    )
                    paid = found.input_price or found.output_price
                    words = f"{found.price}, for a million tokens" if paid else found.price.capitalize()
            finally:
                self._tiers[name].price.say(words)

    async def _find_models(self) -> None:
        self._wait("Asking the server…")
        offered = await self._engine.gateway.setup.models(self._server(), key=self._secret.text().strip() or None)
        for tier in self._tiers.values():
            tier.offer([each.model for each in offered])
        if not offered:
            raise KithError("The server answers, but has no model.", self._kind.help if self._kind else "")
        if not self._named()["smart"]:
            self._tiers["smart"].box.setCurrentIndex(0)
        self.status.say(f"The server has {counted(len(offered), 'model')}.", "Nothing is saved yet.")

    async def _save(self) -> None:
        values = self._values()
        self._wait("Testing… A local model may need a minute to load.")
        try:
            tested = await self._engine.gateway.setup.connect(values, key=self._secret.text().strip() or None)
        except KithError as error:
            error.title = f"Not connected. {error.title}"
            raise
        # Unlike `clear`, this leaves nothing for Undo to bring back.
        self._secret.setText("")
        found = " ".join(abilities_in_words(each.model, each.context, each.tools) for each in tested)
        self.status.say("Connected.", found)
        self.connected.emit(found)

    def _attempt(self, job: Job) -> None:
        if self._job is None:
            self._clear_complaints()
            self._job = self._jobs.attempt(job, self._complain)
            self._job.add_done_callback(lambda _: self._ended())
            self._stop.show()

    def _ended(self) -> None:
        self._job = None
        if self._stop.hasFocus():
            self._connect.setFocus()
        self._stop.hide()
        self._reveal_soon()

    def _wait(self, title: str) -> None:
        self.status.wait(title)
        self._reveal_soon()

    def _reveal_soon(self) -> None:
        QTimer.singleShot(SETTLING_MILLISECONDS, self, self._reveal)

    def _reveal(self) -> None:
        around = self.parentWidget()
        while around and not isinstance(around, QScrollArea):
            around = around.parentWidget()
        if isinstance(around, QScrollArea) and self.isVisible():
            around.ensureWidgetVisible(self.status if self.status.isVisible() else self._connect, 0, 3 * GRID)
            if self.status.isHidden() and (chosen := self.kinds.focusProxy()):
                around.ensureWidgetVisible(chosen, 0, 3 * GRID)

    def _fields(self) -> dict[str, Field]:
        return {"base_url": self._address} | {name: tier.field for name, tier in self._tiers.items()}

    def _clear_complaints(self) -> None:
        for field in self._fields().values():
            field.complain("")

    def _complain(self, error: KithError) -> None:
        """The remedies that point to this very form give way to ones that say where in it."""
        if isinstance(error, BadField) and (field := self._fields().get(next(iter(error.problems))[0])):
            field.complain(without_path(next(iter(error.problems.values()))))
            self.status.hide()
            return
        remedy = error.remedy.replace(WHERE, "above")
        if isinstance(error, NoPrice):
            self._own_prices.setChecked(True)
            name = next((name for name, model in self._named().items() if model == error.model), "smart")
            self._tiers[name].box.setEditText(error.model)
            self._tiers[name].ask_price(True, focus=True)
        elif isinstance(error, BadKey) and "Settings" in remedy:
            variable = self._kind and self._kind.offered_key
            remedy = f"Change or unset {variable}, and start Kith again." if variable else "Paste one that works above."
            self._key.show()
            self._secret.setFocus()
        self.status.complain(KithError(error.title, remedy))
