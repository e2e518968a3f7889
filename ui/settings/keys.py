"""The keys of hosted services. They go to the keyring, and no field ever shows one again."""

from collections.abc import Awaitable, Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from app.base import keychain
from app.base.errors import KithError, Unavailable
from app.llm.route import Server, route_of
from ui.jobs import Job
from ui.settings.tab import Status, Surroundings, Tab, note
from ui.widgets.basic import Button, Panel
from ui.widgets.form import Field, group
from ui.widgets.layout import clear, column, holding, row
from ui.window.desk import Desk

MODEL_PURPOSE = "Its key is sent to that server and no other. A local one seldom needs one."
Test = Callable[[str | None], Awaitable[str]]
"""Tries a key, or the one in force, and says what it found or raises `KithError`."""


class KeysTab(Tab):
    title = "Keys"

    def __init__(self, around: Surroundings) -> None:
        super().__init__(around)
        speech = KeyForm(self.desk, keychain.ELEVENLABS, "ElevenLabs", self.engine.voices.test_key)
        purpose = (
            "Lifelike hosted voices. Kith works without them. If you choose one, what is spoken is sent to ElevenLabs."
        )
        self._server: Server | None = None
        self._forms = [speech]
        self._model_key = column()
        self._model = holding(group("The model", note(MODEL_PURPOSE), self._model_key))
        self.lay_out(group("ElevenLabs", note(purpose), speech), self._model)

    def opened(self) -> None:
        route = route_of(self.engine.settings.now.model)
        if (server := route.server if route else None) != self._server:
            self._server, self._forms = server, self._forms[:1]
            clear(self._model_key)
            if server:
                self._forms.append(form := KeyForm(self.desk, server.key_name, server.name, self._test_model))
                form.changed.connect(lambda: self.desk.jobs.spawn(self.engine.gateway.setup.key_changed()))
                self._model_key.addWidget(form)
        self._model.setVisible(server is not None)
        for form in self._forms:
            form.opened()

    async def _test_model(self, key: str | None) -> str:
        route = route_of(self.engine.settings.now.model)
        if not route or route.server != self._server:
            raise KithError("The model's server has changed.", "Open this tab again.")
        await self.engine.gateway.setup.test(key=key)
        return f"{route.server.name} answers."


class KeyForm(QWidget):
    changed = Signal()

    def __init__(self, desk: Desk, name: str, service: str, test: Test) -> None:
        super().__init__()
        self._desk, self._name, self._test_key = desk, name, test
        self._source, self._result = Status(), Status()
        self._line = QLineEdit(echoMode=QLineEdit.EchoMode.Password, maxLength=keychain.MAX_SECRET + 1)
        self._save = Button("Save", lambda: self._attempt(self._store), look="primary")
        self._test = Button("Test", lambda: self._attempt(self._try))
        self._remove = Button("Remove", lambda: self._attempt(self._forget))
        self._unlock = Button("Unlock", lambda: self._attempt(self._open))
        self._field = Field(f"{service} key", self._line, "", self._test, self._save)
        self._in_force = self._stored = self._locked = self._busy = False
        self._look = desk.jobs.repeatable(self._find, self._source.complain)
        self._line.textChanged.connect(self._enable)
        self._line.textEdited.connect(self._result.hide)
        self._line.returnPressed.connect(self._save.click)
        card = Panel()
        card.setLayout(row(self._source, self._remove, self._unlock, gap=3, margins=3, grows=self._source))
        self._source.wait("Looking for a key…")
        self.setLayout(column(card, self._field, self._result, gap=3))
        self._enable()

    def opened(self) -> None:
        if not self._busy:
            self._result.hide()
        self._look()

    async def _find(self) -> None:
        variable, stored, problem = keychain.in_environment(self._name), None, None
        try:
            stored = await keychain.in_keyring(self._name)
        except Unavailable as error:
            problem = error
        if variable:
            detail = problem.title if problem else "It comes before a key in the keyring." if stored else ""
            self._source.say(f"The key comes from the variable {variable.source}.", detail)
        elif problem:
            self._source.complain(problem, "caution")
        elif stored:
            self._source.say("The key is in the system's keyring.")
        else:
            self._source.say(
                "No key yet.", "Kith tests a key, then keeps it in the keyring.", icon="question", tone="muted"
            )
        self._in_force, self._stored = bool(variable or stored), bool(stored)
        self._locked = isinstance(problem, keychain.Locked)
        self._enable()

    def _enable(self) -> None:
        typed = bool(self._line.text().strip())
        self._line.setPlaceholderText("Paste a key to replace it" if self._stored else "Paste a key")
        for button, useful in (
            (self._save, typed),
            (self._test, typed or self._in_force),
            (self._remove, self._stored),
            (self._unlock, self._locked),
        ):
            if button.hasFocus() and not useful:
                self._line.setFocus()
            button.setEnabled(useful)
        self._remove.setVisible(self._stored)
        self._unlock.setVisible(self._locked)

    def _attempt(self, job: Job) -> None:
        async def alone() -> None:
            try:
                await job()
            finally:
                self._busy = False
                self._look()

        if not self._busy:
            self._busy = True
            self._desk.jobs.attempt(alone, self._result.complain)

    async def _try(self) -> None:
        self._result.wait("Testing the key…")
        typed = self._line.text()
        found = await self._test_key(keychain.as_pasted(typed) if typed.strip() else None)
        self._result.say(found, "It is not saved yet." if typed.strip() else "")

    async def _store(self) -> None:
        typed = self._line.text()
        try:
            self._result.wait("Testing the key…")
            found = await self._test_key(keychain.as_pasted(typed))
            self._result.wait("Waiting for the keyring…")
            await keychain.store(self._name, typed)
        except KithError as error:
            raise KithError(f"Not saved. {error.title}", error.remedy) from None
        if self._line.text() == typed:
            # Unlike `clear`, this leaves nothing for Undo to bring back.
            self._line.setText("")
        self._result.say("Saved.", found)
        self.changed.emit()

    async def _open(self) -> None:
        self._result.wait("Waiting for the keyring…")
        await keychain.unlock(self._name)
        self._result.hide()

    async def _forget(self) -> None:
        self._result.wait("Waiting for the keyring…")
        await keychain.forget(self._name)
        self._result.say("Removed from the keyring.")
        self.changed.emit()
