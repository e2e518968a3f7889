"""The pulses."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QGuiApplication, QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from app.base.errors import KithError, Unavailable
from app.base.text import quoted
from app.routines.pulses.folders import PULSE
from app.routines.pulses.wording import standing
from ui.routines.pulses_faces import GROUPS, details, group_of, pulse_face
from ui.widgets.basic import Button, Label, key_name
from ui.widgets.layout import column, row
from ui.widgets.reader import Reader
from ui.widgets.rows.model import Batch, Group, Verb
from ui.widgets.rows.view import Rows
from ui.window.desk import Desk

if TYPE_CHECKING:
    from app.routines.pulses.listing import Pulse

NEW_KEY = "Ctrl+Shift+N"
PURPOSE = "Scheduled jobs for a model, kept as Markdown files."
NO_MODEL = "No model is connected."


class PulsesTab(QWidget):
    def __init__(self, desk: Desk, show: Callable[[str], None]) -> None:
        super().__init__()
        self._desk = desk
        self.rows: Rows[Pulse] = Rows(
            "Pulses", self._fetch, lambda each: pulse_face(each, desk.engine.here.context()), desk.jobs, desk.complain
        )
        read: Verb[Pulse] = Verb("Show in full", "more", ("Return", "Enter"), self._read)
        verbs: list[Verb[Pulse]] = [
            Verb("Run now", "play", ("Ctrl+R",), self._run, lambda each: not each.error, inline=True),
            Verb("Switch on", "check", ("Ctrl+U",), self._switch, _is_off, inline=True),
            Verb("Switch off", "pause", ("Ctrl+P",), self._switch, lambda each: each.enabled, inline=True),
            Verb("Edit its file", "edit", ("Ctrl+E",), lambda each: self._open(each, PULSE), inline=True),
            Verb("Open its folder", "folder", ("Ctrl+O",), lambda each: self._open(each, ""), inline=True),
            read,
        ]
        self.rows.offer(verbs, opens=read)
        new = Button("New pulse", self._new, icon="plus")
        new.setToolTip(key_name(NEW_KEY))
        QShortcut(QKeySequence(NEW_KEY), self, self._new)
        self._purpose = purpose = Label(PURPOSE, tone="muted", wraps=True)
        self._connect = Button("Connect a model", lambda: show("settings/Models"))
        head = row(purpose, self._connect, new, gap=2, margins=(3, 0), grows=purpose)
        self.setLayout(column(head, self.rows, gap=1, margins=(0, 4, 0, 0), grows=self.rows))
        self.setFocusProxy(self.rows)
        self._connect.hide()
        if isinstance(app := QGuiApplication.instance(), QGuiApplication):
            app.applicationStateChanged.connect(self._came_back)

    def refresh(self) -> None:
        """The tab is in view, and something may have changed."""
        self.rows.reload()

    def _came_back(self, state: Qt.ApplicationState) -> None:
        """As from the editor, in which a file may have been mended."""
        if state == Qt.ApplicationState.ApplicationActive and self.isVisible():
            self.refresh()

    async def _fetch(self, offset: int, limit: int) -> "Batch[Pulse]":
        pulses = await (await self._desk.engine.pulses.loaded()).all()
        self._connect.setVisible(lacking := any(each.needs_model and each.enabled for each in pulses))
        self._purpose.say(NO_MODEL if lacking else PURPOSE, "caution" if lacking else "muted")
        grouped = {title: [each for each in pulses if group_of(each) == title] for title in GROUPS}
        items = [each for its in grouped.values() for each in sorted(its, key=lambda each: each.title.casefold())]
        groups = [Group(title, len(its), GROUPS[title]) for title, its in grouped.items()]
        return Batch(groups, items[offset : offset + limit])

    def _read(self, pulse: "Pulse") -> None:
        reader = Reader(self, pulse.title, *details(pulse, self._desk.engine.here.context()))
        reader.offer("Edit its file", lambda: self._open(pulse, PULSE))
        if not pulse.error:
            reader.offer("Switch off" if pulse.enabled else "Switch on", lambda: self._switch(pulse))
        reader.open()

    def _run(self, pulse: "Pulse") -> None:
        async def run() -> None:
            keeper, title = await self._desk.engine.pulses.loaded(), quoted(pulse.title)
            await keeper.runnable(pulse.name)
            self._desk.did(f"Running {title}…", None)
            ended = await keeper.run(pulse.name)
            self.refresh()
            if ended.state == "failed":
                raise KithError(f"{title} failed: {ended.reason}.", "The inbox has the details.")
            self._desk.did(f"{title} · {standing(ended.state, ended.reason) or 'Its result is in the inbox'}.", None)

        self._desk.jobs.attempt(run, self._desk.complain)

    def _switch(self, pulse: "Pulse") -> None:
        async def turn(*, on: bool) -> None:
            await (await self._desk.engine.pulses.loaded()).switch(pulse.name, on=on)
            self.refresh()

        async def switch() -> None:
            await turn(on=not pulse.enabled)
            said = f"Switched {quoted(pulse.title)} {'off' if pulse.enabled else 'on'}."
            self._desk.did(said, lambda: turn(on=pulse.enabled))

        self._desk.jobs.attempt(switch, self._desk.complain)

    def _open(self, pulse: "Pulse", file: str) -> None:
        async def open_() -> None:
            _hand_to_desktop(await (await self._desk.engine.pulses.loaded()).folder(pulse.name) / file)

        self._desk.jobs.attempt(open_, self._desk.complain)

    def _new(self) -> None:
        async def new() -> None:
            from ui.routines.pulses_editor import NewPulse

            everyone = await self._desk.engine.registry.everyone()
            workers = {each.id: each.name for each in everyone if each.enabled and each.role != "primary"}
            NewPulse(self._desk, self, workers, self.refresh).open()

        self._desk.jobs.attempt(new, self._desk.complain)


def _is_off(pulse: "Pulse") -> bool:
    return not (pulse.enabled or pulse.error)


def _hand_to_desktop(path: Path) -> None:
    """A link could lead to a program, which the desktop would start."""
    if path.name == PULSE and (path.is_symlink() or not path.is_file()):
        path = path.parent
    if not QDesktopServices.openUrl(QUrl.fromLocalFile(path)):
        raise Unavailable("This desktop has no program to open that.", f"It is {path}.")
