"""What each provider needs to be told, and the steps by which the user finds it."""

from collections.abc import Callable

from PySide6.QtWidgets import QFileDialog

from app.base.sections.sources import MICROSOFT, Account, Calendar, Mailbox
from app.sources.setup import Draft
from app.sources.source import Source
from ui.settings.sources.form import Form, Halves, heading, listed, needed, steps, text_line
from ui.settings.tab import note
from ui.widgets.basic import Button
from ui.widgets.controls import Picker
from ui.widgets.form import Field, side_by_side
from ui.widgets.layout import Part

SIGN_IN_AT, ANY_TENANT = Account().authority.rsplit("/", 1)


class Google(Form):
    title = "Add Google"

    def parts(self) -> tuple[Part, ...]:
        self._address, self._user, self._password = (
            text_line(hidden=True),
            text_line(placeholder="you@gmail.com"),
            text_line(hidden=True),
        )
        return (
            heading("Calendar", "Open its settings", "https://calendar.google.com/calendar/r/settings"),
            steps(
                "In Google Calendar's settings, choose your calendar on the left.",
                "Under “Integrate calendar”, copy the “Secret address in iCal format”.",
            ),
            Field("Secret address", self._address),
            heading("Mail", "Open app passwords", "https://myaccount.google.com/apppasswords"),
            steps("Turn on 2-Step Verification for your Google Account.", "Make an app password, and name it Kith."),
            side_by_side(Field("Gmail address", self._user), Field("App password", self._password)),
            note("Fill in either part, or both. The address and the password go to the system's keyring."),
        )

    def draft(self) -> Draft:
        entries: list[Calendar | Mailbox] = []
        user = self._user.text().strip()
        if address := self._address.text().strip():
            entries.append(self.entry(Calendar, source=address, addresses=[user] if user else []))
        # Google shows an app password in groups of four.
        if password := "".join(self._password.text().split()):
            entries.append(self.entry(Mailbox, name="Gmail", host="imap.gmail.com", user=needed(self._user)))
        elif not entries:
            needed(self._password if user else self._address)
        return self.drafted(*entries, password=password)


class Microsoft(Form):
    title = "Add Microsoft"
    verb = "Sign in"

    def parts(self) -> tuple[Part, ...]:
        tenant = self.was("authority").rpartition("/")[2]
        self._name, self._client = text_line(self.was("name") or "Outlook"), text_line(self.was("client_id"))
        self._tenant = text_line("" if tenant == ANY_TENANT else tenant, placeholder="Any")
        self._halves = Halves()
        fields = (
            Field("Application (client) ID", self._client),
            side_by_side(Field("Name", self._name), Field("Directory (tenant) ID", self._tenant)),
        )
        if self._old:
            return fields
        return (
            heading("Microsoft 365 or Outlook.com", "Open Entra", "https://entra.microsoft.com"),
            steps(
                "Microsoft wants an app of your own. In Entra, go to “App registrations” and make a new one.",
                "Name it Kith, and allow any directory and personal accounts. For a single tenant, give its ID below.",
                "Under Authentication, turn on “Allow public client flows”.",
                "Copy the “Application (client) ID” from its overview.",
            ),
            *fields,
            self._halves,
        )

    def draft(self) -> Draft:
        server = self.was("authority").rpartition("/")[0] or SIGN_IN_AT
        both = {
            "client_id": needed(self._client),
            "name": needed(self._name),
            "authority": f"{server}/{self._tenant.text().strip() or ANY_TENANT}",
        }
        makers: dict[str, Callable[[], Calendar | Mailbox]] = {
            "calendar": lambda: self.entry(Calendar, source=MICROSOFT, **both),
            "mailbox": lambda: self.entry(Mailbox, host=MICROSOFT, **both),
        }
        return self.drafted(*(makers[kind]() for kind in ([self._old.kind] if self._old else self._halves.chosen())))


class ICloud(Form):
    title = "Add iCloud"

    def parts(self) -> tuple[Part, ...]:
        self._user, self._password, self._halves = (
            text_line(placeholder="you@icloud.com"),
            text_line(hidden=True),
            Halves(),
        )
        return (
            heading("iCloud", "Open your Apple Account", "https://account.apple.com"),
            steps(
                "In your Apple Account, go to “Sign-In and Security”, then “App-Specific Passwords”.",
                "Make one, and name it Kith. It goes to the system's keyring.",
            ),
            side_by_side(Field("iCloud address", self._user), Field("App-specific password", self._password)),
            self._halves,
        )

    def draft(self) -> Draft:
        both = {"name": "iCloud", "user": needed(self._user)}
        entries: dict[str, Calendar | Mailbox] = {
            "calendar": self.entry(Calendar, source="https://caldav.icloud.com/", **both),
            "mailbox": self.entry(Mailbox, host="imap.mail.me.com", **both),
        }
        return self.drafted(*(entries[kind] for kind in self._halves.chosen()), password=needed(self._password))


