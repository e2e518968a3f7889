"""What each kind of channel asks for, and the address that it makes of that."""

import re
from urllib.parse import quote, urlencode

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QCheckBox, QWidget

from app.base.errors import BadInput
from app.delivery.phone.setup import Draft
from app.delivery.phone.topic import PUBLIC_SERVER, address_of, new_topic
from ui.settings.sources.form import heading, needed, steps, text_line
from ui.settings.tab import note
from ui.widgets.basic import Button, Label
from ui.widgets.form import Field, side_by_side
from ui.widgets.layout import Part, column

HAND_AHEAD = "Must-dos ring while Kith sleeps"
AHEAD_MEANS = "The server is given must-do reminders up to three days ahead, and rings them by itself."
KEPT = "Kith keeps it in the system's keyring."


class Form(QWidget):
    title: str

    def __init__(self) -> None:
        super().__init__()
        self.setLayout(column(*self.parts(), gap=3))

    def parts(self) -> tuple[Part, ...]:
        raise NotImplementedError

    def draft(self) -> Draft:
        """Raises `BadInput` for what is missing."""
        raise NotImplementedError


class NtfyForm(Form):
    title = "Add ntfy"

    def parts(self) -> tuple[Part, ...]:
        self._topic, self._server = text_line(new_topic()), text_line(PUBLIC_SERVER)
        self._token, self._ahead = text_line(placeholder="Only if the server asks", hidden=True), QCheckBox(HAND_AHEAD)
        self._ahead.setAccessibleName(HAND_AHEAD)
        copy = Button("Copy", lambda: QGuiApplication.clipboard().setText(self._topic.text().strip()))
        return (
            heading("ntfy", "Get the app", "https://ntfy.sh"),
            steps("Install ntfy on your phone.", "Press + in it, and subscribe to this topic."),
            Field("Topic", self._topic, f"Anyone who knows it can read your reminders. {KEPT}", copy),
            side_by_side(Field("Server", self._server), Field("Access token", self._token)),
            Field("", self._ahead, AHEAD_MEANS),
        )

    def draft(self) -> Draft:
        address = address_of(needed(self._server), needed(self._topic), self._token.text())
        return Draft("ntfy", address, hand_ahead=self._ahead.isChecked())


class EmailForm(Form):
    title = "Add email"

    def parts(self) -> tuple[Part, ...]:
        self._address, self._password = text_line(placeholder="you@example.org"), text_line(hidden=True)
        self._server = text_line(placeholder="smtp.example.org:587")
        return (
            Label("Email", strong=True),
            note("Kith writes to you from your own account."),
            Field("Your address", self._address),
            Field("App password", self._password, f"Make one in your account's security settings. {KEPT}"),
            Field("Outgoing server", self._server, "Not needed for Gmail, Yahoo, Fastmail or Zoho."),
        )

    def draft(self) -> Draft:
        address, password, server = needed(self._address), needed(self._password), self._server.text().strip()
        if not (found := re.fullmatch(r"([^@\s]+)@([\w.-]+)", address)):
            raise BadInput("That is not an email address.")
        if not server:
            return Draft("apprise", f"mailtos://{quote(found[1], '')}:{quote(password, '')}@{found[2]}")
        if not re.fullmatch(r"[\w.-]+(:[0-9]{1,5})?", server):
            raise BadInput("Write the server alone, such as smtp.example.org:587.")
        mode = "ssl" if server.endswith(":465") else "starttls"
        options = {"smtp": server.partition(":")[0], "from": address, "to": address, "mode": mode}
        login = f"{quote(address, '')}:{quote(password, '')}"
        return Draft("apprise", f"mailtos://{login}@{server}?{urlencode(options, quote_via=quote)}")


class DiscordForm(Form):
    title = "Add Discord"

    def parts(self) -> tuple[Part, ...]:
        self._link = text_line(placeholder="https://discord.com/api/webhooks/…", hidden=True)
        return (
            Label("Discord", strong=True),
            steps(
                "In a channel that only you can read, open Edit Channel, then Integrations.",
                "Make a webhook, and press Copy Webhook URL.",
            ),
            Field("Webhook URL", self._link, KEPT),
        )

    def draft(self) -> Draft:
        return Draft("apprise", needed(self._link))


class OtherForm(Form):
    title = "Add another service"

    def parts(self) -> tuple[Part, ...]:
        self._url = text_line(placeholder="signal://localhost:8080/+15551234567", hidden=True)
        self._name = text_line(placeholder="That of its service")
        return (
            heading(
                "Signal, SMS, Slack and over a hundred more", "List the services", "https://appriseit.com/services/"
            ),
            note("They are reached through Apprise, which has one form of URL for each."),
            Field("Apprise URL", self._url, KEPT),
            Field("Channel name", self._name, "One word, as in “remind me via pager at 5”."),
        )

    def draft(self) -> Draft:
        return Draft("apprise", needed(self._url), self._name.text())


FORMS: dict[str, type[Form]] = {"ntfy": NtfyForm, "Email": EmailForm, "Discord": DiscordForm, "Other": OtherForm}
