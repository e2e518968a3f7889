"""The Heartbeat tab: when Kith speaks up, what it watches for, and what it last decided."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QLineEdit

from app.base.sections.assistant import MAX_LEAD_MINUTES, MAX_NUDGES
from app.base.text import one_line, quoted
from app.conversation import replies
from app.heartbeat.beat import Beat
from app.heartbeat.wording import DECIDERS, cost_in_words
from ui.jobs import Job
from ui.settings.fields import Choice, Switch, Text, whole_number
from ui.settings.heartbeat.entries import Entries, Entry
from ui.settings.tab import Status, Surroundings, Tab, half
from ui.widgets.basic import Button, Label, capitalised, key_name
from ui.widgets.form import Field, group, side_by_side
from ui.widgets.layout import STRETCH, column, row
from ui.wording import short_moment

if TYPE_CHECKING:
    from app.heartbeat.quieting import Quieted
    from app.heartbeat.watching import Watch

CHECK_KEYS = "F5"
BEATS_SHOWN = 8
TITLE_WIDTH = 160
RHYTHMS = {
    "*/15 * * * *": "Every 15 minutes",
    "*/30 * * * *": "Every 30 minutes",
    "0 * * * *": "Every hour",
    "0 */2 * * *": "Every 2 hours",
}
PURPOSE = "Meetings, mail from VIPs, stalled work and missed deadlines need no model, and cost nothing."
NOTHING_TO_SEE = "No calendar or mailbox is set up"


class HeartbeatTab(Tab):
    title = "Heartbeat"

    def __init__(self, around: Surroundings) -> None:
        super().__init__(around)
        desk = self.desk
        self._look = desk.jobs.repeatable(self._show, desk.complain)
        switch = Switch(desk, "da.enabled", "Speak up when something needs me", PURPOSE)
        self._standing = Status()
        self._rhythm = Choice(desk, "da.heartbeat_schedule", "Rhythm", RHYTHMS, "Meetings and VIPs don't wait.")
        lead = Text(desk, "da.meeting_lead_minutes", "Minutes before a meeting", read=whole_number(0, MAX_LEAD_MINUTES))
        limit = Text(
            desk, "da.nudges_per_day", "Nudges a day", "More go only to the inbox.", read=whole_number(0, MAX_NUDGES)
        )
        chime = Switch(desk, "da.chime_in_meetings", "During a meeting, chime in place of speaking")
        self._wish = QLineEdit(placeholderText="the landlord writes")
        self._wish.returnPressed.connect(self._add)
        self._adding = Button("Add", self._add, name="Add to the watch list")
        self._field = Field("Tell me if…", self._wish, "", self._adding)
        self._watches = Entries(
            "Remove", "Name a sender, an address or a subject. You can also say it in chat.", self._wish
        )
        self._check = Button("Check now", self._check_now)
        self._check.setToolTip(key_name(CHECK_KEYS))
        QShortcut(QKeySequence(CHECK_KEYS), self, self._check.click)
        self._quieted = Entries("Undo", "“Less like this” on a nudge puts its sender or its kind here.", self._check)
        self._beats = Entries("Why?", "Each look is listed here, also when Kith keeps quiet.", self._check)
        self._checking = Status()
        self.lay_out(
            column(switch, self._standing, side_by_side(self._rhythm, limit), half(lead), chime, gap=3),
            group("Watch list", self._field, self._watches),
            group("Quieted", self._quieted),
            column(row(Label("Recent beats", strong=True), STRETCH, self._check), self._checking, self._beats, gap=3),
        )

    def opened(self) -> None:
        self._look()

    def refresh(self) -> None:
        schedule = self.engine.settings.now.da.heartbeat_schedule
        self._rhythm.offer(RHYTHMS | {schedule: RHYTHMS.get(schedule, f"Cron: {schedule}")})
        remedy = "Add one under Accounts. Until then Kith watches only deadlines and your current work."
        self._standing.say("" if self.engine.sources.any else NOTHING_TO_SEE, remedy, icon="calendar", tone="muted")
        if self.isVisible():
            self._look()

    async def _show(self) -> None:
        heartbeat = self.engine.heartbeat
        self._watches.show_entries([self._of_watch(each) for each in await heartbeat.watches.all()])
        self._quieted.show_entries([self._of_quieted(each) for each in await heartbeat.quieting.all()])
        self._beats.show_entries([self._of_beat(each) for each in await heartbeat.explaining.log(limit=BEATS_SHOWN)])

    def _of_watch(self, watch: "Watch") -> Entry:
        watches, name = self.engine.heartbeat.watches, quoted(watch.text)
        steps = partial(watches.remove, watch.id), partial(watches.add, watch.text)
        remove = partial(self._act, f"Took {name} off the watch list.", *steps)
        return Entry(watch.id, "mail", watch.text, watch.how, f"Remove {name}", remove)

    def _of_quieted(self, one: "Quieted") -> Entry:
        quieting, since = self.engine.heartbeat.quieting, replies.moment(one.since, self.engine.here.context())
        steps = partial(quieting.undo, one.id), partial(quieting.put_back, one)
        undo = partial(self._act, f"You will hear of {one.text} again.", *steps)
        return Entry(one.id, "muted", capitalised(one.text), f"Since {since}", f"Hear of {one.text} again", undo)

    def _of_beat(self, beat: Beat) -> Entry:
        when = short_moment(beat.at, self.engine.here.context(), today_is="Today")
        said = (beat.message or "").partition("\n")[0]
        about = (when, said and beat.reason, DECIDERS[beat.decided_by], cost_in_words(beat.cost) * bool(beat.cost))
        title = one_line(said or beat.reason, width=TITLE_WIDTH)
        detail = " · ".join(one_line(each, width=TITLE_WIDTH).removesuffix(".") for each in about if each)
        explain = partial(self._explain, beat.id)
        return Entry(
            beat.id, "bell" if said else "check", title, detail, f"Why, {when}", explain, "accent" if said else "muted"
        )

    def _add(self) -> None:
        async def add() -> None:
            await self.engine.heartbeat.watches.add(text)
            if self._wish.text() == text:
                self._wish.clear()

        text = self._wish.text()
        self._field.complain("")
        self.desk.jobs.attempt(add, lambda error: self._field.complain(str(error)))

    def _act(self, said: str, change: Job, undo: Job) -> None:
        async def act() -> None:
            await change()
            self.desk.did(said, undo)

        self.desk.jobs.attempt(act, self.desk.complain)

    def _check_now(self) -> None:
        async def check() -> None:
            beat = await self.engine.heartbeat.run()
            self._checking.say("" if self.engine.settings.now.da.enabled else beat.reason, icon="pause", tone="muted")

        self._checking.wait("Checking…")
        self.desk.jobs.attempt(check, self._checking.complain)

    def _explain(self, beat_id: str) -> None:
        async def explain() -> None:
            from ui.heartbeat.report import show_why

            show_why(self.engine, await self.engine.heartbeat.explaining.why(beat_id), self)

        self.desk.jobs.attempt(explain, self.desk.complain)
