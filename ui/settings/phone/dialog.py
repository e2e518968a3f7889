"""The dialog that adds an outgoing channel."""

from PySide6.QtWidgets import QWidget

from app.base.text import quoted
from ui.settings.connection_dialog import ConnectionDialog
from ui.settings.phone.forms import Form
from ui.window.desk import Desk


class ChannelDialog(ConnectionDialog):
    def __init__(self, desk: Desk, parent: QWidget, form: Form) -> None:
        super().__init__(desk, parent, form.title)
        self._form = form
        self._lay_out(form, "Test and add")

    async def _test_and_save(self) -> None:
        draft = self._form.draft()
        self._wait("Sending a test message…")
        entry = await self._desk.engine.phone.setup.add(draft, self._saving)
        self._desk.did(f"Added {quoted(entry.name)}, and sent it a test message.", None)
        self.accept()
