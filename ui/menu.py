"""The tray's menu. The main window has it too, since a desktop may have no tray."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from app.autonomy.approval import Approval
from app.base.errors import KithError
from app.base.events import Replaced
from app.base.sample import is_sample
from app.base.text import one_line
from app.conversation import replies
from app.delivery.message import Queued, Settled
from app.delivery.quiet import Quiet
from app.engine import Engine
from app.schedule.board import Glance
from app.sources.work import CurrentWork, WorkChanged
from app.voice.voices import Speaking
from app.when.reading import Context
from ui.desktop.focus import bring_forward
from ui.jobs import Job
from ui.widgets.basic import literal
from ui.wording import short_moment

if TYPE_CHECKING:
    from ui.heartbeat.report import Report
    from ui.heartbeat.work import WorkDialog

NAME_WIDTH = 32
PAUSES = {
    "For 30 minutes": "30 minutes",
    "For 2 hours": "2 hours",
    "Until tomorrow morning": "tomorrow morning",
    "Until I resume": "",
}


@dataclass(frozen=True, slots=True)
class Doors:
    """Where the entries lead."""

    show: Callable[[str], None]
    attempt: Callable[[Job], None]
    quit: Callable[[], None]


class Menu(QMenu):
    def __init__(self, engine: Engine, doors: Doors) -> None:
        super().__init__()
        self.setAccessibleName("Kith")
        self._engine, self._doors = engine, doors
        self._glance = Glance(0, (), Quiet(), None)
        self._pauses = QMenu("&Pause", self)
        for label, words in PAUSES.items():
            self._entry(self._pauses, label, partial(doors.attempt, partial(engine.pause.begin, words)))
        self._work: CurrentWork | None = None
        self._approvals: list[Approval] = []
        self._working = QMenu(self)
        self._entry(self._working, "&Update…", self._edit_work)
        self._entry(self._working, "&Clear", partial(doors.attempt, engine.heartbeat.signals.clear_work))
        self.aboutToShow.connect(self._rebuild)
        for kind in (Queued, Settled, WorkChanged, Replaced):
            engine.events.subscribe(kind, lambda _: doors.attempt(self._look))
        self._looked = False
        engine.events.subscribe(Speaking, lambda _: self.show_glance(self._glance))

    def show_glance(self, glance: Glance) -> None:
        """Some trays keep a copy of the menu and never say that it opens, so it is also rebuilt on each change."""
        self._glance = glance
        if not self._looked:
            self._looked = True
            self._doors.attempt(self._look)
        if not self.isVisible():
            self._rebuild()

    async def _look(self) -> None:
        # The runner announces an outage itself.
        with suppress(KithError):
            found = await self._engine.approvals.waiting(), await self._engine.heartbeat.signals.work()
            if found != (self._approvals, self._work):
                self._approvals, self._work = found
                self.show_glance(self._glance)

    @cached_property
    def _report(self) -> "Report":
        from ui.heartbeat.report import Report

        return Report(self._engine, "Check now")

    @cached_property
    def _work_dialog(self) -> "WorkDialog":
        from ui.heartbeat.work import WorkDialog

        return WorkDialog(self._engine.heartbeat.signals, self._doors.attempt)

    def _check_now(self) -> None:
        self._report.wait()
        bring_forward(self._report)
        self._doors.attempt(self._report.check)

    def _edit_work(self) -> None:
        self._work_dialog.fill(self._work)
        bring_forward(self._work_dialog)

    def _rebuild(self) -> None:
        engine, doors, glance, context = self._engine, self._doors, self._glance, self._engine.here.context()
        entry = partial(self._entry, self)
        self.clear()
        if is_sample(engine.home):
            self.addAction("This is a sample").setEnabled(False)
        if glance.awaited > len(self._approvals):
            entry(f"{glance.awaited:,} waiting for you", partial(doors.show, "today"))
        elif self._approvals:
            # One that the heartbeat asked for belongs to no conversation.
            place = "chat" if any(each.conversation_id for each in self._approvals) else "inbox"
            entry(f"{len(self._approvals):,} waiting for approval", partial(doors.show, place))
        if (overdue := glance.overdue - glance.overdue_awaited) > 0:
            entry(f"{overdue:,} overdue", partial(doors.show, "today"))
        for at, text in glance.coming:
            entry(
                literal(f"{short_moment(at, context)}   {one_line(text, width=NAME_WIDTH)}"),
                partial(doors.show, "tasks"),
            )
        if not (glance.overdue or glance.coming):
            self.addAction("No reminder is coming").setEnabled(False)
        self.addSeparator()
        entry("Quick &ask…", partial(doors.show, "quick-ask"))
        entry("&Chat", partial(doors.show, "chat"))
        entry(f"&Open {literal(engine.registry.name)}", partial(doors.show, "today"))
        if engine.registry.primary is None:
            entry("Meet your ass&istant…", partial(doors.show, "interview"))
        entry("&Settings", partial(doors.show, "settings"))
        self.addSeparator()
        entry("Check &now", self._check_now)
        if self._work:
            self._working.setTitle(f"&Working on: {literal(one_line(self._work.title, width=NAME_WIDTH))}")
            self.addMenu(self._working).setMenuRole(QAction.MenuRole.NoRole)
        else:
            entry("Set current &work…", self._edit_work)
        self.addSeparator()
        muted = glance.quiet.muted
        entry(
            "Un&mute speech" if muted else "&Mute speech",
            partial(doors.attempt, partial(engine.messages.mute, on=not muted)),
        )
        if engine.voices.speaking:
            entry("S&top speaking", partial(doors.attempt, engine.voices.stop))
        if glance.quiet.paused:
            until = f" (paused until {replies.moment(end, context)})" if (end := glance.quiet.paused_until) else ""
            entry(f"&Resume{until}", partial(doors.attempt, engine.pause.end))
        else:
            self.addMenu(self._pauses)
        self.addSeparator()
        entry(f"&Quit, and miss {literal(missed)}" if (missed := would_miss(glance, context)) else "&Quit", doors.quit)

    @staticmethod
    def _entry(menu: QMenu, text: str, press: Callable[[], None]) -> None:
        action = menu.addAction(text)
        # macOS would otherwise move an entry by its words, which may be the user's.
        action.setMenuRole(QAction.MenuRole.NoRole)
        action.triggered.connect(lambda: press())


def would_miss(glance: Glance, context: Context) -> str:
    """The next reminder that needs Kith to run, and its time, or "" if there is none."""
    if not glance.missed:
        return ""
    at, text = glance.missed
    return f"“{one_line(text, width=NAME_WIDTH)}” {replies.moment(at, context)}"


def quiet_in_words(quiet: Quiet, context: Context) -> str:
    if not quiet.paused:
        return "Speech is muted." if quiet.muted else ""
    until = f" until {replies.moment(quiet.paused_until, context)}" if quiet.paused_until else ""
    return f"Paused{until}. Your reminders still appear, in silence."
