"""Today, Tasks and History: three views of the one board."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QResizeEvent, QShortcut
from PySide6.QtWidgets import QLineEdit

from app.base.text import counted, one_line
from app.base.zones import wall
from app.conversation import replies
from app.identity.manner import greeting
from app.schedule.board import CURRENT, Line, Section
from app.schedule.change import Change
from app.schedule.unanswered import Awaited
from app.when.reading import MAX_TEXT
from app.when.wording import weekday_and_date
from ui.theme.icons import icon
from ui.theme.style import tokens
from ui.theme.tokens import GRID
from ui.widgets.basic import Button, key_name
from ui.widgets.empty import Empty
from ui.widgets.layout import column, holding
from ui.widgets.rows.model import Batch, Face, Group, Verb
from ui.widgets.rows.view import Rows
from ui.window.awaited import SEEN, SEEN_KEYS, Answering, awaited_face
from ui.window.day_card import DayCard
from ui.window.desk import Desk
from ui.window.editor import Editor
from ui.window.opening import open_task
from ui.window.page import Page, rows_or_empty
from ui.window.snooze import SnoozeUntil
from ui.window.task_face import face_of, is_cued


@dataclass(frozen=True, slots=True)
class View:
    title: str
    icon: str
    sections: tuple[Section, ...]
    empty_title: str
    purpose: str


TODAY = View(
    "Today",
    "today",
    (Section.OVERDUE, Section.TODAY),
    "Nothing is due today",
    "Say what you need to remember, in your own words:\n“remind me at 5pm to stretch”.",
)
TASKS = View(
    "Tasks", "tasks", CURRENT, "No tasks yet", "Every reminder that is still to ring is listed here, the soonest first."
)
HISTORY = View(
    "History",
    "history",
    (Section.HISTORY,),
    "Nothing has ended yet",
    "Tasks come here once they are done or cancelled.",
)


class TaskPage(Page):
    def __init__(self, view: View, desk: Desk, show: Callable[[str], None]) -> None:
        super().__init__(view.title)
        self._view, self._desk, self._engine = view, desk, desk.engine
        self._show, self._answering = show, Answering(desk, self, show)
        self.search = QLineEdit(placeholderText="Search", maxLength=MAX_TEXT)
        self.search.setAccessibleName("Search all tasks")
        self.search.setToolTip(f"Search all tasks ({key_name('Ctrl+F')})")
        self.search.setMaximumWidth(48 * GRID)
        self.search.addAction(icon("search", tokens().outline), QLineEdit.ActionPosition.LeadingPosition)
        QShortcut(QKeySequence.StandardKey.Find, self, self._begin_search)
        self.rows = Rows(view.title, self._fetch, self._face, desk.jobs, desk.complain)
        self.search.textChanged.connect(lambda: self.rows.reload(from_the_top=True))
        self._offer_verbs()
        self._empty = Empty(Button("Add a reminder", lambda: show("quick-ask"), look="primary"))
        new = Button(
            "New task", lambda: Editor(desk, self).open(), icon="plus", name=f"New task ({key_name('Ctrl+N')})"
        )
        self._tasks = rows_or_empty(self.rows, self._empty)
        self._body = column(self._tasks, gap=0, grows=self._tasks)
        self._body.addStretch()
        self.day: DayCard | None = None
        self.lay_out(holding(self._body), self.search, new)

    def opened(self) -> None:
        self.refresh()
        self.rows.setFocus()

    def refresh(self) -> None:
        self.rows.reload()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._share_room()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.search.clear()
            self.rows.setFocus()
        elif self.search.hasFocus() and event.key() in (Qt.Key.Key_Down, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.rows.enter()
        elif self.rows.hasFocus() and event.text().isalnum():
            # Words typed at the list must never be taken for its keys.
            self._begin_search()
            self.search.insert(event.text())
        else:
            super().keyPressEvent(event)

    def _begin_search(self) -> None:
        self.search.setFocus()
        self.search.selectAll()

    def _face(self, item: Line | Awaited) -> Face:
        context = self._engine.here.context()
        return face_of(item, context) if isinstance(item, Line) else awaited_face(item, context)

    async def _fetch(self, offset: int, limit: int) -> Batch[Line | Awaited]:
        """A search looks at all tasks, whichever page it is made on."""
        words = self.search.text().strip()
        sections = tuple(Section) if words else self._view.sections
        board, is_today = self._engine.board, self._view is TODAY and not words
        awaited, routines = (await board.waiting(), await board.from_routines()) if is_today else ([], [])
        first, asking = awaited[offset : offset + limit], list({each.task_id for each in awaited if each.task_id})
        found = await board.lines(
            sections, search=words, without=asking, offset=max(offset - len(awaited), 0), limit=limit - len(first)
        )
        self._offer_events(wanted=is_today and bool(self._engine.settings.now.calendars))
        above = sum(found.counts.values()) + len(awaited)
        last = routines[max(offset - above, 0) : max(offset + limit - above, 0)]
        await self._describe(words, above + len(routines))
        groups = [
            Group(
                section.name.capitalize() if len(sections) > 1 else "",
                found.counts.get(section, 0),
                "danger" if section == Section.OVERDUE else "text",
            )
            for section in sections
        ]
        groups = [Group("Waiting for you", len(awaited), "caution"), *groups, Group("Routines", len(routines))]
        return Batch(groups, [*first, *found.lines, *last])

    def _share_room(self) -> None:
        """Tasks keep half of it. The words for no tasks give way to the events where both do not fit."""
        if self.day:
            room = self.height() - self.subtitle.geometry().bottom() - 3 * GRID
            has_tasks = self.rows.content.rowCount() > 0
            taken = self.day.fit(room // 2 + 4 * GRID if has_tasks else room)
            self._tasks.setVisible(has_tasks or not taken or room - taken >= self._empty.sizeHint().height())

    def _offer_events(self, *, wanted: bool) -> None:
        if wanted and not self.day:
            self.day = DayCard(self._desk, self)
            self._body.insertWidget(0, self.day)
            for loaded in (self.day.loaded, self.rows.loaded):
                loaded.connect(self._share_room)
        if self.day:
            self.day.offer(wanted)

    async def _describe(self, words: str, total: int) -> None:
        view, context = self._view, self._engine.here.context()
        today = wall(context.now, context.zone).date()
        if words:
            self.subtitle.setText(f"{total:,} found")
            self._empty.say("search", f"No task holds “{one_line(words, width=60)}”", "Try fewer words.", offers=False)
            return
        day = weekday_and_date(today, today)
        if identity := self._engine.registry.primary:
            day += f" · {greeting(identity, wall(context.now, context.zone).time(), occasion=str(today))}"
        self.subtitle.setText(day if view is TODAY else counted(total, "task"))
        purpose = view.purpose
        if view is TODAY and not total and (coming := (await self._engine.board.glance()).coming):
            purpose = f"Next comes “{one_line(coming[0][1], width=60)}”, {replies.moment(coming[0][0], context)}."
        self._empty.say(view.icon, view.empty_title, purpose, offers=view is not HISTORY)

    def _offer_verbs(self) -> None:
        desk, tasks, answers = self._desk, self._engine.tasks, self._engine.answers

        def doing(operation: Callable[[str], Awaitable[Change]]) -> Callable[[Line], None]:
            return lambda line: desk.act(lambda: operation(line.task.id))

        def waits(line: Line) -> bool:
            is_due = line.section < Section.ANYTIME or not is_cued(line.task)
            return line.section < Section.PAUSED and is_due and line.task.kind != "approval"

        def asks_leave(line: Line) -> bool:
            return line.task.kind == "approval" and line.unanswered > 0

        def rings_again(line: Line) -> bool:
            """A plain reminder rings once, so that having seen it changes nothing."""
            follow = line.task.follow
            return bool(line.unanswered and follow and follow.asks and not (line.task.must_do or asks_leave(line)))

        def will_fire(line: Line) -> bool:
            return line.task.next_fire is not None or (is_cued(line.task) and line.task.status == "active")

        def has_time(line: Line) -> bool:
            return line.section < Section.ANYTIME

        def is_current(line: Line) -> bool:
            return line.section != Section.HISTORY

        snooze = f"Snooze {counted(self._engine.settings.now.notify.snooze_minutes, 'minute')}"
        done = Verb("Done", "check", ("Space",), doing(answers.done), waits)
        edit = Verb[Line](
            "Edit", "edit", ("Return", "Enter"), lambda line: open_task(desk, self, line, self._show), inline=True
        )
        verbs = [
            done,
            Verb(SEEN, "preview", SEEN_KEYS, doing(answers.acknowledge), rings_again, inline=True),
            Verb("Review", "shield", ("Ctrl+Return",), self._review, asks_leave, inline=True),
            Verb(snooze, "snooze", ("Ctrl+S",), doing(answers.snooze), has_time, inline=True),
            Verb(
                "Snooze until…", "clock", ("Ctrl+Shift+S",), lambda line: SnoozeUntil(desk, self, line).open(), has_time
            ),
            Verb("Skip this time", "skip", ("Ctrl+J",), doing(answers.skip), has_time),
            edit,
            Verb("Pause", "pause", ("Ctrl+P",), doing(tasks.hold), will_fire),
            Verb(
                "Resume",
                "play",
                ("Ctrl+R",),
                doing(tasks.resume),
                lambda line: line.task.status == "paused",
                inline=True,
            ),
            Verb("Cancel task", "close", ("Del", "Ctrl+Backspace"), doing(tasks.cancel), is_current, inline=True),
        ]
        mixed = [each.only_for(Line) for each in verbs] + [
            each.only_for(Awaited) for each in self._answering.verbs(snooze)
        ]
        self.rows.offer(mixed, tick=done.only_for(Line), opens=edit.only_for(Line))

    def _review(self, line: Line) -> None:
        async def review() -> None:
            asked = [each for each in await self._engine.board.waiting() if each.task_id == line.task.id]
            if asked:
                self._answering.review(asked[0].message_id or "")

        self._desk.jobs.attempt(review, self._desk.complain)
