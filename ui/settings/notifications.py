"""The user's day, snoozing, quiet hours, and a test message."""

from PySide6.QtWidgets import QCheckBox

from app.base.errors import BadInput, KithError
from app.base.sections.desktop import Notify, hours_between
from ui.settings.day import day_group
from ui.settings.fields import LiveField, Text, Typed, whole_number
from ui.settings.tab import Status, Surroundings, Tab, half, note
from ui.widgets.basic import Button
from ui.widgets.form import group, side_by_side
from ui.widgets.layout import STRETCH, column, row
from ui.window.desk import Desk
from ui.window.health_page import TRIAL

QUIET_HOURS = "notify.quiet_hours"
WHAT_IS_HELD = (
    "Your own reminders and meeting alerts always ring. In these hours Kith keeps its nudges and notices for later, "
    "and the results of scripts make no sound."
)


class NotificationsTab(Tab):
    title = "Notifications"

    def __init__(self, around: Surroundings) -> None:
        super().__init__(around)
        desk = self.desk
        snooze = Text(desk, "notify.snooze_minutes", "Minutes until it rings again", read=whole_number(1, 1440))
        quiet = _QuietHours(desk)
        self._sent = Status()
        send = Button("Send a test message", lambda: desk.jobs.attempt(self._send, self._sent.complain))
        self.lay_out(
            day_group(desk),
            group("Snooze", half(snooze)),
            group("Quiet hours", quiet, side_by_side(*quiet.ends)),
            group(
                "Try it",
                column(row(send, STRETCH), note("It arrives the way a reminder does."), gap=1),
                self._sent,
            ),
        )

    def opened(self) -> None:
        self._sent.hide()

    async def _send(self) -> None:
        self._sent.wait("Sending…")
        message = await self.engine.messages.notify(TRIAL)
        if failed := [each for each in message.deliveries if each.status in ("failed", "unavailable")]:
            self._sent.complain(KithError("Sent, though not by every route.", failed[0].detail), "caution")
        else:
            self._sent.say("Sent.")


class _QuietHours(LiveField):
    def __init__(self, desk: Desk) -> None:
        self._box = QCheckBox("Keep quiet hours")
        super().__init__(desk, "", self._box, WHAT_IS_HELD)
        # Switching them off and on again brings back the same hours.
        self.hours: str = self.in_force(QUIET_HOURS) or Notify().quiet_hours
        self.ends = (_End(self, "From", 0), _End(self, "Until", 1))
        self._box.clicked.connect(self._switch)

    def refresh(self) -> None:
        hours = self.in_force(QUIET_HOURS)
        self.hours = hours or self.hours
        self._box.setChecked(bool(hours))
        for end in self.ends:
            end.setEnabled(bool(hours))
            (end.refresh if hours else end.revert)()

    def _switch(self, on: bool) -> None:
        async def switch() -> None:
            try:
                await self.desk.engine.settings.change({QUIET_HOURS: self.hours if on else ""})
            finally:
                self.refresh()

        self.attempt(switch)


class _End(Typed):
    def __init__(self, quiet: _QuietHours, name: str, place: int) -> None:
        super().__init__(quiet.desk, name)
        self._quiet, self._place = quiet, place
        self.line.setAccessibleName(f"Quiet {name.lower()}")

    def stored(self) -> str:
        return self._quiet.hours.split("-")[self._place]

    async def save(self, text: str) -> None:
        """With the other end as it is typed, so that the two can trade places."""
        other = self._quiet.ends[1 - self._place]
        try:
            hours_between(f"{text}-{other.stored()}")
        except ValueError as error:
            if "same" not in str(error):
                raise BadInput("Type a time of day, such as 22:00 or 10pm.") from None
        ends = [text, other.line.text()][:: -1 if self._place else 1]
        try:
            hours_between(hours := "-".join(ends))
        except ValueError:
            raise BadInput("Quiet hours need a start and a different end.") from None
        await self.desk.engine.settings.change({QUIET_HOURS: hours})
        if other.error.text():
            other.revert()