class OtherCalendar(Form):
    title = "Add a calendar"

    def parts(self) -> tuple[Part, ...]:
        self._secret = self._old is not None and self._old.address_secret is not None
        hint = "Unchanged, in the keyring" if self._secret else "https://…, webcal://… or a path"
        self._source = text_line("" if self._secret else self.was("source"), placeholder=hint)
        self._name = text_line(self.was("name"), placeholder="The calendar's own")
        self._addresses = text_line(self.was("addresses"), placeholder="To hide what you declined")
        self._user, self._password = text_line(self.was("user")), self.password_line()
        browse = (
            Button("File…", lambda: self._browse(folder=False)),
            Button("Folder…", lambda: self._browse(folder=True)),
        )
        kinds = "An .ics file, a folder of them, a published link, or a CalDAV server such as Nextcloud or Fastmail."
        return (
            Field("Address or path", self._source, kinds, *browse),
            side_by_side(Field("User, for CalDAV", self._user), Field("Password", self._password)),
            side_by_side(Field("Name", self._name), Field("Your mail addresses", self._addresses)),
        )

    def draft(self) -> Draft:
        source = self.was("source") if self._secret and not self._source.text().strip() else needed(self._source)
        user = needed(self._user) if self._password.text() else self._user.text()
        if user.strip() and not (self._old and self._old.has_password):
            needed(self._password)
        # Windows copies a path with quotes around it.
        source = source.strip('"')
        fields = {"name": self._name.text(), "user": user, "addresses": listed(self._addresses.text())}
        return self.drafted(self.entry(Calendar, source=source, **fields), password=self._password.text())

    def _browse(self, *, folder: bool) -> None:
        picker = QFileDialog(self, "Choose a calendar", filter="" if folder else "Calendars (*.ics *.ical);;All (*)")
        picker.setFileMode(QFileDialog.FileMode.Directory if folder else QFileDialog.FileMode.ExistingFile)
        picker.fileSelected.connect(self._source.setText)
        picker.finished.connect(picker.deleteLater)
        picker.open()


class OtherMailbox(Form):
    title = "Add a mailbox"

    def parts(self) -> tuple[Part, ...]:
        self._host = text_line(self.was("host"), placeholder="imap.example.org")
        self._port = text_line(self.was("port"), placeholder="The usual")
        self._security = Picker({"tls": "TLS", "starttls": "STARTTLS", "none": "None (this machine)"})
        self._security.choose(self.was("security") or "tls")
        self._user, self._password = text_line(self.was("user")), self.password_line()
        self._name, self._folder = (
            text_line(self.was("name"), placeholder="Same as the user"),
            text_line(self.was("folder") or "INBOX"),
        )
        return (
            Field(
                "IMAP server", self._host, "Your provider's help names it. Kith reads headers, and marks nothing read."
            ),
            side_by_side(Field("Security", self._security), Field("Port", self._port)),
            side_by_side(Field("User", self._user), Field("Password, or app password", self._password)),
            side_by_side(Field("Name", self._name), Field("Folder", self._folder)),
        )

    def draft(self) -> Draft:
        server = {"host": needed(self._host), "port": self._port.text().strip() or 0, "user": needed(self._user)}
        names = {"name": self._name.text().strip() or needed(self._user)[:64], "folder": needed(self._folder)}
        password = self._password.text() if self._old else needed(self._password)
        return self.drafted(
            self.entry(Mailbox, security=self._security.currentData(), **server, **names), password=password
        )


PROVIDERS: dict[str, Callable[[], Form]] = {
    "Google": Google,
    "Microsoft": Microsoft,
    "iCloud": ICloud,
    "Other calendar": OtherCalendar,
    "Other mailbox": OtherMailbox,
}


def form_for(source: Source) -> Form:
    kind = Microsoft if source.way == "microsoft" else OtherCalendar if source.kind == "calendar" else OtherMailbox
    return kind(source)
