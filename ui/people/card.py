"""All that is known of one person, with a button beside each thing that can be changed."""

import re
from collections.abc import Callable, Iterator
from datetime import timedelta
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLayout, QScrollArea, QSizePolicy, QWidget

from app.base.text import one_line
from app.people import cadence, wording
from app.people.items import Handle, How, Person, Profile
from app.when.reading import Context
from ui.people.acts import CONTACT_KEYS, EDIT_KEYS, MERGE_KEYS, VIP_KEYS, Acts
from ui.people.dialogs import cadences
from ui.people.faces import due_in
from ui.people.marks import Elapsed, Initials
from ui.widgets.basic import Button, Glyph, Label, Panel, capitalised, key_name, rule
from ui.widgets.layout import STRETCH, Part, clear, column, holding, row

CONTACTS_SHOWN = 5
MEMBERS_SHOWN = 20
NAME_WIDTH = 32
HOW: dict[How, tuple[str, str]] = {
    "meeting": ("calendar", "A meeting"),
    "said": ("chat", "You noted it"),
    "reminder": ("done", "A reminder, done"),
    "follow-up": ("done", "The follow-up, done"),
}
_HANDLE_ICONS = {"email": "mail", "domain": "link", "phone": "chat"}
# A label breaks only words that are too long for a wider place than this.
_LONG_WORD = re.compile(r"\S{20}(?=\S{4})")
_SOURCES = {"user": "", "calendar": "From your calendar", "mail": "From your mail"}


