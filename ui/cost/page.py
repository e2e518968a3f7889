"""What the model has cost: today against the budget, each day, and what it went on."""

from collections.abc import Callable
from datetime import date, timedelta
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QButtonGroup, QStackedWidget

from app.base.text import counted
from app.llm.costs import USUAL_DAYS, Overview, Spend, Today
from app.llm.wording import dollars, purpose_in_words
from ui.cost.breakdown import Breakdown
from ui.cost.chart import Bar, DayChart, Meter, short_day
from ui.theme.tokens import GRID
from ui.widgets.basic import Button, Label, Panel
from ui.widgets.empty import Empty
from ui.widgets.form import pane
from ui.widgets.layout import STRETCH, column, holding, row
from ui.window.desk import Desk
from ui.window.page import Page

PERIODS = (7, USUAL_DAYS, 90)
NEARLY_SPENT = 0.8
SIDE_BY_SIDE_FROM = 560
MODELS = "settings/Models"


class CostPage(Page):
    def __init__(self, desk: Desk, show: Callable[[str], None]) -> None:
        super().__init__("Cost")
        self._engine, self._days = desk.engine, USUAL_DAYS
        self._load = desk.jobs.repeatable(self._show_overview, desk.complain)
        self._spent, self._of = Label(size="title", strong=True), Label(tone="muted")
        self._meter, self._state = Meter(2 * GRID), Label(tone="muted", size="small", wraps=True)
        self._heading, self.chart = Label(strong=True), DayChart()
        self._purposes, self._assistants, self._models = map(Breakdown, ("By purpose", "By assistant", "By model"))
        figures = row(self._spent, self._of, STRETCH, Button("Set the budget", lambda: show(MODELS)))
        figures.setAlignment(self._of, Qt.AlignmentFlag.AlignVCenter)
        (card := Panel()).setLayout(column(figures, self._meter, self._state, margins=(4, 3)))
        self._columns = row(gap=6)
        self._columns.addWidget(self._purposes, 1)
        self._columns.addLayout(column(self._assistants, self._models, STRETCH, gap=6), 1)
        self._full = pane(card, column(self._heading, self.chart, gap=0), self._columns)
        self._full.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._full.setAccessibleName("Costs")
        self._empty = Empty(Button("Connect a model", lambda: show(MODELS), look="primary"))
        self._stack = QStackedWidget()
        for each in (self._empty, self._full):
            self._stack.addWidget(each)
        self._periods, choices = QButtonGroup(self), row(gap=1)
        for days in PERIODS:
            button = Button(f"{days} days", partial(self._choose, days), look="choice")
            button.setCheckable(True)
            button.setChecked(days == self._days)
            self._periods.addButton(button)
            choices.addWidget(button)
        self._choices = holding(choices)
        self.lay_out(self._stack, self._choices)

    def opened(self) -> None:
        self.refresh()
        if chosen := self._periods.checkedButton():
            chosen.setFocus()

    def refresh(self) -> None:
        self._load()

    def resizeEvent(self, event: QResizeEvent) -> None:
        across = self.width() >= SIDE_BY_SIDE_FROM
        self._columns.setDirection(QBoxLayout.Direction.LeftToRight if across else QBoxLayout.Direction.TopToBottom)
        for place in range(self._columns.count()):
            self._columns.setStretch(place, across)

    def _choose(self, days: int) -> None:
        self._days = days
        self._load()

    async def _show_overview(self) -> None:
        days = self._days
        overview = await self._engine.gateway.costs.overview(days)
        self._stack.setCurrentWidget(self._full if overview.ever else self._empty)
        self._choices.setVisible(overview.ever)
        if not overview.ever:
            self._show_nothing(overview.today)
            return
        total, calls = sum(day.cost for day in overview.days), sum(day.calls for day in overview.days)
        self.subtitle.setText(f"{dollars(total)} for {counted(calls, 'call')} in the last {days} days")
        self._show_today(overview.today)
        self._show_days(overview, days, paid=total > 0)
        self._purposes.show_spends([(purpose_in_words(each.purpose or ""), each) for each in overview.purposes])
        self._assistants.show_spends([(each.assistant or "No assistant", each) for each in overview.assistants])
        self._models.show_spends([(each.model or "", each) for each in overview.models])
        for part in (self._purposes, self._assistants, self._models):
            part.setVisible(calls > 0)

    def _show_nothing(self, today: Today) -> None:
        gateway = self._engine.gateway
        self.subtitle.setText("")
        if not gateway.connected:
            purpose = "Reminders are free. With a model, each call shows here, against a daily budget."
        elif gateway.hosted:
            purpose = f"Each call to the model will show here. It may spend {dollars(today.budget)} a day, and no more."
        else:
            purpose = "Your model runs on this computer, so it is free. Its calls will show here all the same."
        self._empty.say("cost", "Nothing spent", purpose, offers=not gateway.connected)

    def _show_today(self, today: Today) -> None:
        share = today.spent / today.budget if today.budget else float(today.spent > 0)
        self._spent.setText(dollars(today.spent))
        self._of.setText(f"of {dollars(today.budget)} today")
        self._meter.show_share(share, "caution" if today.reached or share >= NEARLY_SPENT else "accent")
        left = f"{dollars(max(0, round(today.budget - today.spent, 6)))} is left until midnight."
        if today.reached:
            self._state.say(f"The budget has refused a call today. {left} Reminders are not affected.", "caution")
        elif self._engine.gateway.connected and not self._engine.gateway.hosted:
            self._state.say("Your model runs on this computer, so it is free.", "muted")
        else:
            self._state.say(left, "muted")

    def _show_days(self, overview: Overview, days: int, *, paid: bool) -> None:
        spends = {each.day: each for each in overview.days}
        period = [overview.today.day - timedelta(days=back) for back in reversed(range(days))]
        self._heading.setText("Each day" if paid else "Calls each day")
        self.chart.show_days(
            [_bar(day, spends.get(day), paid) for day in period], overview.today.budget if paid else None
        )


def _bar(day: date, spend: Spend | None, paid: bool) -> Bar:
    when = f"{day:%a} {short_day(day)}"
    if spend is None:
        return Bar(day, 0, f"{when}: no calls")
    cost = f"{dollars(spend.cost)} for " if paid else ""
    failed = f", {spend.failed:,} failed" if spend.failed else ""
    return Bar(day, spend.cost if paid else spend.calls, f"{when}: {cost}{counted(spend.calls, 'call')}{failed}")
