"""The Phone tab: the outgoing channels, when reminders follow the user, and the chat apps."""

from functools import partial
from typing import TYPE_CHECKING

from ui.settings.fields import Choice, Text, whole_number
from ui.settings.phone.bridges import ChatApps
from ui.settings.tab import Surroundings, Tab, note
from ui.widgets.basic import Button
from ui.widgets.form import group, side_by_side
from ui.widgets.layout import column, holding

if TYPE_CHECKING:
    from ui.settings.phone.card import ChannelCard

PURPOSE = (
    "Say “text me at 5 to leave” or “email me on Friday to pay rent”, and the reminder goes there too. "
    "ntfy is a free app that needs no account."
)
FOLLOWING = {"away": "When I am away", "always": "Always", "never": "Only when a task asks"}
AWAY = "You are away when the screen is locked or left alone. A private task sends only the word “Reminder”."
_SERVICES = ("ntfy", "Email", "Discord", "Other")


class PhoneTab(Tab):
    title = "Phone"

    def __init__(self, around: Surroundings) -> None:
        super().__init__(around)
        self._cards: dict[str, ChannelCard] = {}
        self._list = column(gap=3)
        self._listed = holding(group("Channels", self._list))
        buttons = [Button(service, partial(self._add, service)) for service in _SERVICES]
        for service, button in zip(_SERVICES, buttons, strict=True):
            button.setAccessibleName(f"Add a channel: {service}")
        follow = Choice(self.desk, "phone.follow", "Send reminders to my phone", FOLLOWING)
        self._idle = Text(self.desk, "phone.idle_minutes", "Idle minutes until I am away", read=whole_number(1, 1440))
        self._apps = ChatApps(self.desk)
        self.lay_out(
            self._listed,
            group("Add a channel", note(PURPOSE), side_by_side(*buttons)),
            group("Follow me", column(side_by_side(follow, self._idle), note(AWAY), gap=1)),
            self._apps,
        )
        self._listed.hide()
        self._load = self.desk.jobs.repeatable(self._show_channels, self.desk.complain)

    def refresh(self) -> None:
        settings = self.engine.settings.now
        self._idle.setEnabled(settings.phone.follow == "away")
        self._apps.refresh()
        if self._cards or settings.channels:
            self._load()

    async def _show_channels(self) -> None:
        """Cards stay, so that a refresh takes neither the keyboard nor the result of a test."""
        from ui.settings.phone.card import ChannelCard

        standing = {each.name: each for each in await self.engine.phone.setup.standing()}
        for gone in self._cards.keys() - standing.keys():
            self._list.removeWidget(card := self._cards.pop(gone))
            card.hide()
            card.deleteLater()
        for place, each in enumerate(standing.values()):
            card = self._cards[each.name] = self._cards.get(each.name) or ChannelCard(self.desk, self._listed, each)
            if self._list.indexOf(card) != place:
                self._list.insertWidget(place, card)
            card.show_standing(each)
        self._listed.setVisible(bool(standing))

    def _add(self, service: str) -> None:
        from ui.settings.phone.dialog import ChannelDialog
        from ui.settings.phone.forms import FORMS

        ChannelDialog(self.desk, self.window(), FORMS[service]()).open()
