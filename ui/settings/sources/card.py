"""One calendar or mailbox: how it stands, and what can be done with it."""

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from app.base.errors import KithError
from app.base.sections.sources import Mailbox
from app.base.text import counted, one_line, quoted
from app.conversation import replies
from app.sources.items import Standing
from ui.settings.sources.dialog import SourceDialog
from ui.settings.sources.form import listed
from ui.settings.sources.providers import form_for
from ui.settings.tab import Status
from ui.widgets.basic import Button, Glyph, Label, Panel
from ui.widgets.choice import choose
from ui.widgets.form import Field, without_path
from ui.widgets.layout import at_top, column, row
from ui.window.desk import Desk

WARNINGS_SHOWN = 3


class SourceCard(Panel):
    def __init__(self, desk: Desk, parent: QWidget, standing: Standing) -> None:
        super().__init__()
        self.setParent(parent)
        self._desk, self._sources, self._standing = desk, desk.engine.sources, standing
        self._checking = False
        self._name, self._summary = Label(strong=True, wraps=True), Label(tone="muted", size="small", wraps=True)
        self._failure, self._warnings = Status(), Status()
        is_mail = standing.kind == "mailbox"
        self._hosted = QCheckBox(f"Let a hosted model see its {'headers' if is_mail else 'titles'}")
        self._hosted.clicked.connect(lambda on: self._change(hosted_model=on))
        self._buttons = {
            "Check {} now": Button("", self._check, look="quiet", icon="repeat"),
            "Edit {}": Button("", self._edit, look="quiet", icon="edit"),
            "Remove {}": Button("", lambda: desk.jobs.attempt(self._remove, desk.complain), look="quiet", icon="close"),
        }
        self._mend = Button("Mend…", self._edit)
        self._vips = QLineEdit(placeholderText="None yet")
        self._vips.editingFinished.connect(self._save_vips)
        self._vips_field = Field("VIPs, by address or domain", self._vips)
        words = column(self._name, self._summary, gap=0)
        top = row(words, *map(at_top, self._buttons.values()), gap=0, grows=words)
        trouble = row(self._failure, self._mend, gap=3, grows=self._failure)
        body = column(top, trouble, self._warnings, self._vips_field, self._hosted, gap=3)
        glyph = Glyph("mail" if is_mail else "calendar", "accent")
        self.setLayout(row(at_top(glyph), body, gap=3, margins=3, grows=body))
        self._vips_field.setVisible(is_mail)

    def show_standing(self, standing: Standing) -> None:
        self._standing, name = standing, standing.name
        source = self._sources.setup.source(standing.id)
        self._name.say(name)
        self._summary.say(" · ".join(filter(None, (*self._facts(standing), one_line(standing.where, width=80)))))
        remedy = "Kith waits for you, and does not keep trying." if standing.status == "refused" else standing.remedy
        self._failure.complain(KithError(standing.failure, remedy))
        self._mend.rename(("Sign in…" if source.way == "microsoft" else "Password…") * (standing.status == "refused"))
        more = len(standing.warnings) - WARNINGS_SHOWN
        lines = [*standing.warnings[:WARNINGS_SHOWN], *["`kith sources` lists the others."] * (more > 0)]
        title = counted(len(standing.warnings), "warning") if lines else ""
        self._warnings.say(title, "\n".join(lines), icon="alert", tone="caution")
        self._hosted.setChecked(standing.hosted_model)
        self._hosted.setAccessibleName(f"Let a hosted model see {name}")
        self._vips.setAccessibleName(f"VIPs of {name}")
        for words, button in self._buttons.items():
            button.setAccessibleName(words.format(name))
            button.setToolTip(words.replace(" {}", ""))
        vips = ", ".join(source.entry.vips) if isinstance(source.entry, Mailbox) else ""
        if vips != self._vips.text() and not self._vips.isModified():
            self._vips.setText(vips)
            self._vips.setCursorPosition(0)

    def _facts(self, standing: Standing) -> tuple[str, ...]:
        busy = "Reading…" if self._checking or standing.status == "waiting" else ""
        if standing.count is None or not standing.last_success:
            return (busy or "Never read",)
        holds = counted(standing.count, "event") if standing.kind == "calendar" else f"{standing.count:,} unread"
        return holds, busy or f"Read {replies.moment(standing.last_success, self._desk.engine.here.context())}"

    def _check(self) -> None:
        async def check() -> None:
            try:
                found = await self._sources.try_again(self._standing.id)
            finally:
                self._checking = False
            for standing in found:
                if standing.failure:
                    raise KithError(f"{quoted(standing.name)} cannot be read. {standing.failure}")
                self._desk.did(f"{quoted(standing.name)} is up to date.", None)

        if not self._checking:
            self._checking = True
            self.show_standing(self._standing)
            self._desk.jobs.attempt(check, self._desk.complain)

    def _edit(self) -> None:
        form = form_for(self._sources.setup.source(self._standing.id))
        SourceDialog(self._desk, self.window(), form, editing=self._standing.name).open()

    def _change(self, **fields: object) -> None:
        def complain(error: KithError) -> None:
            self._hosted.setChecked(self._standing.hosted_model)
            self._desk.complain(error)

        self._desk.jobs.attempt(lambda: self._sources.setup.change(self._standing.id, **fields), complain)

    def _save_vips(self) -> None:
        async def save() -> None:
            vips = listed(typed := self._vips.text())
            if wrong := next((each for each in vips if "." not in each.rpartition("@")[2]), None):
                raise KithError(f"{quoted(wrong)} is no address or domain. Anyone can give a name, so none counts.")
            await self._sources.setup.change(self._standing.id, vips=tuple(vips))
            self._vips.setModified(self._vips.text() != typed)
            self._vips_field.complain("")

        if self._vips.isModified():
            self._desk.jobs.attempt(save, lambda error: self._vips_field.complain(without_path(str(error))))

    async def _remove(self) -> None:
        standing, desk, setup = self._standing, self._desk, self._sources.setup
        secrets = ", and the secrets that nothing else uses" if setup.source(standing.id).secrets else ""
        detail = f"Kith forgets what it has read of it{secrets}. The {standing.kind} itself is not touched."
        question = f"Remove {quoted(standing.name)}?"
        if await choose("Remove", question, detail, "Remove", "Keep it", parent=self.window()) == "Remove":
            await setup.remove(standing.id)
            desk.did(f"Removed {quoted(standing.name)}.", None)
