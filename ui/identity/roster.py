"""The list of assistants."""

from collections.abc import Awaitable, Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from app.identity.registry import SPEECH
from app.identity.store import Assistant
from ui.theme.style import tokens
from ui.theme.tokens import tokens_for
from ui.widgets.basic import Button, capitalised
from ui.widgets.choice import choose
from ui.widgets.controls import Picker
from ui.widgets.form import Field, without_path
from ui.widgets.layout import column
from ui.widgets.rows.model import Batch, Face, Group, Verb
from ui.widgets.rows.view import Rows
from ui.window.desk import Desk

HINT = "The primary is the one that you see and hear. Right-click any other for more."


class Roster(QWidget):
    picked = Signal(str)

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk, self._registry = desk, desk.engine.registry
        self.rows = Rows("Assistants", self._fetch, _face, desk.jobs, desk.complain)
        self.name, self.role = (
            QLineEdit(placeholderText="Its name"),
            Picker({"worker": "Worker", "specialist": "Specialist"}),
        )
        self.role.setAccessibleName("Its role")

        self.name.returnPressed.connect(self._add)
        self.adding = Field("Add an assistant", self.name, HINT, self.role, Button("Add", self._add, icon="plus"))
        self._offer_verbs()
        self.setLayout(column(self.rows, column(self.adding, margins=(3, 0)), margins=(0, 2, 0, 1), grows=self.rows))
        self.setFocusProxy(self.rows)

    async def _fetch(self, offset: int, limit: int) -> Batch[Assistant]:
        everyone = await self._registry.everyone()
        return Batch([Group("", len(everyone))], everyone[offset : offset + limit])

    def _add(self) -> None:
        async def add() -> None:
            await self._registry.add(self.name.text(), role=self.role.currentData())
            self.name.clear()
            self.adding.complain("")

        self._desk.jobs.attempt(add, lambda error: self.adding.complain(without_path(str(error))))

    def _offer_verbs(self) -> None:
        registry = self._registry

        def verb(
            label: str,
            icon: str,
            key: str,
            act: Callable[[Assistant], Awaitable[object]],
            fits: Callable[[Assistant], bool],
            *,
            inline: bool = False,
        ) -> Verb[Assistant]:
            def run(each: Assistant) -> None:
                self._desk.jobs.attempt(lambda: act(each), self._desk.complain)

            return Verb(label, icon, (key,), run, lambda each: each.role != "primary" and fits(each), inline)

        edit = Verb[Assistant]("Edit", "edit", ("Return", "Enter"), lambda each: self.picked.emit(each.id), inline=True)
        verbs = [
            verb("Make it the primary", "today", "Ctrl+Return", self._promote, lambda _: True, inline=True),
            edit,
            verb(
                "Disable",
                "pause",
                "Ctrl+P",
                lambda it: registry.set_enabled(it.id, on=False),
                lambda it: it.enabled,
                inline=True,
            ),
            verb(
                "Enable",
                "play",
                "Ctrl+R",
                lambda it: registry.set_enabled(it.id, on=True),
                lambda it: not it.enabled,
                inline=True,
            ),
            verb(
                "Make it a specialist",
                "assistant",
                "Ctrl+Shift+S",
                lambda it: registry.set_role(it.id, "specialist"),
                lambda it: it.role == "worker",
            ),
            verb(
                "Make it a worker",
                "assistant",
                "Ctrl+Shift+W",
                lambda it: registry.set_role(it.id, "worker"),
                lambda it: it.role != "worker",
            ),
            verb(
                "Take its voice away",
                "muted",
                "Ctrl+Shift+M",
                lambda it: registry.set_channels(it.id, []),
                lambda it: SPEECH in it.channels,
            ),
            verb(
                "Let it speak",
                "bell",
                "Ctrl+Shift+V",
                lambda it: registry.set_channels(it.id, [SPEECH]),
                lambda it: SPEECH not in it.channels,
            ),
            verb("Remove…", "close", "Del", self._remove, lambda _: True, inline=True),
        ]
        self.rows.offer(verbs, opens=edit)

    async def _promote(self, assistant: Assistant) -> None:
        former = next((each for each in await self._registry.everyone() if each.role == "primary"), None)
        await self._registry.make_primary(assistant.id)
        self._desk.did(
            f"{assistant.name} is now the primary.",
            (lambda: self._registry.make_primary(former.id)) if former else None,
        )

    async def _remove(self, assistant: Assistant) -> None:
        detail = "Its identity and all its revisions go for good. Disabling it would keep them."
        if (
            await choose("Remove", f"Remove {assistant.name}?", detail, "Remove", "Keep it", parent=self.window())
            == "Remove"
        ):
            await self._registry.remove(assistant.id)


def _face(assistant: Assistant) -> Face:
    voice = assistant.identity.voice
    notes = (
        assistant.identity.personality.base_description[:80],
        ", ".join(assistant.channels),
        f"{voice.provider} voice",
    )
    return Face(
        key=assistant.id,
        title=assistant.name,
        note=" · ".join(capitalised(" ".join(note.split())) for note in notes if note),
        when=assistant.role.capitalize() + ("" if assistant.enabled else ", disabled"),
        icon="kith",
        tone="accent" if assistant.role == "primary" else "muted",
        faded=not assistant.enabled,
        colour=tokens_for(dark=tokens().dark, colour=assistant.identity.core.color).fill if assistant.enabled else "",
    )