class Card(Panel):
    def __init__(self, acts: Acts, show: Callable[[str], None], back: Callable[[], None]) -> None:
        super().__init__()
        self.setAccessibleName("Details")
        self._acts, self._show = acts, show
        self.profile: Profile | None = None
        self._day = ""
        self.back = Button("", back, look="quiet", icon="back", name="Back to the list (Esc)")
        self._head, self._foot = column(), column()
        self._scroller = QScrollArea(widgetResizable=True)
        self._scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scroller.viewport().setAutoFillBackground(False)
        head = row(self.back, self._head, gap=1, margins=(4, 3, 3, 3), grows=self._head)
        self.setLayout(column(head, rule(), self._scroller, rule(), self._foot, gap=0, grows=self._scroller))

    def show_profile(self, profile: Profile, context: Context) -> None:
        """It is built anew only if something has changed, and the keyboard stays where it was."""
        day = wording.day_of(context.now - timedelta(days=2), context)
        if (profile, day) == (self.profile, self._day):
            return
        same = self.profile is not None and self.profile.person.id == profile.person.id
        self.profile, self._day, person = profile, day, profile.person
        focused = QApplication.focusWidget()
        name = focused.accessibleName() if focused and self.isAncestorOf(focused) else None
        scrolled = self._scroller.verticalScrollBar().value() * same
        clear(self._head)
        self._head.addWidget(holding(self._heading(person)))
        if old := self._scroller.takeWidget():
            old.hide()
            old.deleteLater()
        self._scroller.setWidget(body := holding(column(*self._sections(profile, context), STRETCH, gap=4, margins=4)))
        body.setAutoFillBackground(False)
        clear(self._foot)
        self._foot.addWidget(holding(self._buttons(person)))
        self._scroller.verticalScrollBar().setValue(scrolled)
        if name is not None:
            controls = (each for each in self.findChildren(QWidget) if each.accessibleName() == name)
            next((each for each in reversed(list(controls)) if not each.isHidden()), self._first).setFocus()

    def enter(self) -> None:
        if self.profile:
            self._first.setFocus()

    def _heading(self, person: Person) -> QLayout:
        known = "Met in a meeting" if person.origin == "met" and person.kind == "person" else capitalised(person.kind)
        words = column(
            STRETCH, _wrapped(person.name, strong=True), _small(person.organisation or known), STRETCH, gap=0
        )
        star = Button("VIP", partial(self._acts.mark, person), look="quiet", name=f"VIP ({key_name(VIP_KEYS)})")
        star.setProperty("look", "primary" if person.vip else "quiet")
        star.setAccessibleDescription("On" if person.vip else "Off")
        star.show_as("star")
        return row(Initials(person), words, star, gap=3, grows=words)

    def _sections(self, profile: Profile, context: Context) -> Iterator[Part]:
        person, acts = profile.person, self._acts
        yield self._cadence(person, context)
        if person.notes:
            yield _section("Notes", _wrapped(person.notes))
        add = Button("Add an address", partial(acts.edit, person), look="line", icon="plus")
        handles = [self._handle(person, each) for each in profile.handles] or [row(add, STRETCH)]
        yield _section("Addresses", *handles)
        if profile.alike:
            offers = (
                _line("person", each.name, ", ".join(each.addresses), self._merger(person, each))
                for each in profile.alike
            )
            yield _section("May be the same", *offers)
        if profile.members:
            links = (
                Button(one_line(each.name, width=NAME_WIDTH), partial(self._show, each.id), look="line", icon="person")
                for each in profile.members[:MEMBERS_SHOWN]
            )
            yield _section("People", *map(_shrinking, links))
        if profile.contacts:
            lines = []
            for each in profile.contacts[:CONTACTS_SHOWN]:
                day, (icon, how) = wording.day_of(each.at, context), HOW[each.how]
                strike = Button("", partial(acts.strike, each), look="tool", icon="close", name=f"Not in touch {day}")
                # An organisation's contacts are its people's, and are struck out there.
                lines.append(_line(icon, capitalised(day), how, *[strike] * (not profile.members)))
            yield _section("Contact", *lines)
        if profile.merges:
            lines = []
            for merge in profile.merges:
                undo = Button("Undo", partial(acts.unmerge, merge), look="quiet", name=f"Unmerge {merge.other}")
                lines.append(
                    _line("merge", merge.other, f"{capitalised(wording.day_of(merge.at, context))}: {merge.why}", undo)
                )
            yield _section("Merged", *lines)

    def _cadence(self, person: Person, context: Context) -> QLayout:
        every = self._first = cadences(person.every)
        every.setAccessibleName("Keep in touch")
        every.activated.connect(lambda: self._acts.keep(person, every.currentData()))
        name = f"I was in touch today ({key_name(CONTACT_KEYS)})"
        noted = Button("In touch", partial(self._acts.contact, person), icon="check", name=name)
        last = f"Last contact {cadence.ago(person.last_contact, context)}" if person.last_contact else "No contact yet"
        due = Label(capitalised(due_in(person, context)), tone="danger" if person.overdue else "muted", size="small")
        parts: list[Part] = [row(every, noted, grows=every)]
        if person.due_at and person.every_days:
            left = (person.due_at - context.now) / timedelta(days=person.every_days)
            parts.append(row(Elapsed(1 - left, overdue=person.overdue), margins=(0, 1, 0, 0)))
        return _section("Keep in touch", *parts, row(Label(last, tone="muted", size="small"), STRETCH, due))

    def _handle(self, person: Person, handle: Handle) -> QLayout:
        shown = handle.handle
        refuse = Button(
            "", partial(self._acts.refuse, person, handle), look="tool", icon="close", name=f"Remove {shown}"
        )
        if handle.standing == "sure":
            return _line(_HANDLE_ICONS[handle.platform], shown, _SOURCES[handle.source], refuse)
        confirm = Button("", partial(self._acts.confirm, person, handle), look="tool", name=f"Confirm {shown}")
        confirm.show_as("check", "good")
        return _line("question", shown, f"Only the name fits, in your {handle.source}. Is it theirs?", confirm, refuse)

    def _merger(self, person: Person, other: Person) -> Button:
        return Button("Merge", partial(self._acts.merge, person, other), look="quiet", name=f"Merge with {other.name}")

    def _buttons(self, person: Person) -> QLayout:
        def button(label: str, icon: str, keys: str, act: Callable[[Person], None]) -> Button:
            return Button(label, partial(act, person), look="quiet", icon=icon, name=f"{label} ({key_name(keys)})")

        return row(
            button("Edit", "edit", EDIT_KEYS, self._acts.edit),
            button("Merge…", "merge", MERGE_KEYS, self._acts.choose_other),
            STRETCH,
            button("Remove…", "erase", "Del", self._acts.remove),
            gap=1,
            margins=(2, 1),
        )


def _section(title: str, *parts: Part) -> QLayout:
    return column(Label(title, size="small", strong=True), *parts)


def _line(icon: str, text: str, note: str, *buttons: Button) -> QLayout:
    words = column(_wrapped(text), *[_small(note)] if note else (), gap=0)
    return row(Glyph(icon, "caution" if icon == "question" else "muted"), words, *buttons, grows=words)


def _wrapped(text: str, *, strong: bool = False) -> QWidget:
    return _shrinking(Label(_LONG_WORD.sub("\\g<0>\u200b", text), strong=strong, wraps=True))


def _small(text: str) -> QWidget:
    return _shrinking(Label(text, tone="muted", size="small", wraps=True))


def _shrinking(widget: QWidget) -> QWidget:
    """A long word must not widen the card."""
    policy = widget.sizePolicy()
    policy.setHorizontalPolicy(QSizePolicy.Policy.Ignored)
    widget.setSizePolicy(policy)
    return widget
